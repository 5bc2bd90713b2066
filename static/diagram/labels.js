/** The diagram's numbers, as buttons that can be read, focused and picked. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Reading} from "../core/stages.js" */
/** @import {Pick} from "../core/types.js" */
/** @import {Column} from "./columns.js" */
/** @import {Link, Placed} from "./layout.js" */
/** @import {Overlay} from "./overlay.js" */
import { el, setText } from "../core/dom.js";
import { short, signed, subscript } from "../core/format.js";
import { isFrozen } from "../core/frozen.js";
import { say } from "../core/messages.js";
import { holderOf } from "../core/shapes.js";
import { at } from "../core/tensors.js";
import { hasTokenRows } from "../core/tokens.js";
import { box, middle, right } from "./boxes.js";
import { keyOf } from "./columns.js";
import { numbersOf } from "./describe.js";
import { firstCell, firstVector } from "./in-view.js";
import { portHeight } from "./layout.js";
import { CELL, LINE } from "./neuron-layout.js";
import { shownParam } from "./shown-param.js";

/** The room that the true class's mark takes beside a low prediction. */
const BADGE = 15;

/** A number that hasn't been reached is left out. @param {number | undefined} value */
const textOf = (value, format = short) => (value === undefined ? "" : format(value));

/** @param {Overlay} overlay */
export function addLabels(overlay) {
  const { columns, links, predictions } = overlay.layout;
  columns.forEach((placed, c) => {
    if (c) addWeights(overlay, links[c - 1]);
    addKeyboardEntries(overlay, placed);
    placed.neurons.forEach((_, i) => addNeuron(overlay, placed, i));
  });
  predictions.forEach((place, k) => addPrediction(overlay, place, k));
  addLoss(overlay, overlay.layout.loss);
}

/** Where things have no buttons of their own, the keyboard enters by the first of them.
 * @param {Overlay} overlay  @param {Placed} placed */
function addKeyboardEntries(overlay, { column, neurons, box: place }) {
  const [{ cells, leads }] = neurons;
  for (const { name } of leads.length < column.vectors.length ? column.vectors : []) {
    overlay.button({ kind: "param", name, index: [0] }, "keyboard-entry", place);
  }
  for (const { layer } of cells.length < column.cells.length ? column.cells : []) {
    overlay.button({ kind: "value", layer, index: 0 }, "keyboard-entry", place);
  }
}

/**
 * Put `items` in `places`. Where they are too many they take turns, from the one that `first` gives.
 * @template T
 * @param {Overlay} overlay  @param {T[]} items  @param {Box[]} places
 * @param {(reading: Reading) => number} first  @param {(item: T, place: Box) => HTMLElement} add
 */
function addInTurns(overlay, items, places, first, add) {
  const spare = items.length - places.length;
  places.forEach((place, k) => {
    items.slice(k, k + spare + 1).forEach((item, turn) => {
      const node = add(item, place);
      if (spare) overlay.follow((reading) => (node.hidden = first(reading) !== turn));
    });
  });
}

/** @param {Overlay} overlay  @param {Placed} placed  @param {number} index */
function addNeuron(overlay, placed, index) {
  const { column, neurons, form } = placed;
  const { box: card, cells, leads } = neurons[index];
  if (column.names && leads.length) overlay.text("caption", column.names[index], leads[0]);
  addInTurns(
    overlay,
    column.vectors,
    leads,
    (reading) => firstVector(column, leads.length, reading),
    ({ name, letter }, place) => {
      const node = addParam(overlay, name, [index], place, letter);
      Object.assign(node.dataset, { form, letter });
      return node;
    },
  );
  addInTurns(
    overlay,
    column.cells,
    cells,
    (reading) => firstCell(column, cells.length, reading),
    (cell, place) => addCell(overlay, cell, index, place, form),
  );
  if (form !== "tile") return;
  // A tile has no room for numbers, so they lie over it during their own stage.
  const { predictions, loss } = overlay.layout;
  const x = Math.min(card.x + (card.width - CELL) / 2, (predictions[0] ?? loss).x - CELL - BADGE);
  const over = box(Math.max(1, x), middle(card) - LINE / 2, CELL, LINE);
  for (const cell of column.cells) addCell(overlay, cell, index, over, "over");
}

/** A value over its gradient, each after its name.
 * @param {Overlay} overlay  @param {Column["cells"][0]} cell  @param {number} index
 * @param {Box} place  @param {string} form */
function addCell(overlay, { layer, letter }, index, place, form) {
  /** @type {Pick} */
  const pick = { kind: "value", layer, index };
  const [name, value] = [el("i", {}, letter + subscript(index + 1)), el("b")];
  const [slope, gradient] = [el("i", { class: "gradient" }), el("span", { class: "gradient" })];
  const node = overlay.button(pick, `cell ${form}`, place, name, value, slope, gradient);
  const oneLine = form === "low" || form === "over";
  overlay.follow((reading) => {
    const stage = reading.current;
    const forward = stage?.layer === layer && ["batch", "forward"].includes(stage.phase);
    const backward = stage?.layer === layer + 1 && stage.phase === "backward";
    if (form === "over") node.hidden = !forward && !backward;
    if (form === "over" && node.hidden) return;
    const numbers = numbersOf(reading, pick);
    const returned = numbers.gradient !== undefined && !(oneLine && !stage);
    setText(value, textOf(numbers.value));
    setText(slope, returned ? `∂${letter}` : "");
    setText(gradient, returned ? textOf(numbers.gradient, signed) : "");
    node.classList.toggle("taken-over", oneLine && returned);
    node.classList.toggle("fresh-value", forward);
    node.classList.toggle("fresh-gradient", backward);
  });
  return node;
}

/**
 * A bias, γ or β; or a weight, whose number waits for the value that it multiplies.
 * @param {Overlay} overlay  @param {string} name  @param {number[]} index  @param {Box} place
 */
function addParam(overlay, name, index, place, letter = "w") {
  /** @type {Pick} */
  const pick = { kind: "param", name, index };
  const isBias = index.length === 1;
  const style = isBias ? "bias" : "weight";
  const own = isBias ? letter : letter + index.map((each) => subscript(each + 1)).join("");
  const layer = holderOf(overlay.scene, name);
  const [symbol, number] = [el("i"), el("span")];
  const node = overlay.button(pick, style, place, symbol, number);
  overlay.follow((reading) => {
    const { role, wire, active } = shownParam(reading, name);
    const { run, pick: picked } = reading.state;
    const needed =
      isBias || !layer || reading.stage("forward", layer - 1) || keyOf(picked) === keyOf(pick);
    setText(symbol, needed ? (role === "gradient" ? `∂${letter}` : own) : "");
    setText(number, needed ? (role === "gradient" ? signed : short)(at(wire, index)) : "");
    const frozen = isFrozen(run?.spec.net.frozen ?? [], { name, index });
    const marks = [style, role, active && "active", frozen && "frozen", !needed && "pending"];
    const classes = marks.filter(Boolean).join(" ");
    if (node.className !== classes) node.className = classes;
  });
  return node;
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
      const place = box(neuron.box.x - port, portHeight(link, i, j) - LINE / 2, port - 0.5, LINE);
      addParam(overlay, name, [i, j], place);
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
  const symbol = roomy && el("i", {}, `y${subscript(index + 1)}`);
  const badge = el("mark");
  const parts = [(roomy || wide) && name, symbol, value, badge];
  /** @type {Pick} */
  const pick = { kind: "value", layer: layers.length, index };
  const style = `prediction ${roomy ? "roomy" : ""} ${wide ? "" : "narrow"}`;
  overlay.button(pick, style, place, ...parts);
  overlay.follow((reading) => {
    const t = reading.targets()?.[index];
    setText(value, textOf(numbersOf(reading, pick).value));
    if (!classified) setText(name, t === undefined ? "" : `t${wide ? " =" : ""} ${short(t)}`);
    setText(badge, classified && t ? (roomy && wide ? say("diagram.true_class") : "✓") : "");
  });
}

/** @param {import("./overlay.js").Overlay<any>} overlay  @param {Box} loss */
export function addLoss(overlay, loss) {
  const wide = loss.width > 60;
  const [sample, count, mean] = [el("b"), el("span"), el("b")];
  const share = el("span", { class: "gradient" });
  // In a sequence ℓ is one token's loss, and a sample has several.
  const byToken = hasTokenRows(overlay.scene, overlay.scene.layers.length);
  const single = wide ? say("diagram.sample_loss") : say("diagram.sample_loss_short");
  const [own, caption] = [el("span"), byToken ? say("diagram.sample_mean_loss") : single];
  overlay.button({ kind: "loss" }, "loss", loss, own, sample, count, mean, share);
  overlay.follow((reading) => {
    const losses = reading.losses();
    const N = reading.pass?.batch.scored ?? reading.pass?.batch.size ?? "N";
    setText(sample, textOf(losses?.sample));
    const ofBatch = wide ? say("diagram.mean_loss", { size: N }) : say("diagram.mean_loss_short");
    setText(own, reading.state.probe ? say("diagram.no_loss") : caption);
    setText(count, reading.state.probe ? "" : ofBatch);
    setText(mean, textOf(losses?.mean));
    const reached = reading.stage("backward", overlay.scene.layers.length);
    setText(share, reached ? `∂L/∂ℓ${byToken ? "[t]" : ""} = 1/${N}` : "");
  });
}
