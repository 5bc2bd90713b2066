/** Drawing the weights between two columns, and finding the one under the pointer. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Layout, Link} from "./layout.js" */
import { numbersImage } from "../core/heatmaps.js";
import { palette } from "../core/palette.js";
import { flat, largest } from "../core/tensors.js";
import { middle, portHeight, right } from "./layout.js";
import { shownParam } from "./weights.js";

/** Lines are drawn in a few thicknesses, each in one stroke. */
const LEVELS = 8;
const FULL_WEIGHT = 3;

/** Where a line starts, where its curve ends, and where it meets its neuron. @param {Link} link  @param {number} i  @param {number} j */
function course(link, i, j) {
  const [source, end] = [link.from.neurons[i].box, link.to.neurons[j].box.x];
  return {
    x0: right(source),
    y0: middle(source),
    x1: end - link.port,
    y1: portHeight(link, i, j),
    end,
  };
}

/** @param {CanvasPath} path  @param {{x0: number, y0: number, x1: number, y1: number}} ends */
export function traceCurve(path, { x0, y0, x1, y1 }) {
  path.moveTo(x0, y0);
  path.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
}

/** @param {CanvasPath} path  @param {Link} link  @param {number} i  @param {number} j */
export function traceLine(path, link, i, j) {
  const line = course(link, i, j);
  traceCurve(path, line);
  if (link.port) path.lineTo(line.end, line.y1);
}

/** The point a share `t` of the way along a line's curve. @param {Link} link  @param {number} i  @param {number} j  @param {number} t */
export function pointOn(link, i, j, t) {
  const { x0, y0, x1, y1 } = course(link, i, j);
  const across = 1.5 * t * (1 - t) + t ** 3;
  return [x0 + (x1 - x0) * across, y0 + (y1 - y0) * t * t * (3 - 2 * t)];
}

/**
 * @param {CanvasRenderingContext2D} context  @param {Link} link  @param {Reading} reading
 * @param {{dim: boolean, flow: number}} look `flow` runs from 0 to 1 as a stage plays out.
 */
export function drawLink(context, link, reading, { dim, flow }) {
  const name = link.to.column.weights;
  if (!name) return;
  const { role, wire, active } = shownParam(reading, name);
  const numbers = flat(wire);
  const most = largest(numbers);
  if (link.matrix)
    return drawMatrix(context, link, numbersImage(numbers, link.to.column.count, most), active);

  const outputs = link.to.column.count;
  const scale = role === "gradient" ? most || 1 : Math.max(most, FULL_WEIGHT);
  /** @type {Map<number, Path2D>} */
  const paths = new Map();
  numbers.forEach((value, k) => {
    const level = Math.max(1, Math.ceil(LEVELS * (Math.abs(value) / scale) ** 0.7));
    const key = value === 0 ? 0 : level * Math.sign(value);
    if (!paths.has(key)) paths.set(key, new Path2D());
    traceLine(/** @type {Path2D} */ (paths.get(key)), link, Math.floor(k / outputs), k % outputs);
  });
  const { positive, negative, edge } = palette();
  const thickest = numbers.length > 40 ? 2.2 : 4.6;
  context.save();
  if (role === "gradient") context.setLineDash([6, 4]);
  context.lineDashOffset = 40 * flow;
  for (const [key, path] of paths) {
    const share = Math.abs(key) / LEVELS;
    context.strokeStyle = key ? (key > 0 ? positive : negative) : edge;
    context.lineWidth = Math.max(0.8, thickest * share);
    context.globalAlpha = dim && !active ? 0.12 + 0.2 * share : (active ? 0.55 : 0.3) + 0.4 * share;
    context.stroke(path);
  }
  context.restore();
  if (active && flow < 1 && numbers.length <= 100)
    drawSparks(context, link, role === "gradient" ? 1 - flow : flow);
}

/** @param {CanvasRenderingContext2D} context  @param {Link} link  @param {number} t */
function drawSparks(context, link, t) {
  context.beginPath();
  for (let i = 0; i < link.from.column.count; i++) {
    for (let j = 0; j < link.to.column.count; j++) {
      const [x, y] = pointOn(link, i, j, t);
      context.moveTo(x, y);
      context.arc(x, y, 2.6, 0, 2 * Math.PI);
    }
  }
  context.fillStyle = palette().ink;
  context.fill();
}

/** A row for each input and a column for each neuron. @param {CanvasRenderingContext2D} context  @param {Link} link  @param {CanvasImageSource} image  @param {boolean} active */
function drawMatrix(context, { from, to, matrix }, image, active) {
  if (!matrix) return;
  const { x, y, width, height } = matrix;
  const { sunken, edge, ink } = palette();
  context.save();
  context.beginPath();
  for (const [across, down] of [
    [right(from.box), from.box.y],
    [x, y],
    [x + width, y],
    [to.box.x, to.box.y],
    [to.box.x, to.box.y + to.box.height],
    [x + width, y + height],
    [x, y + height],
    [right(from.box), from.box.y + from.box.height],
  ])
    context.lineTo(across, down);
  context.fillStyle = sunken;
  context.fill();
  context.imageSmoothingEnabled = width < to.column.count || height < from.column.count;
  context.drawImage(image, x, y, width, height);
  Object.assign(context, { strokeStyle: active ? ink : edge, lineWidth: active ? 1.5 : 1 });
  context.strokeRect(x, y, width, height);
  context.restore();
}

/** The row and column of the weight at a point, if there is one within `reach`. @param {Link} link  @param {number} x  @param {number} y  @param {number} reach  @returns {number[] | null} */
export function weightAt(link, x, y, reach) {
  const [inputs, outputs] = [link.from.column.count, link.to.column.count];
  if (link.matrix) {
    const [down, across] = [
      (y - link.matrix.y) / link.matrix.height,
      (x - link.matrix.x) / link.matrix.width,
    ];
    const inside = Math.min(down, across) >= 0 && Math.max(down, across) < 1;
    return inside ? [Math.floor(down * inputs), Math.floor(across * outputs)] : null;
  }
  if (x < right(link.from.box) || x > link.to.box.x) return null;
  // Every line of a link is at the same place across for the same t, so one search serves all.
  let t = 0.5;
  for (let by = 0.25; by > 0.002; by /= 2) t += pointOn(link, 0, 0, t)[0] < x ? by : -by;
  let nearest = null;
  for (let i = 0; i < inputs; i++) {
    for (let j = 0; j < outputs; j++) {
      const [[xa, ya], [xb, yb]] = [pointOn(link, i, j, t), pointOn(link, i, j, t + 0.001)];
      const distance = Math.abs(ya - y) * Math.cos(Math.atan2(yb - ya, xb - xa));
      if (distance < reach) [nearest, reach] = [[i, j], distance];
    }
  }
  return nearest;
}

/** Make one weight stand out. @param {CanvasRenderingContext2D} context  @param {Layout} layout  @param {string} name  @param {number[]} index */
export function outlineWeight(context, { links }, name, [i, j]) {
  const link = links.find(({ to }) => to.column.weights === name);
  if (!link) return;
  context.beginPath();
  if (link.matrix) {
    const { x, y, width, height } = link.matrix;
    const [across, down] = [(j + 0.5) / link.to.column.count, (i + 0.5) / link.from.column.count];
    context.arc(x + across * width, y + down * height, 5, 0, 2 * Math.PI);
  } else traceLine(context, link, i, j);
  Object.assign(context, { strokeStyle: palette().ink, lineWidth: 2 });
  context.stroke();
}
