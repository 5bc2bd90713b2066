/** Rows of small pictures, one for each run, and a closer look at the one that is chosen. */
/** @import {Child} from "../core/dom.js" */
/** @import {Lab} from "../core/types.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Result} from "./requests.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { bringIntoView } from "../core/scroll.js";
import { colourKeys } from "../views/legend.js";
import { metricsOf, lossText, openButton, inSmall, regions, swatch } from "./results.js";

/**
 * @typedef {object} Item
 * @property {Result} result
 * @property {number} colour A class's number.
 * @property {string} caption Under its small picture.
 * @property {string} heading Over its closer look.
 * @property {Child} [action] A button besides Open and Pin.
 */

export class Gallery {
  detail = el("div", { class: "card detail" });
  node = el("div", { class: "card gallery" });
  /** @type {Map<Result, {item: Item, button: HTMLElement}>} */
  #shown = new Map();

  /** @param {Lab} lab  @param {Pins} pins  @param {(result: Result) => void} [chosen] */
  constructor(lab, pins, chosen) {
    this.lab = lab;
    this.pins = pins;
    this.chosen = chosen;
  }

  /** The gallery, arranged around these charts. @param {HTMLElement[]} charts */
  around(...charts) {
    return [el("div", { class: "side-by-side" }, ...charts, this.detail), this.node];
  }

  /** @param {{title: string, items: Item[]}[]} groups */
  show(groups) {
    this.#shown.clear();
    const rows = groups.map(({ title, items }) => {
      const buttons = items.map((item) => this.#thumbnail(item));
      const row = el(
        "div",
        { class: "thumbnails", role: "group", "aria-label": title },
        ...buttons,
      );
      const { scene, picture } = items[0].result;
      const keys = picture ? colourKeys(scene) : [el("li", {}, say(`compare.score_${scene.task}`))];
      const legend = el("ul", { class: "legend" }, ...keys);
      return el("div", {}, el("header", {}, el("p", { class: "note" }, title), legend), row);
    });
    this.node.replaceChildren(...rows);
  }

  /** @param {Result} result */
  choose(result) {
    for (const [each, { item, button }] of this.#shown) {
      button.ariaPressed = String(each === result);
      if (each === result) this.detail.replaceChildren(...this.#detailOf(item));
    }
    this.chosen?.(result);
  }

  /** @param {Item} item */
  #thumbnail(item) {
    const { result, colour, caption, heading } = item;
    const name = result.stopped
      ? say("compare.thumbnail_overflow", { run: heading })
      : say("compare.thumbnail_loss", { run: heading, loss: lossText(result.metrics.train_loss) });
    const onclick = () => {
      this.choose(result);
      bringIntoView(this.detail);
    };
    const picture = result.stopped ? el("b", {}, "∞") : inSmall(result);
    picture.ariaHidden = "true";
    const spoken = el("span", { class: "for-screen-readers" }, `, ${name}`);
    const attributes = { "data-tip": say("compare.thumbnail_tip", { summary: name }), onclick };
    const button = el("button", attributes, picture, swatch(colour), caption, spoken);
    this.#shown.set(result, { item, button });
    return button;
  }

  /** @param {Item} item */
  #detailOf({ result, colour, heading, action }) {
    const rows = metricsOf(result).map(([metric, value]) =>
      el("div", {}, el("dt", {}, say(`compare.metric_${metric}`)), el("dd", {}, value)),
    );
    const overflow = say("compare.overflowed_after", { step: result.step });
    const onclick = () => this.pins.add(result) && (pin.textContent = say("compare.pin_done"));
    const tip = say("compare.pin_tip");
    /** @type {HTMLButtonElement} */
    const pin = el("button", { "data-tip": tip, onclick }, say("compare.pin"));
    return [
      el("h3", {}, swatch(colour), heading),
      ...(result.picture ? [regions(result)] : []),
      result.stopped ? el("p", { class: "note" }, overflow) : el("dl", {}, ...rows),
      el("div", { class: "buttons" }, action, openButton(this.lab, result), pin),
    ];
  }
}
