/** Opening a card large. The card's own nodes move into a dialog, so they stay live. */
/** @import {Lab} from "../core/types.js" */
import { el } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { say } from "../core/messages.js";

/**
 * @param {Lab} lab  @param {string} title  @param {HTMLElement} content
 * @param {HTMLElement} opener
 */
export function enlarge(lab, title, content, opener) {
  if (content.closest("dialog")) return;
  const place = el("p", { class: "note" }, say("views.enlarged_elsewhere"));
  place.style.height = `${content.offsetHeight}px`;
  content.replaceWith(place);
  const toggle = el("button", {
    "data-tip": say("views.train_tip"),
    onclick: () => (lab.state.playing ? lab.pause() : lab.play()),
  });
  const stop = lab.store.watch(
    (state) => state.playing,
    (playing) => (toggle.textContent = say(playing ? "views.stop" : "views.train")),
  );
  const dialog = openDialog(title, content);
  dialog.classList.add("enlarged");
  dialog.querySelector("h2")?.after(toggle);
  dialog.addEventListener("close", () => {
    stop();
    place.replaceWith(content);
    opener.focus();
  });
}
