/** An array of any rank as a picture: its last two axes make a tile, and the others count tiles. */
/** @import {Box} from "./heatmaps.js" */
/** @import {Numbers} from "./tensors.js" */
import { onCanvas } from "./heatmaps.js";
import { palette } from "./palette.js";
import { largest, sizeOf } from "./tensors.js";

/**
 * @typedef {object} Tiling
 * @property {number} count Of tiles, each of which has `rows` × `columns` cells.
 * @property {number} rows
 * @property {number} columns
 * @property {number} across Tiles in a row.
 * @property {number} tileWidth
 * @property {number} tileHeight
 * @property {number} gap
 * @property {number} width
 * @property {number} height
 *
 * @typedef {Tiling & {x: number, y: number}} Tiles
 * @typedef {{ink?: boolean, quiet?: boolean, scale?: number}} Colouring `ink` is for pixels,
 *   which have no sign, and `quiet` is paler.
 */

/** The score that stands for −∞ after attention's mask. Its cell is left empty. */
export const MASKED = -1e30;

/** A vector is one column. @param {number[]} shape */
export function tileShape(shape) {
  const [rows, columns = 1] = shape.slice(-2);
  return { count: sizeOf(shape.slice(0, -2)), rows, columns };
}

/** @param {number} side */
const gapFor = (side) => (side >= 24 ? 3 : side >= 12 ? 2 : side >= 4.5 ? 1 : 0);

/**
 * @param {number[]} shape  @param {number} across
 * @param {number} tileWidth  @param {number} tileHeight  @returns {Tiling}
 */
export function tiling(shape, across, tileWidth, tileHeight, gap = 0) {
  const tiles = tileShape(shape);
  const width = across * (tileWidth + gap) - gap;
  const height = Math.ceil(tiles.count / across) * (tileHeight + gap) - gap;
  return { ...tiles, across, tileWidth, tileHeight, gap, width, height };
}

/**
 * Each way to fill a height with square cells, the narrowest first. A row of tiles never breaks
 * within the axis before them, so a filter's channels stay together.
 * @param {number[]} shape  @param {number} height  @param {number} largestCell
 */
export function tilings(shape, height, largestCell) {
  const { count, rows, columns } = tileShape(shape);
  const together = shape.length > 3 ? shape[shape.length - 3] : 1;
  /** @type {Tiling[]} */
  const found = [];
  for (let across = together; across <= count; across += together) {
    const down = Math.ceil(count / across);
    const gap = gapFor(Math.min(height / down - 1, largestCell * rows));
    const side = (height - (down - 1) * gap) / down;
    const cell = Math.min(largestCell, side / rows);
    if (cell * rows > (found.at(-1)?.tileHeight ?? 0) + 1e-9) {
      found.push(tiling(shape, across, cell * columns, cell * rows, gap));
    }
  }
  return found;
}

/**
 * The largest tiles that a box has room for. A long matrix is squeezed, lest it be a line.
 * @param {number[]} shape  @param {number} width  @param {number} height
 * @param {number} largestCell
 */
export function fitted(shape, width, height, largestCell) {
  const { count, rows, columns } = tileShape(shape);
  if (count === 1 && Math.max(rows / columns, columns / rows) > 3) {
    const cell = Math.min(largestCell, height / 6);
    return tiling(shape, 1, Math.min(width, columns * cell), Math.min(height, rows * cell));
  }
  const shrunk = tilings(shape, height, largestCell).map((each) => {
    const share = Math.min(1, width / each.width);
    return tiling(
      shape,
      each.across,
      share * each.tileWidth,
      share * each.tileHeight,
      share * each.gap,
    );
  });
  return shrunk.reduce((best, each) => (each.tileHeight > best.tileHeight ? each : best));
}

/** @param {Tiles} tiles  @param {number} tile  @returns {Box} */
export function tileBox({ x, y, across, tileWidth, tileHeight, gap }, tile) {
  const [row, column] = [Math.floor(tile / across), tile % across];
  const [left, top] = [x + column * (tileWidth + gap), y + row * (tileHeight + gap)];
  return { x: left, y: top, width: tileWidth, height: tileHeight };
}

/** The tile that holds a cell. @param {Tiling} tiling  @param {number} cell */
export const tileOf = ({ rows, columns }, cell) => Math.floor(cell / (rows * columns));

/** In each tile that holds some of `cells`, the box around them.
 * @param {Tiles} tiles  @param {Iterable<number>} cells  @returns {Box[]} */
export function boxesAround(tiles, cells) {
  const { rows, columns, tileWidth, tileHeight } = tiles;
  /** @type {Map<number, number[]>} */
  const spans = new Map();
  for (const cell of cells) {
    const [tile, row, column] = [
      tileOf(tiles, cell),
      Math.floor(cell / columns) % rows,
      cell % columns,
    ];
    const [top, left, low, right] = spans.get(tile) ?? [row, column, row, column];
    const { min, max } = Math;
    spans.set(tile, [min(top, row), min(left, column), max(low, row), max(right, column)]);
  }
  const [across, down] = [tileWidth / columns, tileHeight / rows];
  return [...spans].map(([tile, [top, left, low, right]]) => {
    const { x, y } = tileBox(tiles, tile);
    const [width, height] = [(right - left + 1) * across, (low - top + 1) * down];
    return { x: x + left * across, y: y + top * down, width, height };
  });
}

/** The cell at a point, or the nearest one within `reach`; or else −1.
 * @param {Tiles} tiles  @param {number} x  @param {number} y */
export function cellAt(tiles, x, y, reach = 0) {
  const { across, rows, columns, tileWidth, tileHeight, gap, count, width, height } = tiles;
  const [right, down] = [x - tiles.x, y - tiles.y];
  if (Math.min(right, down, width - right, height - down) < -reach) return -1;
  /** @param {number} at  @param {number} whole  @param {number} side  @param {number} cells */
  const along = (at, whole, side, cells) => {
    const within = Math.max(0, Math.min(at, whole - 1e-6));
    const tile = Math.floor(within / (side + gap));
    return [tile, Math.min(cells - 1, Math.floor(((within - tile * (side + gap)) / side) * cells))];
  };
  const [tileRow, row] = along(down, height, tileHeight, rows);
  const [tileColumn, column] = along(right, width, tileWidth, columns);
  const tile = tileRow * across + tileColumn;
  return tile < count ? (tile * rows + row) * columns + column : -1;
}

/** The cell so many rows, columns and tiles on. Each goes round at its end.
 * @param {number[]} shape  @param {number} cell  @param {number[]} by */
export function movedCell(shape, cell, [down, across, tiles = 0]) {
  const { count, rows, columns } = tileShape(shape);
  const round = (/** @type {number} */ at, /** @type {number} */ size) => (at + size) % size;
  const tile = round(Math.floor(cell / (rows * columns)) + tiles, count);
  const row = round((Math.floor(cell / columns) % rows) + down, rows);
  return (tile * rows + row) * columns + round((cell % columns) + across, columns);
}

/** The size that is drawn in full colour. A few large numbers must not leave the rest pale.
 * @param {Numbers} numbers */
export function scaleOf(numbers) {
  let [sum, count, most] = [0, 0, 0];
  for (let i = 0; i < numbers.length; i++) {
    const size = numbers[i] === MASKED ? 0 : Math.abs(numbers[i]);
    if (size) [sum, count, most] = [sum + size, count + 1, Math.max(most, size)];
  }
  return Math.min(most, (3.5 * sum) / count) || 1;
}

/** All the tiles in their places, with a pixel for each cell.
 * @param {Tiling} tiling  @param {Numbers} numbers  @param {Colouring} colouring */
function mosaic(
  { count, rows, columns, across },
  numbers,
  { ink, quiet, scale = ink ? Math.max(1, largest(numbers)) : scaleOf(numbers) },
) {
  const image = new ImageData(across * columns, Math.ceil(count / across) * rows);
  const pixels = new Uint32Array(image.data.buffer);
  const [colours, factor] = [palette()[ink ? "inks" : quiet ? "signs" : "vivid"], 127 / scale];
  for (let tile = 0, cell = 0; tile < count; tile++) {
    const corner = Math.floor(tile / across) * rows * image.width + (tile % across) * columns;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++, cell++) {
        if (numbers[cell] === MASKED) continue;
        const level = Math.max(-127, Math.min(127, numbers[cell] * factor));
        pixels[corner + row * image.width + column] = colours[128 + Math.round(level)];
      }
    }
  }
  return image;
}

/** Add the tiles' outlines to the path. @param {CanvasRenderingContext2D} context  @param {Tiles} tiles */
export function traceTiles(context, tiles) {
  const boxes = tiles.gap
    ? Array.from({ length: tiles.count }, (_, k) => tileBox(tiles, k))
    : [tiles];
  for (const { x, y, width, height } of boxes) {
    context.roundRect(x, y, width, height, Math.min(width, height) >= 12 ? 2.5 : 0);
  }
}

/**
 * With no numbers, the tiles are blank.
 * @param {CanvasRenderingContext2D} context  @param {Tiles} tiles  @param {Numbers | null} numbers
 * @param {Colouring} [colouring]
 */
export function drawTiles(context, tiles, numbers, colouring = {}) {
  const { count, rows, columns, across, tileWidth, tileHeight, gap } = tiles;
  context.save();
  context.beginPath();
  if (!numbers) {
    traceTiles(context, tiles);
    context.fillStyle = palette().sunken;
    context.fill();
  } else {
    const source = onCanvas(mosaic(tiles, numbers, colouring));
    const pixels = context.getTransform().a * Math.min(tileWidth / columns, tileHeight / rows);
    context.imageSmoothingEnabled = pixels < 1 && rows < 3 * columns;
    if (gap > 1) {
      traceTiles(context, tiles);
      context.clip();
    }
    if (!gap) context.drawImage(source, tiles.x, tiles.y, tiles.width, tiles.height);
    for (let tile = 0; gap && tile < count; tile++) {
      const { x, y, width, height } = tileBox(tiles, tile);
      const [left, top] = [(tile % across) * columns, Math.floor(tile / across) * rows];
      context.drawImage(source, left, top, columns, rows, x, y, width, height);
    }
  }
  context.restore();
}

/** A frame that shows on any colour, and is never too small to see.
 * @param {CanvasRenderingContext2D} context  @param {Box[]} boxes  @param {string} colour */
export function drawFrames(context, boxes, colour, line = 1.3) {
  context.beginPath();
  for (const { x, y, width, height } of boxes) {
    const [across, down] = [width, height].map((side) => Math.max(side + line, 4.5));
    context.rect(x + (width - across) / 2, y + (height - down) / 2, across, down);
  }
  Object.assign(context, { strokeStyle: palette().card, lineWidth: line + 1.4, lineJoin: "round" });
  context.stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: line });
  context.stroke();
}
