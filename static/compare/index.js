/** @param {import("../core/types.js").Lab} lab */
export function mountCompare(lab) {
  void lab;
}
