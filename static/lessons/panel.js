/** The lessons page: the list, or one step. It puts the learner's own run aside, and back. */
/** @import {History, Lab, LessonStep, Moment, State} from "../core/types.js" */
/** @import {OpenedStep} from "../core/replies.js" */
import { setPageKey } from "../core/address.js";
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { byId, el, loadStyle } from "../core/dom.js";
import { say } from "../core/messages.js";
import { whileRunStays } from "../core/notices.js";
import { patiently } from "../core/retry.js";
import { bringIntoView } from "../core/scroll.js";
import { attempt } from "../files/attempt.js";
import { download, blobOf } from "../files/save.js";
import { Card } from "./card.js";
import { listOf, noteProgress } from "./list.js";
import { sameRun } from "./position.js";

/** @typedef {(history: History) => Moment | undefined} Resume Given the step's run, what to show instead of its start. */

export class LessonPanel {
  /** @type {Card | null} */
  #card = null;
  /** The learner's breakpoint, while a lesson sets its own. @type {State["until"]} */
  #until = null;
  /** The learner's, so that Undo never crosses between their run and a step's.
   * @type {import("../core/undo.js").UndoLists | undefined} */
  #undoLists;
  /** So that a slow reply can't undo a later choice. */
  #request = new AbortController();
  #root = byId("lesson");

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
  }

  /** @param {string} [fault] Why a lesson didn't open. */
  async showList(fault) {
    const hadFocus = this.#root.contains(document.activeElement);
    this.#finish();
    const reply = await this.#fetch(() => call("lessons", {}));
    if (!reply) return;
    const open = (/** @type {string} */ name, /** @type {number} */ step) =>
      this.showStep({ name, step });
    const message = reply.fault ?? fault;
    const alert = message && el("p", { class: "fault", role: "alert" }, message);
    const list = listOf(reply.lessons ?? [], open);
    this.#show(el("div", { class: "contents" }, alert, ...list), hadFocus);
  }

  /** It gives why the step can't be opened, if it can't. @param {LessonStep} address  @param {Resume} [resume] */
  async #tryStep(address, resume) {
    const hadFocus = this.#root.contains(document.activeElement);
    const { name: lesson, step } = address;
    const reply = await this.#fetch(() => call("lessons/open", { lesson, step }));
    if (!reply || reply.fault) return reply?.fault;
    if (this.#card) this.#card.end();
    else this.#putAside();
    setPageKey("lesson", lesson);
    setPageKey("step", String(step));
    setPageKey("at", null);
    this.#drawStep(address, reply, hadFocus, resume);
  }

  /** A step, or else the list. It gives false for the list. @param {LessonStep} address  @param {Resume} [resume] */
  async showStep(address, resume) {
    const fault = await this.#tryStep(address, resume);
    if (fault) this.showList(fault);
    return !fault;
  }

  /** Another step of the open lesson. If it can't be opened, the learner stays. @param {LessonStep} address */
  async #goTo(address) {
    const text = await this.#tryStep(address);
    if (text) this.lab.store.set({ notice: { text, tone: "error" } });
  }

  /** The teacher has edited the file. The learner keeps what still fits. @param {LessonStep} address  @param {Card} old */
  async #reopen(address, old) {
    const { lab } = this;
    await this.showStep(address, (history) => {
      const { moment } = lab;
      this.#card?.question.copyGuesses(old.question);
      lab.store.setQuietly({ notice: { text: say("lessons.file_changed") } });
      return moment && sameRun(moment.history, history) ? moment : undefined;
    });
  }

  leave() {
    const { lab } = this;
    const moment = this.#card && lab.state.aside && lab.moment;
    this.#request.abort();
    this.#finish();
    this.#root.replaceChildren();
    if (!moment) return;
    const action = { label: say("lessons.use_lesson_run"), run: () => lab.open(moment) };
    const holds = whileRunStays(lab);
    lab.store.set({ notice: { text: say("lessons.own_run_restored"), action, holds } });
  }

  /** The reply, or its `fault`, or null if something else has been asked for since. @param {() => Promise<any>} ask */
  async #fetch(ask) {
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    const reply = await patiently(this.lab.store, signal, ask).catch((error) => {
      if (signal.aborted) return null;
      if (error instanceof CallError) return { fault: error.message };
      throw error;
    });
    if (reply)
      await attempt(this.lab, "", () => loadStyle(new URL("./lessons.css", import.meta.url)));
    return signal.aborted ? null : reply;
  }

  #putAside() {
    const { lab } = this;
    lab.pause();
    this.#until = lab.state.until;
    this.#undoLists = lab.swapUndo();
    lab.store.set({ aside: lab.moment ?? lab.state.aside, until: null, notice: null });
  }

  #finish() {
    const { store, state } = this.lab;
    for (const key of ["lesson", "step", "at"]) setPageKey(key, null);
    if (this.#card) {
      this.#card.end();
      this.#card = null;
      store.set({ until: this.#until, pick: null });
    }
    // The lesson and its run go in one change, so that neither is stored with another's.
    store.setQuietly({ lesson: null, aside: null });
    if (!state.aside) return store.announce();
    this.lab.open(state.aside);
    this.lab.swapUndo(this.#undoLists);
  }

  /** @param {LessonStep} address  @param {OpenedStep} opened  @param {boolean} focus  @param {Resume} [resume] */
  #drawStep(address, opened, focus, resume) {
    const { name, step } = address;
    const last = step === opened.titles.length;
    const onward = () => (last ? this.showList() : this.#goTo({ name, step: step + 1 }));
    const nextTip = last ? say("lessons.done_tip") : opened.titles[step];
    const next = el(
      "button",
      { "data-tip": nextTip, onclick: onward },
      last ? say("lessons.done") : say("lessons.next"),
    );
    /** @type {Card} */
    const card = new Card(this.lab, address, opened, {
      done(asked) {
        noteProgress(name, step);
        next.classList.add("primary");
        if (asked) next.focus({ preventScroll: true });
        bringIntoView(card.result);
      },
      outdated: () => this.#reopen(address, card),
    });
    const title = el("h2", { tabindex: -1 }, opened.titles[step - 1]);
    const body = el("div", { class: "words", tabindex: 0 }, title, ...card.nodes);
    const footer = el("footer", {}, this.#dots(name, step, opened.titles), next);
    const header = this.#header(name, opened.lesson);
    this.#show(el("div", { class: "step" }, header, body, card.drift, footer), focus);
    this.#card = card;
    card.begin(resume);
    this.lab.swapUndo();
    bringIntoView(byId("network"));
  }

  /** @param {string} lesson  @param {string} title */
  #header(lesson, title) {
    const onclick = () => this.showList();
    const tip = say("lessons.all_lessons_tip");
    const all = {
      class: "quiet",
      "aria-label": say("lessons.all_lessons"),
      "data-tip": tip,
      onclick,
    };
    const downloadSource = async () => {
      const { name, file } = await call("lessons/source", { lesson });
      download(blobOf(file), name);
    };
    const file = {
      class: "quiet source",
      "data-tip": say("lessons.source_tip"),
      onclick: () => attempt(this.lab, "", downloadSource),
    };
    return el(
      "header",
      {},
      el("button", all, "‹"),
      el("p", {}, title),
      el("button", file, say("lessons.source")),
    );
  }

  /** @param {string} lesson  @param {number} step  @param {string[]} titles */
  #dots(lesson, step, titles) {
    const dots = titles.map((title, i) => {
      const onclick = () => this.#goTo({ name: lesson, step: i + 1 });
      const current = i + 1 === step && "step";
      return el("button", { "aria-current": current, "data-tip": title, onclick }, i + 1);
    });
    return el("nav", { "aria-label": say("lessons.steps") }, ...dots);
  }

  /** @param {HTMLElement} view  @param {boolean} focus */
  #show(view, focus) {
    this.#root.replaceChildren(view);
    this.#root.scrollTop = 0;
    if (focus) view.querySelector("h2")?.focus({ preventScroll: true });
  }
}
