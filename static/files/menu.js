/** A button that drops a list of actions. The browser closes it on Escape, or a click elsewhere. */
import { el } from "../core/dom.js";

/** @typedef {{name: string, label: string, about: string, act: () => void}} Item */

const MARGIN = 6;

/** @param {string} id  @param {string} label  @param {string} tip  @param {Item[]} items */
export function dropMenu(id, label, tip, items) {
  const buttons = items.map(({ name, label, about, act }) => {
    const onclick = () => {
      list.hidePopover();
      act();
    };
    const note = el("span", { id: `${id}-${name}`, class: "note", "aria-hidden": "true" }, about);
    const attributes = { "aria-describedby": note.id, "data-item": name };
    return el("button", { ...attributes, onclick }, label, note);
  });
  const attributes = { id, class: "drop-menu", popover: true, role: "group", "aria-label": label };
  const list = el("div", attributes, ...buttons);
  const opener = el("button", { class: "quiet", popovertarget: id, "data-tip": tip }, label);
  const node = el("div", {}, opener, list);
  list.addEventListener("beforetoggle", () => {
    const { right, bottom } = opener.getBoundingClientRect();
    list.style.setProperty("--top", `${bottom + scrollY + MARGIN}px`);
    list.style.setProperty("--right", `${right}px`);
  });
  node.addEventListener("keydown", (event) => {
    const at = buttons.findIndex((button) => button === event.target);
    const to = { ArrowDown: at + 1, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    list.togglePopover(true);
    buttons.at(to % buttons.length)?.focus();
  });
  node.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget instanceof Node && !node.contains(relatedTarget)) list.togglePopover(false);
  });
  return node;
}
