/** Says in words why training stopped, why something was refused, or that the server is away. */
/** @import {Lab, Notice} from "./types.js" */
import { byId, el, withCode } from "./dom.js";
import { say } from "./messages.js";

const INFO_MS = 6000;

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

/** @param {Lab} lab */
export function mountNotices({ store }) {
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
      if (notice && notice.tone !== "error" && !notice.action) timer = setTimeout(dismiss, INFO_MS);
    },
  );
}
