/** Where in a trace each variable of a stage's formulas is, and what it is called. */
/** @import {Stage} from "../core/types.js" */
/** @import {Pick, Place, Snapshot, Variable, Wire} from "./types.js" */
import { subscript } from "../core/format.js";
import { say } from "../core/messages.js";
import { cursorOf } from "../core/stages.js";
import { row, shapeOf } from "../core/tensors.js";
import { nameOf, symbolOf } from "../diagram/columns.js";

/** @typedef {Record<string, Variable>} Variables */

/** @param {Snapshot} snapshot  @param {string} phase  @param {number} [index] */
export const traced = ({ pass }, phase, index) =>
  pass.stages.find((stage) => stage.phase === phase && stage.index === index);

/** @param {{scene: Snapshot["scene"]}} snapshot  @param {string} name */
export const layerOf = ({ scene }, name) =>
  scene.layers.findIndex(({ params }) => params.includes(name));

/**
 * @param {string} symbol  @param {number | undefined} data  @param {string} tip
 * @returns {Variable}
 */
const scalar = (symbol, data, tip) => ({ symbol, data, tip, axes: [], name: () => symbol });

/**
 * What a layer gave.
 * @param {Snapshot} snapshot  @param {number} layer  @param {"i" | "j"} axis  @returns {Variable}
 */
function output(snapshot, layer, axis) {
  /** @param {Place} place  @returns {Pick} */
  const pick = (place) => ({ kind: "value", layer, index: place[axis] });
  const cursor = layer < 0 ? 0 : cursorOf(snapshot.scene, "forward", layer);
  return {
    symbol: symbolOf(snapshot.scene, layer),
    data: layer < 0 ? snapshot.pass.batch.x : traced(snapshot, "forward", layer)?.output,
    axes: ["n", axis],
    name: (place) => nameOf(snapshot.scene, pick(place)),
    source: (place) => ({ pick: pick(place), cursor, sample: place.n }),
  };
}

/**
 * A parameter before the update.
 * @param {Snapshot} snapshot  @param {string} name  @returns {Variable}
 */
function parameter({ scene, run }, name) {
  const data = run.params[name];
  /** @type {(keyof Place)[]} */
  const axes = shapeOf(data).length > 1 ? ["i", "j"] : ["j"];
  /** @param {Place} place  @returns {Pick} */
  const pick = (place) => ({ kind: "param", name, index: axes.map((axis) => place[axis]) });
  const source = (/** @type {Place} */ place) => ({ pick: pick(place) });
  return {
    symbol: name,
    arrayName: name,
    data,
    axes,
    name: (place) => nameOf(scene, pick(place)),
    source,
  };
}

/**
 * ∂L/∂variable.
 * @param {Variable} variable  @param {Wire | undefined} data  @param {number} cursor
 * @returns {Variable}
 */
function gradient(variable, data, cursor) {
  const name = (/** @type {Place} */ place) => `∂L/∂${variable.name(place)}`;
  const source = (/** @type {Place} */ place) => ({ ...variable.source?.(place), cursor });
  return { ...variable, of: "L", data, name, source };
}

/** @param {Snapshot} snapshot  @param {number} layer  @returns {Variables} */
export function layerVariables(snapshot, layer) {
  const params = snapshot.scene.layers[layer]?.params ?? [];
  const [x, y] = [
    output(snapshot, layer - 1, params.length ? "i" : "j"),
    output(snapshot, layer, "j"),
  ];
  const [back, cursor] = [
    traced(snapshot, "backward", layer),
    cursorOf(snapshot.scene, "backward", layer),
  ];
  const dx = gradient(x, back?.dx, cursor);
  const dy = gradient(y, traced(snapshot, "backward", layer + 1)?.dx, cursor - 1);
  const data = (back ?? traced(snapshot, "forward", layer))?.slope;
  const name = (/** @type {Place} */ place) => `∂${y.name(place)}/∂${x.name(place)}`;
  const mask = say("inspect.mask_symbol");
  const tip = say("inspect.mask_tip");
  /** @type {Variables} */
  const variables = {
    ...{ x, y, dx, dy, slope: { ...dx, of: y.symbol, data, name } },
    mask: { symbol: mask, data, axes: ["n", "j"], name: () => mask, tip },
  };
  for (const each of params.toReversed()) {
    const { W, dW } = parameterVariables(snapshot, each);
    Object.assign(
      variables,
      { [each[0]]: W, [`d${each[0]}`]: dW },
      each[0] === "W" && penaltyVariables(snapshot, each),
    );
  }
  return variables;
}

/** @param {Snapshot} snapshot  @param {number} n  @returns {Variables} */
function lossVariables(snapshot, n) {
  const { scene, pass } = snapshot;
  const last = scene.layers.length;
  const { x, y, dx, dy } = layerVariables(snapshot, last);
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
    N: scalar("N", pass.batch.size, say("inspect.batch_size_tip")),
    top: scalar(
      say("inspect.top_score_symbol"),
      scores && Math.max(...scores),
      say("inspect.top_score_tip"),
    ),
  };
}

/** @param {Snapshot} snapshot  @param {string} name */
function parameterVariables(snapshot, name) {
  const W = parameter(snapshot, name);
  const cursor = cursorOf(snapshot.scene, "backward", layerOf(snapshot, name));
  return { W, dW: gradient(W, snapshot.trace?.grads[name], cursor) };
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
    data,
    name: () => name,
    source: (place) => ({ ...W.source?.(place), cursor }),
  };
}

/**
 * Nothing, unless the parameter has a penalty.
 * @param {Snapshot} snapshot  @param {string} name  @returns {Variables}
 */
function penaltyVariables(snapshot, name) {
  const [W, { l1, l2 }] = [parameter(snapshot, name), snapshot.run.spec.train];
  const data = name[0] === "W" && traced(snapshot, "update")?.penalty_grads?.[name];
  if (!data) return {};
  return {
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
    ...{ dW, ...penalty, ...(penalty.w ? {} : { g: { ...dW, symbol: "w" } }) },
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
