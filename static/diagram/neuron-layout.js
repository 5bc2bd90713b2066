/**
 * The forms that a neuron takes. Cards hold named numbers: `full` has three lines beside its map,
 * `short` two and `slim` one. Narrow cards stack them: `tall` under its map, `packed` with the map
 * in its first line, and `low` with one line for each value, which its gradient takes over. A `tile`
 * is the map alone, and a `grid` packs small tiles in rows. Sizes are in units, which are pixels
 * before any zoom.
 */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Column} from "./columns.js" */
import { box } from "./boxes.js";

/**
 * @typedef {"full" | "short" | "slim" | "tall" | "packed" | "low" | "tile" | "grid"} Form
 * @typedef {{forms: Form[], map: number, gap: number, prediction: number, loss: number,
 *   tail: number, lead?: boolean}} Style With `lead`, a short or slim card begins with its bias
 *   or its name, and a tall one is as wide as its name.
 * @typedef {{column: Column, form: Form, width: number, height: number, pitch: number,
 *   across: number, lead: number, map: number}} Fit
 * @typedef {{box: Box, map: Box, cells: Box[], caption?: Box, bias?: Box}} Neuron
 */

export const LINE = 13;
/** The width of a number with its name. */
export const CELL = 66;
export const FULL_HEIGHT = 52;
const SLIM_CELL = 2 * CELL - 4;
const BIAS = 58;
const PADDING = 3;
const MOST_PITCH = 108;

/** Whether a card has a line for its bias or for the data's name. @param {Column} column */
const hasLead = ({ bias, names }) => !!(bias ?? names);

/** A column in the first of the style's forms that fits.
 * @param {Column} column  @param {Style} style  @param {number} room  @returns {Fit} */
export function fit(column, style, room) {
  const { map, forms } = style;
  const cells = column.cells.length;
  const pitch = Math.min(room / column.count, MOST_PITCH);
  const tile = Math.min(36, pitch - (pitch > 26 ? 9 : 6));
  const name = Math.min(100, 8 + 6.2 * Math.max(0, ...(column.names ?? []).map((n) => n.length)));
  const lead = style.lead && hasLead(column) ? (column.names ? name : BIAS) : 0;
  const stack = (/** @type {number} */ lines) => LINE * lines + 2 * PADDING;
  /** @type {Record<string, number[]>} Width, height, and the least space between two. */
  const sizes = {
    full: [Math.max(name, CELL * cells) + map + 7, FULL_HEIGHT, 3],
    short: [lead + CELL * cells + 26, 2 * LINE + 1, 1],
    slim: [lead + SLIM_CELL * cells + 16, LINE + 3, 1],
    tall: [Math.max(CELL + 2, lead), map + 4 + stack(2 * cells + Number(hasLead(column))), 3],
    packed: [CELL + 2, stack(2 * cells + 1), 3],
    low: [CELL + 2, stack(cells + 1), 3],
    tile: [tile, Math.max(tile, 11), 6],
  };
  // Inputs are few, so they stand upright and leave the width to the weights.
  const upright = column.role === "input" && forms[0] === "full";
  for (const form of upright ? /** @type {Form[]} */ (["tall", ...forms]) : forms) {
    const [width, height, space] = sizes[form];
    if (pitch >= height + space)
      return { column, form, width, height, pitch, across: 1, lead, map };
  }
  return grid(column, Math.ceil(Math.sqrt(column.count / 3)), room);
}

/** @param {Column} column  @param {number} across  @param {number} room  @returns {Fit} */
export function grid(column, across, room) {
  const side = Math.min(26, room / Math.ceil(column.count / across), 108 / across);
  const square = { height: side, pitch: side, map: side };
  return { column, form: "grid", width: side * across, across, lead: 0, ...square };
}

/** The parts of a neuron. @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
export function neuronIn(fitted, card) {
  const { form } = fitted;
  if (form === "tile" || form === "grid") return { box: card, map: card, cells: [] };
  if (form === "full") return threeLines(fitted, card);
  return form === "short" || form === "slim" ? inARow(fitted, card) : stacked(fitted, card);
}

/** @param {Column} column  @param {Box} place */
const leadAt = (column, place) => hasLead(column) && { [column.bias ? "bias" : "caption"]: place };

/** @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
function stacked({ column, form, map }, card) {
  const { x, y, width, height } = card;
  const each = form === "low" ? LINE : 2 * LINE;
  const [left, top] = [x + (width - CELL) / 2, y + height - PADDING - each * column.cells.length];
  const [side, indent] = form === "tall" ? [map, 0] : [LINE - 1, LINE + 2];
  return {
    box: card,
    map: box(x + (indent ? PADDING : (width - side) / 2), y + (indent ? PADDING : 5), side, side),
    cells: column.cells.map((_, j) => box(left, top + each * j, CELL, each)),
    ...leadAt(column, box(x + indent + 1, top - LINE, width - indent - 2, LINE)),
  };
}

/** The bias and the first value are left of the map, and what follows from them is on the right.
 * @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
function threeLines({ column, map }, card) {
  const { x, y, width, height } = card;
  const between = map + 3;
  const cell = (width - between - 4) / column.cells.length;
  const starts = column.cells.map((_, j) => x + 2 + j * cell + (j && between));
  const top = y + (height - LINE) / 2 - (hasLead(column) ? 1 : LINE / 2);
  return {
    box: card,
    map: box(x + cell + 3, y + (height - map) / 2, map, map),
    cells: starts.map((at) => box(at, top, cell, 2 * LINE + 2)),
    ...leadAt(column, box(x + 2, top - LINE - 1, cell, LINE + 1)),
  };
}

/** @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
function inARow({ form, column, lead }, card) {
  const { x, y, width, height } = card;
  const cell = form === "slim" ? SLIM_CELL : CELL;
  const between = width - lead - cell * column.cells.length;
  const side = Math.min(between, height) - 4;
  return {
    box: card,
    map: box(x + lead + cell + (between - side) / 2, y + (height - side) / 2, side, side),
    cells: column.cells.map((_, j) => box(x + lead + j * cell + (j && between), y, cell, height)),
    ...(lead && leadAt(column, box(x + 2, y + (height - LINE) / 2, lead - 2, LINE))),
  };
}

/** @param {import("./layout.js").Placed} placed */
export const hasBiasDots = ({ column, form, neurons }) =>
  !!column.bias && form !== "grid" && !neurons[0].bias;

/** Where a bias is when its number has no room. @param {Neuron} neuron */
export const biasDot = (neuron) => box(neuron.box.x - 3.5, neuron.box.y - 2.5, 7, 7);
