/** The card that describes what the pointer is on. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Pick} from "../core/types.js" */
/** @import {Layout} from "./layout.js" */
import { el, freshContext, rem } from "../core/dom.js";
import { float } from "../core/tips.js";
import { box } from "./boxes.js";
import { describe } from "./facts.js";
import { mapPainter } from "./neurons.js";

const ENLARGED_REM = 9;

/** @typedef {{pick: Pick, x: number, y: number}} Hover */

export class HoverCard {
  #text = el("div");
  #map = el("canvas");
  node = el(
    "div",
    { class: "floating hover-card", role: "tooltip", hidden: true },
    this.#map,
    this.#text,
  );

  /** @param {Layout} layout  @param {Reading} reading  @param {Hover | null} hover */
  show(layout, reading, hover) {
    const { scene } = reading.state;
    this.node.hidden = !hover || !scene;
    if (!hover || !scene) return;
    const { pick, x, y } = hover;
    const lines = describe(scene, reading, pick).map((line) => el("p", {}, line));
    const hint = pick.kind === "param" ? "Click to inspect; drag up or down to change." : null;
    this.#text.replaceChildren(...lines, ...(hint ? [el("small", {}, hint)] : []));

    const layer = pick.kind === "value" && pick.layer;
    const placed = layout.columns.find(({ column }) => column.cells.at(-1)?.layer === layer);
    const paint = placed && mapPainter(placed, reading.state);
    this.#map.hidden = !paint;
    if (paint && pick.kind === "value") {
      const side = ENLARGED_REM * rem();
      Object.assign(this.#map.style, { width: `${side}px`, height: `${side}px` });
      paint(freshContext(this.#map, side, side), pick.index, box(0, 0, side, side));
    }
    float(this.node, { left: x, right: x, top: y - 14, bottom: y + 18 });
  }
}
