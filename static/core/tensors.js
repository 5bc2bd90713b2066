/** Reading the arrays that the server sends, whether as lists or packed in base64. */
/** @import {Bytes, Packed, Rounded, Wire} from "./types.js" */

/** @typedef {number[] | Float64Array} Numbers */

/** @type {WeakMap<object, Uint8Array<ArrayBuffer>>} */
const decoded = new WeakMap();

/** @param {Packed | Bytes} wire */
export function bytesOf(wire) {
  const content = /** @type {string | Uint8Array<ArrayBuffer>} */ (
    "uint8" in wire ? wire.uint8 : wire.float64
  );
  if (typeof content !== "string") return content;
  let bytes = decoded.get(wire);
  if (!bytes) {
    const text = atob(content);
    bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    decoded.set(wire, bytes);
  }
  return bytes;
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let text = "";
  for (let i = 0; i < bytes.length; i += 8192) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(i, i + 8192));
  }
  return btoa(text);
}

/** @param {Wire | Rounded} wire  @returns {number[]} */
export function shapeOf(wire) {
  if (!Array.isArray(wire)) return ("levels" in wire ? wire.levels : wire).shape;
  return Array.isArray(wire[0]) ? [wire.length, wire[0].length] : [wire.length];
}

/** @type {WeakMap<Rounded, Float64Array>} */
const widened = new WeakMap();

/** @param {Rounded} wire */
function numbersOf(wire) {
  let numbers = widened.get(wire);
  if (!numbers) {
    const [levels, unit] = [bytesOf(wire.levels), wire.scale / 127];
    numbers = new Float64Array(levels.length);
    for (let i = 0; i < levels.length; i++) numbers[i] = (levels[i] - 128) * unit;
    widened.set(wire, numbers);
  }
  return numbers;
}

/** @param {Packed | Rounded} wire */
const unpacked = (wire) =>
  "levels" in wire ? numbersOf(wire) : new Float64Array(bytesOf(wire).buffer);

/** Every number, row after row. @param {Wire | Rounded} wire  @returns {Numbers} */
export function flat(wire) {
  return Array.isArray(wire) ? wire.flat() : unpacked(wire);
}

/** @param {Wire | Rounded} wire  @param {number} i  @returns {Numbers} */
export function row(wire, i) {
  if (Array.isArray(wire)) return /** @type {number[]} */ (wire[i]);
  const width = shapeOf(wire)[1];
  return unpacked(wire).subarray(i * width, (i + 1) * width);
}

/** @param {Wire | Rounded} wire  @returns {Numbers[]} */
export function rows(wire) {
  return Array.from({ length: shapeOf(wire)[0] }, (_, i) => row(wire, i));
}

/** @param {Wire | Rounded} wire  @param {number[]} index  @returns {number} */
export function at(wire, [i, j]) {
  return j === undefined ? flat(wire)[i] : row(wire, i)[j];
}

/**
 * A copy with one number changed.
 * @param {Wire} wire  @param {number[]} index  @param {number} value
 */
export function withValue(wire, [i, j], value) {
  if (!Array.isArray(wire)) {
    const numbers = Float64Array.from(flat(wire));
    numbers[j === undefined ? i : i * wire.shape[1] + j] = value;
    return { shape: wire.shape, float64: toBase64(new Uint8Array(numbers.buffer)) };
  }
  if (j === undefined) return /** @type {number[]} */ (wire).with(i, value);
  const matrix = /** @type {number[][]} */ (wire);
  return matrix.with(i, matrix[i].with(j, value));
}

/** The size of the largest number. @param {Numbers} numbers */
export function largest(numbers) {
  let most = 0;
  for (let i = 0; i < numbers.length; i++) most = Math.max(most, Math.abs(numbers[i]));
  return most;
}
