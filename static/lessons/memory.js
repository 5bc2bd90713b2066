/** Small things that the browser remembers. Its storage may be forbidden or full. */

/** @typedef {"localStorage" | "sessionStorage"} Place */

/** @param {Place} place  @param {string} key  @returns {any} */
export function recall(place, key) {
  try {
    return JSON.parse(window[place].getItem(`backprop-lab.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Place} place  @param {string} key  @param {unknown} value */
export function keep(place, key, value) {
  try {
    window[place].setItem(`backprop-lab.${key}`, JSON.stringify(value));
  } catch {
    // The page still holds it, until it is closed.
  }
}
