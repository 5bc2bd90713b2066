/** The canvas under the diagram's numbers. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Pick} from "../core/types.js" */
/** @import {Layout} from "./layout.js" */
import { classColour, palette } from "../core/palette.js";
import { currentStage } from "../core/stages.js";
import { middle, right } from "./layout.js";
import { drawLink, outlineWeight, traceCurve } from "./links.js";
import { drawBoxes, drawColumn } from "./neurons.js";

/**
 * @param {CanvasRenderingContext2D} context  @param {Layout} layout  @param {Reading} reading
 * @param {number} flow How far the stage's animation has got, from 0 to 1.
 * @param {Pick | null} hovered
 */
export function paint(context, layout, reading, flow, hovered) {
  const { state } = reading;
  const stage = state.trace && currentStage(state);
  const passing = stage?.phase === "forward" || stage?.phase === "backward";
  const accent = stage?.phase === "backward" ? palette().gradient : palette().ink;
  context.scale(layout.unit, layout.unit);

  for (const link of layout.links) drawLink(context, link, reading, { dim: passing, flow });
  for (const pick of [hovered, state.pick]) {
    if (pick?.kind === "param") outlineWeight(context, layout, pick.name, pick.index);
  }
  const atLoss = passing && stage.layer === state.scene?.layers.length;
  drawEnding(context, layout, reading, atLoss ? accent : null);
  // Going forward a stage fills in its own output; going backward, the gradient of its input.
  const filled =
    stage && stage.phase !== "update" && stage.layer - Number(stage.phase === "backward");
  for (const placed of layout.columns) {
    const active = placed.column.cells.some(({ layer }) => layer === filled);
    drawColumn(context, placed, reading, active ? accent : null);
  }
  for (const pick of [hovered, state.pick]) outlineNeuron(context, layout, pick);
}

/** Cards show what is picked by their buttons, so this is for tiles. @param {CanvasRenderingContext2D} context  @param {Layout} layout  @param {Pick | null} pick */
function outlineNeuron(context, { columns }, pick) {
  if (pick?.kind !== "value") return;
  const placed = columns.find(({ column }) =>
    column.cells.some(({ layer }) => layer === pick.layer),
  );
  const neuron = placed?.neurons[pick.index];
  if (neuron && !neuron.cells.length) drawBoxes(context, [neuron.box], null, palette().ink, 2, 2);
}

/** From the scores, through the predictions, to the loss. @param {CanvasRenderingContext2D} context  @param {Layout} layout  @param {Reading} reading  @param {string | null} accent */
function drawEnding(context, { columns, predictions, loss }, reading, accent) {
  const { edge, card, sunken, gradient } = palette();
  const scores = columns[columns.length - 1];
  const toLoss = { x1: loss.x, y1: middle(loss) };
  context.save();
  context.beginPath();
  predictions.forEach((box, k) => {
    context.moveTo(right(scores.neurons[k].box), middle(box));
    context.lineTo(box.x, middle(box));
    traceCurve(context, { x0: right(box), y0: middle(box), ...toLoss });
  });
  if (!predictions.length)
    traceCurve(context, { x0: right(scores.box), y0: middle(loss), ...toLoss });
  if (accent === gradient) context.setLineDash([4, 3]);
  Object.assign(context, { strokeStyle: accent ?? edge, lineWidth: 1.2 });
  context.stroke();
  context.restore();

  drawBoxes(context, [loss], card, accent ?? edge, accent ? 1.5 : 1);
  drawBoxes(context, predictions, card, edge, 1, predictions[0]?.height > 30 ? 7 : 3);
  const { scene } = reading.state;
  if (scene?.task !== "classification") return;
  const y = reading.values(scene.layers.length);
  predictions.forEach((box, k) => {
    const roomy = box.height > 30;
    const bar = roomy
      ? [box.x + 6, box.y + box.height - 9, box.width - 12, 4]
      : [box.x + 1, box.y + box.height - 3, box.width - 2, 2];
    context.fillStyle = sunken;
    context.fillRect(bar[0], bar[1], bar[2], bar[3]);
    context.fillStyle = classColour(k);
    context.fillRect(
      bar[0],
      bar[1],
      Math.max(2, bar[2] * Math.max(0, Math.min(1, y?.[k] ?? 0))),
      bar[3],
    );
  });
}
