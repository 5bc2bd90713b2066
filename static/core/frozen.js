/** `net.frozen`, whose keys name an array ("W1"), a row of it ("W1.0") or a number ("W1.0.2"). */

/** @typedef {{name: string, index: number[]}} Part With no index, the whole array. */

/** @param {Part} part */
const keyFor = ({ name, index }) => [name, ...index].join(".");

/** @param {string} outer  @param {string} inner */
const covers = (outer, inner) => `${inner}.`.startsWith(`${outer}.`);

/** @param {string[]} frozen  @param {Part} part */
export const isFrozen = (frozen, part) => frozen.some((key) => covers(key, keyFor(part)));

/**
 * The keys of the rows or numbers that `outer` is made of.
 * @param {Part} outer  @param {number[]} shape
 */
const keysWithin = ({ name, index }, shape) =>
  Array.from({ length: shape[index.length] }, (_, k) => keyFor({ name, index: [...index, k] }));

/** @param {Part} part  @param {number} depth */
const enclosing = ({ name, index }, depth) => ({ name, index: index.slice(0, depth) });

/**
 * With `part` frozen too. A row or array that this completes is named as a whole.
 * @param {string[]} frozen  @param {Part} part  @param {number[]} shape  @returns {string[]}
 */
export function withFrozen(frozen, part, shape) {
  const keys = [...frozen.filter((key) => !covers(keyFor(part), key)), keyFor(part)];
  if (!part.index.length) return keys;
  const outer = enclosing(part, part.index.length - 1);
  const complete = keysWithin(outer, shape).every((key) => keys.includes(key));
  return complete ? withFrozen(keys, outer, shape) : keys;
}

/**
 * With `part` free. The rest of a row or array that was frozen as a whole stays frozen.
 * @param {string[]} frozen  @param {Part} part  @param {number[]} shape
 */
export function withFreed(frozen, part, shape) {
  const around = part.index.map((_, depth) => enclosing(part, depth));
  const opened = around.filter((outer) => isFrozen(frozen, outer));
  const keys = new Set([...frozen, ...opened.flatMap((outer) => keysWithin(outer, shape))]);
  return [...keys].filter((key) => !covers(key, keyFor(part)) && !covers(keyFor(part), key));
}
