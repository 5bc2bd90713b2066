/** A control with `data-tip` explains itself in a sentence, on hover, focus or tap. */
import { el } from "./dom.js";

const HOVER_MS = 450;
const TAP_MS = 2500;

/**
 * Put a floating box under `near`, or over it if there is no room.
 * @param {HTMLElement} box
 * @param {{left: number, right: number, top: number, bottom: number}} near
 */
export function float(box, near) {
  const { width, height } = box.getBoundingClientRect();
  const centred = (near.left + near.right - width) / 2;
  const below = near.bottom + 8 + height < innerHeight;
  box.style.left = `${Math.max(6, Math.min(centred, innerWidth - width - 6))}px`;
  box.style.top = `${below ? near.bottom + 8 : near.top - 8 - height}px`;
}

export function mountTips() {
  const tip = el("div", { id: "tip", class: "floating", role: "tooltip", popover: "manual" });
  document.body.append(tip);
  let timer = 0;
  /** @type {Element | null} */
  let owner = null;

  const hide = () => {
    clearTimeout(timer);
    if (owner?.getAttribute("aria-describedby") === "tip")
      owner.removeAttribute("aria-describedby");
    owner = null;
    tip.togglePopover(false);
  };
  /** @param {Event} event  @param {number} delay */
  const show = ({ target }, delay) => {
    const control = target instanceof Element ? target.closest("[data-tip]") : null;
    if (control === owner) return;
    hide();
    if (!control) return;
    owner = control;
    timer = setTimeout(() => {
      if (!control.isConnected) return;
      tip.textContent = control.getAttribute("data-tip");
      if (!control.hasAttribute("aria-describedby"))
        control.setAttribute("aria-describedby", "tip");
      tip.togglePopover(true);
      float(tip, control.getBoundingClientRect());
      if (!control.matches(":hover, :focus-visible") || matchMedia("(hover: none)").matches) {
        timer = setTimeout(hide, TAP_MS);
      }
    }, delay);
  };

  addEventListener(
    "pointerover",
    (event) => event.pointerType !== "touch" && show(event, HOVER_MS),
  );
  addEventListener("pointerup", (event) => event.pointerType === "touch" && show(event, 0));
  addEventListener("focusin", (event) => {
    if (event.target instanceof Element && event.target.matches(":focus-visible")) show(event, 0);
  });
  addEventListener("pointerdown", () => {
    clearTimeout(timer);
    tip.togglePopover(false);
  });
  for (const type of ["focusout", "input", "keydown", "scroll"]) addEventListener(type, hide, true);
}
