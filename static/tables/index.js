/** @param {import("../core/types.js").Lab} lab */
export function mountTables(lab) {
  void lab;
}
