/** Picking and dragging things in the diagram, by mouse, touch and keyboard. */
/** @import {Lab, Pick, State} from "../core/types.js" */
/** @import {Diagram} from "./diagram.js" */
/** @import {Layout} from "./layout.js" */
import { at, shapeOf } from "../core/tensors.js";
import { box, overlap } from "./boxes.js";
import { keyOf } from "./columns.js";
import { dotOf, hasDots } from "./neuron-layout.js";
import { weightAt } from "./weight-lines.js";

const DRAG_FROM_PIXELS = 5;
const CHANGE_PER_PIXEL = 0.02;
const CHANGE_PER_KEY = 0.1;

/** What the canvas has at a point, in the layout's units.
 * @param {Layout} layout  @param {number} x  @param {number} y  @param {number} reach
 * @returns {Pick | null} */
function pickAt({ columns, links }, x, y, reach) {
  const point = box(x - 1, y - 1, 1, 1);
  for (const placed of columns) {
    const { column, neurons } = placed;
    for (const [k, { name }] of hasDots(placed) ? column.vectors.entries() : []) {
      const dot = neurons.findIndex((neuron) => overlap(dotOf(column, neuron, k), point));
      if (dot >= 0) return { kind: "param", name, index: [dot] };
    }
    const index = neurons.findIndex((neuron) => overlap(neuron.box, point));
    const { layer } = column.cells[column.cells.length - 1];
    if (index >= 0) return { kind: "value", layer, index };
  }
  for (const link of links) {
    const [name, index] = [link.to.column.weights, weightAt(link, x, y, reach)];
    if (name && index) return { kind: "param", name, index };
  }
  return null;
}

/** @param {Diagram} diagram  @param {MouseEvent} event  @returns {Pick | null} */
function pickFor({ overlay, sheet }, event) {
  if (!overlay) return null;
  const button = event.target instanceof Element && event.target.closest("[data-pick]");
  if (button) return overlay.picks.get(button) ?? null;
  const { left, top } = sheet.getBoundingClientRect();
  const { layout } = overlay;
  const reach = event instanceof PointerEvent && event.pointerType === "touch" ? 14 : 7;
  return pickAt(
    layout,
    (event.clientX - left) / layout.unit,
    (event.clientY - top) / layout.unit,
    reach,
  );
}

/** The pick so many places down and across. @param {State} state  @param {Pick} pick
 * @param {number[]} by  @returns {Pick} */
function neighbour({ run, scene }, pick, by) {
  const within = (/** @type {number} */ index, /** @type {number} */ count) =>
    (index + count) % count;
  if (pick.kind === "param" && run) {
    const shape = shapeOf(run.params[pick.name]);
    return { ...pick, index: pick.index.map((index, k) => within(index + by[k], shape[k])) };
  }
  if (pick.kind !== "value" || !scene) return pick;
  const layer = scene.layers[Math.min(pick.layer, scene.layers.length - 1)];
  return { ...pick, index: within(pick.index + by[0], layer?.width ?? scene.input_names.length) };
}

/** @param {Diagram} diagram  @param {Lab} lab */
export function listenToPointer(diagram, lab) {
  const { sheet } = diagram;
  /** @type {{name: string, index: number[], value: number, y: number, gesture: number} | null} */
  let held = null;
  let dragged = false;

  sheet.addEventListener("pointerdown", (event) => {
    const pick = pickFor(diagram, event);
    const { run } = lab.state;
    held = null;
    dragged = false;
    // A finger or a pen that moves up or down is scrolling.
    if (pick?.kind !== "param" || !run || event.pointerType !== "mouse" || event.button) return;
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
  sheet.addEventListener("click", (event) => {
    if (dragged && event.detail) return;
    const pick = pickFor(diagram, event);
    lab.store.set({ pick: keyOf(pick) === keyOf(lab.state.pick) ? null : pick });
  });
}

/** ↑ and ↓ move the pick, Shift with ← and → moves along a matrix's row, and + and − change it.
 * @param {Diagram} diagram  @param {Lab} lab */
export function listenToKeys(diagram, lab) {
  diagram.sheet.addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    const { run } = lab.state;
    const focused = target instanceof HTMLElement && diagram.overlay?.picks.get(target);
    if (!focused || !run || event.ctrlKey || event.metaKey) return;
    const pick = (target.matches(".keyboard-entry") && lab.state.pick) || focused;
    const sideways = shiftKey && { ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key];
    const by = sideways || { ArrowUp: [-1, 0], ArrowDown: [1, 0] }[key];
    const nudge = { "+": 1, "=": 1, "-": -1 }[key];
    if (by) {
      lab.store.set({ pick: neighbour(lab.state, pick, by) });
      diagram.overlay?.find(keyOf(lab.state.pick))?.focus();
    } else if (nudge && pick.kind === "param") {
      const value = at(run.params[pick.name], pick.index) + nudge * CHANGE_PER_KEY;
      lab.edit(pick.name, pick.index, value);
    } else if (key === "Escape") lab.store.set({ pick: null });
    if (by || nudge) event.preventDefault();
  });
}
