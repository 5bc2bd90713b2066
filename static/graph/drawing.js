/** Draws the graph that the server has laid out, and keeps the present step in view. */
/** @import {Cell, Circle, Drawing, Tile} from "../core/replies.js" */
import { el, rem } from "../core/dom.js";
import { say } from "../core/messages.js";
import { arrayButton, caption, verdictNode } from "./arrays.js";
import { svg, wireNodes } from "./wires.js";

const REM = 14;
/** Any smaller and its labels can't be read, so a large graph scrolls instead. */
const SMALLEST_FIT = 0.8;
/** One that nearly fits is better a little smaller than with its edge cut off. */
const SMALLEST_WHOLE = 0.72;
const LARGEST_FIT = 1.3;

/** @typedef {{pick: (cell: Cell) => void, open: (scopes: number[]) => void, goTo: (step: number) => void}} Intents */

export class GraphDrawing {
  #sheet = el("div", { class: "sheet" });
  node = el("div", { class: "graph-scroll", role: "group", tabindex: 0 }, this.#sheet);
  /** The user's choice. Until there is one, the graph is made to fit. @type {number | null} */
  #zoom = null;
  #scale = 1;
  /** @type {{drawing: Drawing, picked: Cell[]} | null} */
  #shown = null;

  /** @param {Intents} intents */
  constructor(intents) {
    this.intents = intents;
    this.node.ariaLabel = say("graph.drawing");
    this.node.addEventListener(
      "pointermove",
      ({ buttons, pointerType, target, movementX, movementY }) => {
        const onPaper =
          target instanceof Element && target.closest(".sheet") && !target.closest("button");
        if (buttons === 1 && pointerType === "mouse" && onPaper)
          this.node.scrollBy(-movementX, -movementY);
      },
    );
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#zoom = Math.max(0.25, Math.min(2.5, this.#scale * factor));
    this.redraw();
  }

  redraw() {
    if (this.#shown) this.draw(this.#shown.drawing, this.#shown.picked);
  }

  /** @param {Drawing} drawing  @param {Cell[]} picked */
  draw(drawing, picked) {
    this.#shown = { drawing, picked };
    const { width, height, wires, tiles, circles } = drawing;
    const { offsetWidth, offsetHeight } = this.node;
    const unit = rem() / REM;
    const fit = Math.min((offsetWidth - 2) / width, (offsetHeight - 2) / height);
    const fitted =
      fit < SMALLEST_WHOLE * unit ? SMALLEST_FIT * unit : Math.min(LARGEST_FIT * unit, fit);
    const scale = this.#zoom ?? fitted;
    this.#scale = scale;
    const size = { width: `${width * scale}px`, height: `${height * scale}px` };
    Object.assign(this.#sheet.style, size, { fontSize: `${REM * scale}px` });
    const frame = { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" };
    const focused = this.#sheet.querySelector(":focus")?.id;
    this.#sheet.replaceChildren(
      svg("svg", frame, ...wires.flatMap(wireNodes)),
      ...circles.map((circle) => this.#circle(circle)),
      ...tiles.map((tile) => this.#tile(tile, picked)),
    );
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    if (drawing.focus) this.#reveal(drawing.focus);
  }

  /** It stays put while the point is well inside. @param {number[]} point */
  #reveal(point) {
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = this.node;
    const [x, y] = point.map((each) => each * this.#scale);
    /** @param {number} at  @param {number} from  @param {number} length  @param {number} margin */
    const moved = (at, from, length, margin) =>
      at - margin < from || at + margin > from + length ? at - length / 2 : from;
    this.node.scrollTo(
      moved(x, scrollLeft, clientWidth, 170 * this.#scale),
      moved(y, scrollTop, clientHeight, 105 * this.#scale),
    );
  }

  /** @param {{x: number, y: number}} place */
  #at({ x, y }) {
    return `left: ${x * this.#scale}px; top: ${y * this.#scale}px`;
  }

  /** @param {Circle} circle */
  #circle(circle) {
    const { opens, label, about, step, state, width } = circle;
    const isBox = opens.length > 0;
    const onclick = () => (isBox ? this.intents.open(opens) : this.intents.goTo(step));
    const style = `${this.#at(circle)}; width: ${width * this.#scale}px`;
    const attributes = { class: isBox ? "operation box" : "operation", "data-state": state, style };
    // The Step button reaches every circle, so only the boxes take the keyboard's time.
    const reach = { tabindex: isBox ? 0 : -1, "data-tip": about, onclick };
    return el("button", { ...attributes, ...reach }, label);
  }

  /** @param {Tile} tile  @param {Cell[]} picked */
  #tile(tile, picked) {
    const [width, height] = [tile.width, tile.height].map((each) => Math.round(each * this.#scale));
    const id = `graph-tile-${Math.round(tile.x)}-${Math.round(tile.y)}`;
    const cells = arrayButton(tile, width, height, picked, this.intents.pick, id);
    const classes = ["graph-tile", tile.above && "above", !tile.values && "ahead"];
    const attributes = { class: classes.filter(Boolean).join(" "), style: this.#at(tile) };
    // A gradient's name and verdict come with its numbers.
    if (!tile.values && tile.is_gradient) return "";
    return el(
      "div",
      { ...attributes, "data-name": tile.label },
      caption(tile),
      cells,
      verdictNode(tile),
    );
  }
}
