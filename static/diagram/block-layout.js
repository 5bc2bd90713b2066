/** Where everything goes when values are drawn as blocks of tiles, with their gradients below. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Tiles, Tiling} from "../core/tiles.js" */
/** @import {Pick, Scene} from "../core/types.js" */
import { drawnShape, flattens } from "../core/shapes.js";
import { sizeOf } from "../core/tensors.js";
import { tileShape, tiling, tilings } from "../core/tiles.js";
import { hasTokenPairs, hasTokenRows } from "../core/tokens.js";
import { box } from "./boxes.js";
import { shortName } from "./columns.js";
import { arcsOf, roomForArcs } from "./shortcuts.js";
import { roomBeside, tokenSizes } from "./token-layout.js";

/**
 * @typedef {object} Held A parameter, or the outputs of some layers that take turns in one place.
 * @property {number[]} shape
 * @property {string} [param]
 * @property {number[]} layers Those whose outputs it shows. A parameter's shows none.
 * @property {boolean} [isPrediction] It has no gradient of its own.
 * @property {boolean} [listed] Whether it is so short that its numbers are written out.
 * @property {boolean} [byToken] Whether it has a row for each token.
 * @property {number} [beside] The room that it needs on its right.
 *
 * @typedef {Held & {values: Tiles, gradients: Tiles, slot: Box}} Block `slot` is for its caption.
 * @typedef {{blocks: Block[], box: Box}} Group A layer's parameters and its output.
 *
 * @typedef {object} BlockLayout
 * @property {number} unit Pixels in a unit.
 * @property {number} width
 * @property {number} height
 * @property {Box[]} rows That of the values, and that of the gradients.
 * @property {Group[]} groups The last holds the predictions.
 * @property {Block[]} blocks
 * @property {import("./shortcuts.js").Arc[]} arcs
 */

export const TITLE = 15;
export const TITLE_LETTER = 6.6;
const HEADING = 32;
const SIDE = 18;
const BETWEEN_ROWS = 12;
const LABELLED_GAP = 17;
const BETWEEN_GROUPS = 14;
const BETWEEN_BLOCKS = 4;
const TALLEST_ROW = 190;
const LARGEST_CELL = 11;
const NARROWEST_SLOT = 13;
/** Scores and their gradients are long numbers, so they need more air than predictions. */
const LIST = { pitch: 9.4, pitchOfScores: 12.5, tallest: 17, scores: 46, predictions: 86 };
/** How large a tile is, over the root of its cells along a side: cramped, and plainly legible. */
const [CRAMPED, LEGIBLE] = [4.4, 8];

/**
 * @param {Scene} scene  @param {number} height
 * @param {boolean} sharing Whether a layer that keeps its input's shape takes turns with it.
 * @returns {Held[][]}
 */
function grouped(scene, height, sharing) {
  const last = scene.layers.length;
  /** @param {number} layer  @returns {Held} */
  const output = (layer) => {
    const shape = drawnShape(scene, layer);
    const pitch = layer === last ? LIST.pitch : LIST.pitchOfScores;
    const listed = layer >= last - 1 && shape.length === 1 && shape[0] * pitch <= height;
    const [byToken, isPrediction] = [hasTokenRows(scene, layer), layer === last];
    const beside = scene.text && !listed ? roomBeside(scene, layer) : 0;
    return { shape, layers: [layer], listed, isPrediction, byToken, beside };
  };
  const groups = [[output(-1)]];
  scene.layers.forEach(({ params, shapes, shape }, layer) => {
    const before = /** @type {Held} */ (groups.at(-1)?.at(-1));
    const alike = !params.length && `${shape}` === `${before.shape}`;
    const shares = sharing && layer && alike && !hasTokenPairs(scene, layer);
    if (layer < last - 1 && (shares || flattens(scene, layer))) before.layers.push(layer);
    else {
      const held = params.map((param) => ({ param, shape: shapes[param], layers: [] }));
      groups.push([...held, output(layer)]);
    }
  });
  return [...groups, [output(last)]];
}

/** The sizes that a block can have, the narrowest first.
 * @param {Scene} scene  @param {Held} held  @param {number} height  @returns {Tiling[]} */
function sizesOf(scene, { shape, listed, param, isPrediction, byToken, layers }, height) {
  if (byToken) return tokenSizes(scene, layers[0], height);
  const { count, rows, columns } = tileShape(shape);
  const tall = Math.min(height, rows * (listed ? LIST.tallest : LARGEST_CELL));
  if (listed) return [tiling(shape, 1, isPrediction ? LIST.predictions : LIST.scores, tall)];
  if (shape.length === 1) return [tiling(shape, 1, param ? 7 : 13, tall)];
  if (shape.length === 2) {
    const widths = [26, 40, 64, 100].map((width) => Math.min(width, columns * LARGEST_CELL));
    return widths.map((width) => tiling(shape, 1, width, tall));
  }
  const shares = count > 1 ? [1] : [0.6, 0.7, 0.8, 0.9, 1];
  const largestCell = param ? Math.max(5.6, 21 / rows) : Math.max(LARGEST_CELL, 40 / rows);
  const all = shares.flatMap((share) => tilings(shape, share * height, largestCell));
  const [wide, enough] = param ? [30, LEGIBLE] : [150, CRAMPED];
  const first = all.findIndex((each) => each.width > wide || comfort(each) >= enough);
  return all.slice(first);
}

/** @param {Tiling} tiling */
const comfort = ({ tileWidth, columns }) => tileWidth / Math.sqrt(columns);

/** Flattening makes no new numbers, so it goes unnamed beside others.
 * @param {Scene} scene  @param {Held} held */
export const titledLayers = (scene, { layers }) =>
  layers.filter((layer, k) => !k || !flattens(scene, layer));

/** The room that a group's title needs. @param {Scene} scene  @param {Held[]} group */
function titleWidth(scene, group) {
  const named = titledLayers(scene, group[group.length - 1]);
  const names = named.map((layer) => (scene.layers[layer] ? shortName(scene, layer) : ""));
  return Math.max(30, TITLE_LETTER * names.join("  ").length);
}

/** Give the width to the most cramped blocks first.
 * @param {Scene} scene  @param {Held[][]} groups  @param {number} width  @param {number} height */
function plan(scene, groups, width, height) {
  const blocks = groups.map((group) =>
    group.map((held) => ({ held, sizes: sizesOf(scene, held, height), at: 0 })),
  );
  const slots = (/** @type {number} */ g) =>
    blocks[g].map(({ held: { beside = 0 }, sizes, at }) =>
      Math.max(NARROWEST_SLOT, sizes[at].width + beside),
    );
  const filled = (/** @type {number} */ g) =>
    slots(g).reduce((sum, each) => sum + each + BETWEEN_BLOCKS, -BETWEEN_BLOCKS);
  const widths = () => groups.map((group, g) => Math.max(filled(g), titleWidth(scene, group)));
  const needed = () => widths().reduce((sum, each) => sum + each + BETWEEN_GROUPS, SIDE);
  /** A map says more than a parameter of its size, and one tile is cheap to enlarge.
   * @param {(typeof blocks)[0][0]} block */
  const ease = ({ held, sizes, at }) =>
    comfort(sizes[at]) *
    (held.param ? (sizeOf(held.shape) > 600 ? 3 : 1) : sizes[at].count > 1 ? 1 : 0.5);
  // What has to scroll anyway may as well have larger tiles.
  const room = needed() > width ? 1.2 * needed() : width;
  for (let growing = blocks.flat(); growing.length;) {
    const block = growing.reduce((a, b) => (ease(b) < ease(a) ? b : a));
    block.at++;
    if (block.at < block.sizes.length && needed() <= room) continue;
    block.at--;
    growing = growing.filter((each) => each !== block);
  }
  const maps = blocks.flat().filter(({ held }) => !held.param && held.shape.length > 2);
  const legible = maps.every(({ sizes, at }) => !sizes[at + 1] || comfort(sizes[at]) >= LEGIBLE);
  return { blocks, slots, filled, widths: widths(), needed: needed(), legible };
}

/**
 * @param {Scene} scene  @param {number} pixelsAcross  @param {number} pixelsDown
 * @param {number} unit  @returns {BlockLayout} It is wider than asked if small tiles don't fit.
 */
export function layOutBlocks(scene, pixelsAcross, pixelsDown, unit) {
  const [available, height] = [pixelsAcross / unit, pixelsDown / unit];
  const between = scene.text ? LABELLED_GAP : BETWEEN_ROWS;
  const room = height - HEADING - between - roomForArcs(scene) - 4;
  const row = Math.max(20, Math.min(TALLEST_ROW, room / 2));
  const apart = plan(scene, grouped(scene, row, false), available, row);
  const chosen =
    apart.legible && apart.needed <= available
      ? apart
      : plan(scene, grouped(scene, row, true), available, row);
  const width = Math.max(available, chosen.needed);
  const spare = Math.min(40, (width - chosen.needed) / chosen.blocks.length);
  const top = Math.max(0, room / 2 - row);
  const rows = [0, 1].map((k) => box(0, top + HEADING + k * (row + between), width, row));

  const gap = BETWEEN_GROUPS + spare;
  let left = SIDE + (width - chosen.needed - spare * chosen.blocks.length + gap) / 2;
  const groups = chosen.blocks.map((group, g) => {
    const whole = box(left, top, chosen.widths[g], HEADING + 2 * row + between);
    let x = left + (whole.width - chosen.filled(g)) / 2;
    left += whole.width + gap;
    const blocks = group.map(({ held, sizes, at }, k) => {
      const [size, slotWidth] = [sizes[at], chosen.slots(g)[k]];
      const slot = box(x, top + TITLE, slotWidth, HEADING - TITLE - 3);
      x += slotWidth + BETWEEN_BLOCKS;
      const [values, gradients] = rows.map(({ y }) => ({
        ...size,
        x: slot.x + (slotWidth - size.width - (held.beside ?? 0)) / 2,
        y: y + (row - size.height) / 2,
      }));
      return { ...held, values, gradients, slot };
    });
    return { blocks, box: whole };
  });
  const blocks = groups.flatMap((group) => group.blocks);
  const floor = rows[1].y + row + 2;
  /** @param {number} layer */
  const foot = (layer) => {
    if (scene.layers[layer].kind === "Scores") {
      // Attention's shortcut leaves from the values, which are the last third of its input.
      const { x, width } = /** @type {Block} */ (blockWith({ blocks }, layer - 1)).values;
      return [x + (5 * width) / 6, floor];
    }
    const { layers, slot } = /** @type {Block} */ (blockWith({ blocks }, layer));
    return [slot.x + (slot.width * (layers.indexOf(layer) + 0.5)) / layers.length, floor];
  };
  return { unit, width, height, rows, groups, blocks, arcs: arcsOf(scene, foot, floor) };
}

/** The block of a layer's output, or of a parameter.
 * @param {{blocks: Block[]}} layout  @param {number | string} array */
export const blockWith = ({ blocks }, array) =>
  blocks.find(
    ({ param, layers }) => param === array || layers.includes(/** @type {any} */ (array)),
  );

/** @param {BlockLayout} layout  @param {Pick} pick */
export const blockOf = (layout, pick) =>
  pick.kind === "loss"
    ? undefined
    : blockWith(layout, pick.kind === "param" ? pick.name : pick.layer);
