/** Making things stand out: what is picked or pointed at, and the paths that are lit. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Lit, Pick} from "../core/types.js" */
/** @import {Layout} from "./layout.js" */
import { palette } from "../core/palette.js";
import { box, drawBoxes, overlap, right } from "./boxes.js";
import { columnWith } from "./layout.js";
import { LINE, dotOf, hasDots } from "./neuron-layout.js";
import { pointOn, traceLine } from "./weight-lines.js";

/** @param {Layout} layout  @param {Pick} pick */
const linkOf = ({ links }, pick) =>
  links.find(({ to }) => pick.kind === "param" && to.column.weights === pick.name);

/** Where a pick is, unless it is a weight. @param {Layout} layout  @param {Pick} pick */
function boxOf(layout, pick) {
  if (pick.kind === "loss") return layout.loss;
  if (pick.kind === "value") {
    const neurons = columnWith(layout, pick.layer)?.neurons;
    return neurons ? neurons[pick.index]?.box : layout.predictions[pick.index];
  }
  for (const placed of layout.columns) {
    const k = placed.column.vectors.findIndex(({ name }) => name === pick.name);
    const neuron = k >= 0 && placed.neurons[pick.index[0]];
    if (neuron)
      return neuron.cells.length && !hasDots(placed) ? neuron.box : dotOf(placed.column, neuron, k);
  }
  return undefined;
}

/**
 * @param {CanvasRenderingContext2D} context  @param {Layout} layout  @param {Pick[]} picks
 * @param {string} colour
 */
export function outline(context, layout, picks, colour) {
  context.beginPath();
  for (const pick of picks) {
    const link = linkOf(layout, pick);
    if (!link || pick.kind !== "param") continue;
    const [i, j] = pick.index;
    if (link.matrix) {
      const [x, y] = pointOn(link, i, j, 0);
      context.roundRect(x - 4, y - 4, 8, 8, 4);
    } else traceLine(context, link, i, j);
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: picks.length > 30 ? 0.8 : 2 });
  context.stroke();
  const boxes = picks.flatMap((pick) => boxOf(layout, pick) ?? []);
  drawBoxes(context, boxes, { stroke: colour, line: 1.5 });
}

/** Where a label could go: on a weight's line, or at the right-hand edge of a neuron.
 * @param {Layout} layout  @param {Pick} pick  @param {number} width  @returns {Box[]} */
function placesFor(layout, pick, width) {
  const link = linkOf(layout, pick);
  if (link && !link.matrix && pick.kind === "param") {
    return [0.5, 0.62, 0.38].map((t) => {
      const [x, y] = pointOn(link, pick.index[0], pick.index[1], t);
      return box(x - width / 2, y - LINE / 2, width, LINE);
    });
  }
  const card = pick.kind === "value" && boxOf(layout, pick);
  if (!card) return [];
  return [
    box(right(card) + 2, card.y - 4, width, LINE),
    box(right(card) - width, card.y - LINE - 1, width, LINE),
  ];
}

/**
 * Write each lit thing's label where it covers no neuron, number or other label.
 * @param {CanvasRenderingContext2D} context  @param {Layout} layout  @param {Lit[]} lit
 */
export function drawLitLabels(context, layout, lit) {
  const { card, gradient, font } = palette();
  Object.assign(context, { font: `10px ${font}`, textAlign: "center", textBaseline: "middle" });
  const taken = [
    box(0, 0, layout.width, layout.top - 4),
    ...layout.predictions,
    ...layout.columns.flatMap(({ neurons }) => neurons.map((neuron) => neuron.box)),
    ...layout.links.map(({ to, port }) => ({ ...to.box, x: to.box.x - port, width: port })),
  ];
  for (const { pick, label } of lit) {
    if (!label) continue;
    const width = context.measureText(label).width + 6;
    const free = (/** @type {Box} */ each) => !taken.some((other) => overlap(each, other));
    const place = placesFor(layout, pick, width).find(free);
    if (!place) continue;
    taken.push(place);
    drawBoxes(context, [place], { fill: card, stroke: gradient });
    context.fillStyle = gradient;
    context.fillText(label, place.x + width / 2, place.y + LINE / 2 + 0.5);
  }
}
