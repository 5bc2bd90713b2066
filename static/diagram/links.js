/** Drawing the weights between two columns. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Reading} from "../core/stages.js" */
/** @import {Numbers} from "../core/tensors.js" */
/** @import {Rounded, Wire} from "../core/types.js" */
/** @import {Link} from "./layout.js" */
import { numbersImage, onCanvas } from "../core/heatmaps.js";
import { palette } from "../core/palette.js";
import { flat, largest } from "../core/tensors.js";
import { bottom, drawBoxes, middle, right } from "./boxes.js";
import { shownParam } from "./shown-param.js";
import { pointOn, traceLine } from "./weight-lines.js";

/** Lines are drawn in a few thicknesses, each in one stroke. */
const LEVELS = 8;
const FULL_WEIGHT = 3;
const FEW_LINES = 40;

/**
 * @param {CanvasRenderingContext2D} context  @param {Link} link  @param {Reading} reading
 * @param {number} flow It runs from 0 to 1 as a stage plays out.
 */
export function drawLink(context, link, reading, flow) {
  const name = link.to.column.weights;
  if (!name) return drawCarried(context, link);
  const { role, wire, active } = shownParam(reading, name);
  if (link.matrix) return drawMatrix(context, link, link.matrix, wire, active);

  const numbers = flat(wire);
  const backward = role === "gradient";
  const elsewhere = !active && (reading.current?.layer ?? -1) >= 0;
  const faded = elsewhere || reading.state.lit.length > 0;
  const scale = backward ? largest(numbers) || 1 : Math.max(largest(numbers), FULL_WEIGHT);
  const few = numbers.length <= FEW_LINES;
  const { positive, negative, edge } = palette();
  context.save();
  if (backward) context.setLineDash([6, 4]);
  context.lineDashOffset = 40 * flow;
  for (const [level, path] of pathsByLevel(link, numbers, scale)) {
    const share = Math.abs(level) / LEVELS;
    context.strokeStyle = level ? (level > 0 ? positive : negative) : edge;
    // Lines of at most a pixel are drawn many times faster, so a crowd differs in strength alone.
    context.lineWidth =
      few || active ? Math.max(0.8, (few ? 4.6 : 2.2) * share) : 0.99 / context.getTransform().a;
    context.globalAlpha = (faded ? 0.45 : 1) * (few || active ? 0.45 + 0.4 * share : share);
    context.stroke(path);
  }
  context.restore();
  if (active && flow < 1) drawFlowDots(context, link, backward ? 1 - flow : flow);
}

/** With no weights between them, each value goes straight across.
 * @param {CanvasRenderingContext2D} context  @param {Link} link */
function drawCarried(context, link) {
  const { from, to } = link;
  if (to.column.role !== "prepared") return;
  context.beginPath();
  if (from.form === "grid" || to.form === "grid") {
    context.moveTo(right(from.box), middle(from.box));
    context.lineTo(to.box.x, middle(to.box));
  } else to.neurons.forEach((_, i) => traceLine(context, link, i, i));
  Object.assign(context, { strokeStyle: palette().edge, lineWidth: 1 }).stroke();
}

/** @param {Link} link  @param {Numbers} numbers  @param {number} scale */
function pathsByLevel(link, numbers, scale) {
  const outputs = link.to.column.count;
  /** @type {Map<number, Path2D>} */
  const paths = new Map();
  numbers.forEach((value, k) => {
    const level = Math.sign(value) * Math.ceil(LEVELS * (Math.abs(value) / scale) ** 0.7);
    const path = paths.get(level) ?? new Path2D();
    paths.set(level, path);
    traceLine(path, link, Math.floor(k / outputs), k % outputs);
  });
  return paths;
}

/** @param {CanvasRenderingContext2D} context  @param {Link} link  @param {number} t */
function drawFlowDots(context, link, t) {
  const [inputs, outputs] = [link.from.column.count, link.to.column.count];
  context.beginPath();
  for (let k = 0; k < inputs * outputs; k++) {
    const [x, y] = pointOn(link, Math.floor(k / outputs), k % outputs, t);
    context.moveTo(x, y);
    context.arc(x, y, inputs * outputs > FEW_LINES ? 1.4 : 2.6, 0, 2 * Math.PI);
  }
  context.fillStyle = palette().ink;
  context.fill();
}

/** @type {WeakMap<Wire | Rounded, {colours: object, image: ImageData}>} */
const images = new WeakMap();

/**
 * Colouring the largest matrix takes most of a frame, so it is done once.
 * @param {Wire | Rounded} wire  @param {number} width
 */
function imageOf(wire, width) {
  const known = images.get(wire);
  if (known?.colours === palette()) return known.image;
  const numbers = flat(wire);
  const image = numbersImage(numbers, width, largest(numbers));
  images.set(wire, { colours: palette(), image });
  return image;
}

/**
 * A row for each input and a column for each neuron, on a band that joins the two.
 * @param {CanvasRenderingContext2D} context  @param {Link} link  @param {Box} matrix
 * @param {Wire | Rounded} wire  @param {boolean} active
 */
function drawMatrix(context, { from, to }, matrix, wire, active) {
  const { sunken, edge, ink } = palette();
  const stations = [from.box, matrix, matrix, to.box];
  const across = [right(from.box), matrix.x, right(matrix), to.box.x];
  context.beginPath();
  for (const k of [0, 1, 2, 3]) context.lineTo(across[k], stations[k].y);
  for (const k of [3, 2, 1, 0]) context.lineTo(across[k], bottom(stations[k]));
  context.fillStyle = sunken;
  context.fill();
  const { x, y, width, height } = matrix;
  context.imageSmoothingEnabled = width < to.column.count || height < from.column.count;
  context.drawImage(onCanvas(imageOf(wire, to.column.count)), x, y, width, height);
  context.imageSmoothingEnabled = true;
  drawBoxes(context, [matrix], { stroke: active ? ink : edge, line: active ? 1.5 : 1, radius: 0 });
}
