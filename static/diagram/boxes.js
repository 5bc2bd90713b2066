/** Rectangles. */
/** @import {Box} from "../core/heatmaps.js" */

/** @param {number} x  @param {number} y  @param {number} width  @param {number} height */
export const box = (x, y, width, height) => ({ x, y, width, height });

/** @param {Box} box */
export const middle = ({ y, height }) => y + height / 2;

/** @param {Box} box */
export const right = ({ x, width }) => x + width;

/** @param {Box} box */
export const bottom = ({ y, height }) => y + height;

/** @param {Box} a  @param {Box} b */
export const overlap = (a, b) =>
  a.x <= right(b) && b.x <= right(a) && a.y <= bottom(b) && b.y <= bottom(a);

/**
 * @param {CanvasRenderingContext2D} context  @param {Box[]} boxes
 * @param {{fill?: string, stroke: string, line?: number, radius?: number}} look
 */
export function drawBoxes(context, boxes, { fill, stroke, line = 1, radius = 7 }) {
  context.beginPath();
  for (const { x, y, width, height } of boxes) {
    context.roundRect(x, y, width, height, Math.min(radius, height / 4));
  }
  Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: line });
  if (fill) context.fill();
  context.stroke();
}

/** @param {CanvasRenderingContext2D} context  @param {Box[]} boxes
 * @param {{fill: string, stroke: string}} look */
export function drawDiamonds(context, boxes, { fill, stroke }) {
  context.beginPath();
  for (const each of boxes) {
    const [x, y, reach] = [each.x + each.width / 2, middle(each), 0.7 * each.width];
    context.moveTo(x - reach, y);
    context.lineTo(x, y - reach);
    context.lineTo(x + reach, y);
    context.lineTo(x, y + reach);
    context.closePath();
  }
  Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: 1 });
  context.fill();
  context.stroke();
}

/** The smallest box that holds them all. @param {Box[]} boxes */
export function around(boxes) {
  const [x, y] = [Math.min(...boxes.map((b) => b.x)), Math.min(...boxes.map((b) => b.y))];
  return box(x, y, Math.max(...boxes.map(right)) - x, Math.max(...boxes.map(bottom)) - y);
}

/** @param {Box} inner  @param {number} by */
export const grown = ({ x, y, width, height }, by) =>
  box(x - by, y - by, width + 2 * by, height + 2 * by);
