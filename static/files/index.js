/** @param {import("../core/types.js").Lab} lab */
export function mountFiles(lab) {
  void lab;
}

/** @param {import("../core/types.js").Lab} lab  @param {boolean} first */
export async function openStored(lab, first) {
  return !lab && first;
}
