/** The diagram's headings and numbers, as elements that can be read and focused. */
/** @import {Child} from "../core/dom.js" */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Reading} from "../core/stages.js" */
/** @import {Pick, Scene} from "../core/types.js" */
/** @import {Layout, Link, Placed} from "./layout.js" */
import { el, setText } from "../core/dom.js";
import { short, signed, subscript } from "../core/format.js";
import { currentStage } from "../core/stages.js";
import { at } from "../core/tensors.js";
import { keyOf } from "./columns.js";
import { describe, factsOf } from "./facts.js";
import { LINE, middle, portHeight, right } from "./layout.js";
import { shownParam } from "./weights.js";

const PENDING = "·";
const FLOATING_WIDTH = 48;

/** @param {number | undefined} value  @param {(value: number) => string} format */
const textOf = (value, format) => (value === undefined ? PENDING : format(value));

export class Labels {
  /** @type {HTMLElement[]} */
  nodes = [];
  /** @type {Map<Element, Pick>} */
  picks = new Map();
  /** @type {((reading: Reading) => void)[]} */
  #updates = [];

  /** @param {Scene} scene  @param {Layout} layout */
  constructor(scene, layout) {
    this.scene = scene;
    this.layout = layout;
    layout.columns.forEach((placed, c) => {
      if (c) this.#link(layout.links[c - 1]);
      this.#heading(placed, c);
      placed.neurons.forEach((_, i) => this.#neuron(placed, i));
    });
    this.#predictions();
    this.#loss();
  }

  /** @param {Reading} reading */
  update(reading) {
    for (const update of this.#updates) update(reading);
  }

  /** @param {HTMLElement} node  @param {Box} box */
  #add(node, { x, y, width, height }) {
    const [left, top, across, down] = [x, y, width, height].map(
      (size) => `${size * this.layout.unit}px`,
    );
    Object.assign(node.style, { left, top, width: across, height: down });
    this.nodes.push(node);
    return node;
  }

  /** @param {Pick} pick  @param {string} style  @param {Box} box  @param {Child[]} children */
  #button(pick, style, box, ...children) {
    const key = keyOf(pick);
    const node = this.#add(el("button", { class: style, "data-pick": key }, ...children), box);
    this.picks.set(node, pick);
    this.#updates.push((reading) => {
      if (reading.state.playing && !reading.state.trace) return;
      node.ariaLabel = describe(this.scene, reading, pick).join(", ");
      node.ariaPressed = String(key === keyOf(reading.state.pick));
    });
    return node;
  }

  /** @param {string} text  @param {Box} under  @param {number} width */
  #title(text, under, width = under.width + 14) {
    const box = { x: under.x + (under.width - width) / 2, y: 0, width, height: LINE + 2 };
    this.#add(el("div", { class: "title", title: text }, text), box);
  }

  /** A value's symbol over its gradient's, like the two numbers of a cell. @param {string} symbol  @param {number} x  @param {number} y  @param {number} width */
  #symbols(symbol, x, y, width) {
    const names = [el("i", {}, symbol), el("i", { class: "gradient" }, `∂L/∂${symbol}`)];
    this.#add(el("div", { class: "symbols" }, ...names), { x, y, width, height: 2 * LINE });
  }

  /** @param {Placed} placed  @param {number} c */
  #heading({ column, box, neurons, form }, c) {
    const [before, after] = [this.layout.columns[c - 1]?.box, this.layout.columns[c + 1]?.box];
    const gaps = [
      before ? box.x - right(before) : 2 * box.x + 12,
      after ? after.x - right(box) : 24,
    ];
    const room = box.width + Math.min(...gaps) - 2;
    const [name, kind] = column.title.split(" · ");
    const brief = room < 56 ? name.replace("Hidden ", "H").replace("Input", "In") : name;
    const carded = neurons[0].cells.length > 0;
    this.#title(carded && room > 130 ? column.title : brief, box, room);
    neurons[0].cells.forEach((cell, j) => {
      const y = LINE + 2 + (form === "tall" ? 2 * LINE * Math.min(j, 1) : 0);
      if (form === "wide" || j < 2) this.#symbols(column.cells[j].symbol, cell.x, y, cell.width);
    });
    if (carded) return;
    const detail = [kind, form === "grid" && `×${column.count}`].filter(Boolean).join(" ");
    const place = { x: box.x + (box.width - room) / 2, y: LINE + 2, width: room, height: LINE };
    this.#add(el("div", { class: "caption" }, detail), place);
  }

  /** @param {Placed} placed  @param {number} index */
  #neuron({ column, neurons, form }, index) {
    const { box, cells, caption, bias } = neurons[index];
    if (column.bias && bias)
      this.#param(column.bias, [index], bias.x < box.x ? "bias port" : "bias", bias);
    if (caption) {
      const { layer, symbol } = column.cells[column.cells.length - 1];
      const text = layer < 0 ? this.scene.input_names[index] : symbol + subscript(index + 1);
      const long = text.length > 8 && form === "wide";
      const above = { ...box, y: box.y - LINE, height: LINE };
      const roomAbove = index === 0 || box.y - neurons[index - 1].box.y >= box.height + LINE;
      this.#add(
        el("div", { class: "caption", title: text }, text),
        long && roomAbove ? above : caption,
      );
    }
    if (cells.length)
      return cells.forEach((cell, j) => this.#cell(column.cells[j].layer, index, cell));
    if (form !== "tile") return;
    // A tile has no room for numbers, so they float beside it during their own stage.
    const beside = {
      x: right(box) + 2,
      y: middle(box) - LINE / 2,
      width: FLOATING_WIDTH,
      height: LINE,
    };
    for (const { layer } of column.cells) this.#cell(layer, index, beside, true);
  }

  /** @param {number} layer  @param {number} index  @param {Box} box */
  #cell(layer, index, box, floating = false) {
    /** @type {Pick} */
    const pick = { kind: "value", layer, index };
    const [value, gradient] = [el("b"), el("span", { class: "gradient" })];
    const node = this.#button(pick, floating ? "cell port" : "cell", box, value, gradient);
    this.#updates.push((reading) => {
      const stage = reading.state.trace && currentStage(reading.state);
      const forward =
        stage?.layer === layer && (stage.phase === "forward" || stage.phase === "batch");
      const backward = stage?.layer === layer + 1 && stage.phase === "backward";
      if (floating)
        [node.hidden, value.hidden, gradient.hidden] = [!forward && !backward, !forward, !backward];
      if (node.hidden) return;
      const facts = factsOf(reading, pick);
      setText(value, textOf(facts.value, short));
      setText(gradient, textOf(facts.gradient, signed));
      value.classList.toggle("fresh", forward);
      gradient.classList.toggle("fresh", backward);
    });
  }

  /** @param {string} name  @param {number[]} index  @param {string} style  @param {Box} box */
  #param(name, index, style, box) {
    /** @type {Pick} */
    const pick = { kind: "param", name, index };
    const [letter, number] = [el("i"), el("span")];
    const node = this.#button(pick, style, box, letter, number);
    const isBias = index.length === 1;
    this.#updates.push((reading) => {
      const { role, wire, active } = shownParam(reading, name);
      const value = at(wire, index);
      setText(
        letter,
        role === "updated" ? "→" : isBias && role === "value" ? "b" : isBias ? "∂" : "",
      );
      setText(number, role === "gradient" ? signed(value) : short(value));
      const frozen = reading.state.run?.spec.net.frozen ?? [];
      const held = frozen.includes(name) || frozen.includes(keyOf(pick));
      const classes = [style, role, active && "active", held && "frozen"].filter(Boolean).join(" ");
      if (node.className !== classes) node.className = classes;
    });
  }

  /** @param {Link} link */
  #link(link) {
    const { from, to, port, matrix } = link;
    const name = to.column.weights;
    if (!name) return;
    const gap = {
      x: right(from.box),
      y: this.layout.top - LINE - 1,
      width: to.box.x - right(from.box),
      height: LINE,
    };
    const heading = this.#add(
      el("div", { class: "flow" }),
      matrix ? { ...gap, y: matrix.y - LINE - 2 } : gap,
    );
    this.#updates.push((reading) => {
      const { role, active } = shownParam(reading, name);
      const [symbol, roomy] = [role === "updated" ? `new ${name}` : name, gap.width > 70];
      const backward = role === "gradient";
      setText(
        heading,
        backward
          ? `← ${roomy ? `∂L/∂${name}` : ""}`
          : `${roomy || !active ? symbol : ""}${active ? " →" : ""}`,
      );
      heading.className = `flow ${backward ? "gradient" : ""} ${active ? "active" : ""}`;
      heading.hidden = gap.width < 44 && !active;
    });
    if (!port) return;
    to.neurons.forEach(({ box }, j) => {
      for (let i = 0; i < from.column.count; i++) {
        const place = {
          x: box.x - port - 2,
          y: portHeight(link, i, j) - LINE / 2 + 0.5,
          width: port,
          height: LINE - 1,
        };
        this.#param(name, [i, j], "weight port", place);
      }
    });
  }

  #predictions() {
    const { scene, layout } = this;
    const layer = scene.layers.length;
    const [first] = layout.predictions;
    if (!first) return;
    this.#title(first.width > 60 ? "Prediction" : "y", first);
    layout.predictions.forEach((box, index) => {
      const [name, value, target] = [
        el("span", { class: "name" }, scene.output_names[index]),
        el("b"),
        el("span", { class: "target" }),
      ];
      const style = `prediction ${box.height > 30 ? "roomy" : ""} ${box.width > 60 ? "wide" : ""}`;
      const symbol = el("i", {}, `y${subscript(index + 1)}`);
      this.#button({ kind: "value", layer, index }, style, box, name, target, symbol, value);
      this.#updates.push((reading) => {
        const t = reading.targets()?.[index];
        setText(value, textOf(reading.values(layer)?.[index], short));
        const mark = box.width > 60 && box.height > 30 ? "✓ t=1" : "✓";
        if (scene.task === "classification") setText(target, t ? mark : "");
        else setText(target, box.height > 30 ? `t ${textOf(t, short)}` : "");
      });
    });
  }

  #loss() {
    const { loss } = this.layout;
    const wide = loss.width > 60;
    this.#title("Loss", loss, loss.width);
    const [sample, count, mean, share] = [
      el("b"),
      el("span"),
      el("b"),
      el("span", { class: "gradient" }),
    ];
    const parts = [
      el("span", {}, wide ? "this sample, ℓ" : "sample ℓ"),
      sample,
      count,
      mean,
      share,
    ];
    this.#button({ kind: "loss" }, "loss", loss, ...parts);
    this.#updates.push((reading) => {
      const [losses, N] = [reading.losses(), reading.pass?.batch.size ?? "N"];
      setText(sample, textOf(losses?.sample, short));
      setText(count, wide ? `mean of ${N}, L` : "mean L");
      setText(mean, textOf(losses?.mean, short));
      const reached = reading.stage("backward", this.scene.layers.length);
      setText(share, reached ? `∂L/∂ℓ = 1/${N}` : PENDING);
    });
  }
}
