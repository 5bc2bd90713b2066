/** The controls that every part of the page shares. */
/** @import {Child} from "./dom.js" */
/** @import {Range} from "./format.js" */
import { el } from "./dom.js";
import { parseNumber, precise } from "./format.js";
import { say } from "./messages.js";

let made = 0;
const newId = () => `field-${++made}`;

/** @param {KeyboardEvent} event  @returns {"undo" | "redo" | null} */
export function undoKey({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  if (key.toLowerCase() === "z") return shiftKey ? "redo" : "undo";
  return ctrlKey && key.toLowerCase() === "y" ? "redo" : null;
}

/** Whether the element is a field of `bindNumber`'s. @param {Element} node */
export const isNumberField = (node) => node.matches(".field > input");

/** Whether the arrows and Space are the element's, for text. @param {Element} node */
export const isEditingText = (node) =>
  node.matches("textarea, [role=textbox], input:is([type=text], :not([type])):not([data-entered])");

/** It hangs from its field's right end, which may be near the left edge. @param {HTMLElement} box */
function keepInView(box) {
  const edge = box.closest("dialog")?.getBoundingClientRect().left ?? 0;
  box.style.translate = "";
  box.style.translate = `${Math.max(0, edge + 6 - box.getBoundingClientRect().left)}px`;
}

/**
 * Make `input` take a number, on Enter or on leaving it. A bad entry is refused in place. After
 * Enter or Escape it keeps the focus, and leaves the page its keys until it is edited again.
 * @param {HTMLInputElement} input Its parent must be a `.field`.
 * @param {Range} range  @param {(value: number) => void} commit
 */
export function bindNumber(input, range, commit) {
  const problem = el("span", { class: "problem", role: "alert", id: newId(), hidden: true });
  input.after(problem);
  input.setAttribute("aria-errormessage", problem.id);
  const written = (/** @type {number} */ value) => (range.integer ? String(value) : precise(value));
  /** The latest value, and the one that was last written into the field. */
  let [latest, shown] = [NaN, NaN];
  let typing = false;
  const focused = () => document.activeElement === input;
  /** @param {string} text */
  const complain = (text) => {
    Object.assign(problem, { textContent: text, hidden: !text });
    input.setAttribute("aria-invalid", String(!!text));
    if (text) keepInView(problem);
  };
  const restore = () => {
    const selected =
      focused() && !input.selectionStart && input.selectionEnd === input.value.length;
    [shown, typing] = [latest, false];
    if (input.value !== written(shown)) input.value = written(shown);
    if (selected) input.select();
    complain("");
  };
  /** @param {boolean} entered Whether the user asked for it, rather than only left. */
  const take = (entered) => {
    if (!typing) return restore();
    const read = parseNumber(input.value, range);
    if ("problem" in read) return complain(read.problem);
    // The field holds a rounded copy, which must never replace the number itself.
    const unchanged = read.value === Number(written(shown));
    if (unchanged && !entered) return restore();
    latest = unchanged ? shown : read.value;
    restore();
    commit(latest);
  };
  const finish = () => {
    input.toggleAttribute("data-entered", true);
    if (focused()) input.select();
  };
  const resume = () => input.removeAttribute("data-entered");
  input.addEventListener("input", () => {
    typing = true;
    resume();
    complain("");
  });
  for (const type of ["focus", "pointerdown"]) input.addEventListener(type, resume);
  for (const type of ["change", "blur"]) {
    // A look at another window doesn't end the typing.
    input.addEventListener(type, () => (document.hasFocus() || !focused()) && take(false));
  }
  input.addEventListener("keydown", (event) => {
    const { key } = event;
    if (key === "Home" || key === "End") resume();
    if (key === "Enter") take(true);
    if (key === "Escape") restore();
    if ((key === "Enter" || key === "Escape") && !typing) finish();
    if (typing && undoKey(event) === "undo") {
      event.preventDefault();
      restore();
      input.select();
    }
  });
  // The browser's own Undo would bring back an old text, and not the number that it stood for.
  input.addEventListener("beforeinput", (event) => {
    if (event.inputType.startsWith("history")) event.preventDefault();
  });
  problem.addEventListener("click", restore);
  /**
   * Show a value, unless the user is typing. One that is `moving`, as in Play, also waits while the
   * user has the caret in the field.
   * @param {number} value
   */
  const show = (value, moving = false) => {
    const changed = value !== latest;
    latest = value;
    const inUse = focused() && (typing || (moving && isEditingText(input)));
    if (!inUse && (!typing || changed)) restore();
  };
  return { show, complain };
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
  return { node, input, ...bindNumber(input, range, commit) };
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
  // A dialog may wait for a file or a reply before it opens, and a double click asks for it twice.
  const open = document.querySelectorAll("dialog[open] > header h2");
  if ([...open].some((other) => other.textContent === title)) return dialog;
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
