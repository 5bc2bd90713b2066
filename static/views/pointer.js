/** Pointing at the plane, by mouse, finger or keyboard: to probe it, or to paint on it. */
/** @import {Lab} from "../core/types.js" */
/** @import {DisplayStore} from "./canvases.js" */
import { scaleOf } from "../core/plot.js";

/** @typedef {(point: number[], first: boolean) => void} Tool `first` begins a drag. */

/** Shares of the plane's side. */
const [KEY_MOVE, NEAR] = [0.025, 0.03];
/** @type {Record<string, number[]>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * How far apart two points look, as a share of the side.
 * @param {Lab} lab  @param {number[]} a  @param {number[]} b
 */
export function screenDistance({ state }, a, b) {
  if (!state.scene) return 0;
  const [[ax, ay], [bx, by]] = [a, b].map(scaleOf(state.scene, 1).toPixel);
  return Math.hypot(ax - bx, ay - by);
}

/**
 * Sends a point through the network. A click on the probe takes it away.
 * @param {Lab} lab  @returns {Tool}
 */
export function probeTool(lab) {
  let removed = false;
  return (point, first) => {
    const { probe } = lab.state;
    if (first) removed = !!probe?.point && screenDistance(lab, probe.point, point) < 0.8 * NEAR;
    lab.store.set({ probe: removed ? null : { point } });
  };
}

/** @param {Lab} lab  @param {DisplayStore} display  @param {HTMLElement} area  @param {Tool} use */
export function mountPointing(lab, display, area, use) {
  /** The point at these shares of the way across and down. @param {number[]} shares */
  const pointAt = (shares) => {
    const [x, y] = shares.map((share) => Math.max(0, Math.min(1, share)));
    const point = lab.state.scene ? scaleOf(lab.state.scene, 1).toPlane(x, y) : [0, 0];
    return point.map((value) => Number(value.toPrecision(4)));
  };
  /** @param {PointerEvent} event  @param {boolean} first */
  const follow = ({ clientX, clientY }, first) => {
    const { left, top, width } = area.getBoundingClientRect();
    use(pointAt([(clientX - left) / width, (clientY - top) / width]), first);
  };
  // A finger may only be scrolling past, so it probes when it lifts.
  const mayScroll = (/** @type {PointerEvent} */ event) =>
    event.pointerType === "touch" && !lab.state.painting;

  // A click leaves the focus alone, so that the arrow keys still move between stages.
  area.addEventListener("mousedown", (event) => event.preventDefault());
  area.addEventListener("pointerdown", (event) => {
    if (event.button || mayScroll(event)) return;
    area.setPointerCapture(event.pointerId);
    follow(event, true);
  });
  area.addEventListener("pointermove", (event) => {
    if (area.hasPointerCapture(event.pointerId) && !mayScroll(event)) follow(event, false);
  });
  area.addEventListener("pointerup", (event) => mayScroll(event) && follow(event, true));

  let place = [0.5, 0.5];
  area.addEventListener("focus", () => display.set({ cursor: pointAt(place) }));
  area.addEventListener("blur", () => display.set({ cursor: null }));
  area.addEventListener("keydown", (event) => {
    const way = ARROWS[event.key];
    if (way) {
      const by = KEY_MOVE * (event.shiftKey ? 4 : 1);
      place = place.map((share, i) => Math.max(0, Math.min(1, share + by * way[i])));
      display.set({ cursor: pointAt(place) });
    } else if (event.key === "Enter") use(pointAt(place), true);
    else if (event.key === "Escape" && lab.state.probe) lab.store.set({ probe: null });
    else return;
    event.preventDefault();
  });
}
