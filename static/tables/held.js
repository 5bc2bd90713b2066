/** The tables' bytes, by hash. The server may forget a table, so the page keeps it. */

/** @type {Map<string, Blob>} */
const files = new Map();

/** @param {string} hash */
export const fileOf = (hash) => files.get(hash);

/** @param {string} hash  @param {Blob} blob */
export const hold = (hash, blob) => void files.set(hash, blob);
