/** Which cell of an array to work through, where the pick doesn't say. */
/** @import {Numbers} from "../core/tensors.js" */
/** @import {Scene} from "../core/types.js" */
/** @import {Variable} from "./types.js" */
import { outputShape } from "../core/shapes.js";
import { flat, indexOf, offsetOf, row, shapeOf, sizeOf } from "../core/tensors.js";
import { tokenAxis } from "../core/tokens.js";

/** @param {Numbers} numbers */
export function largestAt(numbers) {
  let best = 0;
  for (let k = 1; k < numbers.length; k++)
    if (Math.abs(numbers[k]) > Math.abs(numbers[best])) best = k;
  return best;
}

/** The largest of a layer's outputs in one token's row, or of all if it has no such rows.
 * @param {Scene} scene  @param {number} layer  @param {Numbers} values  @param {number} token */
export function largestAtToken(scene, layer, values, token) {
  const [axis, shape] = [tokenAxis(scene, layer), outputShape(scene, layer)];
  const inRow = (/** @type {number} */ cell) => axis < 0 || indexOf(shape, cell)[axis] === token;
  return largestAt(Array.from(values, (value, cell) => (inRow(cell) ? value : 0)));
}

/**
 * Which of the sample's first `count` values is the largest, or 0 if the pass has none.
 * @param {Variable} variable  @param {number} sample
 */
export function strongest({ data }, sample, count = Infinity) {
  const values = typeof data === "object" && shapeOf(data).length > 1 && row(data, sample);
  return values ? largestAt(values.slice(0, count)) : 0;
}

/** The cell of a parameter's largest number, in one filter or in all.
 * @param {Variable} variable  @param {number} [filter] */
export function largestIn({ data, shape = [] }, filter) {
  if (typeof data !== "object") return 0;
  if (filter === undefined || filter >= shape[0]) return largestAt(flat(data));
  const size = sizeOf(shape.slice(1));
  return filter * size + largestAt(flat(data).slice(filter * size, (filter + 1) * size));
}

/**
 * The cell as far down and across other maps, so that stepping follows one spot of the picture.
 * @param {{shape: number[], cell: number}} picked  @param {number[]} other
 */
export function counterpart({ shape, cell }, other) {
  if (shape.length < 2 || shape.length !== other.length) return undefined;
  const scaled = (/** @type {number} */ at, /** @type {number} */ k) =>
    Math.floor(((at + 0.5) * other[k]) / shape[k]);
  return offsetOf(other, indexOf(shape, cell).map(scaled));
}
