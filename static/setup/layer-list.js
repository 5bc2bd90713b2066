/** The network, layer by layer: each can be chosen, and then moved, wrapped or removed. */
/** @import {Listed} from "../core/layers.js" */
/** @import {Form} from "./form.js" */
import { choiceLabel, choices } from "../core/choices.js";
import { el } from "../core/dom.js";
import { numberField, selectField } from "../core/fields.js";
import { keepingFocus } from "../core/focus.js";
import { everyLayer, layersOf, widthsOf } from "../core/layers.js";
import { say } from "../core/messages.js";
import * as edits from "./layer-edits.js";

/** @param {string} kind */
const labelOf = (kind) => choiceLabel("net.layers", kind) ?? kind;

/** The keys of a kind that take a number. @param {string} kind */
const numbersOf = (kind) =>
  choices.layers.find(({ name }) => name === kind)?.keys.filter((key) => key !== "layers") ?? [];

const holders = () => choices.layers.filter(({ keys }) => keys.includes("layers"));

class LayerList {
  node = el("ol", { class: "layer-list", "aria-label": say("setup.layer_list") });
  /** The place of the chosen layer. */
  #chosen = -1;
  #drawn = "";
  /** @type {((all: Listed[]) => void)[]} */
  #fields = [];

  /** @param {Form} form */
  constructor(form) {
    this.form = form;
    form.watch(() => this.#draw());
  }

  get #layers() {
    return layersOf(this.form.now);
  }

  /** @param {edits.Edited} edited */
  #apply({ layers, place }) {
    this.#chosen = place;
    if (JSON.stringify(layers) === JSON.stringify(this.#layers)) return this.#draw();
    this.form.reshape({ "net.layers": layers });
  }

  /** @param {string} kind */
  add(kind) {
    const size = widthsOf(this.#layers).at(-1) ?? choices.defaults["net.hidden"][0];
    const options = Object.fromEntries(numbersOf(kind).map((key) => [key, size]));
    this.#apply(edits.withAdded(this.#layers, this.#chosen, { kind, ...options }));
  }

  /** New numbers alone leave the rows in place, so that a click that ends some typing isn't lost. */
  #draw() {
    const layers = this.#layers;
    const all = everyLayer(layers);
    const outline = JSON.stringify([
      this.#chosen,
      all.map((each) => [each.kind, each.layers?.length]),
    ]);
    if (outline !== this.#drawn) {
      [this.#drawn, this.#fields] = [outline, []];
      const attributes = { class: "last", "data-tip": say("setup.last_affine_tip") };
      const last = el("li", attributes, say("setup.last_affine"));
      const rows = [...layers.map((layer) => this.#item(layer, all)), last];
      const focused = this.node.contains(document.activeElement);
      keepingFocus(this.node, () => this.node.replaceChildren(...rows));
      const buttons = this.node.querySelectorAll(".listed > button");
      const chosen = buttons[Math.max(0, this.#chosen)];
      const lost = focused && !this.node.contains(document.activeElement);
      if (lost && chosen instanceof HTMLElement) chosen.focus();
    }
    for (const show of this.#fields) show(all);
  }

  /** @param {Listed} layer  @param {Listed[]} all  @returns {HTMLElement} */
  #item(layer, all) {
    const place = all.indexOf(layer);
    const [label, chosen] = [labelOf(layer.kind), place === this.#chosen];
    const name = say("setup.listed_layer", { layer: label, number: place + 1 });
    const about = [...choices.layers, ...choices.activations].find((c) => c.name === layer.kind);
    const attributes = {
      "aria-label": name,
      "aria-expanded": String(chosen),
      "data-tip": `${about?.about} ${say("setup.choose_layer_tip")}`,
      onclick: () => this.#apply({ layers: this.#layers, place: chosen ? -1 : place }),
    };
    const fields = numbersOf(layer.kind).map((key) => this.#field(place, name, key));
    const inner = layer.layers?.map((each) => this.#item(each, all));
    return el(
      "li",
      {},
      el("div", { class: "listed" }, el("button", attributes, label), ...fields),
      chosen && this.#actions(layer, place),
      !!inner?.length && el("ol", {}, ...inner),
    );
  }

  /** @param {number} place  @param {string} layer  @param {string} key */
  #field(place, layer, key) {
    const words = { label: `${layer}: ${key}`, tip: say("setup.layer_option_tip", { key }) };
    const field = numberField(
      { ...words, min: 1, max: choices.limits.width, integer: true },
      (value) =>
        this.#apply({
          ...edits.withOptions(this.#layers, place, { [key]: value }),
          place: this.#chosen,
        }),
    );
    this.#fields.push((all) => field.show(all[place][key]));
    return field.node;
  }

  /** @param {Listed} layer  @param {number} place */
  #actions(layer, place) {
    /** @param {string} text  @param {string} name  @param {(layers: Listed[]) => edits.Edited} edit */
    const action = (text, name, edit, tip = name) => {
      const onclick = () => this.#apply(edit(this.#layers));
      return el("button", { class: "chip", "aria-label": name, "data-tip": tip, onclick }, text);
    };
    const unwrap = say("setup.unwrap_layer");
    const wrapping = layer.layers
      ? [
          action(
            unwrap,
            unwrap,
            (all) => edits.withUnwrapped(all, place),
            say("setup.unwrap_layer_tip"),
          ),
        ]
      : holders().map(({ name, label }) =>
          action(
            say("setup.wrap_layer"),
            say("setup.wrap_layer_in", { holder: label }),
            (all) => edits.withWrapped(all, place, name),
            say("setup.wrap_layer_tip", { holder: label }),
          ),
        );
    return el(
      "div",
      { class: "chips" },
      action("↑", say("setup.move_layer_up"), (all) => edits.withMoved(all, place, -1)),
      action("↓", say("setup.move_layer_down"), (all) => edits.withMoved(all, place, 1)),
      ...wrapping,
      action("✕", say("setup.remove_layer"), (all) => edits.withRemoved(all, place)),
    );
  }
}

/** @param {Form} form */
export function rows(form) {
  const list = new LayerList(form);
  const options = [
    ...choices.layers.filter((each) => !holders().includes(each)),
    ...choices.activations,
  ];
  const kind = selectField(
    { label: say("setup.kind_to_add"), tip: say("setup.kind_to_add_tip"), options },
    () => {},
  );
  const attributes = {
    "aria-label": say("setup.add_layer_name"),
    "data-tip": say("setup.add_layer_tip"),
    onclick: () => list.add(kind.node.value),
  };
  const add = el("button", attributes, say("setup.add_layer"));
  return [list.node, el("div", { class: "adding" }, kind.node, add)];
}
