/** @param {import("../core/types.js").Lab} lab */
export function mountViews(lab) {
  void lab;
}
