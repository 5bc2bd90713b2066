/** Where everything goes. The diagram takes the fullest style that there is room for. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Scene} from "../core/types.js" */
/** @import {Column} from "./columns.js" */
/** @import {Fit, Form, Neuron, Style} from "./neuron-layout.js" */
import { bottom, box, middle, right } from "./boxes.js";
import { columnsOf } from "./columns.js";
import { FULL_HEIGHT, LINE, fit, grid, neuronIn } from "./neuron-layout.js";
import { arcsOf, roomForArcs } from "./shortcuts.js";

/**
 * @typedef {{column: Column, form: Form, box: Box, neurons: Neuron[]}} Placed
 *
 * @typedef {object} Link The weights between two columns: lines, or a matrix if they are too many.
 * @property {Placed} from
 * @property {Placed} to
 * @property {Box | null} matrix
 * @property {number} port The width of the number at each line's end, or 0 if they don't fit.
 *
 * @typedef {object} Layout
 * @property {number} unit Pixels in a unit.
 * @property {number} width
 * @property {number} height
 * @property {number} top Where the headings end.
 * @property {Placed[]} columns
 * @property {Link[]} links
 * @property {import("./shortcuts.js").Arc[]} arcs
 * @property {Box[]} predictions
 * @property {Box} loss
 */

const HEADING = 30;
const PORT = 63;
const LEAST_CURVE = 32;
const TWO_LINE_PITCH = 46;
const NARROWEST = 24;
const MOST_LINES = 400;
const MOST_ZOOM = 1.35;

const ROOMY = { map: 38, prediction: 84, loss: 78, tail: 13 };
const SNUG = { map: 26, prediction: 60, loss: 58, tail: 8 };
/** @type {Style} */
const IN_ROWS = { ...SNUG, forms: ["full", "short", "slim", "tile"], gap: 26, lead: true };
/** @type {Style} */
const STACKED = {
  ...SNUG,
  forms: ["tall", "packed", "low"],
  gap: 15,
  prediction: 58,
  loss: 52,
  tail: 5,
};
/** @type {Style[]} */
const STYLES = [
  { ...ROOMY, forms: ["full", "short", "slim", "tile"], gap: PORT + LEAST_CURVE + 10, lead: true },
  IN_ROWS,
  STACKED,
  { ...IN_ROWS, cells: 2 },
  { ...STACKED, cells: 2 },
  { ...SNUG, forms: ["full", "short", "tile"], gap: 26, cells: 2 },
  { ...ROOMY, forms: ["tile"], gap: 52 },
  { ...SNUG, forms: ["tile"], gap: 20 },
];
/** A network that has to scroll may as well have room for its numbers. @type {Style} */
const SCROLLING = { ...SNUG, forms: ["tile"], gap: 60, tail: 32 };

/** Where the headings end, and the columns' forms under them.
 * @param {Scene} scene  @param {Style} style  @param {number} height */
function fitColumns(scene, style, height) {
  /** @param {number} top */
  const under = (top) => {
    const room = height - top - 2 - roomForArcs(scene);
    const fits = columnsOf(scene).map((column, i) =>
      i === 0 && scene.image ? grid(column, scene.image[1], room) : fit(column, style, room),
    );
    return { top, room, fits };
  };
  const usual = under(style.forms[0] === "tall" ? HEADING - LINE : HEADING);
  // Tiles have a second line of heading, which the matrices' names must stay under.
  return usual.fits.some(({ form }) => form === "tile") ? under(HEADING + LINE) : usual;
}

/** @param {Scene} scene  @param {Style} style  @param {number} height */
function plan(scene, style, height) {
  const { top, room, fits } = fitColumns(scene, style, height);
  const scores = fits[fits.length - 1];
  // A low prediction has its class's name beside its number, instead of over it.
  const named = scores.pitch < TWO_LINE_PITCH ? ROOMY.prediction : style.prediction;
  const prediction = scores.form === "grid" ? 0 : named;
  const ending = prediction + style.loss + 2 * style.tail + 6;
  const solid = fits.reduce((sum, each) => sum + Math.max(each.width, NARROWEST), ending);
  const gridded = fits.some(({ form }) => form === "grid");
  const needed = solid + (gridded ? Math.max(style.gap, 56) : style.gap) * (fits.length - 1);
  const usable = !(gridded && style.forms[0] === "tall");
  return { style, top, room, fits, prediction, solid, needed, usable };
}

/** @param {Fit} fitted  @param {number} x  @param {number} centre  @returns {Placed} */
function place(fitted, x, centre) {
  const { column, form, width, height, pitch, across } = fitted;
  const whole = pitch * Math.ceil(column.count / across);
  const seam = form === "grid" && pitch > 7 ? 1 : 0;
  const neurons = Array.from({ length: column.count }, (_, i) => {
    const y = centre - whole / 2 + pitch * Math.floor(i / across) + (pitch - height) / 2;
    const card = box(x + (i % across) * pitch, y, width / across - seam, height - seam);
    return neuronIn(fitted, card);
  });
  return { column, form, neurons, box: box(x, centre - whole / 2, width, whole) };
}

/** @param {Placed} from  @param {Placed} to  @param {number} room  @returns {Link} */
function link(from, to, room) {
  const [inputs, outputs] = [from.column.count, to.column.count];
  const gap = to.box.x - right(from.box);
  if (!to.column.weights) return { from, to, matrix: null, port: 0 };
  if (from.form === "grid" || to.form === "grid" || inputs * outputs > MOST_LINES) {
    const width = Math.min(Math.max(gap - 28, gap / 2), 14 * outputs, 150);
    const height = Math.min(room - 2 * LINE, 14 * inputs, 220);
    const x = right(from.box) + (gap - width) / 2;
    return { from, to, matrix: box(x, middle(to.box) - height / 2, width, height), port: 0 };
  }
  const labelled = to.form === "full" && inputs * LINE <= FULL_HEIGHT && gap >= PORT + LEAST_CURVE;
  return { from, to, matrix: null, port: labelled ? PORT : 0 };
}

/** The height at which input `i`'s line meets neuron `j`.
 * @param {Link} link  @param {number} i  @param {number} j */
export function portHeight({ from, to, port }, i, j) {
  const spacing = port ? Math.min(17, FULL_HEIGHT / from.column.count) : 0;
  return middle(to.neurons[j].box) + spacing * (i - (from.column.count - 1) / 2);
}

/** Under the last neuron, as far across as the layer is through its column.
 * @param {Placed[]} columns  @param {number} layer */
const footOf = (columns, layer) =>
  columns.flatMap(({ column: { cells }, neurons, box: { x, width } }) => {
    const j = cells.findIndex((cell) => cell.layer === layer);
    const y = bottom(neurons[neurons.length - 1].box);
    return j < 0 ? [] : [x + (width * (j + 0.5)) / cells.length, y];
  });

/** How much larger than its least a small network is drawn.
 * @param {Scene} scene  @param {number} width  @param {number} height */
function zoom(scene, width, height) {
  const { fits, needed } = plan(scene, STYLES[0], height);
  const rows = Math.max(...fits.map(({ column }) => column.count));
  const across = width / (needed + 36 * (fits.length - 1));
  return Math.max(
    1,
    Math.min(
      MOST_ZOOM,
      across,
      height / (HEADING + roomForArcs(scene) + rows * (FULL_HEIGHT + 12)),
    ),
  );
}

/**
 * @param {Scene} scene  @param {number} pixelsAcross  @param {number} pixelsDown
 * @param {number} least Pixels in a unit, before zoom.
 * @returns {Layout} It is wider than asked only if even tiles don't fit.
 */
export function layOut(scene, pixelsAcross, pixelsDown, least) {
  const unit = least * zoom(scene, pixelsAcross / least, pixelsDown / least);
  const [available, height] = [pixelsAcross / unit, pixelsDown / unit];
  const plans = STYLES.map((style) => plan(scene, style, height));
  const chosen =
    plans.find((each) => each.usable && each.needed <= available) ?? plan(scene, SCROLLING, height);
  const { fits, style, top, room, solid, prediction } = chosen;
  const width = Math.max(available, chosen.needed);
  const gap = Math.min(260, (width - solid) / (fits.length - 1));
  const centre = top + room / 2;

  let x = (width - solid - gap * (fits.length - 1)) / 2 + 4 - gap;
  const columns = fits.map((fitted) => {
    const slot = Math.max(fitted.width, NARROWEST);
    x += gap + slot;
    return place(fitted, x - (slot + fitted.width) / 2, centre);
  });
  const { pitch } = fits[fits.length - 1];
  const rowHeight = pitch >= TWO_LINE_PITCH ? 42 : Math.min(pitch - 2, 20);
  const predictions = (prediction ? columns[columns.length - 1].neurons : []).map((neuron) =>
    box(x + style.tail, middle(neuron.box) - rowHeight / 2, prediction, rowHeight),
  );
  const loss = box(x + prediction + 2 * style.tail, centre - 56, style.loss, 112);
  const links = columns.slice(1).map((to, i) => link(columns[i], to, room));
  const floor = Math.max(...columns.map((each) => bottom(each.box)));
  return {
    unit,
    width,
    height,
    top,
    columns,
    links,
    arcs: arcsOf(scene, (layer) => footOf(columns, layer), floor),
    predictions,
    loss,
  };
}

/** The column that holds a layer's output. @param {Layout} layout  @param {number} layer */
export const columnWith = ({ columns }, layer) =>
  columns.find(({ column }) => column.cells.some((cell) => cell.layer === layer));
