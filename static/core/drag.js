/** Dragging sideways along a chart or a slider, which a finger may only be scrolling past. */

const SLACK_PIXELS = 8;

/** @typedef {{clientX: number, clientY: number}} Point */

/** Whether a finger has gone sideways, or has lifted where it landed.
 * @param {Point} from  @param {Point} to  @param {boolean} lifted */
function isMeant(from, to, lifted) {
  const [across, down] = [to.clientX - from.clientX, to.clientY - from.clientY].map(Math.abs);
  return across > Math.max(SLACK_PIXELS, down) || (lifted && down <= SLACK_PIXELS);
}

/**
 * A mouse is followed from its press, and a finger or a pen once it plainly isn't scrolling.
 * @param {HTMLElement} area Its `touch-action` must be `pan-y`.
 * @param {(event: PointerEvent, gesture: number) => void} follow `gesture` is the same throughout a drag.
 */
export function followSideways(area, follow) {
  /** @type {PointerEvent | null} */
  let press = null;
  let dragging = false;
  area.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    area.setPointerCapture(event.pointerId);
    [press, dragging] = [event, event.pointerType === "mouse"];
    if (dragging) follow(event, event.timeStamp);
  });
  for (const type of /** @type {const} */ (["pointermove", "pointerup"])) {
    area.addEventListener(type, (event) => {
      if (!press || !area.hasPointerCapture(event.pointerId)) return;
      dragging ||= isMeant(press, event, type === "pointerup");
      if (dragging) follow(event, press.timeStamp);
    });
  }
}

/**
 * The browser moves a slider to a finger as it lands. This holds that back until the finger plainly
 * isn't scrolling.
 * @param {HTMLInputElement} slider
 */
export function ignoreScrolls(slider) {
  /** @type {{from: Point, before: string, touched?: string, scrolled?: boolean} | null} */
  let held = null;
  const first = { capture: true, passive: true };
  slider.addEventListener(
    "touchstart",
    ({ changedTouches }) => (held = { from: changedTouches[0], before: slider.value }),
    first,
  );
  slider.addEventListener(
    "input",
    (event) => {
      if (!held) return;
      event.stopImmediatePropagation();
      [held.touched, slider.value] = [slider.value, held.before];
    },
    first,
  );
  slider.addEventListener("pointercancel", () => held && (held.scrolled = true));
  /** @param {TouchEvent} event */
  const decide = ({ type, changedTouches }) => {
    const lifted = type === "touchend";
    const meant = held && !held.scrolled && isMeant(held.from, changedTouches[0], lifted);
    const touched = meant && held?.touched;
    if (meant || type !== "touchmove") held = null;
    if (!touched) return;
    slider.value = touched;
    slider.dispatchEvent(new Event("input"));
    if (lifted) slider.dispatchEvent(new Event("change"));
  };
  for (const type of /** @type {const} */ (["touchmove", "touchend", "touchcancel"])) {
    slider.addEventListener(type, decide, first);
  }
}
