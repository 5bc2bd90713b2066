/** Draws the preview. It is a plain canvas, so that the point keeps up with the slider. */
import { freshContext, rem } from "../core/dom.js";
import { precise, short } from "../core/format.js";
import { say } from "../core/messages.js";
import { palette } from "../core/palette.js";
import { AXIS_RATES, NOTCHES, placeOf } from "./slider.js";

/**
 * @typedef {object} Curve Losses by rate. One that overflows is Infinity.
 * @property {number} before
 * @property {number} lowest
 * @property {number} share The part of the rate that the schedule gives this update.
 * @property {Map<number, number>} losses
 * @property {Map<number, number>} trainLosses
 *
 * @typedef {{x: (rate: number) => number, y: (loss: number) => number, top: number,
 *   bottom: number}} Frame
 */

/** In rem. */
const MARGIN = { left: 2.9, right: 0.8, top: 0.95, bottom: 1.2 };
/** Less than this share of the deepest fall is too small to count. */
const SLIGHT = 0.05;

/** @param {Curve} curve  @param {number} loss  @returns {"small" | "good" | "far"} */
export function zoneOf({ before, lowest }, loss) {
  const slight = Math.max(SLIGHT * (before - lowest), 1e-4 * before);
  if (Math.abs(loss - before) <= slight) return "small";
  return loss < before ? "good" : "far";
}

/** The place on the slider that a pixel stands for. @param {number} x  @param {number} width */
export function placeAt(x, width) {
  return (x - MARGIN.left * rem()) / (width - (MARGIN.left + MARGIN.right) * rem());
}

/** The dip, and as much above it. @param {Curve} curve */
function lossRange({ before, lowest, trainLosses }) {
  const dip = Math.max(before - lowest, 0.01 * before) || 1;
  const all = trainLosses.get(NOTCHES[0]) ?? before;
  const low = Math.min(before - dip, ...trainLosses.values());
  const high = Math.max(before + dip, all + 0.4 * dip);
  return [low - 0.1 * (high - low), high];
}

/**
 * @param {HTMLCanvasElement} canvas  @param {{width: number, height: number}} size
 * @param {Curve | null} curve  @param {number} rate
 */
export function drawPreview(canvas, { width, height }, curve, rate) {
  const [context, unit, colours] = [freshContext(canvas, width, height), rem(), palette()];
  if (!curve || !Number.isFinite(curve.before)) return;
  const [left, right] = [MARGIN.left * unit, width - MARGIN.right * unit];
  const [top, bottom] = [MARGIN.top * unit, height - MARGIN.bottom * unit];
  const [low, high] = lossRange(curve);
  /** @type {Frame} */
  const frame = {
    ...{ top, bottom, x: (each) => left + placeOf(each) * (right - left) },
    y: (loss) => Math.max(-height, bottom - ((loss - low) / (high - low)) * (bottom - top)),
  };
  context.font = `${0.74 * unit}px ${colours.font}`;
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  drawZones(context, frame, curve);
  drawAxes(context, frame, curve, unit);
  context.save();
  context.beginPath();
  context.rect(left, top, right - left, bottom - top);
  context.clip();
  drawLine(context, frame, curve.trainLosses, colours.muted, 1);
  drawLine(context, frame, curve.losses, colours.ink, 2);
  context.restore();
  drawPoint(context, frame, rate, curve.losses.get(rate));
}

/**
 * A band for each stretch of rates that do alike, named if there is room.
 * @param {CanvasRenderingContext2D} context  @param {Frame} frame  @param {Curve} curve
 */
function drawZones(context, { x, top, bottom }, curve) {
  const { muted, good, gradient } = palette();
  const known = NOTCHES.filter((rate) => curve.losses.has(rate));
  const zones = known.map((rate) => zoneOf(curve, Number(curve.losses.get(rate))));
  // Where the curve climbs back through its first height, the rate is anything but small.
  zones.forEach((zone, i) => (zones[i] = zone === "small" && i ? zones[i - 1] : zone));
  let [first, free] = [0, 0];
  zones.forEach((zone, i) => {
    if (zone === zones[i + 1]) return;
    const [from, to] = [x(known[first]), x(known[i + 1] ?? known[i])];
    const colour = { small: muted, good, far: gradient }[zone];
    context.fillStyle = `${colour}18`;
    context.fillRect(from, top, to - from, bottom - top);
    const name = say(`compare.zone_${zone}`);
    const half = context.measureText(name).width / 2;
    const centre = Math.max((from + to) / 2, free + half);
    if (to - from > 0.8 * half && centre + half < to + 10) {
      context.fillStyle = colour;
      context.fillText(name, centre, top / 2);
      free = centre + half + 4;
    }
    first = i + 1;
  });
}

/**
 * @param {CanvasRenderingContext2D} context  @param {Frame} frame  @param {Curve} curve
 * @param {number} unit
 */
function drawAxes(context, { x, y, bottom }, { before, lowest }, unit) {
  context.fillStyle = context.strokeStyle = palette().muted;
  for (const rate of AXIS_RATES) {
    context.fillText(precise(rate), x(rate), bottom + 0.62 * unit);
  }
  context.textAlign = "right";
  const labels = y(lowest) - y(before) > 0.8 * unit ? [before, lowest] : [before];
  for (const loss of labels) context.fillText(short(loss), x(0) - 3, y(loss), x(0) - 4);
  context.beginPath();
  context.moveTo(x(0), y(before));
  context.lineTo(x(Infinity), y(before));
  context.lineWidth = 1;
  context.setLineDash([2, 3]);
  context.stroke();
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context  @param {Frame} frame
 * @param {Map<number, number>} losses  @param {string} colour  @param {number} width
 */
function drawLine(context, { x, y }, losses, colour, width) {
  context.beginPath();
  for (const rate of NOTCHES) {
    const loss = losses.get(rate);
    if (loss !== undefined) context.lineTo(x(rate), y(loss));
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  context.stroke();
}

/**
 * A ring like the slider's thumb, or an arrowhead where it is above the plot.
 * @param {CanvasRenderingContext2D} context  @param {Frame} frame  @param {number} rate
 * @param {number | undefined} loss
 */
function drawPoint(context, { x, y, top, bottom }, rate, loss) {
  const { ink, card } = palette();
  const [across, down] = [x(rate), Math.max(top, y(loss ?? Infinity))];
  context.fillStyle = `${ink}55`;
  context.fillRect(across - 0.5, down, 1, bottom - down);
  if (loss === undefined) return;
  context.beginPath();
  if (down > top) context.arc(across, down, 4.5, 0, 2 * Math.PI);
  else for (const side of [-5, 0, 5]) context.lineTo(across + side, top + (side ? 9 : 1));
  context.closePath();
  Object.assign(context, { fillStyle: card, strokeStyle: ink, lineWidth: 2 });
  context.fill();
  context.stroke();
}
