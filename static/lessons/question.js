/** A step's question: choices to pick from, or numbers to type. */
/** @import {CheckedStep, OpenedStep} from "../core/replies.js" */
import { el } from "../core/dom.js";
import { parseNumber } from "../core/format.js";
import { say, spaced } from "../core/messages.js";
import { focusInView } from "../core/scroll.js";
import { sameJson } from "../core/settings.js";

/** An element that holds the server's rendering of a lesson's Markdown. @param {"div" | "span" | "legend" | "p"} tag  @param {string} html */
export const prose = (tag, html) => Object.assign(el(tag, { class: "prose" }), { innerHTML: html });

/** @param {HTMLElement} row  @param {boolean} right */
function marked(row, right) {
  row.dataset.mark = right ? "right" : "wrong";
  const label = right ? say("lessons.mark_right") : say("lessons.mark_wrong");
  const sign = el("b", { role: "img", "aria-label": label }, right ? "✓" : "✗");
  row.querySelector(".mark")?.replaceChildren(sign);
}

/** @param {HTMLElement} row */
function unmarked(row) {
  delete row.dataset.mark;
  row.querySelector(".mark")?.replaceChildren();
}

/** @param {string} label */
function choiceRow(label) {
  const input = el("input", { type: "radio", name: "guess" });
  const mark = el("span", { class: "mark" });
  return { input, row: el("label", { class: "choice" }, input, prose("span", label), mark) };
}

/** @param {string} label */
function numberRow(label) {
  const tip = say("lessons.answer_tip");
  const oninput = () => unmarked(row);
  const input = el("input", { class: "number", autocomplete: "off", "data-tip": tip, oninput });
  const mark = el("span", { class: "mark" });
  /** @type {HTMLElement} */
  const row = el("label", { class: "blank" }, prose("span", label), input, mark);
  return { input, row };
}

export class Question {
  /** @param {OpenedStep} step */
  constructor(step) {
    this.step = step;
    this.rows = [...step.choices.map(choiceRow), ...step.numbers.map(numberRow)];
    this.advice = el("div", { class: "advice", role: "status" });
    const rows = this.rows.map(({ row }) => row);
    const legend = prose("legend", step.question);
    this.node = el("fieldset", { hidden: !step.question }, legend, ...rows, this.advice);
  }

  #typed() {
    return this.step.numbers.map((_, i) => parseNumber(this.rows[i].input.value));
  }

  get blank() {
    return this.rows.every(({ input }) => !input.value.trim());
  }

  /** The typed numbers, or none unless every field holds one. */
  get guesses() {
    const values = this.#typed().flatMap((read) => ("value" in read ? [read.value] : []));
    return values.length === this.step.numbers.length ? values : [];
  }

  /** @param {Question} other If it asks the same, its guesses are taken over. */
  copyGuesses(other) {
    const labels = (/** @type {Question} */ { step }) => [step.choices, step.numbers];
    if (sameJson(labels(this), labels(other))) this.entries = other.entries;
  }

  /** What is typed or chosen in each row. */
  get entries() {
    return this.rows.map(({ input: { value, checked } }) => ({ value, checked }));
  }

  set entries(entries) {
    this.rows.forEach(({ input }, i) => Object.assign(input, entries[i]));
  }

  /** Whether every field holds a number. If not, it points at the first that doesn't. */
  validate() {
    for (const [i, read] of this.#typed().entries()) {
      if ("value" in read) continue;
      this.advice.replaceChildren(read.problem);
      focusInView(this.rows[i].input);
      return false;
    }
    return true;
  }

  /** Mark an attempt, and give a hint without giving the answer away. @param {CheckedStep} found */
  correct({ marks }) {
    marks.forEach((mark, i) => marked(this.rows[i].row, mark === "right"));
    const signs = marks.every((mark) => mark !== "wrong");
    const hint = signs ? say("lessons.hint_sign") : prose("span", this.step.hint);
    this.advice.replaceChildren(spaced(say("lessons.not_yet")), hint);
    focusInView(this.rows[marks.findIndex((mark) => mark !== "right")].input);
  }

  /** Show the answers. It gives whether the learner was right, or null if they made no guess. @param {CheckedStep} found */
  showAnswers({ choices, answers, marks }) {
    this.advice.replaceChildren();
    answers.forEach((answer, i) => {
      const { input, row } = this.rows[i];
      unmarked(row);
      if (marks[i]) marked(row, marks[i] === "right");
      if (!marks[i]) input.value = answer;
      else if (marks[i] !== "right") row.querySelector(".mark")?.append(` ${answer}`);
    });
    choices.forEach((right, i) => {
      if (right || this.rows[i].input.checked) marked(this.rows[i].row, right);
    });
    const chosen = this.rows.findIndex(({ input }) => input.checked);
    if (chosen >= 0) return choices[chosen];
    return marks.length ? marks.every((mark) => mark === "right") : null;
  }
}
