/** @param {import("../core/types.js").Lab} lab */
export function mountSetup(lab) {
  void lab;
}
