/** The workings of a layer whose cells each have their own: which cells, and what they are called. */
/** @import {CellWorking} from "../core/replies.js" */
/** @import {Stage} from "../core/types.js" */
/** @import {Described} from "./cell.js" */
/** @import {Topic, View} from "./types.js" */
/** @import {Working} from "./working.js" */
import { el } from "../core/dom.js";
import { subscript } from "../core/format.js";
import { say } from "../core/messages.js";
import { outputShape } from "../core/shapes.js";
import { cursorOf, samplesSent } from "../core/stages.js";
import { indexOf, sizeOf } from "../core/tensors.js";
import { nameOf, symbolOf } from "../diagram/columns.js";
import { workingOf } from "./cell.js";
import { TabRequest } from "./request.js";
import { cellFor, topicsFor } from "./selection.js";
import { layerVariables, stateName } from "./variables.js";

/** By stage, as Explain may show two at once. @type {WeakMap<object, Record<string, TabRequest<"cells">>>} */
const requests = new WeakMap();

/** @param {View} view  @param {Stage} stage */
export const isByCell = ({ snapshot }, { layer }) => !!snapshot.explanations.layers[layer]?.by_cell;

/**
 * Attention's values go by a shortcut. They are the last of what its first layer takes, and their
 * gradients are worked out by its last.
 * @param {import("../core/types.js").Scene} scene  @param {number[]} ends  @param {number} size
 * @param {boolean} gradient  @returns {Described}
 */
function carried(scene, [first, last], size, gradient) {
  const layer = first - 1;
  /** @param {number} cell  @returns {import("./types.js").Pick} */
  const pick = (cell) => ({ kind: "value", layer, index: scene.layers[layer].width - size + cell });
  const symbol = symbolOf(scene, layer).replace("QK", "");
  const name = (/** @type {number} */ cell) => (gradient ? "∂L/∂" : "") + nameOf(scene, pick(cell));
  if (!gradient) {
    const cursor = cursorOf(scene, "forward", layer);
    return { symbol, name, source: (cell) => ({ pick: pick(cell), cursor }) };
  }
  const cursor = cursorOf(scene, "backward", last);
  return { symbol, name, of: "L", source: (index) => ({ cursor, inner: { array: "dV", index } }) };
}

/**
 * @param {View} view  @param {Stage} stage  @param {CellWorking} worked  @param {string} array
 * @returns {Described}
 */
function described({ snapshot, sample }, { layer }, worked, array) {
  const whole =
    array in snapshot.explanations.layers[layer].variables &&
    layerVariables(snapshot, layer)[array];
  const place = (/** @type {number} */ cell) => ({ n: sample, i: cell, j: cell, p: cell });
  if (whole) {
    const name = (/** @type {number} */ cell) => whole.name(place(cell));
    return {
      symbol: whole.symbol,
      of: whole.of,
      whole,
      name,
      source: (cell) => whole.source?.(place(cell)) ?? {},
    };
  }
  const { symbol, shape, phase } = worked.arrays[array];
  const { shortcut } = snapshot.scene.layers[layer] ?? {};
  if (shortcut && (array === "shortcut" || array === "dshortcut")) {
    return carried(snapshot.scene, shortcut, sizeOf(shape), array === "dshortcut");
  }
  const isState = array.startsWith("running_");
  const state = !isState || !snapshot.trace ? undefined : array.endsWith("_new") ? "new" : "old";
  /** @param {number} cell */
  const name = (cell) => {
    const index = indexOf(shape, cell).filter((_, k) => shape[k] > 1);
    const isRow = outputShape(snapshot.scene, layer).length === 1 && index.length === 1;
    return stateName(
      symbol + (isRow ? subscript(cell + 1) : index.length ? `[${index}]` : ""),
      state,
    );
  };
  if (isState || !phase) return { symbol, name, inner: true, tip: say("inspect.running_tip") };
  const cursor = cursorOf(snapshot.scene, phase, layer);
  return { symbol, name, inner: true, source: (index) => ({ cursor, inner: { array, index } }) };
}

/**
 * Those of a stage's topics, the pick's first; or else what to show until they have come.
 * @param {View} view  @param {Stage} stage  @returns {Working[] | HTMLElement}
 */
export function cellWorkings(view, stage) {
  const { snapshot, sample, inner } = view;
  const { layer, phase } = stage;
  if (phase !== "forward" && phase !== "backward") return [];
  /** @type {Partial<Topic>[]} */
  const topics = topicsFor(view, stage);
  const cells = topicsFor(view, stage).map(({ formulas: [{ target }] }) => ({
    array: target,
    index: cellFor(view, stage, target),
  }));
  if (inner && (stage === view.stage || !snapshot.trace)) {
    cells.unshift(inner);
    topics.unshift({ sentence: say("inspect.inner_value") });
  }
  const ofPass = requests.get(snapshot.pass) ?? {};
  requests.set(snapshot.pass, ofPass);
  const request = (ofPass[stage.id] ??= new TabRequest("cells"));
  const reply = request.reply(view, { layer, phase, sample, cells, ...snapshot.probed });
  if (!reply)
    return request.pending(view, el("span", { class: "soon" }, say("inspect.working_out")));
  const batch = { sent: samplesSent(snapshot.pass), size: snapshot.pass.batch.size };
  return reply.workings.map((worked, k) => {
    const working = workingOf(
      worked,
      (array) => described(view, stage, worked, array),
      view,
      batch,
    );
    for (const variable of Object.values(working.variables)) {
      if (!variable.symbol.startsWith("QKV") || !variable.cells) continue;
      // A formula says which of the three it reads.
      const [role] = indexOf(variable.shape ?? [], variable.cells[0]);
      variable.arrayName = variable.symbol;
      variable.symbol = variable.symbol.replace("QKV", "QKV"[role]);
    }
    const { sentence = worked.sentence, indexed } = topics[k] ?? {};
    Object.assign(working.topic, { sentence, indexed });
    if (indexed) Object.assign(working.variables, layerVariables(snapshot, layer));
    return working;
  });
}
