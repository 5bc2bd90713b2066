/** A bar for each parameter's gradient, which fills in as the backward pass reaches it. */
/** @import {Curves, Lab, Scene, State} from "../core/types.js" */
import { el, setText, throttled } from "../core/dom.js";
import { short } from "../core/format.js";
import { say } from "../core/messages.js";
import { Reading } from "../core/stages.js";
import { drawnRun } from "../core/state.js";
import { flat, largest } from "../core/tensors.js";
import { paramSymbol } from "../diagram/columns.js";

/** The powers of ten at the ends of a bar. */
const [LOW, HIGH] = [-6, 2];
const PLAYING_MS = 250;

/** @param {Scene} scene */
const paramsOf = (scene) => scene.layers.flatMap((layer) => layer.params);

/** Those that `gradient_size` has a figure for. The others are in `bias_gradient_size`.
 * @param {Scene} scene */
export const matricesOf = (scene) => [
  ...new Set(
    scene.layers.flatMap(({ params, shapes }) => params.filter((name) => shapes[name].length > 1)),
  ),
];

/**
 * A column's value at its last point up to `step`.
 * @param {Curves} curves  @param {string} name  @param {number} step
 */
export function valueAt(curves, name, step) {
  const place = curves.step.findLastIndex((each) => each <= step);
  return curves[name]?.at(place - curves.step.length);
}

/** @param {Parameters<typeof flat>[0]} wire */
function rootMeanSquare(wire) {
  const numbers = flat(wire);
  const scale = largest(numbers) || 1; // Squaring a huge gradient would overflow.
  let sum = 0;
  for (const number of numbers) sum += (number / scale) ** 2;
  return scale * Math.sqrt(sum / numbers.length);
}

/**
 * Play has no trace, so it shows the figures on the curves.
 * @param {State} state  @param {string[]} names  @returns {(number | null)[]}
 */
function sizes(state, names) {
  const [{ glance, history, scene }, run] = [state, drawnRun(state)];
  if (glance && history && run && scene) {
    const matrices = matricesOf(scene);
    const [weights, biases] = ["gradient_size", "bias_gradient_size"].map((column) => [
      ...(valueAt(history.curves, column, run.step) ?? []),
    ]);
    return names.map((name) => (matrices.includes(name) ? weights : biases).shift() ?? null);
  }
  const reading = new Reading({ ...state, probe: null });
  return names.map((name) => {
    const gradient = reading.paramGradient(name);
    return gradient && rootMeanSquare(gradient);
  });
}

/** @param {string} name */
function bar(name) {
  const [fill, text] = [el("i"), el("span", { class: "value" })];
  const label = el("span", {}, paramSymbol(name));
  const node = el("li", {}, label, el("span", { class: "track" }, fill), text);
  /** @param {number | null} size */
  const show = (size) => {
    const share = size ? Math.max(0.01, (Math.log10(size) - LOW) / (HIGH - LOW)) : 0;
    fill.style.width = `${100 * Math.min(1, share)}%`;
    setText(text, size === null ? say("views.gradient_pending") : short(size));
    text.classList.toggle("note", size === null);
  };
  return { node, show };
}

/** @param {Lab} lab  @returns {import("./card.js").View} */
export function gradientBars(lab) {
  const tip = say("views.gradients_tip");
  const [list, note] = [el("ul", { class: "bars", "data-tip": tip }), el("p", { class: "note" })];
  /** @type {ReturnType<typeof bar>[]} */
  let bars = [];
  let listed = "";
  const draw = () => {
    const { scene, glance } = lab.state;
    const names = scene ? paramsOf(scene) : [];
    if (listed !== String(names)) {
      [listed, bars] = [String(names), names.map(bar)];
      list.replaceChildren(...bars.map((each) => each.node));
    }
    const values = sizes(lab.state, names);
    bars.forEach((each, i) => each.show(values[i] ?? null));
    setText(note, say(glance ? "views.gradients_sampled" : "views.gradients_traced"));
  };
  const drawSoon = throttled(draw, PLAYING_MS);
  const start = () =>
    lab.store.watch(
      (state) => [state.scene, state.trace, state.cursor, state.glance],
      (_, { glance }) => (glance ? drawSoon() : draw()),
    );
  return { node: el("div", {}, list, note), start };
}
