/** Elements placed over the canvas, and kept up to date. */
/** @import {Child} from "../core/dom.js" */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Reading} from "../core/stages.js" */
/** @import {Pick, Scene} from "../core/types.js" */
/** @import {Layout} from "./layout.js" */
import { el } from "../core/dom.js";
import { showsGradient } from "../core/stages.js";
import { keyOf, nameOf } from "./columns.js";
import { describe } from "./describe.js";

/** What a pick's button is found by. @param {Pick | null} pick */
export const buttonKey = (pick) => keyOf(pick) + (pick?.side?.gradient ? ".gradient" : "");

/** @template {{unit: number}} [L=Layout] */
export class Overlay {
  /** @type {HTMLElement[]} */
  nodes = [];
  /** @type {Map<Element, Pick>} */
  picks = new Map();
  /** @type {((reading: Reading) => void)[]} */
  #updates = [];

  /** @param {Scene} scene  @param {L} layout */
  constructor(scene, layout) {
    this.scene = scene;
    this.layout = layout;
  }

  /** @param {(reading: Reading) => void} update */
  follow(update) {
    this.#updates.push(update);
  }

  /** @param {Reading} reading */
  update(reading) {
    for (const update of this.#updates) update(reading);
    if (reading.state.glance) return;
    for (const [node, pick] of this.picks) {
      if (node.hasAttribute("hidden")) continue;
      // A name must hold the text that is seen, so that it can be spoken to a voice control.
      const name = (pick.side?.gradient ? "∂L/∂" : "") + nameOf(this.scene, pick);
      node.ariaLabel = `${name}: ${node.textContent}`;
      node.ariaDescription = describe(this.scene, reading, pick).join(", ");
      node.ariaPressed = String(
        keyOf(pick) === keyOf(reading.state.pick) &&
          (!pick.side || pick.side.gradient === showsGradient(reading.state)),
      );
    }
  }

  /** @param {HTMLElement} node  @param {Box} box */
  add(node, { x, y, width, height }) {
    const pixels = (/** @type {number} */ size) => `${size * this.layout.unit}px`;
    const style = { left: pixels(x), top: pixels(y), width: pixels(width), height: pixels(height) };
    Object.assign(node.style, style);
    this.nodes.push(node);
    return node;
  }

  /** @param {string} style  @param {string} text  @param {Box} box */
  text(style, text, box) {
    return this.add(el("div", { class: style, title: text }, text), box);
  }

  /** A button that picks. @param {Pick} pick  @param {string} style  @param {Box} box
   * @param {Child[]} children */
  button(pick, style, box, ...children) {
    const key = buttonKey(pick);
    const spaced = children.flatMap((child) => [child, " "]);
    const node = this.add(el("button", { class: style, "data-pick": key }, ...spaced), box);
    this.picks.set(node, pick);
    return node;
  }

  /** @param {string | null | undefined} key */
  find(key) {
    return this.nodes.find((node) => key && node.dataset.pick === key && !node.hidden);
  }
}
