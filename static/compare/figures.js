/** The pieces that the Compare page's charts share. */
/** @import {Figure} from "../core/charts.js" */
/** @import {Result} from "./requests.js" */
import { logAxis } from "../core/charts.js";
import { rem } from "../core/dom.js";
import { precise } from "../core/format.js";
import { say } from "../core/messages.js";
import { classColour, palette } from "../core/palette.js";
import { lossLine } from "./requests.js";
import { AXIS_RATES } from "./slider.js";

/** Class colours, beginning with those that the usual data sets leave free. */
const SERIES = [5, 4, 9, 7, 6, 3, 8, 11, 10, 1, 0, 2];
const DASHES = ["solid", "solid", "solid", "solid", "dash", "dash", "dash", "dot"];
const LEAST_LOSS = 1e-12;

/** The class colour of the `i`-th line of a chart. @param {number} i */
export const seriesColour = (i) => SERIES[i % SERIES.length];

/** Under this ratio, whole powers of ten would leave most of the axis empty. */
const NARROW = 200;

/**
 * A logarithmic axis from `low` to `high`, with round numbers between powers of ten.
 * @param {number} low  @param {number} high
 */
function narrowAxis(low, high) {
  const multiples = high / low > 10 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
  const first = Math.floor(Math.log10(low));
  const tickvals = [0, 1, 2, 3].flatMap((i) => multiples.map((m) => Number(`${m}e${first + i}`)));
  const ticktext = tickvals.map((tick) => (tick < 1e-3 ? tick.toExponential() : precise(tick)));
  return { type: "log", range: [low, high].map(Math.log10), tickvals, ticktext };
}

/**
 * A logarithmic axis that holds these losses, or those up to `ceiling`.
 * @param {number[]} losses
 */
export function lossAxis(losses, ceiling = Infinity) {
  const finite = losses.filter(Number.isFinite);
  const top = Math.max(LEAST_LOSS, Math.min(ceiling, Math.max(...finite)));
  const bottom = Math.max(LEAST_LOSS, Math.min(top, ...finite));
  const yaxis =
    top / bottom < NARROW ? narrowAxis(bottom / 1.25, top * 1.25) : logAxis([bottom, top]);
  /** Where a loss is drawn: at the edge if it is beyond it. @param {number} loss */
  const clamp = (loss) => Math.min(top, Math.max(bottom, loss));
  return { clamp, yaxis };
}

/** @param {string} text */
export const axisTitle = (text) => ({ title: { text, standoff: 0.3 * rem() } });

/**
 * Loss by update. Runs that soar are cut off, so that the others can be told apart.
 * @param {{x: number[], y: number[]}[]} data  @returns {Figure}
 */
export function curvesFigure(data) {
  const ceiling = 5 * Math.max(...data.map(({ y }) => y[0] ?? 0));
  const losses = data.flatMap(({ y }) => y);
  const xaxis = { ...axisTitle(say("compare.axis_update")), showgrid: false };
  return { data, layout: { xaxis, yaxis: lossAxis(losses, ceiling).yaxis, hovermode: "closest" } };
}

/** @param {Result} result  @param {object} line */
export function curveOf(result, line) {
  return { ...lossLine(result), mode: "lines", line, hoverinfo: "text+y", hovertext: result.label };
}

/**
 * The look of the `i`-th line. Later ones are dashed, so that colour isn't all.
 * @param {number} i
 */
export function seriesLine(i) {
  return { color: classColour(seriesColour(i)), width: 2, dash: DASHES[i % DASHES.length] };
}

export function rateAxis() {
  const ticks = { tickvals: AXIS_RATES, ticktext: AXIS_RATES.map((rate) => precise(rate)) };
  return { ...axisTitle(say("compare.axis_rate")), ...ticks, type: "log", showgrid: false };
}

/** Marks the chosen run's point. @param {number} x  @param {number} y */
export function ringAt(x, y) {
  const marker = { size: 16, symbol: "circle-open", color: palette().ink, line: { width: 2 } };
  return { x: [x], y: [y], mode: "markers", hoverinfo: "skip", marker };
}
