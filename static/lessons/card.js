/** One step on the screen: its words, its question, and then what the run showed. */
/** @import {Lab, Run} from "../core/types.js" */
/** @import {Found, Opened} from "./types.js" */
import { ApiError, post } from "../core/api.js";
import { byId, el, setText } from "../core/dom.js";
import { whole } from "../core/format.js";
import { StepRunner } from "./runner.js";
import { Question, prose } from "./question.js";
import { isRunReady } from "./position.js";

const WANDERED = "The network has changed, so this text no longer describes it.";

/** @param {Found} found  @param {boolean | null} right */
function findings({ claims, why }, right) {
  const doubt = "This run doesn't bear that out.";
  const items = claims.map(({ says, holds }) =>
    el("li", { "data-holds": String(holds) }, prose("div", says), !holds && el("b", {}, doubt)),
  );
  const verdict = right === null ? "The run shows" : right ? "You were right" : "Not this time";
  return [
    el("h3", { "data-right": String(right) }, verdict),
    el("ul", { class: "claims" }, ...items),
    prose("div", why),
  ];
}

export class Card {
  /** @type {Found | null} */
  found = null;
  #checking = false;
  /** Whether the learner has asked for the result by the card's own buttons. */
  #asked = false;
  #ended = new AbortController();

  /**
   * @param {Lab} lab  @param {{lesson: string, step: number}} address  @param {Opened} step
   * @param {(asked: boolean) => void} done
   */
  constructor(lab, address, step, done) {
    this.lab = lab;
    this.address = address;
    this.step = step;
    this.done = done;
    this.runner = new StepRunner(lab, step);
    this.question = new Question(step);
    /** Whether the numbers can be marked before the lab moves, which allows another try. */
    this.isCalculation = step.numbers.length > 0 && step.goal.update === step.start.update;
    this.result = el("div", { class: "result", "aria-live": "polite" });
    this.actions = this.#actions();
    this.driftText = el("p");
    const tip = "Put the network back as this part of the lesson has it. Undo reverses that.";
    const onclick = () => (this.found ? this.runner.run() : this.runner.setUp());
    const again = el("button", { "data-tip": tip, onclick }, "Set it up again");
    this.drift = el("div", { class: "drift", role: "status", hidden: true }, this.driftText, again);
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#submit();
    };
    const form = el("form", { onsubmit }, this.question.node, this.actions);
    this.nodes = [prose("div", step.text), form, this.result];
  }

  begin() {
    this.runner.begin(() => this.#moved());
  }

  end() {
    this.#ended.abort();
    this.runner.end();
  }

  #actions() {
    const { start, goal } = this.step;
    const tip = this.isCalculation
      ? "Compare your numbers with the run's."
      : "Run the network, and see.";
    const label = this.isCalculation ? "Check" : "Run it";
    const go = el("button", { class: "primary", "data-tip": tip }, label);
    const reveal = { type: "button", class: "quiet", "data-tip": "Give the answer." };
    const show = el("button", { ...reveal, onclick: () => this.#run() }, "Show me");
    const [updates, stages] = [goal.update - start.update, goal.cursor - start.cursor];
    let other = `or press Step ${stages === 1 ? "once" : `${stages} times`}`;
    if (updates) other = `or press Play, which stops at update ${whole(goal.update)}`;
    const note = (updates || stages) > 0 && el("span", { class: "note" }, other);
    return el("div", { class: "actions" }, go, this.isCalculation ? show : note);
  }

  async #submit() {
    const skipped = !this.isCalculation && this.question.blank;
    if (!skipped && !this.question.validate()) return;
    if (this.isCalculation) {
      if (!this.runner.hasStepRun || !this.runner.runAtStart) this.runner.setUp();
      this.lab.pause();
      await this.lab.settled();
      const found = await this.#check(this.runner.runAtStart);
      if (!found || this.found) return;
      if (found.marks.some((mark) => mark !== "right")) return this.question.correct(found);
    }
    this.#run();
  }

  #run() {
    this.#asked = true;
    // Where the lesson lies over the page, bring the part that will move into view.
    const trains = this.step.goal.update > this.step.start.update;
    if (getComputedStyle(byId("lesson")).position === "sticky") {
      byId(trains ? "prediction" : "network").scrollIntoView();
    }
    this.runner.run();
    this.#moved();
  }

  #moved() {
    const { state } = this.lab;
    const { start, goal, question } = this.step;
    if (isRunReady(state)) this.#showDrift(state.run?.step);
    const standsStill = start.update === goal.update && start.cursor === goal.cursor;
    if (this.found || this.#checking || (standsStill && question && !this.#asked)) return;
    const run = this.runner.runAtGoal;
    if (run) this.#conclude(run);
  }

  /** @param {number | undefined} update */
  #showDrift(update) {
    const { found, step } = this;
    const from = found?.update ?? step.start.update;
    const within = update !== undefined && update >= from && update <= step.goal.update;
    const elsewhere = `These figures are from update ${whole(from)}, and the lab is at another.`;
    this.drift.hidden = this.runner.hasStepRun && within;
    setText(this.driftText, this.runner.hasStepRun ? elsewhere : WANDERED);
  }

  /** @param {Run} run */
  async #conclude(run) {
    this.#checking = true;
    this.found = await this.#check(run);
    this.#checking = false;
    if (!this.found) return;
    this.result.replaceChildren(...findings(this.found, this.question.showAnswers(this.found)));
    this.actions.hidden = true;
    this.#moved();
    this.done(this.#asked);
  }

  /** @param {Run | null} run  @returns {Promise<Found | null>} */
  async #check(run) {
    const { signal } = this.#ended;
    const request = { ...this.address, run, guesses: this.question.guesses };
    try {
      const found = run && (await post("lessons/check", request, signal));
      this.result.replaceChildren();
      return signal.aborted ? null : found;
    } catch (error) {
      if (signal.aborted) return null;
      if (!(error instanceof ApiError)) throw error;
      this.result.replaceChildren(el("p", { class: "fault" }, error.message));
      return null;
    }
  }
}
