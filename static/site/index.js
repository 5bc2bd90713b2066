/** What only the site shows: Python's progress, and whether it will work offline. */
/** @import {Lab} from "../core/types.js" */
import { onSite, python } from "../core/call.js";
import { byId, el, setText } from "../core/dom.js";
import { say } from "../core/messages.js";

/** Of the bar, the part that stands for fetching. The rest is Python's start. */
const FETCHING = 0.85;

/** @param {Lab} lab */
export function mountSite(lab) {
  if (!onSite) return;
  mountProgress(lab);
  // Nothing shares the link with the first screen.
  lab.settled().then(() => python.status.state.phase === "idle" && python.start());
  const stop = python.status.watch(
    (status) => status.phase === "ready",
    (ready) => {
      if (!ready) return;
      stop();
      import("./offline.js").then(({ keepOffline }) => keepOffline(lab));
    },
  );
}

/** @param {Lab} lab */
function mountProgress(lab) {
  const label = el("p", { id: "python-status" });
  const bar = el("progress", { "aria-labelledby": label.id });
  const retry = el("button", { onclick: () => python.start() }, say("site.try_again"));
  const banner = el("div", { id: "python", class: "notice", role: "status" }, label, bar, retry);
  byId("notices").before(banner);
  addEventListener("online", () => python.status.state.phase === "failed" && python.start());
  python.status.watch(
    (status) => status,
    ({ phase, fetched, cause }) => {
      const failed = phase === "failed";
      const loading = failed || phase === "loading";
      setText(label, failed ? say("site.load_failed", { cause }) : say("site.loading"));
      bar.value = FETCHING * fetched;
      [banner.hidden, bar.hidden, retry.hidden] = [!loading, failed, !failed];
      banner.classList.toggle("error", failed);
      if (loading !== lab.state.loading) lab.store.set({ loading });
    },
  );
}
