/** A server takes no code, so there the Your code page says how to run it. */
/** @import {Lab} from "../core/types.js" */
import { byId, el, loadStyle, withCode } from "../core/dom.js";
import { say } from "../core/messages.js";

await loadStyle(new URL("./on-server.css", import.meta.url));

const nothing = () => {};
/** So that the keys don't move a run that is out of sight. */
const STILL = { step: nothing, back: nothing, reset: nothing, toggle: nothing };

/** @param {Lab} lab */
export function openPage(lab) {
  /** @param {string} words  @param {string} command */
  const way = (words, command) => [el("p", {}, words), el("pre", {}, command)];
  const node = el(
    "section",
    { class: "how-to-show card" },
    el("h2", {}, say("editor.server_title")),
    el("p", {}, say("editor.server_about")),
    ...way(say("editor.server_show"), "backprop-lab show train.py"),
    ...way(say("editor.server_check"), "backprop-lab check train.py"),
    el("p", { class: "note" }, ...withCode(say("editor.server_site"))),
  );
  return {
    show() {
      lab.pause();
      byId("program").replaceChildren(node);
      lab.store.set({ program: true, inner: { ...STILL, playing: false, canGoBack: false } });
    },
    hide() {
      if (!node.isConnected) return;
      node.remove();
      lab.store.set({ program: false, inner: null });
    },
  };
}
