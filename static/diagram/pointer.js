/** What is under the pointer, and the card that describes it. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Reading} from "../core/stages.js" */
/** @import {Pick} from "../core/types.js" */
/** @import {Layout} from "./layout.js" */
import { el, freshContext, rem } from "../core/dom.js";
import { float } from "../core/tips.js";
import { describe } from "./facts.js";
import { weightAt } from "./links.js";
import { biasDot, mapPainter } from "./neurons.js";

const ENLARGED_REM = 9;

/** @param {Box} box  @param {number} x  @param {number} y */
const holds = (box, x, y) =>
  x >= box.x && x <= box.x + box.width + 1 && y >= box.y && y <= box.y + box.height + 1;

/** What the canvas has at a point, in the layout's units. @param {Layout} layout  @param {number} x  @param {number} y  @param {number} reach  @returns {Pick | null} */
export function pickAt({ columns, links }, x, y, reach) {
  for (const { column, neurons, form } of columns) {
    const dot = form === "tile" ? neurons.findIndex(({ box }) => holds(biasDot(box), x, y)) : -1;
    if (column.bias && dot >= 0) return { kind: "param", name: column.bias, index: [dot] };
    const index = neurons.findIndex(({ box }) => holds(box, x, y));
    const { layer } = column.cells[column.cells.length - 1];
    if (index >= 0) return { kind: "value", layer, index };
  }
  for (const link of links) {
    const [name, index] = [link.to.column.weights, weightAt(link, x, y, reach)];
    if (name && index) return { kind: "param", name, index };
  }
  return null;
}

export class HoverCard {
  #text = el("div");
  #map = el("canvas");
  node = el(
    "div",
    { class: "floating hover-card", role: "tooltip", hidden: true },
    this.#map,
    this.#text,
  );

  /** @param {Layout} layout  @param {Reading} reading  @param {{pick: Pick, x: number, y: number} | null} hover */
  show(layout, reading, hover) {
    const { scene } = reading.state;
    this.node.hidden = !hover || !scene;
    if (!hover || !scene) return;
    const { pick, x, y } = hover;
    this.#text.replaceChildren(...describe(scene, reading, pick).map((line) => el("p", {}, line)));
    const placed = layout.columns.find(
      ({ column }) => pick.kind === "value" && column.cells.at(-1)?.layer === pick.layer,
    );
    const paint = placed && mapPainter(placed, reading.state);
    this.#map.hidden = !paint;
    if (paint && pick.kind === "value") {
      const side = ENLARGED_REM * rem();
      Object.assign(this.#map.style, { width: `${side}px`, height: `${side}px` });
      paint(freshContext(this.#map, side, side), pick.index, {
        x: 0,
        y: 0,
        width: side,
        height: side,
      });
    }
    float(this.node, { left: x, right: x, top: y - 14, bottom: y + 18 });
  }
}
