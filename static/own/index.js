/** @param {import("../core/types.js").Lab} lab */
export function mountOwn(lab) {
  void lab;
}
