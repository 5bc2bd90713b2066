/** The loss curves, along which one can travel back in time. */
/** @import {Lab, Metrics, State} from "../core/types.js" */
/** @import {Figures} from "../core/replies.js" */
import { Chart } from "../core/charts.js";
import { byId, rem, setText, throttled } from "../core/dom.js";
import { followSideways, ignoreScrolls } from "../core/drag.js";
import { percent, short } from "../core/format.js";
import { firstStep, lastStep } from "../core/history.js";
import { paragraph, say } from "../core/messages.js";
import { drawnRun } from "../core/state.js";
import { MARGIN, lossFigure, pairsLoss, span } from "./figure.js";
import { widenDuringPlay } from "./widen.js";

const REDRAW_MS = 250;

/** @param {Lab} lab */
export function mountLoss(lab) {
  const chart = new Chart(byId("loss-chart"), say("loss.title"));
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
  widenDuringPlay(lab);
}

/** @param {State} state */
function showTimeline(state) {
  const [{ history, scene, metrics, travelling }, run] = [state, drawnRun(state)];
  if (!history || !run || !metrics) return;
  const [step, end] = [travelling ?? run.step, lastStep(history)];
  const slider = byId("time", HTMLInputElement);
  const [min, max] = span(history);
  Object.assign(slider, { min, max, value: step, disabled: end === firstStep(history) });
  byId("test-key").hidden = metrics.test_loss === null;
  byId("pairs-key").hidden = pairsLoss(state) === null;
  byId("change-key").hidden = !history.changes.length;

  let note = besideGuessing(metrics, scene?.guessing) ?? testNote(metrics, !!scene?.test.rows);
  if (metrics.sampled) note = say("loss.note_sampled", { note });
  if (step < end) note = paragraph(say("loss.at_update", { step, end }), note);
  if (travelling !== null) note = say("loss.replaying", { step });
  setText(byId("loss-note"), note);
}

/** @param {Metrics} ours  @param {Figures | null | undefined} guessing */
function besideGuessing(ours, guessing) {
  if (ours.test_loss === null || !guessing || guessing.test_loss === null) return null;
  const losses = { loss: short(ours.test_loss), guessed: short(guessing.test_loss) };
  if (ours.test_accuracy !== null && guessing.test_accuracy !== null) {
    const [accuracy, chance] = [ours.test_accuracy, guessing.test_accuracy].map((x) => percent(x));
    return say("loss.test_accuracy_beside_guessing", { ...losses, accuracy, chance });
  }
  if (ours.test_error !== null && guessing.test_error !== null) {
    const [error, spread] = [ours.test_error, guessing.test_error].map((x) => short(x));
    return say("loss.test_error_beside_guessing", { ...losses, error, spread });
  }
  return say("loss.test_loss_beside_guessing", losses);
}

/** @param {Metrics} metrics  @param {boolean} hasTestData */
function testNote({ test_loss: loss, test_accuracy: share }, hasTestData) {
  if (loss === null && !hasTestData) return say("loss.no_test_data");
  if (share === null) {
    return loss === null
      ? say("loss.test_unmeasured")
      : say("loss.test_loss", { loss: short(loss) });
  }
  const accuracy = percent(share);
  if (loss === null) return say("loss.test_unmeasured_with_accuracy", { accuracy });
  return say("loss.test_loss_with_accuracy", { loss: short(loss), accuracy });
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
    const [first, last] = span(lab.state.history, lab.state.ahead?.step);
    travel(first + Math.max(0, share) * (last - first));
  };
  slider.addEventListener("input", () => travel(slider.valueAsNumber));
  ignoreScrolls(slider);
  followSideways(area, follow);
}
