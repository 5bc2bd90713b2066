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
  return [wire.length, ...(Array.isArray(wire[0]) ? shapeOf(wire[0]) : [])];
}

/** @param {number[]} shape */
export const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);

/** With its last axes flattened, so that it has `rank` of them.
 * @param {number[]} shape  @param {number} rank */
export const flattenedTo = (shape, rank) =>
  shape.length > rank ? [...shape.slice(0, rank - 1), sizeOf(shape.slice(rank - 1))] : shape;

/** The place in the flattened array. A short index's last part runs along all the axes left.
 * @param {number[]} shape  @param {number[]} index */
export const offsetOf = (shape, index) =>
  flattenedTo(shape, index.length).reduce((offset, length, k) => offset * length + index[k], 0);

/** The reverse of `offsetOf`. @param {number[]} shape  @param {number} offset */
export const indexOf = (shape, offset) =>
  shape.map((length, k) => Math.floor(offset / sizeOf(shape.slice(k + 1))) % length);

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

/** @type {WeakMap<object, number[]>} */
const flattened = new WeakMap();

/** Every number, row after row. @param {Wire | Rounded} wire  @returns {Numbers} */
export function flat(wire) {
  if (!Array.isArray(wire)) return unpacked(wire);
  let numbers = flattened.get(wire);
  if (!numbers) flattened.set(wire, (numbers = /** @type {any[]} */ (wire).flat(Infinity)));
  return numbers;
}

/** All that lies at `i` along the first axis, flattened.
 * @param {Wire | Rounded} wire  @param {number} i  @returns {Numbers} */
export function row(wire, i) {
  if (Array.isArray(wire))
    return /** @type {Numbers} */ (wire[i] && flat(/** @type {any} */ (wire[i])));
  const width = sizeOf(shapeOf(wire).slice(1));
  return unpacked(wire).subarray(i * width, (i + 1) * width);
}

/** @param {Wire | Rounded} wire  @returns {Numbers[]} */
export function rows(wire) {
  return Array.from({ length: shapeOf(wire)[0] }, (_, i) => row(wire, i));
}

/** @param {Wire | Rounded} wire  @param {number[]} index  @returns {number} */
export const at = (wire, index) => flat(wire)[offsetOf(shapeOf(wire), index)];

/**
 * A copy with one number changed.
 * @param {Wire} wire  @param {number[]} index  @param {number} value  @returns {Wire}
 */
export function withValue(wire, index, value) {
  if (!Array.isArray(wire)) {
    const numbers = Float64Array.from(flat(wire));
    numbers[offsetOf(wire.shape, index)] = value;
    return { shape: wire.shape, float64: toBase64(new Uint8Array(numbers.buffer)) };
  }
  const [list, [i, ...rest]] = [/** @type {any[]} */ (wire), index];
  return list.with(i, rest.length ? withValue(list[i], rest, value) : value);
}

/** The size of the largest number. @param {Numbers} numbers */
export function largest(numbers) {
  let most = 0;
  for (let i = 0; i < numbers.length; i++) most = Math.max(most, Math.abs(numbers[i]));
  return most;
}
