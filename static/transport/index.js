/** The buttons, keys, rate and readouts above the diagram. */
/** @import {Lab, State} from "../core/types.js" */
import { byId, setText } from "../core/dom.js";
import { ignoreScrolls } from "../core/drag.js";
import { bindNumber, isEditingText, isNumberField, undoKey } from "../core/fields.js";
import { percent, precise } from "../core/format.js";
import { firstStep } from "../core/history.js";
import { say } from "../core/messages.js";
import { SPEEDS } from "../core/pace.js";
import { bringIntoView } from "../core/scroll.js";
import { drawnRun } from "../core/state.js";
import { setting } from "../core/settings.js";

/** The rate at a place on the slider, which is in powers of ten. @param {number} position */
export const rateAt = (position) => Number((10 ** position).toPrecision(3));

/** @param {State} state */
const canGoBack = ({ cursor, run, history, inner }) =>
  inner?.canGoBack ?? (cursor > 0 || (!!run && !!history && run.step > firstStep(history)));

/** What the buttons move: a graph, while one is open. @param {Lab} lab */
const moved = (lab) => lab.state.inner ?? lab;

/** @param {Lab} lab */
export function mountTransport(lab) {
  const toggleLab = () => (lab.state.playing ? lab.pause() : lab.play());
  const toggle = () => (lab.state.inner?.toggle ?? toggleLab)();
  mountButtons(lab, toggle);
  mountKeys(lab, toggle);
  mountRate(lab);
  mountReadouts(lab);
}

/** @param {Lab} lab  @param {() => void} toggle */
function mountButtons(lab, toggle) {
  byId("reset").addEventListener("click", () => moved(lab).reset());
  byId("back").addEventListener("click", () => moved(lab).back());
  byId("step").addEventListener("click", () => moved(lab).step());
  // These stay on a small screen as it scrolls, and what they move may have left it.
  for (const id of ["back", "step"]) {
    byId(id).addEventListener("click", () => {
      if (lab.state.page !== "lessons") bringIntoView(byId("explain"));
      if (!lab.state.inner) bringIntoView(byId("network"));
    });
  }
  byId("finish").addEventListener("click", () => lab.finishUpdate());
  byId("play").addEventListener("click", toggle);
  const speed = byId("speed", HTMLSelectElement);
  speed.addEventListener("change", () => lab.setSpeed(speed.value));
  lab.store.watch(
    (state) => [(state.inner ?? state).playing, state.speed, canGoBack(state)],
    ([playing, name, back]) => {
      setText(byId("play-label"), say(playing ? "transport.pause" : "transport.play"));
      byId("play").classList.toggle("playing", playing);
      speed.value = name;
      // Not `disabled`, which would drop the keyboard's focus on reaching the first stage.
      byId("back").setAttribute("aria-disabled", String(!back));
    },
  );
}

/** @param {Lab} lab  @param {() => void} toggle */
function mountKeys(lab, toggle) {
  addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    if (event.defaultPrevented || event.altKey || !(target instanceof Element)) return;
    // A dialog hides the run, unless it is one of the run's own cards, enlarged.
    if (target.closest("dialog:not(.enlarged)")) return;
    const [intent, inField] = [undoKey(event), isNumberField(target)];
    let act;
    if (intent) {
      if (inField || !isEditingText(target)) act = () => lab[intent]();
    } else if (event.ctrlKey || event.metaKey || isEditingText(target)) {
      return;
    } else if (key === " ") {
      const usesSpace =
        !inField && target.closest("button, summary, select, a, input:not([type=range])");
      if (!usesSpace && !event.repeat) act = toggle;
    } else if ((inField || !target.closest("input, select")) && !shiftKey) {
      if (key === "ArrowRight") act = () => moved(lab).step();
      if (key === "ArrowLeft") act = () => moved(lab).back();
    }
    if (!act) return;
    event.preventDefault();
    act();
  });
}

/** @param {Lab} lab */
function mountRate(lab) {
  const slider = byId("rate-slider", HTMLInputElement);
  const { show } = bindNumber(byId("rate-text", HTMLInputElement), { min: 0 }, (rate) =>
    lab.set({ "train.lr": rate }),
  );
  ignoreScrolls(slider);
  followDrag(lab, slider, show);
  lab.store.watch(
    (state) => setting(state, "train.lr") ?? 1,
    (rate) => {
      show(rate);
      slider.value = String(Math.log10(Math.max(rate, rateAt(Number(slider.min)))));
      slider.setAttribute("aria-valuetext", precise(rate));
    },
  );
}

/**
 * Each change discards the updates that are on their way, so a drag would stall Play. It therefore
 * lets some arrive between one rate and the next.
 * @param {Lab} lab  @param {HTMLInputElement} slider  @param {(rate: number) => void} show
 */
function followDrag(lab, slider, show) {
  /** @type {{gesture: number, step?: number, unsent?: number} | null} */
  let drag = null;
  const send = () => {
    const rate = drag?.unsent;
    if (!drag || !rate) return;
    drag = { gesture: drag.gesture, step: lab.moment?.step };
    lab.set({ "train.lr": rate }, drag.gesture);
  };
  slider.addEventListener("input", ({ timeStamp }) => {
    const { playing, speed } = lab.state;
    const rate = rateAt(slider.valueAsNumber);
    drag = { gesture: timeStamp, ...drag, unsent: rate };
    show(rate);
    if (!playing || !SPEEDS[speed] || drag.step !== lab.moment?.step) send();
  });
  for (const type of ["change", "pointerup"]) {
    slider.addEventListener(type, () => {
      send();
      drag = null;
    });
  }
  lab.store.watch((state) => [drawnRun(state)?.step, state.playing], send);
}

/** @param {Lab} lab */
function mountReadouts({ store }) {
  store.watch(
    (state) => [drawnRun(state), state.metrics],
    ([run, metrics]) => {
      if (!run || !metrics) return;
      const { train_loss: loss, train_accuracy: accuracy, sampled } = metrics;
      setText(byId("epoch"), String(run.epoch));
      setText(byId("updates"), String(run.step));
      const label = say(sampled ? "transport.loss_sampled" : "transport.loss");
      if (loss !== null) setText(byId("loss"), lossText(loss));
      setText(byId("loss-label"), loss === null ? say("transport.last_finite_loss") : label);
      byId("accuracy-readout").hidden = accuracy === null;
      setText(byId("accuracy"), percent(accuracy ?? 0));
    },
  );
}

/** @param {number} loss */
function lossText(loss) {
  if (loss >= 1e8 || (loss > 0 && loss < 1e-4)) return loss.toExponential(3);
  if (loss >= 1e3) return loss.toFixed(0);
  return loss > 0 && loss < 0.01 ? loss.toPrecision(3) : loss.toFixed(4);
}
