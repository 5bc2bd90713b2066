/** Fetching the parts of this column that the first screen doesn't need. */
/** @import {Lab} from "../core/types.js" */
import { el, loadStyle } from "../core/dom.js";
import { say } from "../core/messages.js";

/** A module, once its style has come too. @template M  @param {Promise<M>} module */
export async function withStyle(module) {
  const [loaded] = await Promise.all([module, loadStyle(new URL("./lazy.css", import.meta.url))]);
  return loaded;
}

/** @param {Lab} lab  @param {string} title  @param {HTMLElement} content */
export function enlargeButton(lab, title, content) {
  const onclick = async () =>
    (await withStyle(import("./enlarge.js"))).enlarge(lab, title, content, button);
  const words = {
    "aria-label": say("views.enlarge", { title }),
    "data-tip": say("views.enlarge_tip"),
  };
  /** @type {HTMLElement} */
  const button = el("button", { class: "quiet enlarge", ...words, onclick }, "⤢");
  return button;
}

/**
 * A function that shows one of `choices` in `place`, by its name, and stops the one before it.
 * @param {Lab} lab  @param {Record<string, import("./card.js").Choice>} choices
 * @param {HTMLElement} place
 */
export function oneAtATime(lab, choices, place) {
  /** @type {Map<string, import("./card.js").View>} */
  const made = new Map();
  let [shown, stop] = ["", () => {}];
  return async (/** @type {string} */ name) => {
    if (name === shown) return;
    shown = name;
    // It stops at once, since the data that comes with the change may not suit it.
    stop();
    stop = () => {};
    try {
      const view = made.get(name) ?? (await choices[name].make(lab));
      made.set(name, view);
      if (name !== shown) return;
      stop();
      place.replaceChildren(view.node);
      stop = view.start();
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      shown = "";
      const text = say("views.not_loaded", { reason: error.message });
      place.replaceChildren(el("p", { class: "note" }, text));
    }
  };
}
