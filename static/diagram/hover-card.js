/** The card that describes what the pointer is on. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Pick} from "../core/types.js" */
/** @import {Drawing} from "./diagram.js" */
import { el, freshContext, rem } from "../core/dom.js";
import { say } from "../core/messages.js";
import { float, watchedParts } from "../core/tips.js";
import { box } from "./boxes.js";
import { describe } from "./describe.js";

const ENLARGED_REM = 9;

/** @typedef {{pick: Pick, x: number, y: number}} Hover */

export class HoverCard {
  #text = el("div");
  #map = el("canvas");
  #card = el(
    "div",
    { class: "floating hover-card", role: "tooltip", hidden: true },
    this.#map,
    this.#text,
  );

  constructor() {
    document.body.append(this.#card);
  }

  /** @param {Drawing} drawing  @param {Reading} reading  @param {Hover | null} hover */
  show(drawing, reading, hover) {
    const { scene } = reading.state;
    this.#card.hidden = !hover || !scene;
    if (!hover || !scene) return;
    const { pick, x, y } = hover;
    const lines = describe(scene, reading, pick).map((line) => el("p", {}, line));
    const hint = pick.kind === "param" && !pick.side?.gradient ? say("diagram.drag_hint") : null;
    this.#text.replaceChildren(...lines, ...(hint ? [el("small", {}, hint)] : []));

    const paint = drawing.enlarged(pick, reading);
    this.#map.hidden = !paint;
    if (paint) {
      const side = ENLARGED_REM * rem();
      Object.assign(this.#map.style, { width: `${side}px`, height: `${side}px` });
      paint(freshContext(this.#map, side, side), box(0, 0, side, side));
    }
    float(this.#card, { left: x, right: x, top: y - 14, bottom: y + 18 }, watchedParts());
  }
}
