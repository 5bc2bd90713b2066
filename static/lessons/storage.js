/** Small things that the browser remembers between visits. Its storage may be forbidden or full. */

/** @param {string} key  @returns {any} */
export function readStored(key) {
  try {
    return JSON.parse(localStorage.getItem(`backprop-lab.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key  @param {unknown} value */
export function writeStored(key, value) {
  try {
    localStorage.setItem(`backprop-lab.${key}`, JSON.stringify(value));
  } catch {
    // Without storage, the tour is offered again and no lesson is marked as done.
  }
}
