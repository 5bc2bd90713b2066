/** Which stage explains a pick, and which of a stage's numbers to work through. */
/** @import {Stage} from "../core/types.js" */
/** @import {Pick, Place, Snapshot, Topic, View} from "./types.js" */
import { isFrozen } from "../core/frozen.js";
import { cellOf, drawnShape } from "../core/shapes.js";
import { cursorOf } from "../core/stages.js";
import { indexOf, row, shapeOf, sizeOf } from "../core/tensors.js";
import { counterpart, largestAt, largestAtToken, largestIn, strongest } from "./cell-choice.js";
import { axesOf, isLookedUp } from "../core/tokens.js";
import {
  layerOf,
  layerVariables,
  parameterVariables,
  penaltyVariables,
  traced,
  variablesOf,
} from "./variables.js";
import { Working } from "./working.js";

/**
 * The cursors of the stages that work a pick out, or use it if it is a parameter.
 * @param {{scene: Snapshot["scene"]}} snapshot  @param {Pick} pick
 */
export function cursorsFor(snapshot, pick) {
  const { scene } = snapshot;
  const last = scene.layers.length;
  const layer =
    pick.kind === "param" ? layerOf(snapshot, pick.name) : pick.kind === "loss" ? last : pick.layer;
  const forward = layer < 0 ? 0 : cursorOf(scene, "forward", layer);
  const backward = cursorOf(
    scene,
    "backward",
    pick.kind === "value" ? Math.min(layer + 1, last) : layer,
  );
  return pick.kind === "param" ? [forward, backward, scene.stages.length - 1] : [forward, backward];
}

/**
 * The picked parameter, or else the weight of the first layer that this sample pulls hardest.
 * @param {View} view  @returns {(Pick & {kind: "param"}) | null}
 */
export function paramFor({ snapshot, pick, sample }) {
  if (pick?.kind === "param") return pick;
  const [name] = Object.keys(snapshot.run.params);
  if (!name) return null;
  const { x, dy } = layerVariables(snapshot, layerOf(snapshot, name));
  const shape = shapeOf(snapshot.run.params[name]);
  const { W, dW } = parameterVariables(snapshot, name);
  if (W.axes[0] === "p") return { kind: "param", name, index: indexOf(shape, largestIn(dW)) };
  const ends = W.axes.map((axis) => (axis === "i" ? x : dy));
  return { kind: "param", name, index: ends.map((end, k) => strongest(end, sample, shape[k])) };
}

/**
 * Whether a layer's outputs are other neurons than its inputs.
 * @param {import("./types.js").Row} row
 */
const hasNewNeurons = ({ variables }) => variables.x.axes.includes("i");

/**
 * The neuron of a layer's output that a pick touches, if it touches one.
 * @param {Snapshot} snapshot  @param {Pick | null} pick  @param {number} layer
 */
function selectedNeuron(snapshot, pick, layer) {
  const column = (/** @type {number} */ k) =>
    snapshot.explanations.layers.findLastIndex((row, at) => at <= k && hasNewNeurons(row));
  const shape = drawnShape(snapshot.scene, layer);
  let index;
  if (pick?.kind === "value" && column(pick.layer) === column(layer)) index = pick.index;
  else if (pick?.kind === "value") index = counterpart(cellOf(snapshot.scene, pick), shape);
  if (pick?.kind === "param") {
    const own = layerOf(snapshot, pick.name);
    const { axes } = parameterVariables(snapshot, pick.name).W;
    if (column(own) === column(layer)) index = pick.index[axes.indexOf("j")];
    else if (column(own - 1) === column(layer)) index = pick.index[axes.indexOf("i")];
  }
  return index !== undefined && index < sizeOf(shape) ? index : undefined;
}

/**
 * The input and output to work through: the pick's, or else ones with something to show.
 * @param {View} view  @param {Stage} stage  @returns {Place}
 */
function placeFor(view, { phase, layer }) {
  const { snapshot, pick, sample: n } = view;
  if (phase === "update") {
    const param = paramFor(view);
    const axes = param ? parameterVariables(snapshot, param.name).W.axes : [];
    const [i = 0, j = 0] = [axes.indexOf("i"), axes.indexOf("j")].map((k) => param?.index[k]);
    return { n, i, j, p: param ? cellOf(snapshot.scene, param).cell : 0 };
  }
  const { layers } = snapshot.scene;
  const [i, j] = [selectedNeuron(snapshot, pick, layer - 1), selectedNeuron(snapshot, pick, layer)];
  if (layer === layers.length) {
    const targets = snapshot.pass.batch.targets ?? traced(snapshot, "forward", layer)?.output;
    return { n, i: 0, j: j ?? (targets ? largestAt(row(targets, n)) : 0) };
  }
  // Both passes follow the neuron with the largest gradient: a saturated one is a poor example.
  const { x, dx, dy } = layerVariables(snapshot, layer);
  const gradient = hasNewNeurons(snapshot.explanations.layers[layer]) ? dy : dx;
  const p =
    pick?.kind === "param" && layerOf(snapshot, pick.name) === layer
      ? cellOf(snapshot.scene, pick).cell
      : 0;
  return { n, i: i ?? strongest(x, n), j: j ?? strongest(gradient, n), p };
}

/**
 * Where each cell has its own working: the cell of `target` that the pick is or touches, or else
 * one with something to show.
 * @param {View} view  @param {Stage} stage  @param {string} target
 */
export function cellFor({ lab, snapshot, pick, sample }, { layer }, target) {
  const variables = layerVariables(snapshot, layer);
  const [result, { y, dy }] = [variables[target], variables];
  const near = selectedNeuron(snapshot, pick, target === "dx" ? layer - 1 : layer);
  const ownParam = pick?.kind === "param" && layerOf(snapshot, pick.name) === layer && pick;
  const map = snapshot.scene.text
    ? undefined
    : ownParam
      ? ownParam.index[0]
      : near === undefined
        ? near
        : indexOf(y.shape ?? [], near)[0];
  if (ownParam && result.param === ownParam.name) return cellOf(snapshot.scene, ownParam).cell;
  if (isLookedUp(snapshot.scene, result.param)) {
    return largestIn(result, row(snapshot.pass.batch.x, sample)[0]);
  }
  if (result.param) return largestIn(result, map);
  if (near !== undefined) return near;
  const { data, shape } = target === "dx" ? result : dy.data ? dy : y;
  if (typeof data !== "object") return 0;
  const numbers = Array.from(row(data, sample));
  if (snapshot.scene.text && target === "y" && typeof y.data === "object") {
    // A weight that the mask made 0 may have a large gradient, but has nothing to show.
    const values = row(y.data, sample);
    const length = snapshot.probed && lab.state.probe?.length;
    if (length) return largestAtToken(snapshot.scene, layer, values, length - 1);
    const ofLoss = layer === snapshot.scene.layers.length && snapshot.pass.batch.targets;
    const weights = ofLoss ? row(ofLoss, sample) : numbers;
    return largestAt(Array.from(values, (value, k) => value * weights[k]));
  }
  if (target === "dx" && axesOf(snapshot.scene, layer - 1).includes("role")) {
    // V's gradient only passes through here, so a query's or a key's has more to show.
    return largestAt(numbers.slice(0, (2 * numbers.length) / 3));
  }
  if (target === "dx") return largestAt(numbers);
  // The background of a picture may have a large gradient, but its products are all 0.
  const values = typeof y.data === "object" ? row(y.data, sample) : numbers;
  return largestIn({ ...y, data: numbers.map((number, k) => number * values[k]), shape }, map);
}

/**
 * The topics of a stage, the pick's own first.
 * @param {View} view  @param {Stage} stage  @returns {Topic[]}
 */
export function topicsFor(view, { phase, layer }) {
  const { snapshot, pick } = view;
  const { explanations, run } = snapshot;
  if (phase === "batch") return [];
  if (phase === "update") {
    const param = paramFor(view);
    return param
      ? [isFrozen(run.spec.net.frozen, param) ? explanations.frozen : explanations.update]
      : [];
  }
  const { variables } = explanations.layers[layer];
  /** @param {Topic} topic */
  const rank = ({ formulas }) => {
    const { param, output } = variables[variables[formulas[0].target]?.gradient_of ?? ""] ?? {};
    if (pick?.kind === "param") return Number(param !== pick.name);
    return Number(pick?.kind !== "value" || output !== pick.layer);
  };
  return explanations.layers[layer][phase].toSorted((a, b) => rank(a) - rank(b));
}

/** Everything that a stage works out, around the pick. @param {View} view  @param {Stage} stage */
export function workingsFor(view, stage) {
  const { snapshot, sample, unfolded } = view;
  const topics = topicsFor(view, stage);
  if (!topics.length) return [];
  const param = stage.phase === "update" ? paramFor(view)?.name : undefined;
  const [variables, place] = [variablesOf(snapshot, stage, sample, param), placeFor(view, stage)];
  return topics.map((topic) => {
    const { param } = variables[topic.formulas[0].target];
    const penalty = param ? penaltyVariables(snapshot, param) : {};
    const details = [
      ...(penalty.w ? snapshot.explanations.penalty.formulas : []),
      ...(penalty.clipping && !penalty.w && stage.phase === "update"
        ? snapshot.explanations.clipping.formulas
        : []),
      ...topic.details,
    ];
    const all = { ...penalty, ...variables };
    return new Working({ ...topic, details }, all, place, snapshot.pass.batch.size, unfolded);
  });
}

/** One working for each array that these make, their steps' too. @param {Working[]} workings */
function forEachArray(workings) {
  const all = workings.flatMap((working) => {
    const { topic, variables, place, samples, unfolded } = working;
    const others = [...topic.steps, ...topic.formulas.slice(1)]
      .filter(({ target }) => variables[target]?.inner && variables[target].axes.length)
      .map((equation) => ({ ...topic, formulas: [equation], matrices: [] }));
    return [
      working,
      ...others.map((each) => new Working(each, variables, place, samples, unfolded)),
    ];
  });
  const targets = all.map(({ topic }) => topic.formulas[0].target);
  return all.filter((_, k) => targets.indexOf(targets[k]) === k);
}

/**
 * The workings that a stage's matrices are drawn from. At Update they follow the rule of the whole
 * array, whichever of its numbers is picked.
 * @param {View} view  @param {Stage} stage
 */
export function matrixWorkings(view, stage) {
  const param = stage.phase === "update" && paramFor(view);
  if (!param) return forEachArray(workingsFor(view, stage));
  const whole = workingsFor({ ...view, pick: { ...param, index: [] } }, stage);
  for (const working of whole) working.place = placeFor(view, stage);
  return whole;
}

/**
 * The working of the one cell at `matrix.place`, which may be frozen, or another sample's.
 * @param {View} view  @param {Stage} stage  @param {Working} matrix
 */
export function cellWorking(view, stage, { place, topic, variables }) {
  const { target } = topic.formulas[0];
  const param = stage.phase === "update" && paramFor(view);
  const index = variables[target].position?.(place) ?? [];
  const about = { ...view, sample: place.n, pick: param ? { ...param, index } : view.pick };
  const [working] = forEachArray(workingsFor(about, stage)).filter(
    (each) => each.topic.formulas[0].target === target,
  );
  working.place = place;
  return working;
}

/** The batch's inputs and targets, which no formula works out. @param {View} view  @param {Stage} stage */
export function batchWorking({ snapshot, sample }, stage) {
  const [variables, place] = [variablesOf(snapshot, stage, sample), { n: sample, i: 0, j: 0 }];
  return new Working(snapshot.explanations.frozen, variables, place, snapshot.pass.batch.size);
}
