/** Says in words why training stopped, why something was refused, or that the server is away. */
/** @import {Lab, Notice, State, Store} from "./types.js" */
import { byId, el, withCode } from "./dom.js";
import { isUnchanged } from "./history.js";
import { say } from "./messages.js";

const INFO_MS = 6000;
const MS_PER_LETTER = 80;

/** @param {Notice} notice  @param {(() => void) | null} dismiss */
function banner({ text, tone = "info", action }, dismiss) {
  const act = () => {
    dismiss?.();
    action?.run();
  };
  return el(
    "div",
    { class: `notice ${tone}`, role: tone === "error" ? "alert" : "status" },
    el("p", {}, ...withCode(text)),
    action && el("button", { onclick: act }, action.label),
    dismiss &&
      el("button", { class: "quiet", "aria-label": say("core.dismiss"), onclick: dismiss }, "✕"),
  );
}

/**
 * Take a notice away once its cause has gone. One that only reports a failure also
 * goes when the user has gone on to something else.
 * @param {Store} store
 */
export function expireNotices(store) {
  /** The state when the notice came, and then once the lab had dealt with its cause. */
  let came = store.state;
  /** @type {State | null} */
  let dealtWith = null;
  /** @param {State} state */
  const wentOn = (state) => {
    const { settled, playing, run, history } = state;
    if (settled || (playing && run !== came.run)) dealtWith ??= state;
    if (!dealtWith) return false;
    const stepped = !dealtWith.playing && run?.step !== dealtWith.run?.step;
    return stepped || !isUnchanged(history, dealtWith.history);
  };
  store.watch(
    (state) => state,
    (state) => {
      const { notice, trouble } = state;
      if (notice !== came.notice) [came, dealtWith] = [state, null];
      if (!notice) return;
      const serverIsBack = came.trouble && !trouble && notice.text.includes(came.trouble);
      const failure = notice.tone === "error" && !notice.action;
      const over = notice.holds?.(state) === false || (failure && (serverIsBack || wentOn(state)));
      if (over) store.set({ notice: null });
    },
  );
}

/** Ask the notice's `holds` again, after a change that the state doesn't show. @param {Store} store */
export const reviewNotice = (store) => store.set({});

/** A `holds` for words about the run as it is now, until it is trained, changed or replaced. @param {Lab} lab */
export function whileRunStays(lab) {
  const { history = null, step } = lab.moment ?? {};
  return () => isUnchanged(lab.state.history, history) && lab.moment?.step === step;
}

/** @param {Lab} lab */
export function mountNotices({ store }) {
  // A browser never asks again for a module that failed, and tells of it only in these words.
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof TypeError && /import.* module/i.test(event.reason.message)))
      return;
    event.preventDefault();
    store.set({ notice: { text: say("core.part_not_loaded"), tone: "error" } });
  });
  expireNotices(store);
  let timer = 0;
  store.watch(
    (state) => [state.trouble, state.stopped, state.notice],
    ([trouble, stopped, notice]) => {
      const tone = stopped?.reason === "breakpoint" ? "info" : "error";
      const dismiss = () => store.set({ notice: null });
      const banners = [
        trouble && banner({ text: trouble, tone: "error" }, null),
        stopped && banner({ text: stopped.message, tone }, () => store.set({ stopped: null })),
        notice && banner(notice, dismiss),
      ];
      byId("notices").replaceChildren(...banners.filter((node) => node instanceof Node));
      clearTimeout(timer);
      if (!notice || notice.tone === "error" || notice.action || notice.lasting) return;
      timer = setTimeout(dismiss, Math.max(INFO_MS, MS_PER_LETTER * notice.text.length));
    },
  );
}
