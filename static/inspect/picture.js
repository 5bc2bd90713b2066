/** An array as tiles, with its numbers where they fit, and frames around some cells. */
/** @import {Numbers} from "../core/tensors.js" */
/** @import {Colouring, Tiling} from "../core/tiles.js" */
import { el, freshContext, rem } from "../core/dom.js";
import { short } from "../core/format.js";
import { palette } from "../core/palette.js";
import { largest } from "../core/tensors.js";
import { boxesAround, cellAt, drawTiles } from "../core/tiles.js";
import { moveFor } from "../diagram/input.js";

/** A cell that has room for any number. In a slightly narrower one, long numbers are squeezed. */
export const NUMBER_CELL_REM = { width: 3, height: 1.05 };
const NARROWEST_NUMBERED = 0.85;
const SMALLEST_RULED = 5;

export class Picture {
  #canvas = el("canvas", { "aria-hidden": "true" });
  node = el("div", { class: "grid" }, this.#canvas);

  /**
   * @param {Tiling} size  @param {Numbers} numbers
   * @param {Colouring & {repeated?: boolean}} look Rows that only repeat the first are pale.
   */
  constructor(size, numbers, look = {}) {
    const tiles = (this.tiles = { ...size, x: 0, y: 0 });
    const { width, height, rows, columns, tileWidth, tileHeight } = size;
    const [across, down] = [tileWidth / columns, tileHeight / rows];
    const numbered =
      across >= NARROWEST_NUMBERED * NUMBER_CELL_REM.width * rem() &&
      down + 0.5 >= NUMBER_CELL_REM.height * rem();
    this.node.classList.toggle("numbered", numbered);
    const context = freshContext(this.#canvas, width, height);
    // Numbers must be readable on the strongest colour.
    const pale = { scale: 2 * (look.scale ?? largest(numbers)) || 1 };
    drawTiles(context, tiles, numbers, numbered ? pale : look);
    const { ink, card, font } = palette();
    context.fillStyle = card;
    if (size.count === 1 && !look.ink && Math.min(across, down) >= SMALLEST_RULED) {
      for (let k = 1; k < columns; k++) context.fillRect(Math.round(k * across), 0, 1, height);
      for (let k = 1; k < rows; k++) context.fillRect(0, Math.round(k * down), width, 1);
    }
    Object.assign(context, { font: `${0.74 * rem()}px ${font}`, fillStyle: ink });
    Object.assign(context, { textAlign: "right", textBaseline: "middle" });
    for (let cell = 0; numbered && cell < numbers.length; cell++) {
      const [{ x, y }] = boxesAround(tiles, [cell]);
      context.fillText(short(numbers[cell]), x + across - 3, y + 0.56 * down, across - 6);
    }
    Object.assign(context, { fillStyle: card, globalAlpha: 0.5 });
    if (look.repeated) context.fillRect(0, down, width, height);
    Object.assign(this.node.style, { width: `${width}px`, height: `${height}px` });
  }

  /** Frame these cells, with one frame in each tile. @param {Iterable<number>} cells */
  mark(cells) {
    const frames = boxesAround(this.tiles, cells).map(({ x, y, width, height }) => {
      const style = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
      return el("i", { class: "frame", style });
    });
    for (const old of this.node.querySelectorAll(".frame")) old.remove();
    this.node.append(...frames);
  }

  /** The cell under a pointer, or −1. @param {MouseEvent} event */
  cellAt({ clientX, clientY }) {
    const { left, top, width } = this.node.getBoundingClientRect();
    const zoom = width / this.tiles.width;
    return cellAt(this.tiles, (clientX - left) / zoom, (clientY - top) / zoom, 3);
  }

  /** @param {(cell: number) => void} picked  @param {"click" | "pointermove" | "pointerdown"} type */
  onPick(picked, type = "click") {
    this.node.addEventListener(type, (event) => {
      if (this.cellAt(event) >= 0) picked(this.cellAt(event));
    });
  }

  /** Make it the result that the arrow keys move through.
   * @param {string} label  @param {(by: number[]) => void} move By rows, columns and tiles. */
  onKeys(label, move) {
    const attributes = { id: "matrix-result", tabIndex: 0, role: "application", ariaLabel: label };
    Object.assign(this.node, attributes).addEventListener("keydown", (event) => {
      const by = moveFor(event.key, true);
      if (!by) return;
      event.preventDefault();
      move(by);
    });
  }

  /** @param {string} caption  @param {boolean} gradient */
  figure(caption, gradient) {
    this.node.role ??= "img";
    this.node.ariaLabel ??= caption;
    const text = el("figcaption", { class: gradient ? "note gradient" : "note" }, caption);
    return el("figure", {}, this.node, text);
  }
}

/** @param {string} text */
export const sign = (text) => el("span", { class: "sign" }, text);
