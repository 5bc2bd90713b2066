/** What stands out among the blocks: the pick, what it sees and feeds, and what is pointed at. */
/** @import {Replies, Pick, Scene, State} from "../core/types.js" */
/** @import {Tiles} from "../core/tiles.js" */
/** @import {Block, BlockLayout} from "./block-layout.js" */
import { palette } from "../core/palette.js";
import { cellOf } from "../core/shapes.js";
import { showsGradient } from "../core/stages.js";
import { boxesAround, drawFrames, tileBox, tileOf, traceTiles } from "../core/tiles.js";
import { blockOf, blockWith } from "./block-layout.js";
import { around, drawBoxes, grown } from "./boxes.js";

const VEIL = 0.55;
const SMALL_TILE = 14;

/** Each block that holds some of these cells, once, though several layers may share it.
 * @param {BlockLayout} layout  @param {Record<string, number[]>} cells By place, or by name. */
function byBlock(layout, cells) {
  /** @type {Map<Block, number[]>} */
  const found = new Map();
  for (const [array, own] of Object.entries(cells)) {
    const block = blockWith(layout, isNaN(Number(array)) ? array : Number(array));
    if (block && !block.listed) found.set(block, own);
  }
  return found;
}

/**
 * @param {CanvasRenderingContext2D} context  @param {BlockLayout} layout  @param {State} state
 * @param {Replies["reach"]} reach
 */
export function lightReach(context, layout, state, { sees, feeds }) {
  const { ink, gradient } = palette();
  const [backward, own] = [showsGradient(state), state.pick && blockOf(layout, state.pick)];
  for (const [block, cells] of byBlock(layout, sees)) {
    // A gradient was not made by the filter that made its value.
    if (block !== own && !(backward && block.param)) light(context, block.values, cells, ink);
  }
  for (const [block, cells] of byBlock(layout, feeds)) {
    if (backward && block !== own) light(context, block.gradients, cells, gradient);
    else if (own?.param) light(context, block.values, cells, ink);
  }
}

/** Frame some cells, and veil the rest of their block.
 * @param {CanvasRenderingContext2D} context  @param {Tiles} tiles  @param {number[]} cells
 * @param {string} colour */
function light(context, tiles, cells, colour) {
  const boxes = boxesAround(tiles, cells);
  context.save();
  context.beginPath();
  traceTiles(context, tiles);
  for (const { x, y, width, height } of boxes) context.rect(x, y, width, height);
  Object.assign(context, { fillStyle: palette().card, globalAlpha: VEIL });
  context.fill("evenodd");
  context.restore();
  // Small tiles side by side, such as one filter's channels, take one frame.
  const inARow = boxes.length > 1 && boxes.every(({ y }) => y === boxes[0].y);
  drawFrames(context, inARow && tiles.tileWidth < SMALL_TILE ? [around(boxes)] : boxes, colour, 1);
}

/**
 * @param {CanvasRenderingContext2D} context  @param {{scene: Scene, layout: BlockLayout}} drawing
 * @param {Pick} pick  @param {{gradient?: boolean, colour?: string, strong?: boolean}} look
 */
export function framePick(context, { scene, layout }, pick, look) {
  const { gradient, colour = palette().ink, strong } = look;
  const block = blockOf(layout, pick);
  if (pick.kind === "loss" || !block) return;
  const { cell } = cellOf(scene, pick);
  const tiles = gradient && !block.isPrediction ? block.gradients : block.values;
  if (strong && tiles.count > 1 && tiles.tileWidth >= SMALL_TILE) {
    const tile = grown(tileBox(tiles, tileOf(tiles, cell)), 1);
    drawBoxes(context, [tile], { stroke: colour, line: 1.2, radius: 3 });
  }
  drawFrames(context, boxesAround(tiles, [cell]), colour, strong ? 1.6 : 1);
}
