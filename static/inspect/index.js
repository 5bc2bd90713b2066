/** @param {import("../core/types.js").Lab} lab */
export function mountInspect(lab) {
  void lab;
}
