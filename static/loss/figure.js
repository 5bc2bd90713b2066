/** The loss chart's figure. */
/** @import {Change, Curves, History, State} from "../core/types.js" */
import { logAxis } from "../core/charts.js";
import { rem } from "../core/dom.js";
import { firstStep, lastStep } from "../core/history.js";
import { say } from "../core/messages.js";
import { palette } from "../core/palette.js";
import { drawnRun } from "../core/state.js";
import { changeLabel } from "./change-label.js";

/** In rem. The timeline under the chart lines up with these. */
export const MARGIN = { left: 2.6, right: 0.7 };
const MOST_POINTS = 400;
const MOST_MARKS = 40;
const LOGARITHMIC_FROM = 200;

/** The steps that the chart spans. Play may be `here`, past the last checkpoint.
 * @param {History} history */
export function span(history, here = 0) {
  const first = Math.min(firstStep(history), history.curves.step[0] ?? Infinity);
  return [first, Math.max(lastStep(history), here, first + 10)];
}

/**
 * The points to draw: no more than can be told apart.
 * @param {Curves} curves  @param {number} width
 */
function visible({ step }, width) {
  /** @type {number[]} */
  const kept = [];
  let next = -Infinity;
  step.forEach((at, i) => {
    if (at < next) return;
    kept.push(i);
    next = at + width / MOST_POINTS;
  });
  return kept;
}

/**
 * A line for each change, or each drag, and a label where the next one leaves room.
 * @param {Change[]} changes  @param {number[]} range
 */
function marks(changes, [first, last]) {
  const { muted, card } = palette();
  const ends = changes.filter((change, i) => {
    const next = changes[i + 1];
    const sameDrag = change.gesture !== undefined && next?.gesture === change.gesture;
    return !sameDrag && (!next || next.step - change.step > (last - first) / (4 * MOST_MARKS));
  });
  const line = { color: muted, width: 1, dash: "dot" };
  const whole = { type: "line", yref: "paper", y0: 0, y1: 1, line };
  let freeUntil = Infinity;
  const annotations = ends.toReversed().flatMap((change) => {
    const place = (change.step - first) / (last - first);
    const leftward = place > 0.7;
    if (place + (leftward ? 0 : 0.3) > freeUntil) return [];
    freeUntil = place - (leftward ? 0.3 : 0);
    const where = { x: change.step, xanchor: leftward ? "right" : "left", yref: "paper", y: 1 };
    return { ...where, yanchor: "top", text: changeLabel(change), showarrow: false, bgcolor: card };
  });
  return { shapes: ends.map(({ step }) => ({ ...whole, x0: step, x1: step })), annotations };
}

/** The loss of predicting each next token by counting pairs, on the test data if there is any.
 * @param {State} state */
export function pairsLoss({ scene }) {
  const { pairs } = scene?.text ?? {};
  return pairs?.test_loss ?? pairs?.train_loss ?? null;
}

/** @param {State} state  @param {History} history  @returns {import("../core/charts.js").Figure} */
export function lossFigure(state, history) {
  const { metrics } = state;
  const { ink, good, muted } = palette();
  const { curves } = history;
  const here = drawnRun(state)?.step ?? 0;
  const range = span(history, here);
  const shown = visible(curves, range[1] - range[0]);
  const column = (/** @type {string} */ name) => shown.map((i) => curves[name][i]);
  const steps = column("step");
  const atEnd = here > (steps.at(-1) ?? -1) && here >= lastStep(history);

  /** @param {"train_loss" | "test_loss"} name  @param {string} color */
  const curve = (name, color) => {
    const y = curves[name]?.length ? column(name) : [];
    const x = steps.slice(0, y.length);
    if (atEnd && typeof metrics?.[name] === "number") {
      x.push(here);
      y.push(metrics[name]);
    }
    return { name: say(`loss.line_${name}`), x, y, mode: "lines", line: { color, width: 1.6 } };
  };
  const lines = [curve("train_loss", ink), curve("test_loss", good)];
  const now = { x: [here], y: [metrics?.train_loss], mode: "markers", cliponaxis: false };
  const pairs = pairsLoss(state);
  const baseline = { name: say("loss.line_pairs"), x: range, y: [pairs, pairs], mode: "lines" };
  const losses = lines.flatMap((line) => line.y).filter((loss) => loss > 0);
  const wide = Math.max(...losses) > LOGARITHMIC_FROM * Math.min(...losses);

  const rates = curves.rate?.length ? column("rate") : [];
  const scheduled =
    history.spec.train.schedule !== "constant" ||
    history.changes.some((change) => change.settings?.["train.schedule"]);
  const rate = {
    name: say("loss.line_rate"),
    x: steps,
    y: rates,
    yaxis: "y2",
    mode: "lines",
    fill: "tozeroy",
  };
  const unit = rem();
  const rateAxis = { domain: [0, 0.2], tickvals: [Math.max(...rates) / 2], ticktext: [rate.name] };
  return {
    data: [
      ...lines,
      ...(pairs === null ? [] : [{ ...baseline, line: { color: muted, width: 1, dash: "dash" } }]),
      { ...now, name: say("loss.line_now"), marker: { color: ink, size: 7 } },
      ...(scheduled ? [{ ...rate, line: { color: muted, width: 1 } }] : []),
    ],
    layout: {
      still: true,
      margin: { l: MARGIN.left * unit, r: MARGIN.right * unit, t: 0.4 * unit, b: 1.55 * unit },
      xaxis: {
        range,
        nticks: 5,
        showgrid: false,
        showline: true,
        anchor: scheduled ? "y2" : "y",
        tickformat: "~s",
        ticksuffix: ` ${say("loss.axis_unit")}`,
        showticksuffix: "first",
      },
      yaxis: {
        ...(wide ? logAxis(losses) : { rangemode: "tozero" }),
        nticks: 5,
        domain: [scheduled ? 0.28 : 0, 1],
      },
      ...(scheduled && { yaxis2: { ...rateAxis, showgrid: false, zeroline: false } }),
      ...marks(history.changes, range),
    },
  };
}
