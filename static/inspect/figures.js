/** The two small pictures beside a working: an activation's curve, and the samples' shares. */
/** @import {Curve, Term, View} from "./types.js" */
/** @import {Working} from "./working.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { flat, largest } from "../core/tensors.js";
import { printed } from "./worked-line.js";

const [WIDTH, HEIGHT, MARGIN] = [160, 84, 7];

/**
 * @param {string} tag  @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} label  @param {Node[]} shapes  @param {(Node | string)[]} caption */
function figure(label, shapes, ...caption) {
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    ...shapes,
  );
  return el("figure", {}, picture, el("figcaption", { class: "note" }, ...caption));
}

/** Heights from `low` to `high`, as pixels. @param {number} low  @param {number} high */
const heights = (low, high) => (/** @type {number} */ y) =>
  HEIGHT - MARGIN - ((y - low) / (high - low || 1)) * (HEIGHT - 2 * MARGIN);

/** @param {Curve[]} curves  @param {Working} working */
export function curveFigure(curves, working) {
  const [x, y, slope] = ["x", "y", "slope"].map((name) => working.term(name));
  const curve = curves.find(({ reach }) => Math.abs(x.value) <= reach);
  if (!curve) return null;
  const [{ reach }, ys] = [curve, [...flat(curve.y)]];
  const across = (/** @type {number} */ value) => (WIDTH * (value / reach + 1)) / 2;
  const [low, high] = [Math.min(0, y.value, ...ys), Math.max(y.value, ...ys)];
  const down = heights(low, high);
  const points = ys.map((value, k) => `${(WIDTH * k) / (ys.length - 1)},${down(value)}`);
  const along = (/** @type {number} */ dx) =>
    `${across(x.value + dx)},${down(y.value + dx * slope.value)}`;
  const sloped = Number.isFinite(slope.value);
  const shapes = [
    svg("path", { class: "axis", d: `M0,${down(0)}H${WIDTH}M${WIDTH / 2},0V${HEIGHT}` }),
    svg("text", { x: WIDTH / 2 - 3, y: down(high) + 4, "text-anchor": "end" }, printed(high, 2)),
    svg("text", { x: WIDTH, y: down(0) - 3, "text-anchor": "end" }, printed(reach, 2)),
    svg("polyline", { class: "curve", points: points.join(" ") }),
    svg("polyline", {
      class: "tangent",
      points: sloped ? `${along(-reach / 2.5)} ${along(reach / 2.5)}` : "",
    }),
    svg("circle", { cx: across(x.value), cy: down(y.value), r: 3.2 }),
  ];
  const values = { slope: printed(slope.value, 2) };
  const steepness =
    Math.abs(slope.value) < 0.02
      ? say("inspect.curve_slope_flat", values)
      : say("inspect.curve_slope", values);
  const tangent = el("div", { class: "gradient" }, sloped && steepness);
  const label = say("inspect.curve_label", { name: x.name, value: printed(x.value) });
  return figure(label, shapes, `● ${x.name}, ${y.name}`, tangent);
}

/** Of the samples, unless they are of the steps in time.
 * @param {Term[]} shares  @param {View} view */
export function sharesFigure(shares, view, inTime = false) {
  const values = shares.map(({ value }) => value);
  const down = heights(Math.min(0, ...values), Math.max(0, ...values));
  const pitch = WIDTH / Math.max(shares.length, 4);
  const bars = shares.map(({ value, source }, n) => {
    const bar = svg("rect", {
      class: `${value < 0 ? "negative" : "positive"} ${n === view.sample || inTime ? "chosen" : ""}`,
      ...{ x: (n + 0.1) * pitch, width: 0.8 * pitch, y: down(Math.max(0, value)) },
      height: Math.max(0.7, Math.abs(down(value) - down(0))),
    });
    if (source) bar.addEventListener("click", () => view.follow({ sample: n }));
    return bar;
  });
  const axis = svg("path", { class: "axis", d: `M0,${down(0)}H${WIDTH}` });
  const most = { largest: printed(largest(values)) };
  if (inTime)
    return figure(
      say("text.over_time_label", most),
      [axis, ...bars],
      say("text.over_time_caption"),
    );
  const label = say("inspect.shares_label", most);
  return figure(label, [axis, ...bars], say("inspect.shares_caption"));
}
