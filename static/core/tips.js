/** A control with `data-tip` explains itself in a sentence, on hover, focus or a long press. */
import { el } from "./dom.js";

const HOVER_MS = 450;
const TAP_MS = 2500;

const SPACE = 6;
/** What changes as the network steps or plays, and what a lesson asks. */
const WATCHED = `#strip, #diagram, #stage, #explain-body, #preview, #readouts, #loss-chart,
  #prediction .plane, #diagnosis, #views .view, #lesson .words`;
/** A tap on one of these works it, and asks for no tip. */
const OPERATED = "button, a, input, select, summary, label, canvas, .plane";

/** @typedef {{left: number, right: number, top: number, bottom: number}} Edges */

/** Where the parts are that no tip may cover. A dialog has covered them already. */
export const watchedParts = () =>
  document.querySelector("dialog:modal")
    ? []
    : [...document.querySelectorAll(WATCHED)].map((part) => part.getBoundingClientRect());

/** The length that two spans share. @param {number[]} a  @param {number[]} b */
const shared = (a, b) => Math.max(0, Math.min(a[1], b[1]) - Math.max(a[0], b[0]));

/**
 * Put a floating box as close to `near` as it can be without covering that or any of `clear`, or
 * else where it covers least. It prefers to be underneath.
 * @param {HTMLElement} box  @param {Edges} near  @param {Edges[]} clear
 */
export function float(box, near, clear = []) {
  const { width, height } = box.getBoundingClientRect();
  const parts = [near, ...clear];
  const centred = (near.left + near.right - width) / 2;
  const lefts = [
    centred,
    ...parts.flatMap(({ left, right }) => [right + SPACE, left - SPACE - width]),
  ];
  const tops = parts.flatMap(({ top, bottom }) => [bottom + SPACE, top - SPACE - height]);
  const middle = (near.top + near.bottom - height) / 2;
  let best = { cost: Infinity, x: 0, y: 0 };
  for (const x of lefts.map((left) => Math.max(2, Math.min(left, innerWidth - width - 2)))) {
    for (const y of [...tops, middle].map((top) =>
      Math.max(2, Math.min(top, innerHeight - height - 2)),
    )) {
      let cost = Math.hypot(x - centred, y - middle - 1);
      for (const { left, right, top, bottom } of parts) {
        cost +=
          1000 * shared([x, x + width], [left, right]) * shared([y, y + height], [top, bottom]);
      }
      if (cost < best.cost) best = { cost, x, y };
    }
  }
  Object.assign(box.style, { left: `${best.x}px`, top: `${best.y}px` });
}

export function mountTips() {
  const tip = el("div", { id: "tip", class: "floating", role: "tooltip", popover: "manual" });
  document.body.append(tip);
  let timer = 0;
  /** @type {Element | null} */
  let owner = null;
  /** Whoever has clicked a control is watching what it does, until the pointer leaves it.
   * @type {Element | null} */
  let clicked = null;
  /** @param {Event} event */
  const controlOf = ({ target }) =>
    target instanceof Element ? target.closest("[data-tip]") : null;

  const hide = () => {
    clearTimeout(timer);
    if (owner?.getAttribute("aria-describedby") === "tip")
      owner.removeAttribute("aria-describedby");
    owner = null;
    tip.togglePopover(false);
  };
  /** @param {Event} event  @param {number} delay */
  const show = (event, delay) => {
    const control = controlOf(event);
    if (control && (control === owner || control === clicked)) return;
    clicked = null;
    hide();
    if (!control) return;
    owner = control;
    timer = setTimeout(() => {
      if (!control.isConnected) return;
      tip.textContent = control.getAttribute("data-tip");
      if (!control.hasAttribute("aria-describedby"))
        control.setAttribute("aria-describedby", "tip");
      tip.togglePopover(true);
      float(tip, control.getBoundingClientRect(), watchedParts());
      if (!control.matches(":hover, :focus-visible") || matchMedia("(hover: none)").matches) {
        timer = setTimeout(hide, TAP_MS);
      }
    }, delay);
  };

  addEventListener(
    "pointerover",
    (event) => event.pointerType !== "touch" && show(event, HOVER_MS),
  );
  addEventListener("pointerup", (event) => {
    if (event.pointerType !== "touch" || tip.matches(":popover-open")) return;
    hide();
    if (event.target instanceof Element && !event.target.closest(OPERATED)) show(event, 0);
  });
  addEventListener("focusin", (event) => {
    if (event.target instanceof Element && event.target.matches(":focus-visible")) show(event, 0);
  });
  addEventListener("pointerdown", (event) => {
    clearTimeout(timer);
    tip.togglePopover(false);
    clicked = event.pointerType === "touch" ? null : controlOf(event);
    if (event.pointerType !== "touch") return;
    hide();
    show(event, HOVER_MS);
  });
  for (const type of ["focusout", "input", "keydown", "scroll", "pointercancel"])
    addEventListener(type, hide, true);
}
