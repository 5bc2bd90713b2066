/** Where in a trace each variable of a stage's formulas is, and what it is called. */
/** @import {FormulaVariable} from "../core/replies.js" */
/** @import {Stage} from "../core/types.js" */
/** @import {Pick, Place, Snapshot, Variable} from "./types.js" */
import { subscript } from "../core/format.js";
import { say } from "../core/messages.js";
import { drawnShape, holderOf, isImage, paramShape } from "../core/shapes.js";
import { cursorOf } from "../core/stages.js";
import { indexOf, row } from "../core/tensors.js";
import { nameOf, paramSymbol, symbolOf } from "../diagram/columns.js";
import { clippingVariables } from "./clipping.js";

/** @typedef {Record<string, Variable>} Variables */

/** @param {Snapshot} snapshot  @param {string} phase  @param {number} [index] */
export const traced = ({ pass }, phase, index) =>
  pass.stages.find((stage) => stage.phase === phase && stage.index === index);

/** @param {{scene: Snapshot["scene"]}} snapshot  @param {string} name */
export const layerOf = ({ scene }, name) => holderOf(scene, name);

/** What a whole array is called. @param {Variable} variable */
export function labelOf({ symbol, arrayName = symbol, of }) {
  return of ? `∂${of}/∂${arrayName}` : arrayName;
}

/**
 * @param {string} symbol  @param {number | undefined} data  @param {string} tip
 * @returns {Variable}
 */
const scalar = (symbol, data, tip) => ({ symbol, data, tip, axes: [], name: () => symbol });

/**
 * What a layer gave.
 * @param {Snapshot} snapshot  @param {number} layer  @param {string} axis  @returns {Variable}
 */
function output(snapshot, layer, axis) {
  /** @param {Place} place  @returns {Pick} */
  const pick = (place) => ({ kind: "value", layer, index: place[axis] });
  const cursor = layer < 0 ? 0 : cursorOf(snapshot.scene, "forward", layer);
  const shape = drawnShape(snapshot.scene, layer);
  return {
    ...{ shape, image: isImage(snapshot.scene, layer) },
    position: (place) => indexOf(shape, place[axis]),
    symbol: symbolOf(snapshot.scene, layer),
    data: layer < 0 ? snapshot.pass.batch.x : traced(snapshot, "forward", layer)?.output,
    axes: ["n", axis],
    name: (place) => nameOf(snapshot.scene, pick(place)),
    source: (place) => ({ pick: pick(place), cursor, sample: place.n }),
  };
}

/**
 * A parameter before the update.
 * @param {Snapshot} snapshot  @param {string} name  @param {FormulaVariable} described
 * @returns {Variable}
 */
function parameter({ scene, run }, name, described) {
  const [{ axes }, shape] = [described, paramShape(scene, name)];
  const position = (/** @type {Place} */ place) =>
    axes[0] === "p" ? indexOf(shape, place.p ?? 0) : axes.map((axis) => place[axis]);
  /** @param {Place} place  @returns {Pick} */
  const pick = (place) => ({ kind: "param", name, index: position(place) });
  const symbol = paramSymbol(name);
  return {
    ...{ symbol, arrayName: symbol, param: name, data: run.params[name], axes, shape, position },
    name: (place) => nameOf(scene, pick(place)),
    source: (place) => ({ pick: pick(place) }),
  };
}

/**
 * A value that a layer works out on its way, such as a mean, or keeps between updates.
 * @param {Snapshot} snapshot  @param {number} layer  @param {FormulaVariable} described
 * @returns {Variable}
 */
function inBetween({ scene, explanations }, layer, described) {
  const { symbol = "", data, phase, state, axes } = described;
  const neurons = axes.filter((axis) => axis !== "n");
  const dated = (/** @type {string} */ name) => stateName(name, state);
  const name = (/** @type {Place} */ place) =>
    dated(symbol + neurons.map((axis) => subscript(place[axis] + 1)).join(","));
  const variable = { symbol, arrayName: dated(symbol), data, axes, name, inner: true };
  if (!phase) return { ...variable, tip: say("inspect.running_tip") };
  const [axis] = neurons;
  const ofInput = phase === "backward" && explanations.layers[layer].variables.x.axes[1] === axis;
  /** @param {Place} place  @returns {Pick} */
  const pick = (place) => {
    return {
      kind: "value",
      layer: ofInput || axis === "i" ? layer - 1 : layer,
      index: place[axis],
    };
  };
  const cursor = cursorOf(scene, phase, layer);
  return {
    ...variable,
    source: (place) => ({ cursor, sample: place.n, ...(axis && { pick: pick(place) }) }),
  };
}

/**
 * ∂L/∂variable.
 * @param {Variable} variable  @param {Variable["data"]} data  @param {number} cursor
 * @returns {Variable}
 */
function gradient(variable, data, cursor) {
  const name = (/** @type {Place} */ place) => `∂L/∂${variable.name(place)}`;
  const source = (/** @type {Place} */ place) => ({ ...variable.source?.(place), cursor });
  return { ...variable, of: "L", data, name, source };
}

/**
 * One of the variables that the server lists for a layer.
 * @param {Snapshot} snapshot  @param {number} layer  @param {string} name  @returns {Variable}
 */
function listed(snapshot, layer, name) {
  const { variables } = snapshot.explanations.layers[layer];
  const described = variables[name];
  const { output: giver, param, symbol, gradient_of: of } = described;
  if (of) {
    const { output: giver, param } = variables[of];
    const taker = giver === undefined ? layer : giver + 1;
    const cursor = cursorOf(snapshot.scene, "backward", taker);
    const dx = giver === undefined ? described.data : traced(snapshot, "backward", taker)?.dx;
    return gradient(listed(snapshot, layer, of), param ? snapshot.trace?.grads[param] : dx, cursor);
  }
  if (param) return parameter(snapshot, param, described);
  if (giver === undefined) return inBetween(snapshot, layer, described);
  const given = output(snapshot, giver, described.axes[1]);
  if (!symbol) return given;
  const suffix = (/** @type {Place} */ place) => given.name(place).slice(given.symbol.length);
  return { ...given, symbol, name: (place) => symbol + suffix(place) };
}

/** @param {Snapshot} snapshot  @param {number} layer  @returns {Variables} */
export function layerVariables(snapshot, layer) {
  const names = Object.keys(snapshot.explanations.layers[layer].variables);
  const variables = Object.fromEntries(names.map((name) => [name, listed(snapshot, layer, name)]));
  const { x, y, dx } = variables;
  const data = (traced(snapshot, "backward", layer) ?? traced(snapshot, "forward", layer))?.slope;
  const name = (/** @type {Place} */ place) => `∂${y.name(place)}/∂${x.name(place)}`;
  const [mask, tip] = [say("inspect.mask_symbol"), say("inspect.mask_tip")];
  return {
    slope: { ...dx, of: y.symbol, data, name },
    mask: {
      symbol: mask,
      data,
      shape: y.shape,
      position: y.position,
      axes: ["n", "j"],
      name: () => mask,
      tip,
    },
    N: scalar("N", snapshot.pass.batch.size, say("inspect.batch_size_tip")),
    ...variables,
  };
}

/** @param {Snapshot} snapshot  @param {number} n  @returns {Variables} */
function lossVariables(snapshot, n) {
  const { scene, pass } = snapshot;
  const last = scene.layers.length;
  const { x, y, dx, dy, N } = layerVariables(snapshot, last);
  const [pick, cursor] = [/** @type {Pick} */ ({ kind: "loss" }), cursorOf(scene, "forward", last)];
  const scores = typeof x.data === "object" ? row(x.data, n) : undefined;
  return {
    ...{ x, y, dx, s: x, ds: dx, dy: { ...dy, symbol: "L", data: 1, axes: [] } },
    t: {
      ...{ symbol: "t", data: pass.batch.targets, axes: ["n", "j"] },
      name: ({ j }) => `t${subscript(j + 1)}`,
      source: (place) => ({ cursor: 0, sample: place.n }),
    },
    l: {
      ...{ symbol: "ℓ", data: traced(snapshot, "forward", last)?.losses, axes: ["n"] },
      name: () => "ℓ",
      source: (place) => ({ pick, cursor, sample: place.n }),
    },
    L: { ...scalar("L", pass.loss ?? undefined, ""), source: () => ({ pick, cursor }) },
    N,
    top: scalar(
      say("inspect.top_score_symbol"),
      scores && Math.max(...scores),
      say("inspect.top_score_tip"),
    ),
  };
}

/**
 * A parameter and its gradient, whatever its layer's formulas call them.
 * @param {Snapshot} snapshot  @param {string} name
 */
export function parameterVariables(snapshot, name) {
  const layer = layerOf(snapshot, name);
  const { variables } = snapshot.explanations.layers[layer];
  const own = Object.keys(variables).find((each) => variables[each].param === name) ?? "";
  return { W: listed(snapshot, layer, own), dW: listed(snapshot, layer, `d${own}`) };
}

/**
 * Something that the update works out for each number of `W`.
 * @param {Snapshot} snapshot  @param {Variable} W  @param {string} symbol
 * @param {Variable["data"]} data
 * @returns {Variable}
 */
function perParameter(snapshot, W, symbol, data, name = symbol) {
  const cursor = cursorOf(snapshot.scene, "update");
  return {
    ...W,
    symbol,
    arrayName: name,
    data,
    name: () => name,
    source: (place) => ({ ...W.source?.(place), cursor }),
  };
}

/**
 * Nothing, unless the parameter has a penalty or the gradients are clipped.
 * @param {Snapshot} snapshot  @param {string} name  @returns {Variables}
 */
export function penaltyVariables(snapshot, name) {
  const { penalty_grads, clipping = 1 } = traced(snapshot, "update") ?? {};
  const data = penalty_grads?.[name];
  const [{ W, dW }, { l1, l2 }] = [parameterVariables(snapshot, name), snapshot.run.spec.train];
  const clipped = clippingVariables(snapshot, clipping);
  if (!data || !snapshot.explanations.penalised.includes(name)) return clipped;
  return {
    ...clipped,
    dW,
    w: { ...W, symbol: "w" },
    penalty: perParameter(snapshot, W, say("inspect.penalty_symbol"), data),
    l1: scalar("L1", l1, say("inspect.l1_tip")),
    l2: scalar("L2", l2, say("inspect.l2_tip")),
  };
}

/** @param {string} name */
const oldName = (name) => say("inspect.before_update", { name });

/** @param {string} name */
const newName = (name) => say("inspect.after_update", { name });

/** @param {string} name  @param {FormulaVariable["state"]} state */
export const stateName = (name, state) =>
  state === "old" ? oldName(name) : state === "new" ? newName(name) : name;

/** @param {Snapshot} snapshot  @param {string} name  @returns {Variables} */
function updateVariables(snapshot, name) {
  const { run, trace } = snapshot;
  const [{ W, dW }, update] = [parameterVariables(snapshot, name), traced(snapshot, "update")];
  const after = trace?.stopped ? undefined : trace?.run;
  const rateTip =
    run.spec.train.schedule === "constant"
      ? say("inspect.rate_tip")
      : say("inspect.scheduled_rate_tip");
  const penalty = penaltyVariables(snapshot, name);
  /** @type {Variables} */
  const variables = {
    ...{ dW, ...penalty, ...(penalty.w || penalty.clipping ? {} : { g: { ...dW, symbol: "w" } }) },
    w: { ...W, symbol: "w", arrayName: oldName(name), name: (place) => oldName(W.name(place)) },
    w_new: {
      ...W,
      symbol: "w",
      data: after?.params[name],
      arrayName: newName(name),
      name: (place) => newName(W.name(place)),
    },
    d: perParameter(snapshot, W, "d", update?.direction?.[name]),
    lr: scalar("η", update?.lr, rateTip),
    k: scalar("k", after?.optimizer.count, say("inspect.update_count_tip")),
  };
  // An optimiser that has just been swapped in starts from zeros.
  const before = run.optimizer.name === run.spec.train.optimizer ? run.optimizer.state : {};
  for (const [slot, arrays] of Object.entries(after?.optimizer.state ?? {})) {
    const tip = say("inspect.optimizer_state_tip", { name: slot });
    const old = perParameter(snapshot, W, slot, before[slot]?.[name] ?? 0, oldName(slot));
    variables[slot] = { ...old, source: undefined, tip };
    variables[`${slot}_new`] = perParameter(snapshot, W, slot, arrays[name], newName(slot));
  }
  return variables;
}

/**
 * @param {Snapshot} snapshot  @param {Stage} stage  @param {number} sample
 * @param {string} [param] The parameter to update.
 */
export function variablesOf(snapshot, { phase, layer }, sample, param = "") {
  if (phase === "update") return updateVariables(snapshot, param);
  if (phase === "batch")
    return { ...lossVariables(snapshot, sample), x: output(snapshot, -1, "j") };
  return layer < snapshot.scene.layers.length
    ? layerVariables(snapshot, layer)
    : lossVariables(snapshot, sample);
}
