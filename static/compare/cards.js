/** How a finished run is shown: its regions, its figures, and the way into the debugger. */
/** @import {Child} from "../core/dom.js" */
/** @import {Lab} from "../core/types.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Result} from "./requests.js" */
import { byId, el, freshContext, rem } from "../core/dom.js";
import { percent, short, whole } from "../core/format.js";
import { onThemeChange } from "../core/palette.js";
import { drawPoints, drawRegions } from "../core/plot.js";

/** @type {WeakMap<Element, () => void>} */
const painters = new WeakMap();
onThemeChange(() => {
  for (const canvas of byId("compare").querySelectorAll("canvas")) painters.get(canvas)?.();
});

/** A small picture leaves out the points. @param {Pick<Result, "scene" | "picture" | "label">} result */
export function regions({ scene, picture, label }, small = false) {
  const canvas = el("canvas", { role: "img", "aria-label": `What ${label} predicts` });
  const side = (small ? 5 : 13) * rem();
  const paint = () => {
    const context = freshContext(canvas, side, side);
    drawRegions(context, scene, picture, side);
    if (!small) drawPoints(context, scene, scene.train, side);
  };
  painters.set(canvas, paint);
  paint();
  return canvas;
}

/** @param {number | string} colour A class's number, or a CSS colour. */
export function swatch(colour) {
  const node = el("i", { class: "swatch" });
  node.style.background = typeof colour === "number" ? `var(--class-${colour})` : colour;
  return node;
}

/** @param {[number | string, string, string?][]} keys Each a colour, a name and a tip. */
export const legendItems = (keys) =>
  keys.map(([colour, name, tip]) => el("li", { "data-tip": tip }, swatch(colour), name));

/** @param {number | null} loss */
export const lossText = (loss) => (loss === null || loss === Infinity ? "overflow" : short(loss));

/** @param {Result} result  @returns {[string, string][]} */
export function figuresOf({ metrics, scene }) {
  const tested = scene.test.rows > 0;
  const accuracy = tested ? metrics.test_accuracy : metrics.train_accuracy;
  const figures = [
    [metrics.sampled ? "Loss, sampled" : "Loss", lossText(metrics.train_loss)],
    tested && ["Test loss", lossText(metrics.test_loss)],
    accuracy !== null && [tested ? "Test accuracy" : "Accuracy", percent(accuracy)],
  ];
  return /** @type {[string, string][]} */ (figures.filter(Boolean));
}

/** @param {Lab} lab  @param {Result} result */
export function openButton(lab, { moment, label }) {
  const onclick = () => {
    lab.open(moment);
    lab.store.set({ page: "network" });
  };
  const tip = "Open this run in the debugger. Undo brings back the one that is there now.";
  const attributes = { "aria-label": `Open ${label} in the debugger`, "data-tip": tip, onclick };
  return el("button", attributes, "Open");
}

/** @param {Pins} pins  @param {Result} result */
function pinButton(pins, result) {
  const onclick = () => pins.add(result) && (button.textContent = "Pinned ✓");
  const tip = "Keep this run under Pinned runs, to see it beside others.";
  const button = el("button", { "aria-label": `Pin ${result.label}`, "data-tip": tip, onclick });
  button.textContent = "Pin";
  return button;
}

/** @param {Lab} lab  @param {Pins} pins  @param {Result} result  @param {Child[]} heading  @param {Child[]} actions */
export function resultCard(lab, pins, result, heading, ...actions) {
  const rows = figuresOf(result).map(([name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value)),
  );
  const overflow = `It overflowed after update ${whole(result.step)}.`;
  return el(
    "div",
    { class: "card result" },
    el("h3", {}, ...heading),
    regions(result),
    result.stopped ? el("p", { class: "note" }, overflow) : el("dl", {}, ...rows),
    el("div", { class: "actions" }, ...actions, openButton(lab, result), pinButton(pins, result)),
  );
}

/** A small picture that chooses its run. @param {Result} result  @param {string} caption  @param {number | string} colour  @param {() => void} onclick */
export function thumbnail(result, caption, colour, onclick) {
  const outcome = result.stopped ? "overflows" : `ends at ${lossText(result.metrics.train_loss)}`;
  const name = `${result.label} ${outcome}`;
  const attributes = { "aria-label": name, "data-tip": `${name}. Choose it for a closer look.` };
  const picture = result.stopped ? el("b", {}, "∞") : regions(result, true);
  const parts = [picture, swatch(colour), caption];
  return el("button", { class: "thumbnail", ...attributes, onclick }, ...parts);
}
