/** The sizes of blocks with a row for each token. All have one height, so one label serves a row. */
/** @import {Tiling} from "../core/tiles.js" */
/** @import {Scene} from "../core/types.js" */
import { outputShape } from "../core/shapes.js";
import { tileShape, tiling } from "../core/tiles.js";
import { hasTokenPairs, isRecurrent, widestToken } from "../core/tokens.js";

const TALLEST_TOKEN = 20;
const LETTER = 6.2;
const WIDEST_LABEL = 64;
const WIDEST_LANE = 46;
const LOWEST_LABEL = 7;
/** Beside a recurrent layer's states: its steps, and the gradient's size at each. */
const THROUGH_TIME = 74;
/** Between the tokens and the rows that they look up. */
export const LOOK_UP = 16;

/** @param {Scene} scene */
export const labelWidth = (scene) => Math.min(WIDEST_LABEL, 12 + LETTER * widestToken(scene));

/**
 * Where rows are lower than letters, their labels take turns in several lanes. Only if those would
 * be too wide are some labels left out.
 * @param {Scene} scene  @param {number} pitch The height of a row.
 * @returns {{lanes: number, every: number, width: number}}
 */
export function labelLanes(scene, pitch) {
  const lane = Math.min(WIDEST_LANE, 3 + LETTER * widestToken(scene));
  const needed = Math.ceil(LOWEST_LABEL / pitch);
  const lanes = Math.min(needed, Math.floor((2 * WIDEST_LANE) / lane));
  const width = Math.max(labelWidth(scene), lanes * lane);
  return { lanes, every: Math.ceil(needed / lanes), width };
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
  if (layer < 0) return [tiling(shape, 1, labelLanes(scene, tall / rows).width, tall)];
  if (hasTokenPairs(scene, layer)) return [tiling(shape, count, tall, tall, 4)];
  const widths = count > 1 ? [18, 26] : [34, 48, 68, 96, 130];
  return widths.map((width) => tiling(shape, count, Math.min(width, 14 * columns), tall, 2));
}
