/** The sizes of blocks with a row for each token. All have one height, so one label serves a row. */
/** @import {Tiling} from "../core/tiles.js" */
/** @import {Scene} from "../core/types.js" */
import { outputShape } from "../core/shapes.js";
import { tileShape, tiling } from "../core/tiles.js";
import { hasTokenPairs, isRecurrent } from "../core/tokens.js";

const TALLEST_TOKEN = 20;
const LETTER = 6.2;
const WIDEST_LABEL = 64;
/** Beside a recurrent layer's states: its steps, and the gradient's size at each. */
const THROUGH_TIME = 74;
/** Between the tokens and the rows that they look up. */
export const LOOK_UP = 16;

/** A Chinese character is twice as wide as a letter. @param {Scene} scene */
export function labelWidth({ output_names: names }) {
  const lengths = names.map((name) => name.replace(/[^\0-\u2e7f]/gu, "..").length);
  return Math.min(WIDEST_LABEL, 12 + LETTER * Math.max(...lengths));
}

/** The room that a layer's output needs on its right. @param {Scene} scene  @param {number} layer */
export function roomBeside(scene, layer) {
  if (layer < 0) return LOOK_UP;
  if (layer === scene.layers.length) return labelWidth(scene) + 8;
  return isRecurrent(scene.layers[layer]) ? THROUGH_TIME : 0;
}

/** The narrowest first. Heads stand side by side.
 * @param {Scene} scene  @param {number} layer  @param {number} height  @returns {Tiling[]} */
export function tokenSizes(scene, layer, height) {
  const shape = outputShape(scene, layer);
  const { count, rows, columns } = tileShape(shape);
  const tall = Math.min(height, rows * TALLEST_TOKEN);
  if (layer < 0) return [tiling(shape, 1, labelWidth(scene), tall)];
  if (hasTokenPairs(scene, layer)) return [tiling(shape, count, tall, tall, 4)];
  const widths = count > 1 ? [18, 26] : [34, 48, 68, 96, 130];
  return widths.map((width) => tiling(shape, count, Math.min(width, 14 * columns), tall, 2));
}
