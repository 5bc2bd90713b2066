/** A shortcut: an arc under the columns, from its Branch to its Add. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Scene} from "../core/types.js" */
import { palette } from "../core/palette.js";

/**
 * It drops from `start` to the height `lane`, and rises to `end`.
 * @typedef {{branch: number, add: number, start: number[], end: number[], lane: number}} Arc
 */

const LANE = 15;
const PLUS = 5.5;

/** Each one's ends, and how many levels of others it goes around. @param {Scene} scene */
function shortcutsOf({ layers }) {
  const pairs = layers.flatMap(({ shortcut }, i) => (shortcut?.[0] === i ? [shortcut] : []));
  /** @param {number[]} pair  @returns {number} */
  const levelOf = ([branch, add]) =>
    Math.max(0, ...pairs.filter(([b]) => branch < b && b < add).map((each) => 1 + levelOf(each)));
  return pairs.map((pair) => ({ branch: pair[0], add: pair[1], level: levelOf(pair) }));
}

/** The height that they need under the columns. @param {Scene} scene */
export const roomForArcs = (scene) =>
  Math.max(0, ...shortcutsOf(scene).map(({ level }) => LANE * (level + 1) + 4));

/**
 * @param {Scene} scene  @param {(layer: number) => number[]} foot The point under a layer's output.
 * @param {number} floor  @returns {Arc[]}
 */
export function arcsOf(scene, foot, floor) {
  return shortcutsOf(scene).map(({ branch, add, level }) => {
    const lane = floor + LANE * (level + 1) - 3;
    return { branch, add, start: foot(branch), end: foot(add), lane };
  });
}

/**
 * It is lit while it holds something: a value from its Branch on, a gradient from its Add back.
 * @param {CanvasRenderingContext2D} context  @param {Arc} arc  @param {Reading} reading
 * @param {number} flow It runs from 0 to 1 as a stage plays out.
 */
export function drawArc(context, { branch, add, start, end, lane }, { current, state }, flow) {
  const { ink, gradient, muted, card, font } = palette();
  const layer = current?.layer ?? -1;
  const [lit, active] = [branch <= layer && layer <= add, layer === branch || layer === add];
  const backward = lit && current?.phase === "backward";
  const [[x0, y0], [x1, y1]] = [start, end];
  const radius = Math.min(12, (x1 - x0) / 2);
  context.save();
  context.strokeStyle = backward ? gradient : lit ? ink : muted;
  context.lineWidth = active ? 2.4 : lit ? 1.6 : 1;
  if (backward || (active && flow < 1)) context.setLineDash([6, 4]);
  context.lineDashOffset = (backward ? 40 : -40) * flow;
  context.beginPath();
  context.moveTo(x0, y0);
  context.arcTo(x0, lane, x1, lane, radius);
  context.arcTo(x1, lane, x1, y1, radius);
  context.lineTo(x1, y1);
  context.stroke();

  const x = Math.max((x0 + x1) / 2, x1 - radius - PLUS);
  context.setLineDash([]);
  Object.assign(context, { fillStyle: card, lineWidth: lit ? 1.5 : 1 });
  context.beginPath();
  context.arc(x, lane, PLUS, 0, 2 * Math.PI);
  context.fill();
  if (state.scene?.layers[add].kind === "WeightedSum") {
    // Attention's shortcut carries its values, and nothing is added to them.
    Object.assign(context, { font: `8px ${font}`, textAlign: "center", textBaseline: "middle" });
    Object.assign(context, { fillStyle: context.strokeStyle }).fillText("V", x, lane + 0.7);
  } else {
    context.moveTo(x - 3, lane);
    context.lineTo(x + 3, lane);
    context.moveTo(x, lane - 3);
    context.lineTo(x, lane + 3);
  }
  context.stroke();
  context.restore();
}
