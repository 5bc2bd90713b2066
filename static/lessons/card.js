/** One step on the screen: its words, its question, and then what the run showed. */
/** @import {Lab, LessonStep} from "../core/types.js" */
/** @import {CheckedStep, OpenedStep} from "../core/replies.js" */
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { byId, el, setText, withCode } from "../core/dom.js";
import { say } from "../core/messages.js";
import { runAt } from "../core/replay.js";
import { patiently } from "../core/retry.js";
import { bringIntoView } from "../core/scroll.js";
import { carried } from "../files/carried.js";
import { isRunReady } from "./position.js";
import { Question, prose } from "./question.js";
import { StepRunner } from "./runner.js";
import { ScriptRunner } from "./script-runner.js";

/** How often Step has to be pressed, within one update. @param {OpenedStep} step */
const stagesIn = ({ start, goal, script }) =>
  script ? script.goal - script.start : goal.cursor - start.cursor;

/** @param {CheckedStep} found  @param {boolean | null} right */
function findings({ claims, why }, right) {
  const doubt = say("lessons.claim_not_borne_out");
  const items = claims.map(({ says, holds }) =>
    el("li", { "data-holds": String(holds) }, prose("div", says), !holds && el("b", {}, doubt)),
  );
  const verdict =
    right === null
      ? say("lessons.verdict_no_guess")
      : right
        ? say("lessons.verdict_right")
        : say("lessons.verdict_wrong");
  return [
    el("h3", { "data-right": String(right) }, verdict),
    el("ul", { class: "claims" }, ...items),
    prose("div", why),
  ];
}

export class Card {
  /** @type {CheckedStep | null} */
  found = null;
  #checking = false;
  /** Whether the learner has asked for the result by the card's own buttons. */
  #asked = false;
  #ended = new AbortController();

  /**
   * @param {Lab} lab  @param {LessonStep} address  @param {OpenedStep} step
   * @param {{done: (asked: boolean) => void, outdated: () => void}} tell
   */
  constructor(lab, address, step, tell) {
    this.lab = lab;
    this.address = address;
    this.step = step;
    this.tell = tell;
    this.runner = step.script
      ? new ScriptRunner(lab, step, step.script)
      : new StepRunner(lab, step);
    this.question = new Question(step);
    /** Whether the numbers can be marked before the lab moves, which allows another try. */
    this.isCalculation = step.numbers.length > 0 && step.goal.update === step.start.update;
    this.result = el("div", { class: "result", "aria-live": "polite" });
    this.actions = this.#actions();
    this.driftText = el("p");
    const tip = say("lessons.set_up_again_tip");
    const onclick = () => (this.found ? this.runner.run() : this.runner.setUp());
    const again = el("button", { "data-tip": tip, onclick }, say("lessons.set_up_again"));
    this.drift = el("div", { class: "drift", role: "status", hidden: true }, this.driftText, again);
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#submit();
    };
    const form = el("form", { onsubmit }, this.question.node, this.actions);
    this.nodes = [prose("div", step.text), form, this.result];
  }

  /** @param {import("./panel.js").Resume} [resume] */
  begin(resume) {
    const earlier = carried("answer", () =>
      this.#ended.signal.aborted ? null : { entries: this.question.entries, asked: this.#asked },
    );
    if (earlier) [this.question.entries, this.#asked] = [earlier.entries, earlier.asked];
    this.runner.begin(this.address, () => this.#moved(), resume?.(this.runner.history));
  }

  end() {
    this.#ended.abort();
    this.runner.end();
  }

  #actions() {
    const { start, goal } = this.step;
    const tip = this.isCalculation ? say("lessons.check_tip") : say("lessons.run_tip");
    const label = this.isCalculation ? say("lessons.check") : say("lessons.run");
    const go = el("button", { class: "primary", "data-tip": tip }, label);
    const reveal = { type: "button", class: "quiet", "data-tip": say("lessons.show_answer_tip") };
    const show = el(
      "button",
      { ...reveal, onclick: () => this.#run() },
      say("lessons.show_answer"),
    );
    const [updates, stages] = [goal.update - start.update, stagesIn(this.step)];
    const other = updates
      ? say("lessons.or_press_play", { update: goal.update })
      : say("lessons.or_press_step", { count: stages });
    // Inside a layer, Step goes by operations and not by stages.
    const note =
      (updates || (this.step.tab === "graph" ? 0 : stages)) > 0 &&
      el("span", { class: "note" }, other);
    return el("div", { class: "actions" }, go, this.isCalculation ? show : note);
  }

  async #submit() {
    const skipped = !this.isCalculation && (this.question.blank || this.question.node.disabled);
    if (!skipped && !this.question.validate()) return;
    if (this.isCalculation) {
      if (!this.runner.hasStepRun || this.runner.updateAtStart === null) this.runner.setUp();
      this.lab.pause();
      await this.lab.settled();
      const found = await this.#check(this.runner.updateAtStart);
      if (!found || this.found) return;
      if (found.marks.some((mark) => mark !== "right")) return this.question.correct(found);
    }
    this.#run();
  }

  #run() {
    this.#asked = true;
    // Where the page scrolls, bring the part that will move into view.
    const trains = this.step.goal.update > this.step.start.update;
    bringIntoView(byId(trains ? "prediction" : "network"));
    this.runner.run();
    this.#moved();
  }

  #moved() {
    const { state } = this.lab;
    const { start, goal, question } = this.step;
    if (isRunReady(state)) this.#showDrift(state.run?.step);
    this.#lockGuess();
    const standsStill = start.update === goal.update && !stagesIn(this.step);
    if (this.found || this.#checking || (standsStill && question && !this.#asked)) return;
    const update = this.runner.updateAtGoal;
    if (update !== null) this.#conclude(update);
  }

  /** A guess can't be changed while the run is giving the answer away. */
  #lockGuess() {
    const update = this.lab.moment?.step ?? 0;
    const underWay = this.runner.hasStepRun && update > this.step.start.update;
    const revealing = !this.isCalculation && (underWay || this.lab.state.playing);
    this.question.node.disabled = !!this.found || this.#checking || revealing;
  }

  /** @param {number | undefined} update */
  #showDrift(update) {
    const { found, step } = this;
    const from = found?.update ?? step.start.update;
    const within = update !== undefined && update >= from && update <= step.goal.update;
    const elsewhere = say("lessons.figures_from_other_update", { update: from });
    this.drift.hidden = this.runner.hasStepRun && within;
    setText(this.driftText, this.runner.hasStepRun ? elsewhere : say("lessons.network_changed"));
  }

  /** @param {number} update */
  async #conclude(update) {
    this.#checking = true;
    this.#lockGuess();
    this.found = await this.#check(update);
    this.#checking = false;
    if (!this.found) return this.#lockGuess();
    this.result.replaceChildren(...findings(this.found, this.question.showAnswers(this.found)));
    this.actions.hidden = true;
    this.#moved();
    this.tell.done(this.#asked);
  }

  /** @param {number | null} update  @returns {Promise<CheckedStep | null>} */
  async #check(update) {
    const { signal } = this.#ended;
    const { shown } = this.lab;
    const { guesses } = this.question;
    if (!shown || update === null) return null;
    const { name: lesson, step } = this.address;
    const { version } = this.step;
    const ask = async () => {
      const run =
        shown.run.step === update
          ? shown.run
          : await runAt((request) => call("replay", request, { signal }), shown.history, update);
      return call("lessons/check", { lesson, step, version, run, guesses }, { signal });
    };
    try {
      const found = await patiently(this.lab.store, signal, ask);
      this.result.replaceChildren();
      return found;
    } catch (error) {
      if (signal.aborted) return null;
      if (!(error instanceof CallError)) throw error;
      if (error.code === "lesson_changed") this.tell.outdated();
      else this.result.replaceChildren(el("p", { class: "fault" }, ...withCode(error.message)));
      return null;
    }
  }
}
