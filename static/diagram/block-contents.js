/** What a block shows at the present stage. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Numbers} from "../core/tensors.js" */
/** @import {Pick, Scene} from "../core/types.js" */
/** @import {Block} from "./block-layout.js" */
import { holderOf, isImage } from "../core/shapes.js";
import { drawnRun } from "../core/state.js";
import { flat, indexOf } from "../core/tensors.js";
import { MASKED } from "../core/tiles.js";

/**
 * Of the layers that take turns in a block: a new pick's, or else the one that the stage fills in
 * or reads, or else an older pick's, or else the first.
 * @param {Block} block  @param {Reading} reading
 */
export function shownLayer({ layers }, { current, state: { pick, cursor } }) {
  const picked = pick?.kind === "value" ? pick.layer : NaN;
  const layer = current?.phase === "forward" || current?.phase === "backward" ? current.layer : NaN;
  const staged = current?.phase === "backward" ? [layer - 1, layer] : [layer, layer - 1];
  const wanted = pick?.side?.cursor === cursor ? [picked, ...staged] : [...staged, picked];
  return wanted.find((each) => layers.includes(each)) ?? layers[0];
}

/**
 * Each is null until its stage is reached.
 * @param {Block} block  @param {Reading} reading
 * @returns {{values: Numbers | null, gradients: Numbers | null, ink: boolean}}
 */
export function contentsOf(block, reading) {
  const { param } = block;
  if (param) {
    const wire = reading.updated(param) ?? drawnRun(reading.state)?.params[param];
    const gradient = reading.paramGradient(param);
    return { values: wire ? flat(wire) : null, gradients: gradient && flat(gradient), ink: false };
  }
  const [layer, { scene }] = [shownLayer(block, reading), reading.state];
  const ink = !!scene && isImage(scene, layer);
  const values = scene?.layers[layer]?.kind === "CausalMask" ? masked(reading, layer) : undefined;
  return { values: values ?? reading.values(layer), gradients: reading.gradients(layer), ink };
}

/** In a glance, rounding beside −∞ leaves nothing of the other scores, so they come from before.
 * @param {Reading} reading  @param {number} layer */
function masked(reading, layer) {
  const [after, before] = [reading.values(layer), reading.values(layer - 1)];
  return before && after?.map((score, k) => (score < MASKED / 2 ? MASKED : before[k]));
}

/** @param {Block} block  @param {number} layer  @param {number} cell  @returns {Pick} */
export const pickIn = ({ param, shape }, layer, cell) =>
  param
    ? { kind: "param", name: param, index: indexOf(shape, cell) }
    : { kind: "value", layer, index: cell };

/** Whether the stage fills in a block's values, or its gradients.
 * @param {Block} block  @param {Scene} scene  @param {Reading} reading */
export function filledNow({ param, layers }, scene, { current }) {
  const { phase, layer = NaN } = current ?? {};
  const [forward, backward] = [phase === "batch" || phase === "forward", phase === "backward"];
  return param
    ? { values: phase === "update", gradients: backward && layer === holderOf(scene, param) }
    : {
        values: forward && layers.includes(layer),
        gradients: backward && layers.includes(layer - 1),
      };
}

/** For each row that a block is drawn in: whether that is the gradients'. @param {Block} block */
export const sidesOf = ({ isPrediction }) => (isPrediction ? [false] : [false, true]);
