/** Colouring arrays by sign, and drawing them. */
/** @import {Bytes} from "./types.js" */
/** @import {Numbers} from "./tensors.js" */
import { palette } from "./palette.js";
import { bytesOf } from "./tensors.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {ImageData} image */
export function toCanvas(image) {
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas;
}

const MOST_SIZES = 32;
/** @type {Map<string, {canvas: OffscreenCanvas, image: ImageData}>} */
const lent = new Map();

/**
 * A canvas to draw from at once. Making one costs more than filling it, so a size has only one.
 * @param {ImageData} image
 */
export function onCanvas(image) {
  const size = `${image.width} ${image.height}`;
  const held = lent.get(size) ?? { canvas: toCanvas(image), image };
  if (held.image !== image) held.canvas.getContext("2d")?.putImageData(image, 0, 0);
  held.image = image;
  if (lent.size > MOST_SIZES) lent.clear();
  lent.set(size, held);
  return held.canvas;
}

/**
 * @param {number} width  @param {number} height  @param {(i: number) => number} byteAt 128 is zero.
 */
function signImage(width, height, byteAt) {
  const image = new ImageData(width, height);
  const [pixels, { signs }] = [new Uint32Array(image.data.buffer), palette()];
  for (let i = 0; i < pixels.length; i++) pixels[i] = signs[byteAt(i)];
  return image;
}

/**
 * Numbers as an image, in full colour at ±`scale`.
 * @param {Numbers} numbers  @param {number} width  @param {number} scale
 */
export function numbersImage(numbers, width, scale) {
  const factor = 127 / (scale || 1);
  const byteAt = (/** @type {number} */ i) =>
    128 + Math.round(Math.max(-127, Math.min(127, numbers[i] * factor)));
  return signImage(width, numbers.length / width, byteAt);
}

/**
 * All the maps of a layer, one under another.
 * @type {WeakMap<Bytes, {colours: object, image: ImageData}>}
 */
const strips = new WeakMap();

/**
 * Draw the `index`-th of `maps`, which is (count, size, size).
 * @param {CanvasRenderingContext2D} context
 * @param {Bytes} maps
 * @param {number} index
 * @param {Box} box
 */
export function drawHeatMap(context, maps, index, box) {
  const [count, size] = maps.shape;
  let strip = strips.get(maps);
  if (strip?.colours !== palette()) {
    const bytes = bytesOf(maps);
    strip = { colours: palette(), image: signImage(size, count * size, (i) => bytes[i]) };
    strips.set(maps, strip);
  }
  // The grid's outer points lie on the edges, so the picture runs between pixels' centres.
  const source = /** @type {const} */ ([0.5, index * size + 0.5, size - 1, size - 1]);
  context.drawImage(onCanvas(strip.image), ...source, box.x, box.y, box.width, box.height);
}
