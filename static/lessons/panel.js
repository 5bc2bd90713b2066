/** The lessons page: the list, or one step. It puts the learner's own run aside, and back. */
/** @import {Lab, Moment, State} from "../core/types.js" */
/** @import {OpenedStep} from "../core/replies.js" */
import { setPageKey } from "../core/address.js";
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { byId, el, loadStyle } from "../core/dom.js";
import { say } from "../core/messages.js";
import { bringIntoView } from "../core/scroll.js";
import { attempt } from "../files/attempt.js";
import { download, blobOf } from "../files/save.js";
import { slimmed } from "../files/moments.js";
import { writeSession, readSession } from "../files/tab.js";
import { Card } from "./card.js";
import { listOf, noteProgress } from "./list.js";

const STORED_BYTES = 5e5;

export class LessonPanel {
  /** @type {Card | null} */
  #card = null;
  /** @type {{moment: Moment | null, until: State["until"]}} */
  #own = { moment: null, until: null };
  /** Counts what has been asked for, so that a slow reply can't undo a later choice. */
  #latestRequest = 0;
  #root = byId("lesson");
  #styled = loadStyle(new URL("./lessons.css", import.meta.url));

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
  }

  get inLesson() {
    return !!this.#card;
  }

  /** @param {string} [fault] Why a lesson didn't open. */
  async showList(fault) {
    const hadFocus = this.#root.contains(document.activeElement);
    this.#finish();
    const reply = await this.#fetch(call("lessons", {}));
    if (!reply) return;
    const open = (/** @type {string} */ name, /** @type {number} */ step) =>
      this.showStep(name, step);
    const message = reply.fault ?? fault;
    const alert = message && el("p", { class: "fault", role: "alert" }, message);
    const list = listOf(reply.lessons ?? [], open);
    this.#show(el("div", { class: "contents" }, alert, ...list), hadFocus);
  }

  /** It gives whether the lab has a run afterwards. @param {string} lesson  @param {number} step */
  async showStep(lesson, step) {
    const hadFocus = this.#root.contains(document.activeElement);
    const reply = await this.#fetch(call("lessons/open", { lesson, step }));
    if (reply?.fault) this.showList(reply.fault);
    if (!reply || reply.fault) return !!this.lab.state.history;
    if (this.#card) this.#card.end();
    else this.#putAside();
    setPageKey("lesson", lesson);
    setPageKey("step", String(step));
    this.#drawStep(lesson, step, reply, hadFocus);
    return true;
  }

  leave() {
    const { lab } = this;
    const moment = this.#card && this.#own.moment && lab.moment;
    this.#latestRequest++;
    this.#finish();
    this.#root.replaceChildren();
    if (!moment) return;
    const action = { label: say("lessons.use_lesson_run"), run: () => lab.open(moment) };
    lab.store.set({ notice: { text: say("lessons.own_run_restored"), action } });
  }

  /** The reply, or its `fault`, or null if something else has been asked for since. @param {Promise<any>} pending */
  async #fetch(pending) {
    const request = ++this.#latestRequest;
    const answered = pending.catch((error) => {
      if (error instanceof CallError) return { fault: error.message };
      throw error;
    });
    const [reply] = await Promise.all([answered, this.#styled]);
    return request === this.#latestRequest ? reply : null;
  }

  #putAside() {
    const { moment, state, store } = this.lab;
    if (moment) writeSession("own-run", slimmed(moment, STORED_BYTES));
    this.#own = { moment: moment ?? readSession("own-run"), until: state.until };
    store.set({ until: null, notice: null });
  }

  #finish() {
    for (const key of ["lesson", "step"]) setPageKey(key, null);
    if (!this.#card) return;
    this.#card.end();
    this.#card = null;
    writeSession("own-run", null);
    const { moment, until } = this.#own;
    this.lab.store.set({ until, pick: null });
    if (moment) this.lab.open(moment);
  }

  /** @param {string} lesson  @param {number} step  @param {OpenedStep} opened  @param {boolean} focus */
  #drawStep(lesson, step, opened, focus) {
    const last = step === opened.titles.length;
    const onward = () => (last ? this.showList() : this.showStep(lesson, step + 1));
    const nextTip = last ? say("lessons.done_tip") : opened.titles[step];
    const next = el(
      "button",
      { "data-tip": nextTip, onclick: onward },
      last ? say("lessons.done") : say("lessons.next"),
    );
    const card = new Card(this.lab, { lesson, step }, opened, (asked) => {
      noteProgress(lesson, step);
      next.classList.add("primary");
      if (asked) next.focus({ preventScroll: true });
      bringIntoView(card.result);
    });
    const title = el("h2", { tabindex: -1 }, opened.titles[step - 1]);
    const body = el("div", { class: "words", tabindex: 0 }, title, ...card.nodes);
    const footer = el("footer", {}, this.#dots(lesson, step, opened.titles), next);
    const header = this.#header(lesson, opened.lesson);
    this.#show(el("div", { class: "step" }, header, body, card.drift, footer), focus);
    this.#card = card;
    card.begin();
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
      const onclick = () => this.showStep(lesson, i + 1);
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
