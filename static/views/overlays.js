/** What is drawn over the plane: axes, the batch's rings, the probe and the next boundaries. */
/** @import {Picture, Scene, State} from "../core/types.js" */
import { rem } from "../core/dom.js";
import { precise } from "../core/format.js";
import { say } from "../core/messages.js";
import { palette } from "../core/palette.js";
import { drawCurve, scaleOf } from "../core/plot.js";
import { Reading } from "../core/stages.js";
import { bytesOf, flat, rows } from "../core/tensors.js";
import { boundaries } from "./boundaries.js";

/** A predicted value has no boundaries, so it is cut into this many bands of equal height. */
const BANDS = 6;

/** The picture after the update, at the Update stage only. @param {State} state */
export function nextPicture(state) {
  const { trace, current } = new Reading(state);
  return (current?.phase === "update" && !trace?.stopped && trace?.picture) || null;
}

/**
 * Round values that lie well inside a range.
 * @param {number} low  @param {number} high  @param {number} side
 */
function ticks(low, high, side) {
  const [width, most] = [high - low, side < 220 ? 3.5 : 4.5];
  const power = 10 ** Math.floor(Math.log10(width / most));
  const gap = power * ([1, 2, 5].find((k) => k * power >= width / most) ?? 10);
  const first = Math.ceil((low + 0.03 * width) / gap);
  return [0, 1, 2, 3, 4].map((i) => (first + i) * gap).filter((tick) => tick < high - 0.03 * width);
}

/**
 * Ticks along the bottom and the left; each axis is named on the far side.
 * @param {CanvasRenderingContext2D} context  @param {Scene} scene  @param {number} side
 */
export function drawAxes(context, scene, side) {
  const { names, extent, kind } = scene.plane;
  const [{ toPixel }, { ink, font }, unit] = [scaleOf(scene, side), palette(), rem()];
  const [across, up] =
    kind === "components" ? [1, 2].map((number) => say("views.component", { number })) : names;
  Object.assign(context, { font: `${0.72 * unit}px ${font}`, fillStyle: `${ink}bb` });
  Object.assign(context, { textAlign: "center", textBaseline: "bottom" });
  for (const tick of ticks(extent[0], extent[1], side)) {
    const [x] = toPixel([tick, 0]);
    context.fillRect(x - 0.5, side - 3, 1, 3);
    context.fillText(precise(tick, 4), x, side - 3);
  }
  Object.assign(context, { textAlign: "left", textBaseline: "middle" });
  for (const tick of up ? ticks(extent[2], extent[3], side) : []) {
    const [, y] = toPixel([0, tick]);
    context.fillRect(0, y - 0.5, 3, 1);
    if (y < side - 1.3 * unit) context.fillText(precise(tick, 4), 5, y);
  }
  Object.assign(context, { font: `${0.8 * unit}px ${font}`, fillStyle: ink });
  if (up) context.fillText(`↑ ${up.slice(0, 28)}`, 1.7 * unit, 0.75 * unit);
  context.textAlign = "right";
  context.fillText(`${across.slice(0, 28)} →`, side - 4, side - 1.6 * unit);
}

/**
 * Stroke the present path in ink, on a halo that parts it from the points.
 * @param {CanvasRenderingContext2D} context  @param {number} width
 */
function strokeWithHalo(context, width) {
  Object.assign(context, { strokeStyle: `${palette().card}aa`, lineWidth: width + 2 }).stroke();
  Object.assign(context, { strokeStyle: palette().ink, lineWidth: width }).stroke();
}

/**
 * @param {CanvasRenderingContext2D} context  @param {Scene} scene  @param {State} state
 * @param {number} side
 */
export function drawBatch(context, scene, { trace, sample, probe }, side) {
  const { toPixel } = scaleOf(scene, side);
  for (const [i, point] of rows(trace?.batch.points ?? []).entries()) {
    const chosen = i === sample && !probe;
    context.beginPath();
    context.arc(...toPixel(point), (chosen ? 4 : 2.5) + side / 85, 0, 2 * Math.PI);
    strokeWithHalo(context, chosen ? 2.4 : 0.9);
  }
}

/** @param {CanvasRenderingContext2D} context  @param {number[]} pixel  @param {number} width */
export function drawCross(context, [x, y], width) {
  context.beginPath();
  for (const way of [-1, 1]) {
    context.moveTo(x + 2.5 * way, y);
    context.lineTo(x + 10 * way, y);
    context.moveTo(x, y + 2.5 * way);
    context.lineTo(x, y + 10 * way);
  }
  strokeWithHalo(context, width);
}

/**
 * @param {CanvasRenderingContext2D} context  @param {Scene} scene  @param {Picture} picture
 * @param {number} side  @param {boolean} dashed
 */
export function drawBoundaries(context, scene, { regions, curve }, side, dashed) {
  if (curve) {
    context.setLineDash([4, 4]);
    if (dashed) drawCurve(context, scene, flat(curve), side);
    return context.setLineDash([]);
  }
  const [[classes, size], bytes] = [regions.shape, bytesOf(regions)];
  const pieces =
    scene.task === "classification"
      ? boundaries(size, classes, (k, i) => bytes[k * size * size + i])
      : boundaries(size, BANDS, (k, i) => -((bytes[i] - (256 * (k + 0.5)) / BANDS) ** 2));
  context.beginPath();
  for (const { from, to, odd } of pieces) {
    if (dashed && odd) continue;
    context.moveTo(from[0] * side, from[1] * side);
    context.lineTo(to[0] * side, to[1] * side);
  }
  const { ink } = palette();
  context.strokeStyle = dashed ? ink : `${ink}66`;
  context.lineWidth = dashed ? 1.6 : 1;
  context.stroke();
}
