/** How a finished run is shown: its regions, its figures, and the way into the debugger. */
/** @import {Lab} from "../core/types.js" */
/** @import {Result} from "./requests.js" */
import { byId, el, freshContext, rem } from "../core/dom.js";
import { percent, short } from "../core/format.js";
import { say } from "../core/messages.js";
import { onThemeChange } from "../core/palette.js";
import { drawPoints, drawRegions } from "../core/plot.js";

/** @type {WeakMap<Element, () => void>} */
const painters = new WeakMap();
onThemeChange(() => {
  for (const canvas of byId("compare").querySelectorAll("canvas")) painters.get(canvas)?.();
});

/**
 * A small picture leaves out the points.
 * @param {Pick<Result, "scene" | "picture" | "label">} result
 */
export function regions({ scene, picture, label }, small = false) {
  const canvas = el("canvas", {
    role: "img",
    "aria-label": say("compare.prediction_of_run", { run: label }),
  });
  const side = (small ? 6 : 13) * rem();
  const paint = () => {
    const context = freshContext(canvas, side, side);
    if (picture) drawRegions(context, scene, picture, side);
    if (!small) drawPoints(context, scene, scene.train, side);
  };
  painters.set(canvas, paint);
  paint();
  return canvas;
}

/** Its regions. A network on maps has none, so its score stands in their place. @param {Result} result */
export function inSmall(result) {
  if (result.picture) return regions(result, true);
  const { test_accuracy, train_accuracy, train_loss } = result.metrics;
  const accuracy = test_accuracy ?? train_accuracy;
  return el("b", { class: "score" }, accuracy === null ? lossText(train_loss) : percent(accuracy));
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
export const lossText = (loss) =>
  loss === null || loss === Infinity ? say("compare.overflow") : short(loss);

/** Each metric's id, and its value as text. @param {Result} result  @returns {[string, string][]} */
export function metricsOf({ metrics, scene }) {
  const tested = scene.test.rows > 0;
  const accuracy = tested ? metrics.test_accuracy : metrics.train_accuracy;
  const figures = [
    [metrics.sampled ? "loss_sampled" : "loss", lossText(metrics.train_loss)],
    tested && ["test_loss", lossText(metrics.test_loss)],
    accuracy !== null && [tested ? "test_accuracy" : "accuracy", percent(accuracy)],
  ];
  return /** @type {[string, string][]} */ (figures.filter(Boolean));
}

/** @param {Lab} lab  @param {Result} result */
export function openButton(lab, { moment, label }) {
  const onclick = () => {
    lab.open(moment);
    lab.store.set({ page: "network" });
  };
  const tip = say("compare.open_tip");
  const attributes = {
    "aria-label": say("compare.open_run", { run: label }),
    "data-tip": tip,
    onclick,
  };
  return el("button", attributes, say("compare.open"));
}
