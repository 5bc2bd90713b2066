/** The tables' bytes, by hash. The server may forget a table, so the page keeps it. */

/** @type {Map<string, Blob>} */
const files = new Map();

/** @param {string} hash */
export const cachedFile = (hash) => files.get(hash);

/** @param {string} hash  @param {Blob} blob */
export const cacheFile = (hash, blob) => void files.set(hash, blob);
