/** What each tab of the Compare page has: a question, a button that answers it, and progress. */
/** @import {Child} from "../core/dom.js" */
/** @import {Lab, Moment, Run, Scene, State} from "../core/types.js" */
/** @import {SetUp, Work} from "./requests.js" */
import { CallError } from "../core/errors.js";
import { Chart } from "../core/charts.js";
import { el, setMessage } from "../core/dom.js";
import { numberField } from "../core/fields.js";
import { say } from "../core/messages.js";
import { isCostly } from "./requests.js";

/** @typedef {SetUp & {run: Run, scene: Scene, moment: Moment}} CurrentRun */

const UPDATES = { usual: 1000, costly: 100 };
const MOST_UPDATES = 1_000_000;
/** Work for a sample × rows in a batch. Up to here, a tab answers its question without being asked. */
const QUICK = 30_000;

/**
 * The run as it stands, once any run that was asked for has arrived.
 * @param {Lab} lab  @returns {Promise<CurrentRun>}
 */
export async function currentRun(lab) {
  const { run, starting, travelling } = lab.state;
  if (!run || starting || travelling !== null) {
    lab.pause();
    await lab.settled();
  }
  const { state, asked, shown } = lab;
  // Play may be ahead of the run that the page holds.
  const moment = shown && { ...lab.moment, step: shown.run.step };
  const known = { run: state.run, spec: state.run?.spec, scene: state.scene, asked, moment };
  return /** @type {CurrentRun} */ (known);
}

/** @param {State} state */
export function isQuick({ run, scene }) {
  if (!run || !scene || run.spec.data.name === "own") return false;
  const rows = Math.min(Math.max(10, run.spec.train.batch_size), scene.train.rows);
  return scene.work * rows <= QUICK;
}

/** A control with its name before it. @param {string} text  @param {Node} control */
export const labelled = (text, control) =>
  el("span", { class: "labelled" }, el("span", { class: "note" }, text), control);

/** A titled chart. @param {string} title  @param {Child} [legend] */
export function chartCard(title, legend) {
  const area = el("div", { role: "img", "aria-label": title });
  const node = el("div", { class: "card graph" }, el("header", {}, el("h3", {}, title), legend));
  node.append(area);
  return { node, chart: new Chart(area, title) };
}

/** A field for how many updates to train. Until it is set, it follows the network's cost.
 * @param {Lab} lab */
export function updatesField(lab) {
  const tip = say("compare.updates_tip");
  const options = {
    label: say("compare.updates_field"),
    tip,
    min: 1,
    max: MOST_UPDATES,
    integer: true,
  };
  let chosen = false;
  const field = numberField(options, (value) => {
    chosen = true;
    field.show((control.value = value));
  });
  const control = { value: UPDATES.usual, node: labelled(say("compare.updates"), field.node) };
  const follow = () => {
    const { scene } = lab.state;
    if (!chosen)
      field.show((control.value = UPDATES[scene && isCostly(scene) ? "costly" : "usual"]));
  };
  lab.store.watch((state) => state.scene, follow);
  follow();
  return control;
}

export class Panel {
  /** The answer, in a sentence. */
  finding = el("p", { class: "finding", role: "status" });
  /** Says that the answer is for a run that has since changed. */
  outdated = el("p", { class: "stale", hidden: true });
  body = el("div", { class: "answer" });
  /** Whether it has been asked before. */
  asked = false;
  #message = el("p", { class: "message", role: "alert", hidden: true });
  #bar = el("progress", { max: 1, "aria-label": say("compare.progress") });
  #cancelled = new AbortController();

  /**
   * @param {{question: string, about: string, action: string, tip: string}} words
   * @param {Child[]} controls  @param {(work: Work) => Promise<void>} answer
   */
  constructor({ question, about, action, tip }, controls, answer) {
    this.answer = answer;
    const onclick = () => this.run();
    this.button = el("button", { class: "primary", "data-tip": tip, onclick }, action);
    const cancel = () => {
      this.#cancelled.abort();
      this.#showMessage(say("compare.cancelled"));
      this.button.focus();
    };
    const cancelTip = say("compare.cancel_tip");
    this.working = el(
      "span",
      { class: "labelled", hidden: true },
      this.#bar,
      el("button", { onclick: cancel, "data-tip": cancelTip }, say("compare.cancel")),
    );
    const intro = el("div", {}, el("h2", {}, question), el("p", { class: "note" }, about));
    const tools = el("div", { class: "tools" }, this.working, ...controls, this.button);
    const head = el("div", { class: "card question" }, intro, tools, this.finding);
    head.append(this.outdated, this.#message);
    this.node = el("div", { class: "panel" }, head, this.body);
  }

  /** @param {string} text */
  #showMessage(text) {
    setMessage(this.#message, text);
    this.#message.hidden = !text;
  }

  /** Shown until there is an answer. @param {string} text */
  showPlaceholder(text) {
    this.body.replaceChildren(el("p", { class: "card placeholder" }, text));
  }

  /** Any work that is under way gives way to this. */
  async run(answer = this.answer) {
    this.#cancelled.abort();
    const mine = (this.#cancelled = new AbortController());
    const { signal } = mine;
    [this.asked, this.#bar.value, this.working.hidden] = [true, 0, false];
    this.node.ariaBusy = "true";
    this.#showMessage("");
    try {
      const progress = (/** @type {number} */ share) => void (this.#bar.value = share);
      await answer({ signal, progress, waiting: (text) => this.#showMessage(text) });
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof CallError)) throw error;
      this.#showMessage(error.message);
    } finally {
      if (mine === this.#cancelled) [this.working.hidden, this.node.ariaBusy] = [true, null];
    }
  }
}
