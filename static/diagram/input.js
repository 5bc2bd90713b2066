/** Picking and dragging things in the diagram, by mouse, touch and keyboard. */
/** @import {Lab, Pick, State} from "../core/types.js" */
/** @import {Diagram} from "./diagram.js" */
import { cellOf } from "../core/shapes.js";
import { Reading } from "../core/stages.js";
import { at, indexOf } from "../core/tensors.js";
import { movedCell } from "../core/tiles.js";
import { buttonKey } from "./overlay.js";

const DRAG_FROM_PIXELS = 5;
const CHANGE_PER_PIXEL = 0.02;
const CHANGE_PER_KEY = 0.1;

/** Rows, columns and maps to move by. @type {Record<string, number[]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], PageUp: [0, 0, -1], PageDown: [0, 0, 1] };
/** Without Shift, these step. @type {Record<string, number[]>} */
const SIDEWAYS = { ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {string} key  @param {boolean} sideways  @returns {number[] | undefined} */
export const moveFor = (key, sideways) => (sideways && SIDEWAYS[key]) || MOVES[key];

/** @param {Diagram} diagram  @param {MouseEvent} event  @returns {Pick | null} */
function pickFor({ overlay, drawing, sheet, store }, event) {
  if (!overlay || !drawing) return null;
  const button = event.target instanceof Element && event.target.closest("[data-pick]");
  if (button) return overlay.picks.get(button) ?? null;
  const { left, top } = sheet.getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top].map((at) => at / drawing.layout.unit);
  const reach = event instanceof PointerEvent && event.pointerType === "touch" ? 14 : 7;
  return drawing.pickAt(x, y, reach, new Reading(store.state));
}

/** The side that was picked holds for the present stage.
 * @param {Pick | null} pick  @param {State} state  @returns {Pick | null} */
const dated = (pick, { cursor }) =>
  pick?.side ? { ...pick, side: { ...pick.side, cursor } } : pick;

/** The pick so many places on. @param {State} state  @param {Pick} pick
 * @param {number[]} by  @returns {Pick} */
function neighbour({ scene }, pick, by) {
  if (pick.kind === "loss" || !scene) return pick;
  const { shape, cell } = cellOf(scene, pick);
  const next = movedCell(shape, cell, by);
  return pick.kind === "param"
    ? { ...pick, index: indexOf(shape, next) }
    : { ...pick, index: next };
}

/** The same for all the picks of one array. @param {Pick | null} pick */
const arrayKey = (pick) =>
  pick?.kind === "value" ? pick.layer : pick?.kind === "param" && pick.name;

/** @param {Diagram} diagram  @param {Lab} lab */
export function listenToPointer(diagram, lab) {
  const { sheet } = diagram;
  /** @type {{name: string, index: number[], value: number, y: number, gesture: number} | null} */
  let held = null;
  let dragged = false;
  /** A click's place is cut to whole pixels, which can be a cell away. @type {PointerEvent | null} */
  let released = null;

  sheet.addEventListener("pointerdown", (event) => {
    const pick = pickFor(diagram, event);
    const { run } = lab.state;
    held = null;
    dragged = false;
    // A finger or a pen that moves up or down is scrolling.
    if (pick?.kind !== "param" || !run || event.pointerType !== "mouse" || event.button) return;
    if (pick.side?.gradient) return;
    const value = at(run.params[pick.name], pick.index);
    held = { ...pick, value, y: event.clientY, gesture: event.timeStamp };
  });
  sheet.addEventListener("pointermove", (event) => {
    if (!event.buttons) held = null;
    if (held && (dragged || Math.abs(held.y - event.clientY) > DRAG_FROM_PIXELS)) {
      const { name, index, value, y, gesture } = held;
      if (!dragged) lab.store.set({ pick: { kind: "param", name, index } });
      dragged = true;
      sheet.setPointerCapture(event.pointerId);
      return lab.edit(name, index, value + CHANGE_PER_PIXEL * (y - event.clientY), gesture);
    }
    const pick = event.pointerType === "touch" ? null : pickFor(diagram, event);
    sheet.style.cursor = pick ? "pointer" : "";
    diagram.setHover(pick && { pick, x: event.clientX, y: event.clientY });
  });
  sheet.addEventListener("pointerleave", () => diagram.setHover(null));
  sheet.addEventListener("pointerup", (event) => {
    released = event.pointerType === "mouse" ? event : null;
  });
  sheet.addEventListener("click", (event) => {
    if (dragged && event.detail) return;
    const pick = dated(pickFor(diagram, (event.detail && released) || event), lab.state);
    lab.store.set({ pick: buttonKey(pick) === buttonKey(lab.state.pick) ? null : pick });
  });
}

/** The arrows move the pick, Page Up and Page Down take it to another map, and + and − change it.
 * @param {Diagram} diagram  @param {Lab} lab */
export function listenToKeys(diagram, lab) {
  diagram.sheet.addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    const { run } = lab.state;
    const focused = target instanceof HTMLElement && diagram.overlay?.picks.get(target);
    if (!focused || !run || event.ctrlKey || event.metaKey) return;
    const entered =
      target.matches(".keyboard-entry, .turn") && arrayKey(lab.state.pick) === arrayKey(focused);
    const pick = (entered && lab.state.pick) || focused;
    const by = moveFor(key, shiftKey);
    const nudge = { "+": 1, "=": 1, "-": -1 }[key];
    if (by) {
      const next = neighbour(lab.state, pick, by);
      lab.store.set({
        pick: dated(focused.side ? { ...next, side: focused.side } : next, lab.state),
      });
      if (!target.matches(".turn")) diagram.overlay?.find(buttonKey(lab.state.pick))?.focus();
    } else if (nudge && pick.kind === "param") {
      const value = at(run.params[pick.name], pick.index) + nudge * CHANGE_PER_KEY;
      lab.edit(pick.name, pick.index, value);
    } else if (key === "Escape") lab.store.set({ pick: null });
    if (by || nudge) event.preventDefault();
  });
}
