/** The sizes of blocks with a row for each token. All have one height, so one label serves a row. */
/** @import {Tiling} from "../core/tiles.js" */
/** @import {Scene} from "../core/types.js" */
import { outputShape } from "../core/shapes.js";
import { tileShape, tiling } from "../core/tiles.js";
import { hasTokenPairs, isRecurrent, tokenWidths, widestToken } from "../core/tokens.js";

const TALLEST_TOKEN = 20;
const LETTER = 6.2;
const WIDEST_LABEL = 64;
const LONGEST_LINE = 240;
/** A row that is lower than the first can't have a line of its own. Shared lines are the second. */
const [LOWEST_LABEL, LINE] = [7, 8.5];
/** Beside a recurrent layer's states: its steps, and the gradient's size at each. */
const THROUGH_TIME = 74;
/** Between the tokens and the rows that they look up. */
export const LOOK_UP = 16;

/** @param {Scene} scene */
export const labelWidth = (scene) => Math.min(WIDEST_LABEL, 12 + LETTER * widestToken(scene));

/**
 * Where rows are lower than letters, several share a line of labels, which then read as the text.
 * @param {Scene} scene  @param {number} pitch The height of a row.
 */
export function labelLines(scene, pitch) {
  if (pitch >= LOWEST_LABEL) return { perLine: 1, width: labelWidth(scene) };
  const [perLine, widths] = [Math.ceil(LINE / pitch), tokenWidths(scene)];
  const usual = 3 + (0.8 * LETTER * widths.reduce((sum, each) => sum + each)) / widths.length;
  return { perLine, width: Math.min(LONGEST_LINE, labelWidth(scene) + (perLine - 1) * usual) };
}

/** Whether every token's name fits under a column of that width.
 * @param {Scene} scene  @param {number} pitch */
export const namesFitColumns = (scene, pitch) =>
  pitch >= 5 && widestToken(scene) <= Math.max(1, pitch / 4.4);

/** From the mask on, there is room for names beside the diagonal.
 * @param {Scene} scene  @param {number} layer */
export const isMasked = (scene, layer) =>
  hasTokenPairs(scene, layer) && hasTokenPairs(scene, layer - 1);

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
  if (layer < 0) return [tiling(shape, 1, labelLines(scene, tall / rows).width, tall)];
  if (hasTokenPairs(scene, layer)) {
    const named = isMasked(scene, layer) && !namesFitColumns(scene, tall / rows);
    const room = named ? labelWidth(scene) - 12 : 0;
    const heads = tiling(shape, count, tall, tall, 4 + room);
    return [{ ...heads, width: heads.width + room }];
  }
  const widths = count > 1 ? [18, 26] : [34, 48, 68, 96, 130];
  return widths.map((width) => tiling(shape, count, Math.min(width, 14 * columns), tall, 2));
}
