/** The shape of the line for one weight, and which weight is at a point. */
/** @import {Link} from "./layout.js" */
import { middle, right } from "./boxes.js";
import { portHeight } from "./layout.js";

/**
 * Where a line's curve starts and ends.
 * @param {Link} link  @param {number} i  @param {number} j
 */
function endpoints(link, i, j) {
  const source = link.from.neurons[i].box;
  const x1 = link.to.neurons[j].box.x - link.port;
  return { x0: right(source), y0: middle(source), x1, y1: portHeight(link, i, j) };
}

/** @param {CanvasPath} path  @param {{x0: number, y0: number, x1: number, y1: number}} ends */
export function traceCurve(path, { x0, y0, x1, y1 }) {
  path.moveTo(x0, y0);
  path.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
}

/** It runs on under its number, which is not always there.
 * @param {CanvasPath} path  @param {Link} link  @param {number} i  @param {number} j */
export function traceLine(path, link, i, j) {
  const ends = endpoints(link, i, j);
  traceCurve(path, ends);
  if (link.port) path.lineTo(ends.x1 + link.port, ends.y1);
}

/** The point a share `t` of the way along a weight's line, or its place in the matrix.
 * @param {Link} link  @param {number} i  @param {number} j  @param {number} t */
export function pointOn(link, i, j, t) {
  if (link.matrix) {
    const { x, y, width, height } = link.matrix;
    const [across, down] = [(j + 0.5) / link.to.column.count, (i + 0.5) / link.from.column.count];
    return [x + across * width, y + down * height];
  }
  const { x0, y0, x1, y1 } = endpoints(link, i, j);
  const across = 1.5 * t * (1 - t) + t ** 3;
  return [x0 + (x1 - x0) * across, y0 + (y1 - y0) * t * t * (3 - 2 * t)];
}

/** The row and column of the weight at a point, if there is one within `reach`.
 * @param {Link} link  @param {number} x  @param {number} y  @param {number} reach */
export function weightAt(link, x, y, reach) {
  const [inputs, outputs] = [link.from.column.count, link.to.column.count];
  if (link.matrix) {
    const down = (y - link.matrix.y) / link.matrix.height;
    const across = (x - link.matrix.x) / link.matrix.width;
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
      if (distance >= reach) continue;
      nearest = [i, j];
      reach = distance;
    }
  }
  return nearest;
}
