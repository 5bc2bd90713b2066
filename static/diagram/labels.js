/** The diagram's numbers, as buttons that can be read, focused and picked. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Pick} from "../core/types.js" */
/** @import {Link, Placed} from "./layout.js" */
/** @import {Overlay} from "./overlay.js" */
import { el, setText } from "../core/dom.js";
import { short, signed, subscript } from "../core/format.js";
import { isFrozen } from "../core/frozen.js";
import { say } from "../core/messages.js";
import { at } from "../core/tensors.js";
import { box, middle, right } from "./boxes.js";
import { numbersOf } from "./describe.js";
import { portHeight } from "./layout.js";
import { LINE } from "./neuron-layout.js";
import { shownParam } from "./shown-param.js";

const PENDING = "·";
const BESIDE = 50;

/** @param {number | undefined} value */
const textOf = (value, format = short) => (value === undefined ? PENDING : format(value));

/** @param {Overlay} overlay */
export function addLabels(overlay) {
  const { columns, links, predictions } = overlay.layout;
  columns.forEach((placed, c) => {
    if (c) addWeights(overlay, links[c - 1]);
    addKeyboardEntries(overlay, placed);
    placed.neurons.forEach((_, i) => addNeuron(overlay, placed, i));
  });
  predictions.forEach((place, k) => addPrediction(overlay, place, k));
  addLoss(overlay);
}

/** Where things have no buttons of their own, the keyboard enters by the first of them.
 * @param {Overlay} overlay  @param {Placed} placed */
function addKeyboardEntries(overlay, { column, neurons, box: place }) {
  if (column.bias && !neurons[0].bias) {
    overlay.button({ kind: "param", name: column.bias, index: [0] }, "keyboard-entry", place);
  }
  if (neurons[0].cells.length) return;
  for (const { layer } of column.cells) {
    overlay.button({ kind: "value", layer, index: 0 }, "keyboard-entry", place);
  }
}

/** @param {Overlay} overlay  @param {Placed} placed  @param {number} index */
function addNeuron(overlay, placed, index) {
  const { column, neurons, form } = placed;
  const { box: card, cells, bias, caption } = neurons[index];
  if (column.bias && bias) addParam(overlay, column.bias, [index], "bias", bias);
  const numbered = column.cells[column.cells.length - 1].symbol + subscript(index + 1);
  if (caption) overlay.text("caption", column.names?.[index] ?? numbered, caption);
  cells.forEach((cell, j) => addCell(overlay, column.cells[j].layer, index, cell, form));
  if (form !== "tile") return;
  // A tile has no room for numbers, so they float beside it during their own stage.
  // The scores have the predictions on their right, so theirs go on the left.
  const x = placed === overlay.layout.columns.at(-1) ? card.x - BESIDE - 4 : right(card) + 2;
  const beside = box(x, middle(card) - LINE / 2, BESIDE, LINE);
  for (const { layer } of column.cells) addCell(overlay, layer, index, beside, "beside");
}

/** @param {Overlay} overlay  @param {number} layer  @param {number} index  @param {Box} place
 * @param {string} form */
function addCell(overlay, layer, index, place, form) {
  /** @type {Pick} */
  const pick = { kind: "value", layer, index };
  const [value, gradient] = [el("b"), el("span", { class: "gradient" })];
  const node = overlay.button(pick, `cell ${form}`, place, value, gradient);
  overlay.follow((reading) => {
    const stage = reading.current;
    const forward = stage?.layer === layer && ["batch", "forward"].includes(stage.phase);
    const backward = stage?.layer === layer + 1 && stage.phase === "backward";
    node.hidden = form === "beside" && !forward && !backward;
    if (node.hidden) return;
    const numbers = numbersOf(reading, pick);
    setText(value, textOf(numbers.value));
    setText(gradient, textOf(numbers.gradient, signed));
    value.classList.toggle("fresh", forward);
    gradient.classList.toggle("fresh", backward);
  });
}

/** @param {Overlay} overlay  @param {string} name  @param {number[]} index  @param {string} style
 * @param {Box} place */
function addParam(overlay, name, index, style, place) {
  /** @type {Pick} */
  const pick = { kind: "param", name, index };
  const [letter, number] = [el("i"), el("span")];
  const node = overlay.button(pick, style, place, letter, number);
  const letters = index.length === 1 ? { value: "b", gradient: "∂", updated: "b" } : null;
  overlay.follow((reading) => {
    const { role, wire, active } = shownParam(reading, name);
    setText(letter, letters?.[role] ?? "");
    setText(number, (role === "gradient" ? signed : short)(at(wire, index)));
    const frozen = isFrozen(reading.state.run?.spec.net.frozen ?? [], { name, index });
    const classes = [style, role, active && "active", frozen && "frozen"].filter(Boolean).join(" ");
    if (node.className !== classes) node.className = classes;
  });
}

/** @param {Overlay} overlay  @param {Link} link */
function addWeights(overlay, link) {
  const { from, to, port, matrix } = link;
  const name = to.column.weights;
  if (!name) return;
  if (!port) {
    const gap = box(right(from.box), to.box.y, to.box.x - right(from.box), to.box.height);
    overlay.button({ kind: "param", name, index: [0, 0] }, "keyboard-entry", matrix ?? gap);
    return;
  }
  to.neurons.forEach((neuron, j) => {
    for (let i = 0; i < from.column.count; i++) {
      const place = box(neuron.box.x - port, portHeight(link, i, j) - LINE / 2, port - 1, LINE);
      addParam(overlay, name, [i, j], "weight", place);
    }
  });
}

/** @param {Overlay} overlay  @param {Box} place  @param {number} index */
function addPrediction(overlay, place, index) {
  const { layers, output_names, task } = overlay.scene;
  const roomy = place.height > 30;
  const wide = place.width > 60;
  const classified = task === "classification";
  const name = el("span", { class: "name" }, output_names[index]);
  const value = el("b");
  const symbol = roomy && wide && el("i", {}, `y${subscript(index + 1)}`);
  const parts = [(roomy || wide) && name, symbol, value];
  /** @type {Pick} */
  const pick = { kind: "value", layer: layers.length, index };
  const style = `prediction ${roomy ? "roomy" : ""} ${wide ? "" : "narrow"}`;
  const node = overlay.button(pick, style, place, ...parts);
  overlay.follow((reading) => {
    const t = reading.targets()?.[index];
    setText(value, textOf(numbersOf(reading, pick).value));
    if (!classified) setText(name, `t${wide ? " =" : ""} ${textOf(t)}`);
    node.dataset.target = classified && t ? (roomy && wide ? say("diagram.true_class") : "✓") : "";
  });
}

/** @param {Overlay} overlay */
function addLoss(overlay) {
  const { loss } = overlay.layout;
  const wide = loss.width > 60;
  const [sample, count, mean] = [el("b"), el("span"), el("b")];
  const share = el("span", { class: "gradient" });
  const own = el("span", {}, wide ? say("diagram.sample_loss") : say("diagram.sample_loss_short"));
  overlay.button({ kind: "loss" }, "loss", loss, own, sample, count, mean, share);
  overlay.follow((reading) => {
    const losses = reading.losses();
    const N = reading.pass?.batch.size ?? "N";
    setText(sample, textOf(losses?.sample));
    setText(count, wide ? say("diagram.mean_loss", { size: N }) : say("diagram.mean_loss_short"));
    setText(mean, textOf(losses?.mean));
    const reached = reading.stage("backward", overlay.scene.layers.length);
    setText(share, reached ? `∂L/∂ℓ = 1/${N}` : PENDING);
  });
}
