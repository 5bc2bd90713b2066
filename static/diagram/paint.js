/** The canvas under the diagram's numbers. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Reading} from "../core/stages.js" */
/** @import {Layout} from "./layout.js" */
import { classColour, palette } from "../core/palette.js";
import { bottom, drawBoxes, middle, right } from "./boxes.js";
import { columnWith } from "./layout.js";
import { drawLink } from "./links.js";
import { drawColumn } from "./neurons.js";
import { drawArc } from "./shortcuts.js";
import { traceCurve } from "./weight-lines.js";

/**
 * @param {CanvasRenderingContext2D} context  @param {Layout} layout  @param {Reading} reading
 * @param {number} flow How far the stage's animation has got, from 0 to 1.
 * @param {number[]} seen The left and right of the part that is scrolled into view.
 */
export function paint(context, layout, reading, flow, seen) {
  const { scene } = reading.state;
  const stage = reading.current;
  const { ink, gradient } = palette();
  const backward = stage?.phase === "backward";
  const accent = backward ? gradient : ink;

  const isSeen = (/** @type {Box} */ from, to = from) => right(to) >= seen[0] && from.x <= seen[1];
  for (const link of layout.links) {
    if (isSeen(link.from.box, link.to.box)) drawLink(context, link, reading, flow);
  }
  for (const arc of layout.arcs) drawArc(context, arc, reading, flow);
  drawPredictionsAndLoss(context, layout, stage?.layer === scene?.layers.length ? accent : null);
  drawProbabilities(context, layout, reading);
  // Going forward a stage fills in its own output; going backward, the gradient of its input.
  const filling =
    stage?.phase !== "update" && stage && columnWith(layout, stage.layer - Number(backward));
  for (const placed of layout.columns) {
    if (isSeen(placed.box))
      drawColumn(context, placed, reading, placed === filling ? accent : null);
  }
}

/** From the scores, through the predictions, to the loss.
 * @param {CanvasRenderingContext2D} context  @param {Layout} layout  @param {string | null} accent */
function drawPredictionsAndLoss(context, { columns, predictions, loss }, accent) {
  const { edge, card, gradient } = palette();
  const scores = columns[columns.length - 1];
  context.save();
  context.beginPath();
  predictions.forEach((prediction, k) => {
    context.moveTo(right(scores.neurons[k].box), middle(prediction));
    context.lineTo(prediction.x, middle(prediction));
  });
  for (const source of predictions.length ? predictions : [scores.box]) {
    traceCurve(context, { x0: right(source), y0: middle(source), x1: loss.x, y1: middle(loss) });
  }
  if (accent === gradient) context.setLineDash([4, 3]);
  Object.assign(context, { strokeStyle: accent ?? edge, lineWidth: 1 });
  context.stroke();
  context.restore();
  drawBoxes(context, [loss], { fill: card, stroke: accent ?? edge, line: accent ? 1.5 : 1 });
  drawBoxes(context, predictions, { fill: card, stroke: edge });
}

/** A bar in each class's colour. @param {CanvasRenderingContext2D} context  @param {Layout} layout
 * @param {Reading} reading */
function drawProbabilities(context, { predictions }, reading) {
  const { scene } = reading.state;
  if (scene?.task !== "classification") return;
  const y = reading.values(scene.layers.length);
  predictions.forEach((prediction, k) => {
    const [inset, thickness] = prediction.height > 30 ? [6, 4] : [1.5, 2];
    const [left, top] = [prediction.x + inset, bottom(prediction) - thickness - inset * 0.8];
    const length = prediction.width - 2 * inset;
    context.fillStyle = palette().sunken;
    context.fillRect(left, top, length, thickness);
    context.fillStyle = classColour(k);
    context.fillRect(left, top, Math.max(3, length * Math.min(1, y?.[k] ?? 0)), thickness);
  });
}
