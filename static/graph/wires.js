/** A wire, as the line that values go along and the one that gradients come back along. */
/** @import {DrawnWire} from "../core/replies.js" */

const CORNER = 9;
const APART = 3.5;
const BARB = 6.5;

/** @typedef {number[]} Point */

/** @param {string} tag  @param {Record<string, string | number>} attributes  @param {Node[]} children */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** The point that lies `length` from one point, on the way to another. @param {Point} from  @param {Point} to  @param {number} length */
function towards([x, y], to, length) {
  const share = Math.min(length / (Math.hypot(to[0] - x, to[1] - y) || 1), 0.5);
  return [x + (to[0] - x) * share, y + (to[1] - y) * share];
}

/** The same line, moved to its right-hand side. @param {Point[]} points  @param {number} by */
function beside(points, by) {
  const normals = points.slice(1).map(([x, y], k) => {
    const [dx, dy] = [x - points[k][0], y - points[k][1]];
    return [-dy, dx].map((each) => each / (Math.hypot(dx, dy) || 1));
  });
  return points.map(([x, y], k) => {
    const [a, b] = [normals[k - 1] ?? normals[k], normals[k] ?? normals[k - 1]];
    const reach = by / Math.max(0.5, 1 + a[0] * b[0] + a[1] * b[1]);
    return [x + (a[0] + b[0]) * reach, y + (a[1] + b[1]) * reach];
  });
}

/** A line with round corners. @param {Point[]} points  @param {boolean} arrow  @param {string} kind */
function line(points, arrow, kind) {
  const corners = points.slice(1, -1).map((point, k) => {
    const [before, after] = [points[k], points[k + 2]].map((to) => towards(point, to, CORNER));
    return `L${before} Q${point} ${after}`;
  });
  const [last, tip] = points.slice(-2);
  const heading = Math.atan2(tip[1] - last[1], tip[0] - last[0]);
  const [left, right] = [-0.5, 0.5].map((turn) => [
    tip[0] - BARB * Math.cos(heading + turn),
    tip[1] - BARB * Math.sin(heading + turn),
  ]);
  const head = arrow ? `M${left} L${tip} L${right}` : "";
  return svg("path", { class: kind, d: `M${points[0]} ${corners.join(" ")} L${tip} ${head}` });
}

/** @param {DrawnWire} wire */
export function wireNodes({ points, branches, ends, forward, backward }) {
  const [out, back] = [beside(points, -APART), beside(points, APART)];
  const kind = forward ? "forward" : "ahead";
  if (branches) [out[0][1], back[0][1]] = [points[0][1] - APART, points[0][1] + APART];
  /** @param {Point} point  @param {string} kind */
  const fork = ([cx, cy], kind) =>
    branches ? [svg("circle", { class: kind, cx, cy, r: 2.6 })] : [];
  return [
    line(out, ends, kind),
    ...fork(out[0], kind),
    ...(backward
      ? [line([...back].reverse(), !branches, "backward"), ...fork(back[0], "backward")]
      : []),
  ];
}
