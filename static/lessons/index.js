/** @param {import("../core/types.js").Lab} lab */
export function mountLessons(lab) {
  void lab;
}

/** @param {import("../core/types.js").Lab} lab */
export async function openLinkedLesson(lab) {
  return !lab;
}
