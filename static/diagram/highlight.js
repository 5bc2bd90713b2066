/** What stands out in the diagram, and the card that describes what the pointer is on. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Pick, State} from "../core/types.js" */
/** @import {Layout} from "./layout.js" */
import { el, freshContext, rem } from "../core/dom.js";
import { say } from "../core/messages.js";
import { palette } from "../core/palette.js";
import { float, watchedParts } from "../core/tips.js";
import { box } from "./boxes.js";
import { describe } from "./describe.js";
import { mapPainter } from "./neurons.js";
import { drawLitLabels, outline } from "./outlines.js";

const ENLARGED_REM = 9;

/** @typedef {{pick: Pick, x: number, y: number}} Hover */

export class Highlight {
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

  /**
   * @param {CanvasRenderingContext2D} context  @param {Layout} layout  @param {State} state
   * @param {Hover | null} hover
   */
  draw(context, layout, { lit, pick }, hover) {
    const { ink, gradient } = palette();
    const paths = lit.map((each) => each.pick);
    const chosen = [hover?.pick, pick].filter((each) => !!each);
    outline(context, layout, paths, gradient);
    outline(context, layout, chosen, ink);
    if (lit.length) drawLitLabels(context, layout, lit);
  }

  /** @param {Layout} layout  @param {Reading} reading  @param {Hover | null} hover */
  showCard(layout, reading, hover) {
    const { scene } = reading.state;
    this.#card.hidden = !hover || !scene;
    if (!hover || !scene) return;
    const { pick, x, y } = hover;
    const lines = describe(scene, reading, pick).map((line) => el("p", {}, line));
    const hint = pick.kind === "param" ? say("diagram.drag_hint") : null;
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
    float(this.#card, { left: x, right: x, top: y - 14, bottom: y + 18 }, watchedParts());
  }
}
