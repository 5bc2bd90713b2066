/**
 * Where everything goes. Neurons take the fullest form that there is room for: a `wide` card with
 * numbers either side of the map, a `tall` one with them under it, a bare `tile`, or a `grid` of
 * small tiles. Sizes are in units, which are pixels at the smallest zoom.
 */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Scene} from "../core/types.js" */
/** @import {Column} from "./columns.js" */
import { columnsOf } from "./columns.js";

/**
 * @typedef {"wide" | "tall" | "tile" | "grid"} Form
 * @typedef {{box: Box, map: Box, cells: Box[], caption: Box | null, bias: Box | null}} Neuron
 * @typedef {{column: Column, form: Form, box: Box, neurons: Neuron[]}} Placed
 * @typedef {object} Link The weights between two columns: lines, or a matrix if they are too many.
 * @property {Placed} from
 * @property {Placed} to
 * @property {Box | null} matrix
 * @property {number} port The width of the label at each line's end, or 0 if they don't fit.
 * @typedef {object} Layout
 * @property {number} unit
 * @property {number} width
 * @property {number} height
 * @property {number} top Where the headings end.
 * @property {Placed[]} columns
 * @property {Link[]} links
 * @property {Box[]} predictions
 * @property {Box} loss
 */

export const LINE = 13;
const CELL = 54;
const MAP = 42;
const FULL_CARD = 52;
const SHORT_CARD = 28;
const TALL_MAP = 24;
const PORT = 46;
const HEADING = 42;
const MOST_LINES = 400;
const MOST_ZOOM = 1.35;
const SIZES = {
  wide: { gap: 78, prediction: 88, loss: 82, tail: 18 },
  tall: { gap: 24, prediction: 50, loss: 56, tail: 7 },
  tile: { gap: 22, prediction: 50, loss: 56, tail: 10 },
};

/** @param {number} x  @param {number} y  @param {number} width  @param {number} height  @returns {Box} */
const box = (x, y, width, height) => ({ x, y, width, height });

/** @param {Box} box */
export const middle = ({ y, height }) => y + height / 2;

/** @param {Box} box */
export const right = ({ x, width }) => x + width;

/** @param {Column} column */
const tallHeight = ({ cells }) => TALL_MAP + LINE * (2 * cells.length + 1) + 4;

/**
 * How one column would look in this style.
 * @param {Column} column  @param {keyof typeof SIZES} style  @param {number} room
 * @param {number | undefined} across The width of the image, if the column is one.
 */
function fit(column, style, room, across) {
  const pitch = Math.min(room / column.count, style === "tall" ? 120 : 92);
  /** @param {Form} form  @param {number} width  @param {number} height */
  const as = (form, width, height) => ({ column, form, width, height, pitch, across: 1 });
  if (!across && style === "wide" && pitch >= SHORT_CARD + 2) {
    const full = pitch >= FULL_CARD + 4;
    const height = full ? FULL_CARD : SHORT_CARD;
    return as("wide", CELL * column.cells.length + (full ? MAP + 5 : SHORT_CARD), height);
  }
  if (!across && style === "tall" && pitch >= tallHeight(column) + 3) {
    return as("tall", CELL, tallHeight(column));
  }
  if (!across && pitch >= 17) {
    const side = Math.min(36, pitch - (pitch > 26 ? 9 : 6));
    return as("tile", side, side);
  }
  const perRow = across ?? Math.ceil(Math.sqrt(column.count / 3));
  const side = Math.min(26, room / Math.ceil(column.count / perRow), (across ? 104 : 120) / perRow);
  return { ...as("grid", side * perRow, side), pitch: side, across: perRow };
}

/** @param {Scene} scene  @param {keyof typeof SIZES} style  @param {number} height */
function plan(scene, style, height) {
  const top = style === "tall" ? HEADING + 2 * LINE : HEADING;
  const room = height - top - 2;
  const fits = columnsOf(scene).map((column, i) =>
    fit(column, style, room, i === 0 ? scene.image?.[1] : undefined),
  );
  const sizes = SIZES[style];
  const scores = fits[fits.length - 1];
  const prediction = scores.form === "grid" ? 0 : sizes.prediction;
  const tail = prediction + sizes.loss + 2 * sizes.tail;
  const solid = fits.reduce((sum, each) => sum + Math.max(each.width, 24), tail + 4);
  const gap = fits.some((each) => each.form === "grid") ? Math.max(sizes.gap, 56) : sizes.gap;
  const needed = solid + gap * (fits.length - 1);
  return { style, top, room, fits, sizes, prediction, solid, needed };
}

/** @param {ReturnType<typeof fit>} fitted  @param {Box} card  @returns {Neuron} */
function neuronIn({ form, column }, card) {
  const { x, y, width, height } = card;
  const [cells, first] = [column.cells, column.cells[0].layer >= 0];
  if (form === "wide") {
    const full = height === FULL_CARD;
    const side = full ? MAP : height - 4;
    const mapAt = x + (first ? CELL : (height - side) / 2);
    const after = first && cells.length > 1 ? (width - CELL * cells.length - side) / 2 : 0;
    const cellAt = (/** @type {number} */ j) =>
      first && !j ? x : x + width - CELL * (cells.length - j);
    const numbersAt = y + (full ? height - 2 * LINE - 5 : 1);
    const overhead = (/** @type {number} */ left) => box(left, y + 4, CELL, LINE + 2);
    return {
      box: card,
      map: box(mapAt + after, y + (height - side) / 2, side, side),
      cells: cells.map((_, j) => box(cellAt(j), numbersAt, CELL, 2 * LINE + (full ? 2 : 0))),
      caption: full && (!first || cells.length > 1) ? overhead(x + width - CELL) : null,
      bias: full ? overhead(x) : box(x - CELL - 2, y + (height - LINE) / 2, CELL, LINE),
    };
  }
  if (form === "tall") {
    const overhead = box(x, y + TALL_MAP + 2, width, LINE);
    return {
      box: card,
      map: box(x + (width - TALL_MAP + 3) / 2, y + 3, TALL_MAP - 3, TALL_MAP - 3),
      cells: cells.map((_, j) => box(x, overhead.y + LINE * (1 + 2 * j), width, 2 * LINE)),
      caption: first ? null : overhead,
      bias: overhead,
    };
  }
  return { box: card, map: card, cells: [], caption: null, bias: null };
}

/** @param {ReturnType<typeof fit>} fitted  @param {number} x  @param {number} centre  @returns {Placed} */
function place(fitted, x, centre) {
  const { column, form, width, height, pitch, across } = fitted;
  const tall = pitch * Math.ceil(column.count / across);
  const seam = form === "grid" && pitch > 7 ? 1 : 0;
  const neurons = Array.from({ length: column.count }, (_, i) => {
    const y = centre - tall / 2 + pitch * Math.floor(i / across) + (pitch - height) / 2;
    return neuronIn(fitted, box(x + (i % across) * pitch, y, width / across - seam, height - seam));
  });
  return { column, form, neurons, box: box(x, centre - tall / 2, width, tall) };
}

/** @param {Placed} from  @param {Placed} to  @param {number} centre  @param {number} room  @returns {Link} */
function link(from, to, centre, room) {
  const [inputs, outputs] = [from.column.count, to.column.count];
  const gap = to.box.x - right(from.box);
  if (from.form === "grid" || to.form === "grid" || inputs * outputs > MOST_LINES) {
    const width = Math.min(gap - 20, 14 * outputs, 150);
    const height = Math.min(room - 2 * LINE, 14 * inputs, 220);
    const matrix = box(right(from.box) + (gap - width) / 2, centre - height / 2, width, height);
    return { from, to, matrix, port: 0 };
  }
  const card = to.neurons[0].box;
  const labelled = to.form === "wide" && card.height === FULL_CARD && inputs * LINE <= card.height;
  return { from, to, matrix: null, port: labelled && gap >= PORT + 40 ? PORT : 0 };
}

/** The height at which input `i`'s line meets neuron `j`. @param {Link} link  @param {number} i  @param {number} j */
export function portHeight({ from, to, port }, i, j) {
  const card = to.neurons[j].box;
  const spacing = port ? Math.min(17, card.height / from.column.count) : 0;
  return middle(card) + spacing * (i - (from.column.count - 1) / 2);
}

/** @param {Scene} scene  @param {number} pixelsAcross  @param {number} pixelsDown  @param {number} least The pixels in a unit, before zoom.  @returns {Layout} */
export function layOut(scene, pixelsAcross, pixelsDown, least) {
  const roomy = plan(scene, "wide", pixelsDown / least);
  const most = Math.max(...roomy.fits.map(({ column }) => column.count));
  const wanted = [roomy.needed + 64 * (roomy.fits.length - 1), HEADING + most * (FULL_CARD + 12)];
  const zoom = Math.min(
    MOST_ZOOM,
    pixelsAcross / least / wanted[0],
    pixelsDown / least / wanted[1],
  );
  const unit = least * Math.max(1, zoom);
  const [available, height] = [pixelsAcross / unit, pixelsDown / unit];

  const [wide, tall, tile] = /** @type {const} */ (["wide", "tall", "tile"]).map((style) =>
    plan(scene, style, height),
  );
  const tallHelps = tall.fits.every(
    ({ form }, i) => form === "tall" || wide.fits[i].form !== "wide",
  );
  const chosen =
    [wide, ...(tallHelps ? [tall] : [])].find((each) => each.needed <= available) ?? tile;
  const { fits, sizes, top, room, solid, prediction } = chosen;
  const width = Math.max(available, chosen.needed);
  const gap = Math.min(260, (width - solid) / (fits.length - 1));
  const centre = top + room / 2;

  let x = (width - solid - gap * (fits.length - 1)) / 2 + 2 - gap;
  const columns = fits.map((fitted) => {
    const slot = Math.max(fitted.width, 24);
    x += gap + slot;
    return place(fitted, x - (slot + fitted.width) / 2, centre);
  });
  const pitch = fits[fits.length - 1].pitch;
  const rowHeight = pitch >= 46 ? 42 : Math.min(pitch - 2, 20);
  const predictions = (prediction ? columns[columns.length - 1].neurons : []).map((neuron) =>
    box(x + sizes.tail, middle(neuron.box) - rowHeight / 2, prediction, rowHeight),
  );
  const loss = box(x + prediction + 2 * sizes.tail, centre - 56, sizes.loss, 112);
  const links = columns.slice(1).map((to, i) => link(columns[i], to, centre, room));
  return { unit, width, height, top, columns, links, predictions, loss };
}
