/** Pictures, shrunk to small squares and written as a table of pixels. */
/** @import {Sorted} from "./folder.js" */

const SIDE = 28;
const AREA = SIDE * SIDE;
const COLOURS = ["red", "green", "blue"];
/** A JPEG of a grey picture strays from grey by a few levels. */
const [LEAST_CHROMA, LEAST_COLOURED] = [4, 0.02];

/** @typedef {Sorted & {levels: Uint8ClampedArray}} Shrunk The red square, then the green and the blue. */

/** Making a canvas costs more than filling it, so all the pictures share one. */
const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true })
);

/** @param {number} length */
const upTo = (length) => Array.from({ length }, (_, i) => i);

/** @param {number[]} values */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The places of a picture's outermost pixels. @param {number} width  @param {number} height */
const edgeOf = (width, height) =>
  upTo(width * height).filter((i) => i < width || i >= width * (height - 1) || (i + 1) % width < 2);
const EDGE = edgeOf(SIDE, SIDE);

/** White, unless what is drawn on it is so light that it would vanish. @param {Uint8ClampedArray} rgba */
function backdropOf(rgba) {
  let light = 0;
  for (let i = 0; i < rgba.length; i += 4) {
    light += rgba[i + 3] * (Math.min(rgba[i], rgba[i + 1], rgba[i + 2]) - 200);
  }
  return light > 0 ? 0 : 255;
}

/** In the middle of the square, with the colour of its edge around it. @param {ImageData} image */
function squared({ data, width, height }) {
  const [levels, backdrop] = [new Uint8ClampedArray(3 * AREA), backdropOf(data)];
  const corner = Math.floor((SIDE - height) / 2) * SIDE + Math.floor((SIDE - width) / 2);
  const edge = edgeOf(width, height);
  for (const channel of COLOURS.keys()) {
    const at = (/** @type {number} */ i) =>
      backdrop + ((data[4 * i + channel] - backdrop) * data[4 * i + 3]) / 255;
    const square = levels.subarray(channel * AREA, (channel + 1) * AREA).fill(mean(edge.map(at)));
    for (let i = 0; i < width * height; i++) {
      square[corner + Math.floor(i / width) * SIDE + (i % width)] = at(i);
    }
  }
  return levels;
}

/** The whole picture, upright and with its aspect kept. It throws if the browser can't decode it.
 * @param {Blob} file */
export async function shrink(file) {
  const whole = await createImageBitmap(file);
  const scale = SIDE / Math.max(whole.width, whole.height);
  const [width, height] = [whole.width, whole.height].map((n) => Math.round(n * scale) || 1);
  const size = { resizeWidth: width, resizeHeight: height };
  const small = await createImageBitmap(whole, { ...size, resizeQuality: "high" });
  whole.close();
  context.clearRect(0, 0, SIDE, SIDE);
  context.drawImage(small, 0, 0);
  small.close();
  return squared(context.getImageData(0, 0, width, height));
}

/** @param {Shrunk} picture */
function isColoured({ levels }) {
  let chroma = 0;
  for (let i = 0; i < 2 * AREA; i++) chroma += Math.abs(levels[i] - levels[i + AREA]);
  return chroma / AREA > LEAST_CHROMA;
}

/** @param {Uint8ClampedArray} levels  @param {number} i */
const greyAt = (levels, i) => Math.round((levels[i] + levels[AREA + i] + levels[2 * AREA + i]) / 3);

/** @param {string} text */
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/**
 * The lines of a CSV file. Grey pictures have one value a pixel, which is 0 for the background
 * whether that is light or dark, as in MNIST. app/data/tables/pixels.py reads these names.
 * @param {Shrunk[]} pictures
 */
export function* pixelTable(pictures) {
  const coloured = pictures.filter(isColoured).length > LEAST_COLOURED * pictures.length;
  const onPaper =
    mean(pictures.map(({ levels }) => mean(EDGE.map((i) => greyAt(levels, i))))) > 127;
  const places = upTo(AREA);
  const names = (coloured ? COLOURS : ["ink"]).flatMap((channel) =>
    places.map((i) => `${channel}_${Math.floor(i / SIDE) + 1}_${(i % SIDE) + 1}`),
  );
  const divided = new Set(pictures.map(({ split }) => split)).size > 1;
  yield `\ufeff${["class", "file", ...(divided ? ["split"] : []), ...names].join()}\n`;
  for (const { label, path, split, levels } of pictures) {
    const values = coloured
      ? levels
      : places.map((i) => (onPaper ? 255 - greyAt(levels, i) : greyAt(levels, i)));
    yield `${[quoted(label), quoted(path), ...(divided ? [split] : []), values.join()].join()}\n`;
  }
}
