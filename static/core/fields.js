/** The controls that every part of the page shares. */
/** @import {Child} from "./dom.js" */
/** @import {Range} from "./format.js" */
import { el } from "./dom.js";
import { parseNumber, precise } from "./format.js";
import { say } from "./messages.js";

let made = 0;
const newId = () => `field-${++made}`;

/**
 * Make `input` take a number, on Enter or on leaving it. A bad entry is refused in place.
 * @param {HTMLInputElement} input Its parent must be a `.field`.
 * @param {Range} range  @param {(value: number) => void} commit
 * @returns {(value: number) => void} Shows a value, unless the user is typing.
 */
export function bindNumber(input, range, commit) {
  const problem = el("span", { class: "problem", role: "alert", id: newId(), hidden: true });
  input.after(problem);
  input.setAttribute("aria-errormessage", problem.id);
  let shown = "";
  let typing = false;
  const written = (/** @type {number} */ value) => (range.integer ? String(value) : precise(value));
  /** @param {string} text */
  const complain = (text) => {
    Object.assign(problem, { textContent: text, hidden: !text });
    input.setAttribute("aria-invalid", String(!!text));
  };
  const restore = () => {
    input.value = shown;
    typing = false;
    complain("");
  };
  const take = () => {
    if (!typing) return;
    const read = parseNumber(input.value, range);
    if ("problem" in read) return complain(read.problem);
    shown = written(read.value);
    restore();
    commit(read.value);
  };
  input.addEventListener("input", () => {
    typing = true;
    complain("");
  });
  input.addEventListener("change", take);
  input.addEventListener("blur", take);
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") take();
    if (key === "Escape") restore();
  });
  problem.addEventListener("click", restore);
  return (value) => {
    const text = written(value);
    const changed = text !== shown;
    shown = text;
    if (!typing || (changed && document.activeElement !== input)) restore();
  };
}

/**
 * @param {{label: string, tip?: string} & Range} options  @param {(value: number) => void} commit
 */
export function numberField({ label, tip, ...range }, commit) {
  const input = el("input", {
    class: "number",
    "aria-label": label,
    "data-tip": tip,
    // A phone's decimal keypad has no minus sign.
    inputmode: (range.min ?? -1) < 0 ? "text" : range.integer ? "numeric" : "decimal",
    autocomplete: "off",
  });
  const node = el("span", { class: "field" }, input);
  return { node, input, show: bindNumber(input, range, commit) };
}

/**
 * A number between − and + buttons.
 * @param {{label: string, tip?: string, min: number, max: number}} options
 * @param {(value: number) => void} commit
 */
export function stepper({ label, tip, min, max }, commit) {
  let current = min;
  const field = numberField({ label, tip, min, max, integer: true }, commit);
  /** @param {string} sign  @param {string} name  @param {number} by */
  const nudge = (sign, name, by) => {
    const onclick = () => commit(Math.min(max, Math.max(min, current + by)));
    return el("button", { "aria-label": name, "data-tip": tip, onclick }, sign);
  };
  const [less, more] = [
    nudge("−", say("core.one_less", { label }), -1),
    nudge("+", say("core.one_more", { label }), 1),
  ];
  /** @param {number} value */
  const show = (value) => {
    current = value;
    field.show(value);
    less.disabled = value <= min;
    more.disabled = value >= max;
  };
  return { node: el("span", { class: "stepper" }, less, field.node, more), show };
}

/**
 * @param {{label: string, tip?: string, options: {name: string, label: string}[]}} options
 * @param {(name: string) => void} commit
 */
export function selectField({ label, tip, options }, commit) {
  const choices = options.map((option) => el("option", { value: option.name }, option.label));
  const node = el("select", { "aria-label": label, "data-tip": tip }, ...choices);
  node.addEventListener("change", () => commit(node.value));
  return { node, show: (/** @type {string} */ name) => void (node.value = name) };
}

/**
 * A row of tabs for `panel`, which the arrow keys move along.
 * @param {string} label  @param {{name: string, label: string, tip?: string}[]} items
 * @param {HTMLElement} panel  @param {(name: string) => void} choose
 */
export function tabs(label, items, panel, choose) {
  panel.setAttribute("role", "tabpanel");
  /** @param {string} name */
  const select = (name) => {
    buttons.forEach((button, i) => {
      const chosen = items[i].name === name;
      button.setAttribute("aria-selected", String(chosen));
      button.tabIndex = chosen ? 0 : -1;
      if (chosen) panel.setAttribute("aria-labelledby", button.id);
    });
    choose(name);
  };
  const buttons = items.map((item, i) => {
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by) return;
      event.preventDefault();
      const next = buttons[(i + by + items.length) % items.length];
      next.focus();
      next.click();
    };
    const onclick = () => select(item.name);
    const attributes = { role: "tab", id: newId(), "data-tip": item.tip, onclick, onkeydown };
    return el("button", attributes, item.label);
  });
  const node = el("div", { class: "tabs", role: "tablist", "aria-label": label }, ...buttons);
  return { node, select };
}

/**
 * Open a modal dialog, which removes itself when it closes.
 * @param {string} title  @param {Child[]} children
 */
export function openDialog(title, ...children) {
  const heading = el("h2", { id: newId() }, title);
  const onclick = () => dialog.close();
  const close = el("button", { class: "quiet", "aria-label": say("core.close"), onclick }, "✕");
  const attributes = { "aria-labelledby": heading.id, onclose: () => dialog.remove() };
  /** @type {HTMLDialogElement} */
  const dialog = el("dialog", attributes, el("header", {}, heading, close), ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
