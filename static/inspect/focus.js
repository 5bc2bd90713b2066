/** Which stage explains a pick, and which of a stage's numbers to work through. */
/** @import {Stage} from "../core/stages.js" */
/** @import {Pick, Place, Sheet, Topic, View} from "./types.js" */
import { cursorOf, stagesOf } from "../core/stages.js";
import { flat, row, shapeOf } from "../core/tensors.js";
import { keyOf } from "../diagram/columns.js";
import { layerOf, traced, variablesOf } from "./variables.js";
import { Working } from "./working.js";

/**
 * The cursors of the stages that work a pick out, or use it if it is a parameter.
 * @param {Sheet} sheet  @param {Pick} pick
 */
export function homesOf(sheet, pick) {
  const { scene } = sheet;
  const last = scene.layers.length;
  const layer =
    pick.kind === "param" ? layerOf(sheet, pick.name) : pick.kind === "loss" ? last : pick.layer;
  const forward = layer < 0 ? 0 : cursorOf(scene, "forward", layer);
  const backward = cursorOf(
    scene,
    "backward",
    pick.kind === "value" ? Math.min(layer + 1, last) : layer,
  );
  return pick.kind === "param"
    ? [forward, backward, stagesOf(scene).length - 1]
    : [forward, backward];
}

/** @param {string[]} frozen  @param {Pick & {kind: "param"}} pick */
export const isFrozen = (frozen, pick) =>
  frozen.includes(pick.name) || frozen.includes(keyOf(pick));

/** @param {ArrayLike<number> & Iterable<number>} numbers */
function largestAt(numbers) {
  let best = 0;
  for (let k = 1; k < numbers.length; k++)
    if (Math.abs(numbers[k]) > Math.abs(numbers[best])) best = k;
  return best;
}

/**
 * The picked parameter, or else the weight of `layer` (or the first) with the largest gradient.
 * @param {Sheet} sheet  @param {Pick | null} pick  @returns {(Pick & {kind: "param"}) | null}
 */
export function paramFor(sheet, pick, layer = -1) {
  if (pick?.kind === "param") return pick;
  const name = sheet.scene.layers[layer]?.params[0] ?? Object.keys(sheet.run.params)[0];
  if (!name) return null;
  const wire = sheet.trace?.grads[name] ?? sheet.run.params[name];
  const [k, [, width]] = [largestAt(flat(wire)), shapeOf(wire)];
  return { kind: "param", name, index: width ? [Math.floor(k / width), k % width] : [k] };
}

/**
 * The neuron of a layer's output that a pick touches, if it touches one.
 * @param {Sheet} sheet  @param {Pick | null} pick  @param {number} layer
 */
function touched(sheet, pick, layer) {
  const { layers } = sheet.scene;
  const column = (/** @type {number} */ k) =>
    layers.findLastIndex((each, at) => at <= k && each.params.length);
  const width = layer < 0 ? sheet.scene.input_names.length : (layers[layer] ?? layers.at(-1)).width;
  let index;
  if (pick?.kind === "value" && column(pick.layer) === column(layer)) index = pick.index;
  if (pick?.kind === "param") {
    const own = layerOf(sheet, pick.name);
    if (own === column(layer)) index = pick.index.at(-1);
    else if (pick.index.length > 1 && column(own - 1) === column(layer)) index = pick.index[0];
  }
  return index !== undefined && index < width ? index : undefined;
}

/**
 * The input and output to work through: the pick's, or else ones with something to show.
 * @param {View} view  @param {Stage} stage  @returns {Place}
 */
function placeFor({ sheet, pick, sample: n }, { phase, layer }) {
  if (phase === "update") {
    const index = paramFor(sheet, pick)?.index ?? [0];
    return { n, i: index[0], j: index[index.length - 1] };
  }
  const { layers } = sheet.scene;
  const [i, j] = [touched(sheet, pick, layer - 1), touched(sheet, pick, layer)];
  if (layer === layers.length) {
    const telling = sheet.pass.batch.targets ?? traced(sheet, "forward", layer)?.output;
    return { n, i: 0, j: j ?? (telling ? largestAt(row(telling, n)) : 0) };
  }
  const weighted = phase === "backward" && layers[layer].params.length;
  const example = weighted ? (paramFor(sheet, null, layer)?.index ?? [0]) : [0];
  return { n, i: i ?? (example.length > 1 ? example[0] : 0), j: j ?? example[example.length - 1] };
}

/**
 * The topics of a stage, the pick's own first.
 * @param {View} view  @param {Stage} stage  @returns {Topic[]}
 */
function topicsFor({ sheet, pick }, { phase, layer }) {
  const { guide, run, scene } = sheet;
  if (phase === "batch") return [];
  if (phase === "update") {
    const param = paramFor(sheet, pick);
    return param ? [isFrozen(run.spec.net.frozen, param) ? guide.frozen : guide.update] : [];
  }
  const ownParam = pick?.kind === "param" && scene.layers[layer]?.params.includes(pick.name);
  const isInput = pick?.kind === "value" && pick.layer === layer - 1;
  const wanted = ownParam ? `d${pick.name[0]}` : isInput ? "dx" : "";
  const rank = (/** @type {Topic} */ topic) => Number(topic.formulas[0].target !== wanted);
  return guide.layers[layer][phase].toSorted((a, b) => rank(a) - rank(b));
}

/** Everything that a stage works out, around the pick. @param {View} view  @param {Stage} stage */
export function workingsFor(view, stage) {
  const { sheet, pick, sample, unfolded } = view;
  const topics = topicsFor(view, stage);
  if (!topics.length) return [];
  const param = stage.phase === "update" ? paramFor(sheet, pick)?.name : undefined;
  const [variables, place] = [variablesOf(sheet, stage, sample, param), placeFor(view, stage)];
  return topics
    .filter(({ formulas }) => formulas[0].target in variables)
    .map((topic) => {
      const penalised = variables.penalty && ["dW", "w_new"].includes(topic.formulas[0].target);
      const details = [...(penalised ? sheet.guide.penalty.formulas : []), ...topic.details];
      return new Working({ ...topic, details }, variables, place, sheet.pass.batch.size, unfolded);
    });
}
