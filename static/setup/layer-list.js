/** The network, layer by layer: each can be chosen, and then changed, moved, wrapped or removed. */
/** @import {Listed} from "../core/layers.js" */
/** @import {Shapes} from "../core/replies.js" */
/** @import {Form} from "./form.js" */
import { call } from "../core/call.js";
import { el, loadStyle, setText } from "../core/dom.js";
import { CallError } from "../core/errors.js";
import { keepingFocus } from "../core/focus.js";
import { everyLayer, layersOf } from "../core/layers.js";
import { paragraph, say } from "../core/messages.js";
import { bringIntoView } from "../core/scroll.js";
import { sameJson } from "../core/settings.js";
import * as edits from "./layer-edits.js";
import { adder, kindOf, layerEditor, newLayer } from "./layer-editor.js";

await loadStyle(new URL("./layer-list.css", import.meta.url));

/** @param {number[]} shape */
const written = (shape) => shape.join("×");

class LayerList {
  node = el("ol", { class: "layer-list", "aria-label": say("setup.layer_list") });
  #problem = el("p", { class: "refusal", role: "alert" });
  /** The place of the chosen layer. */
  #chosen = -1;
  #drawn = "";
  /** Each shows a part of a row. @type {((all: Listed[], shapes: Shapes | null) => void)[]} */
  #parts = [];
  /** The last list that was measured, and its shapes once they have come.
   * @type {{of: unknown, shapes: Shapes | null}} */
  #measured = { of: null, shapes: null };

  /** @param {Form} form */
  constructor(form) {
    this.form = form;
    form.watch((_, { starting }) => {
      setText(this.#problem, "");
      // A list that is starting may yet be refused.
      if (!starting) this.#draw();
    });
  }

  get #layers() {
    return layersOf(this.form.now);
  }

  /** @param {Listed[]} layers  @returns {Promise<Shapes | null>} */
  #shapesOf(layers) {
    return call("shapes", { layers, ends: this.form.ends }).catch((error) => {
      if (error instanceof CallError) return null;
      throw error;
    });
  }

  /** A list that is refused leaves the run and the chosen layer as they were.
   * @param {edits.Edited} edited */
  #apply({ layers, place }) {
    const before = this.#chosen;
    this.#chosen = place;
    setText(this.#problem, "");
    if (sameJson(layers, this.#layers)) return this.#draw();
    this.form.reshape({ "net.layers": layers }, async (reason) => {
      this.#chosen = before;
      this.#draw();
      setText(this.#problem, await this.#whyNot(layers, reason));
      bringIntoView(this.#problem);
    });
  }

  /** @param {Listed[]} layers  @param {string} reason The refusal, which may be for a limit. */
  async #whyNot(layers, reason) {
    const fault = (await this.#shapesOf(layers))?.fault;
    if (!fault) return say("setup.layers_refused", { reason });
    const layer = kindOf(everyLayer(layers)[fault.place]?.kind ?? "affine").label;
    return say("setup.layer_misfits", { layer, number: fault.place + 1, cause: fault.cause });
  }

  /** After the chosen layer, or else at the last place where it fits. @param {string} kind */
  async add(kind) {
    const layers = this.#layers;
    const added = newLayer(kind, layers);
    let edited = edits.withAdded(layers, this.#chosen, added);
    for (let end = layers.length; end >= 0 && this.#chosen < 0; end--) {
      const tried = layers.toSpliced(end, 0, added);
      if ((await this.#shapesOf(tried))?.fault) continue;
      edited = { layers: tried, place: everyLayer(tried).indexOf(added) };
      break;
    }
    if (sameJson(layers, this.#layers)) this.#apply(edited);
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
      [this.#drawn, this.#parts] = [outline, []];
      const rows = [...layers.map((layer) => this.#item(layer, all)), this.#last(all.length)];
      const focused = this.node.contains(document.activeElement);
      keepingFocus(this.node, () => this.node.replaceChildren(...rows));
      const buttons = this.node.querySelectorAll(".layer-row button");
      const chosen = buttons[Math.max(0, this.#chosen)];
      const lost = focused && !this.node.contains(document.activeElement);
      if (lost && chosen instanceof HTMLElement) chosen.focus();
    }
    this.#measure(layers);
    for (const show of this.#parts) show(all, this.#measured.shapes);
  }

  /** @param {Listed[]} layers */
  async #measure(layers) {
    const of = [layers, this.form.ends];
    if (sameJson(of, this.#measured.of)) return;
    const measured = (this.#measured = { of, shapes: /** @type {Shapes | null} */ (null) });
    measured.shapes = await this.#shapesOf(layers);
    if (!measured.shapes) measured.of = [];
    else if (measured === this.#measured && !this.form.lab.state.starting) this.#draw();
  }

  /** A layer's kind, and after it its window and the shape that it gives.
   * @param {HTMLElement} kind  @param {number} place  @param {string} about */
  #row(kind, place, about) {
    const [window, shape] = [el("small"), el("small")];
    this.#parts.push((_, shapes) => {
      const made = shapes?.layers[place];
      setText(window, made?.window ? written([made.window.height, made.window.width]) : "");
      setText(shape, written(made?.shape ?? []));
      const sizes =
        made && say("setup.layer_gives", { shape: written(made.shape), count: made.weights });
      kind.dataset.tip = paragraph(about, sizes);
    });
    return el("div", { class: "layer-row" }, kind, window, shape);
  }

  /** @param {number} place */
  #last(place) {
    const [label, tip] = [kindOf("affine").label, say("setup.last_affine_tip")];
    const row = this.#row(el("span", {}, label), place, tip);
    return el("li", {}, row, this.#chosen < 0 && this.#problem);
  }

  /** @param {Listed} layer  @param {Listed[]} all  @returns {HTMLElement} */
  #item(layer, all) {
    const place = all.indexOf(layer);
    const [{ label, about }, chosen] = [kindOf(layer.kind), place === this.#chosen];
    const name = say("setup.listed_layer", { layer: label, number: place + 1 });
    const attributes = {
      "aria-label": name,
      "aria-expanded": String(chosen),
      onclick: () => this.#apply({ layers: this.#layers, place: chosen ? -1 : place }),
    };
    const editor =
      chosen && layerEditor(layer, place, name, (edit) => this.#apply(edit(this.#layers)));
    if (editor) this.#parts.push((now, shapes) => editor.show(now[place], shapes?.layers[place]));
    const inner = layer.layers?.map((each) => this.#item(each, all));
    return el(
      "li",
      {},
      this.#row(el("button", attributes, label), place, about),
      editor && editor.node,
      chosen && this.#problem,
      !!inner?.length && el("ol", {}, ...inner),
    );
  }
}

/** @param {Form} form */
export function rows(form) {
  const list = new LayerList(form);
  return [list.node, adder((kind) => list.add(kind))];
}
