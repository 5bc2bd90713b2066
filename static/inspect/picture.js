/** An array as tiles in the panel, with its numbers where they fit, and frames around some cells. */
/** @import {Child} from "../core/dom.js" */
/** @import {Numbers} from "../core/tensors.js" */
/** @import {Colouring, Tiling} from "../core/tiles.js" */
import { el, freshContext, rem } from "../core/dom.js";
import { short } from "../core/format.js";
import { palette } from "../core/palette.js";
import { largest } from "../core/tensors.js";
import { boxesAround, cellAt, drawFrames, drawTiles } from "../core/tiles.js";

const NUMBERED_REM = 2.1;
/** Room for a frame around an outer cell. */
const MARGIN = 3;

export class Picture {
  canvas = el("canvas", { class: "tiles", role: "img" });

  /** @param {Tiling} size  @param {Numbers} numbers  @param {Colouring} colouring */
  constructor(size, numbers, colouring = {}) {
    this.tiles = { ...size, x: MARGIN, y: MARGIN };
    this.numbers = numbers;
    this.numbered = size.tileWidth / size.columns >= NUMBERED_REM * rem();
    // Numbers must be readable on the strongest colour.
    this.colouring = this.numbered ? { scale: 2 * largest(numbers) || 1 } : colouring;
    const [width, height] = [size.width, size.height].map((side) => Math.ceil(side) + 2 * MARGIN);
    this.size = { width, height };
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
  }

  /** @param {Iterable<number>} framed */
  draw(framed = []) {
    const { tiles, numbers, size } = this;
    const context = freshContext(this.canvas, size.width, size.height);
    drawTiles(context, tiles, numbers, this.colouring);
    const { ink, card, font } = palette();
    Object.assign(context, { font: `${0.72 * rem()}px ${font}`, textAlign: "center" });
    Object.assign(context, {
      textBaseline: "middle",
      fillStyle: ink,
      strokeStyle: card,
      lineWidth: 1,
    });
    for (let cell = 0; this.numbered && cell < numbers.length; cell++) {
      const [{ x, y, width, height }] = boxesAround(tiles, [cell]);
      context.strokeRect(x, y, width, height);
      context.fillText(short(numbers[cell]), x + width / 2, y + height / 2, width - 2);
    }
    drawFrames(context, boxesAround(tiles, framed), ink);
  }

  /** The cell under a pointer, or −1. @param {MouseEvent} event */
  cellAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return cellAt(this.tiles, clientX - left, clientY - top, MARGIN);
  }

  /** @param {(cell: number) => void} picked */
  onPick(picked) {
    this.canvas.addEventListener("click", (event) => {
      if (this.cellAt(event) >= 0) picked(this.cellAt(event));
    });
  }

  /** @param {string} caption  @param {boolean} gradient  @returns {Child} */
  figure(caption, gradient) {
    this.canvas.ariaLabel ??= caption;
    const text = el("figcaption", { class: gradient ? "note gradient" : "note" }, caption);
    return el("figure", {}, this.canvas, text);
  }
}

/** @param {string} text */
export const sign = (text) => el("span", { class: "sign" }, text);
