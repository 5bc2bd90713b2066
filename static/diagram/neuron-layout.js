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
 *   tail: number, lead?: boolean, cells?: number}} Style With `lead`, a short or slim card begins
 *   with its bias or its name, and a tall one is as wide as its name. A long column shows at most
 *   `cells` values at a time.
 * @typedef {{column: Column, form: Form, width: number, height: number, pitch: number,
 *   across: number, lead: number, map: number, cells: number, leads: number}} Fit
 * @typedef {{box: Box, map: Box, cells: Box[], leads: Box[]}} Neuron Its `leads` hold the data's
 *   name for it, or its bias, γ and β.
 */

export const LINE = 13;
/** The width of a number with its name. */
export const CELL = 66;
export const FULL_HEIGHT = 52;
const SLIM_CELL = 2 * CELL - 4;
const BIAS = 58;
const PADDING = 3;
const MOST_PITCH = 108;

/** A column in the first of the style's forms that fits.
 * @param {Column} column  @param {Style} style  @param {number} room  @returns {Fit} */
export function fit(column, style, room) {
  const { map, forms } = style;
  const cells = Math.min(column.cells.length, (column.long && style.cells) || Infinity);
  const pitch = Math.min(room / column.count, MOST_PITCH);
  const tile = Math.min(36, pitch - (pitch > 26 ? 9 : 6));
  const name = Math.min(100, 8 + 6.2 * Math.max(0, ...(column.names ?? []).map((n) => n.length)));
  const stack = (/** @type {number} */ lines) => LINE * lines + 2 * PADDING;
  const most = column.names ? 1 : Math.min(column.vectors.length, Math.max(2, cells));
  const lead = style.lead ? (column.names ? name : BIAS * most) : 0;
  /** Width, height, and the least space between two.
   * @param {number} leads  @returns {Record<string, number[]>} */
  const sizes = (leads) => ({
    full: [Math.max(name, CELL * Math.max(cells, leads)) + map + 7, FULL_HEIGHT, 3],
    short: [lead + CELL * cells + 26, 2 * LINE + 1, 1],
    slim: [lead + SLIM_CELL * cells + 16, LINE + 3, 1],
    tall: [Math.max(CELL + 2, column.names ? lead : 0), map + 4 + stack(2 * cells + leads), 3],
    packed: [CELL + 2, stack(2 * cells + Math.max(1, leads)), 3],
    low: [CELL + 2, stack(cells + Math.max(1, leads)), 3],
    tile: [tile, Math.max(tile, 11), 6],
  });
  // Inputs are few, so they stand upright and leave the width to the weights.
  const upright = column.role === "input" && forms[0] === "full";
  for (const leads of [most, Math.min(most, 1)]) {
    for (const form of upright ? /** @type {Form[]} */ (["tall", ...forms]) : forms) {
      const [width, height, space] = sizes(leads)[form];
      if (pitch >= height + space)
        return { column, form, width, height, pitch, across: 1, lead, map, cells, leads };
    }
  }
  return grid(column, Math.ceil(Math.sqrt(column.count / 3)), room);
}

/** @param {Column} column  @param {number} across  @param {number} room  @returns {Fit} */
export function grid(column, across, room) {
  const side = Math.min(26, room / Math.ceil(column.count / across), 108 / across);
  const square = { height: side, pitch: side, map: side };
  return {
    column,
    form: "grid",
    width: side * across,
    across,
    lead: 0,
    cells: 0,
    leads: 0,
    ...square,
  };
}

/** The parts of a neuron. @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
export function neuronIn(fitted, card) {
  const { form } = fitted;
  if (form === "tile" || form === "grid") return { box: card, map: card, cells: [], leads: [] };
  if (form === "full") return threeLines(fitted, card);
  return form === "short" || form === "slim" ? inARow(fitted, card) : stacked(fitted, card);
}

/** @param {number} length  @param {(k: number) => Box} boxAt */
const boxes = (length, boxAt) => Array.from({ length }, (_, k) => boxAt(k));

/** @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
function stacked({ form, map, cells, leads }, card) {
  const { x, y, width, height } = card;
  const each = form === "low" ? LINE : 2 * LINE;
  const [left, top] = [x + (width - CELL) / 2, y + height - PADDING - each * cells];
  const [side, indent] = form === "tall" ? [map, 0] : [LINE - 1, LINE + 2];
  return {
    box: card,
    map: box(x + (indent ? PADDING : (width - side) / 2), y + (indent ? PADDING : 5), side, side),
    cells: boxes(cells, (j) => box(left, top + each * j, CELL, each)),
    leads: boxes(leads, (k) =>
      box(x + indent + 1, top - LINE * (leads - k), width - indent - 2, LINE),
    ),
  };
}

/** The bias and the first value are left of the map, and what follows from them is on the right.
 * @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
function threeLines({ map, cells, leads }, card) {
  const { x, y, width, height } = card;
  const between = map + 3;
  const cell = (width - between - 4) / Math.max(cells, leads);
  const start = (/** @type {number} */ j) => x + 2 + j * cell + (j && between);
  const top = y + (height - LINE) / 2 - (leads ? 1 : LINE / 2);
  return {
    box: card,
    map: box(x + cell + 3, y + (height - map) / 2, map, map),
    cells: boxes(cells, (j) => box(start(j), top, cell, 2 * LINE + 2)),
    leads: boxes(leads, (k) => box(start(k), top - LINE - 1, cell, LINE + 1)),
  };
}

/** @param {Fit} fitted  @param {Box} card  @returns {Neuron} */
function inARow({ form, lead, cells, leads }, card) {
  const { x, y, width, height } = card;
  const cell = form === "slim" ? SLIM_CELL : CELL;
  const between = width - lead - cell * cells;
  const [side, each] = [Math.min(between, height) - 4, lead / leads];
  return {
    box: card,
    map: box(x + lead + cell + (between - side) / 2, y + (height - side) / 2, side, side),
    cells: boxes(cells, (j) => box(x + lead + j * cell + (j && between), y, cell, height)),
    leads: boxes(lead && leads, (k) =>
      box(x + 2 + each * k, y + (height - LINE) / 2, each - 2, LINE),
    ),
  };
}

/** Whether its vectors are dots, as their numbers have no room or take turns.
 * @param {import("./layout.js").Placed} placed */
export const hasDots = ({ column, form, neurons }) =>
  form !== "grid" && neurons[0].leads.length < column.vectors.length;

/** Where the column's `k`-th vector is then. A row of them keeps clear of the numbers.
 * @param {Column} column  @param {Neuron} neuron  @param {number} k */
export const dotOf = ({ vectors }, { box: { x, y }, cells }, k) =>
  box(x - 3.5 + 8.5 * k, y - (vectors.length > 1 && cells.length ? 5.5 : 2.5), 7, 7);
