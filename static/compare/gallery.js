/** Rows of small pictures, one for each run, and a closer look at the one that is chosen. */
/** @import {Child} from "../core/dom.js" */
/** @import {Lab} from "../core/types.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Result} from "./requests.js" */
import { el } from "../core/dom.js";
import { whole } from "../core/format.js";
import { colourKeys } from "../views/legend.js";
import { figuresOf, lossText, openButton, regions, swatch } from "./cards.js";

/**
 * @typedef {object} Exhibit
 * @property {Result} result
 * @property {number} colour A class's number.
 * @property {string} caption Under its small picture.
 * @property {string} heading Over its closer look.
 * @property {Child} [action] A button besides Open and Pin.
 */

export class Gallery {
  closer = el("div", { class: "card closer" });
  shelves = el("div", { class: "card shelves" });
  /** @type {Map<Result, {exhibit: Exhibit, button: HTMLElement}>} */
  #shown = new Map();

  /** @param {Lab} lab  @param {Pins} pins  @param {(result: Result) => void} [chosen] */
  constructor(lab, pins, chosen) {
    this.lab = lab;
    this.pins = pins;
    this.chosen = chosen;
  }

  /** The gallery, arranged around these charts. @param {HTMLElement[]} charts */
  around(...charts) {
    return [el("div", { class: "abreast" }, ...charts, this.closer), this.shelves];
  }

  /** @param {{title: string, exhibits: Exhibit[]}[]} shelves */
  show(shelves) {
    this.#shown.clear();
    const rows = shelves.map(({ title, exhibits }) => {
      const buttons = exhibits.map((exhibit) => this.#thumbnail(exhibit));
      const shelf = el("div", { class: "shelf", role: "group", "aria-label": title }, ...buttons);
      const { scene } = exhibits[0].result;
      const legend = el("ul", { class: "legend" }, ...colourKeys(scene));
      return el("div", {}, el("header", {}, el("p", { class: "note" }, title), legend), shelf);
    });
    this.shelves.replaceChildren(...rows);
  }

  /** @param {Result} result */
  choose(result) {
    for (const [each, { exhibit, button }] of this.#shown) {
      button.ariaPressed = String(each === result);
      if (each === result) this.closer.replaceChildren(...this.#closerLook(exhibit));
    }
    this.chosen?.(result);
  }

  /** @param {Exhibit} exhibit */
  #thumbnail(exhibit) {
    const { result, colour, caption, heading } = exhibit;
    const outcome = result.stopped ? "overflow" : `loss ${lossText(result.metrics.train_loss)}`;
    const name = `${heading}: ${outcome}`;
    const onclick = () => {
      this.choose(result);
      this.closer.scrollIntoView({ block: "nearest" });
    };
    const picture = result.stopped ? el("b", {}, "∞") : regions(result, true);
    picture.ariaHidden = "true";
    const spoken = el("span", { class: "for-screen-readers" }, `, ${name}`);
    const attributes = { "data-tip": `${name}. Choose it for a closer look.`, onclick };
    const button = el("button", attributes, picture, swatch(colour), caption, spoken);
    this.#shown.set(result, { exhibit, button });
    return button;
  }

  /** @param {Exhibit} exhibit */
  #closerLook({ result, colour, heading, action }) {
    const rows = figuresOf(result).map(([name, value]) =>
      el("div", {}, el("dt", {}, name), el("dd", {}, value)),
    );
    const overflow = `The numbers overflowed after update ${whole(result.step)}.`;
    const onclick = () => this.pins.add(result) && (pin.textContent = "Pinned");
    const tip = "Keep this run under Pinned runs, to see it beside others.";
    /** @type {HTMLButtonElement} */
    const pin = el("button", { "data-tip": tip, onclick }, "Pin");
    return [
      el("h3", {}, swatch(colour), heading),
      regions(result),
      result.stopped ? el("p", { class: "note" }, overflow) : el("dl", {}, ...rows),
      el("div", { class: "buttons" }, action, openButton(this.lab, result), pin),
    ];
  }
}
