/** One shaded matrix, with its numbers where they fit, and a frame that marks some of its cells. */
import { el, freshContext, rem } from "../core/dom.js";
import { short } from "../core/format.js";
import { mix, palette, rgb } from "../core/palette.js";
import { largest } from "../core/tensors.js";

export const NUMBER_CELL_REM = { width: 3, height: 1.05 };
const STRONGEST = 0.5;

/**
 * @typedef {object} Matrix
 * @property {number} rows
 * @property {number} columns
 * @property {import("../core/tensors.js").Numbers} numbers As stored, for the scale of the shading.
 * @property {(row: number, column: number) => number} at
 * @property {boolean} repeated Whether its rows are one row, repeated by broadcasting.
 */

/** @param {Matrix} matrix  @param {number} strongest How much colour the largest number gets. */
function shading({ rows, columns, numbers, at, repeated }, strongest) {
  const [zero, up, down] = [palette().sunken, palette().positive, palette().negative].map(rgb);
  const [image, scale] = [new ImageData(columns, rows), largest(numbers) || 1];
  for (let row = 0, k = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, k += 4) {
      const value = at(row, column);
      image.data.set(mix(zero, value < 0 ? down : up, (strongest * Math.abs(value)) / scale), k);
      image.data[k + 3] = repeated && row ? 90 : 255;
    }
  }
  const canvas = el("canvas", { width: columns, height: rows });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

export class Grid {
  frame = el("i", { class: "frame", hidden: true });

  /** @param {Matrix} matrix  @param {number} width  @param {number} height */
  constructor(matrix, width, height) {
    this.matrix = matrix;
    const { rows, columns } = matrix;
    const [across, down] = [width / columns, height / rows];
    const numbered =
      across + 0.5 >= NUMBER_CELL_REM.width * rem() && down + 0.5 >= NUMBER_CELL_REM.height * rem();
    const canvas = el("canvas", { "aria-hidden": "true" });
    const context = freshContext(canvas, width, height);
    context.imageSmoothingEnabled = Math.min(across, down) < 1;
    context.drawImage(shading(matrix, numbered ? STRONGEST : 0.9), 0, 0, width, height);
    context.fillStyle = palette().card;
    if (Math.min(across, down) >= 5) {
      for (let k = 1; k < columns; k++) context.fillRect(Math.round(k * across), 0, 1, height);
      for (let k = 1; k < rows; k++) context.fillRect(0, Math.round(k * down), width, 1);
    }
    if (numbered) this.#write(context, across, down);
    this.node = el("div", { class: "grid" }, canvas, this.frame);
    Object.assign(this.node.style, { width: `${width}px`, height: `${height}px` });
  }

  /** @param {CanvasRenderingContext2D} context  @param {number} across  @param {number} down */
  #write(context, across, down) {
    const { rows, columns, at, repeated } = this.matrix;
    const font = `${0.74 * rem()}px ${palette().font}`;
    Object.assign(context, { font, textAlign: "right", textBaseline: "middle" });
    for (let row = 0; row < rows; row++) {
      context.fillStyle = repeated && row ? palette().muted : palette().ink;
      for (let column = 0; column < columns; column++) {
        context.fillText(short(at(row, column)), (column + 1) * across - 3, (row + 0.56) * down);
      }
    }
  }

  /**
   * Frame one row, one column or one cell; null means all of them.
   * @param {number | null} row  @param {number | null} column
   */
  mark(row, column) {
    /** @param {number | null} k  @param {number} count */
    const span = (k, count) =>
      (k === null ? [0, 100] : [(100 * k) / count, 100 / count]).map((share) => `${share}%`);
    const [[top, height], [left, width]] = [
      span(row, this.matrix.rows),
      span(column, this.matrix.columns),
    ];
    Object.assign(this.frame.style, { top, height, left, width });
    Object.assign(this.frame.dataset, { row: row ?? "all", column: column ?? "all" });
    this.frame.hidden = false;
  }

  /** The row and column under a pointer. @param {MouseEvent} event */
  cellAt({ clientX, clientY }) {
    const { left, top, width, height } = this.node.getBoundingClientRect();
    /** @param {number} share  @param {number} count */
    const index = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    return [
      index((clientY - top) / height, this.matrix.rows),
      index((clientX - left) / width, this.matrix.columns),
    ];
  }
}
