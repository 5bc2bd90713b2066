/** @param {import("../core/types.js").Lab} lab */
export function mountLessons(lab) {
  void lab;
}
