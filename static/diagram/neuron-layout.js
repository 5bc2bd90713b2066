/**
 * The forms that a neuron takes, fullest first. Cards hold numbers: `full` has three lines beside
 * its map, `short` two, `slim` one, and `tall` has them under it. A `tile` is the map alone, and a
 * `grid` packs small tiles in rows. Sizes are in units, which are pixels before any zoom.
 */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Column} from "./columns.js" */
import { box } from "./boxes.js";

/**
 * @typedef {"full" | "short" | "slim" | "tall" | "tile" | "grid"} Form
 * @typedef {{forms: Form[], map: number, gap: number, prediction: number, loss: number,
 *   tail: number, lead?: boolean}} Style With `lead`, a short or slim card begins with its bias
 *   or its name.
 * @typedef {{column: Column, form: Form, width: number, height: number, pitch: number,
 *   across: number, lead: number}} Fit
 * @typedef {{box: Box, map: Box, cells: Box[], caption?: Box, bias?: Box}} Neuron
 */

export const LINE = 13;
export const CELL = 55;
export const FULL_HEIGHT = 52;
const SLIM_CELL = 106;
export const FULL_MAP = 42;
const TALL_MAP = 25;

/** A column in the first of the style's forms that fits.
 * @param {Column} column  @param {Style} style  @param {number} room  @returns {Fit} */
export function fit(column, style, room) {
  const cells = column.cells.length;
  const pitch = Math.min(room / column.count, style.forms[0] === "tall" ? 124 : 92);
  const tile = Math.min(36, pitch - (pitch > 26 ? 9 : 6));
  const name = Math.min(100, 8 + 6.2 * Math.max(0, ...(column.names ?? []).map((n) => n.length)));
  const lead = style.lead ? (column.names ? name : CELL + 4) : 0;
  /** @type {Record<string, number[]>} Width, height, and the least space between two. */
  const sizes = {
    full: [name > CELL ? name + FULL_MAP + 5 : CELL * cells + style.map + 5, FULL_HEIGHT, 3],
    short: [lead + CELL * cells + 26, 2 * LINE + 1, 1],
    slim: [lead + SLIM_CELL * cells + 16, LINE + 3, 1],
    tall: [CELL, TALL_MAP + LINE * (2 * cells + 1) + 3, 3],
    tile: [tile, Math.max(tile, 11), 6],
  };
  for (const form of style.forms) {
    const [width, height, space] = sizes[form];
    if (pitch >= height + space) return { column, form, width, height, pitch, across: 1, lead };
  }
  return grid(column, Math.ceil(Math.sqrt(column.count / 3)), room);
}

/** @param {Column} column  @param {number} across  @param {number} room  @returns {Fit} */
export function grid(column, across, room) {
  const side = Math.min(26, room / Math.ceil(column.count / across), 108 / across);
  return { column, form: "grid", width: side * across, height: side, pitch: side, across, lead: 0 };
}

/** The parts of a neuron. @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
export function neuronIn(fitted, card) {
  const { form, column } = fitted;
  if (form === "tile" || form === "grid") return { box: card, map: card, cells: [] };
  if (form === "full") return threeLines(column, card);
  return form === "tall" ? stacked(column, card) : inARow(fitted, card);
}

/** @param {Column} column  @param {Box} card  @returns {Neuron} */
function stacked({ cells, bias }, card) {
  const { x, y, width } = card;
  const overhead = box(x, y + TALL_MAP, width, LINE);
  const side = TALL_MAP - 5;
  return {
    box: card,
    map: box(x + (width - side) / 2, y + 4, side, side),
    cells: cells.map((_, j) => box(x, overhead.y + LINE * (1 + 2 * j), width, 2 * LINE)),
    ...(bias ? { bias: overhead } : { caption: overhead }),
  };
}

/** The bias and the weighted sum are left of the map, and what follows from them is on the right.
 * @param {Column} column  @param {Box} card  @returns {Neuron} */
function threeLines({ cells, names }, card) {
  const { x, y, width, height } = card;
  const cell = names ? Math.max(CELL, width - FULL_MAP - 5) : CELL;
  const between = width - cell * cells.length;
  const side = between - 5;
  const starts = cells.map((_, j) => x + j * cell + (j || names ? between : 0));
  const overhead = (/** @type {number} */ at) => box(at, y + 4, cell, LINE + 2);
  const mapAt = names ? x + 5 : x + cell + (cells.length > 1 ? 2.5 : 0);
  return {
    box: card,
    map: box(mapAt, y + (height - side) / 2, side, side),
    cells: starts.map((at) => box(at, y + height - 2 * LINE - 6, cell, 2 * LINE + 3)),
    ...(!names && { bias: overhead(x) }),
    ...((names || cells.length > 1) && { caption: overhead(x + width - cell) }),
  };
}

/** @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
function inARow({ form, column, lead }, card) {
  const { x, y, width, height } = card;
  const cell = form === "slim" ? SLIM_CELL : CELL;
  const between = width - lead - cell * column.cells.length;
  const side = Math.min(between, height) - 4;
  const first = box(x + 2, y + (height - LINE) / 2, lead - 2, LINE);
  return {
    box: card,
    map: box(x + lead + cell + (between - side) / 2, y + (height - side) / 2, side, side),
    cells: column.cells.map((_, j) => box(x + lead + j * cell + (j && between), y, cell, height)),
    ...(lead && { [column.names ? "caption" : "bias"]: first }),
  };
}

/** @param {import("./layout.js").Placed} placed */
export const hasBiasDots = ({ column, form, neurons }) =>
  !!column.bias && form !== "grid" && !neurons[0].bias;

/** Where a bias is when its number has no room. @param {Neuron} neuron */
export const biasDot = (neuron) => box(neuron.box.x - 3.5, neuron.box.y - 2.5, 7, 7);
