/** The loss curves, along which one can travel back in time. */
/** @import {Lab, State} from "../core/types.js" */
import { Chart } from "../core/charts.js";
import { byId, rem, setText, throttled } from "../core/dom.js";
import { percent, short, whole } from "../core/format.js";
import { firstStep, lastStep } from "../core/history.js";
import { MARGIN, lossFigure, span } from "./figure.js";

const REDRAW_MS = 250;

/** @param {Lab} lab */
export function mountLoss(lab) {
  const chart = new Chart(byId("loss-chart"), "Loss");
  const redraw = throttled(() => {
    const { history } = lab.state;
    if (!history) return;
    chart.draw(() => lossFigure(lab.state, history));
    showTimeline(lab.state);
  }, REDRAW_MS);
  lab.store.watch((state) => [state.history, state.metrics, state.travelling], redraw);
  lab.store.watch(
    (state) => [state.settled, state.travelling],
    () => showTimeline(lab.state),
  );
  mountTravel(lab);
}

/** @param {State} state */
function showTimeline({ history, run, scene, metrics, travelling }) {
  if (!history || !run || !metrics) return;
  const [step, end] = [travelling ?? run.step, lastStep(history)];
  const slider = byId("time", HTMLInputElement);
  const [min, max] = span(history);
  Object.assign(slider, { min, max, value: step, disabled: end === firstStep(history) });
  byId("test-key").hidden = metrics.test_loss === null;
  byId("change-key").hidden = !history.changes.length;

  const { test_loss: loss, test_accuracy: accuracy } = metrics;
  const untested = scene?.test.rows ? "The test loss can't be measured" : "No test data";
  const parts = [
    loss === null ? untested : `Test loss ${short(loss)}`,
    accuracy !== null && `accuracy ${percent(accuracy)}`,
    metrics.sampled && "on a fixed sample",
  ];
  let note = parts.filter(Boolean).join(", ");
  if (step < end) note = `At update ${whole(step)} of ${whole(end)}. ${note}`;
  if (travelling !== null) note = `Replaying to update ${whole(step)}…`;
  setText(byId("loss-note"), note);
}

/** @param {Lab} lab */
function mountTravel(lab) {
  const [area, slider] = [byId("loss-chart"), byId("time", HTMLInputElement)];
  /** @param {number} step */
  const travel = (step) => {
    const { moment } = lab;
    if (!moment) return;
    const target = Math.min(Math.round(step), lastStep(moment.history));
    if (target !== moment.step) lab.travel(target);
  };
  /** @param {PointerEvent} event */
  const follow = ({ clientX }) => {
    if (!lab.state.history) return;
    const unit = rem();
    const { left, width } = area.getBoundingClientRect();
    const share =
      (clientX - left - MARGIN.left * unit) / (width - (MARGIN.left + MARGIN.right) * unit);
    const [first, last] = span(lab.state.history);
    travel(first + Math.max(0, share) * (last - first));
  };
  slider.addEventListener("input", () => travel(slider.valueAsNumber));
  area.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    area.setPointerCapture(event.pointerId);
    // A finger may only be scrolling past, so it travels once it moves sideways or lifts.
    if (event.pointerType !== "touch") follow(event);
  });
  for (const type of /** @type {const} */ (["pointermove", "pointerup"])) {
    area.addEventListener(
      type,
      (event) => area.hasPointerCapture(event.pointerId) && follow(event),
    );
  }
}
