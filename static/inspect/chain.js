/** The Chain rule tab: the paths from one parameter to the loss, their products and their sum. */
/** @import {Lit} from "../core/types.js" */
/** @import {Filled, Pick, Term, View} from "./types.js" */
/** @import {Line, Working} from "./working.js" */
import { el } from "../core/dom.js";
import { paragraph, say } from "../core/messages.js";
import { keyOf, nameOf } from "../diagram/columns.js";
import { calculate } from "./calculator.js";
import { cellChain } from "./cell-paths.js";
import { neuronChain } from "./neuron-paths.js";
import { equationNode, note, sharesOf } from "./nodes.js";
import { needsBatchNote } from "./request.js";
import { paramFor } from "./selection.js";
import { layerOf, traced } from "./variables.js";
import { lineNode, printed } from "./worked-line.js";
import { aligned } from "./working.js";

/**
 * @typedef {{term: Term, pick?: Pick | null}} Step A path's factor, and what it lights.
 *
 * @typedef {object} Chain
 * @property {(string | false)[]} sentences
 * @property {{product: Filled, hops: Step[]}[]} paths
 * @property {Term[]} unlisted With the paths, they add up to `share`.
 * @property {Term} share The chosen sample's part of the gradient.
 * @property {Line[]} batch The sum over the samples.
 * @property {Working} [working] That of the gradient, if the trace holds all its numbers.
 */

/** @param {number} index */
const pathName = (index) => say("inspect.path_term", { number: index + 1 });

/** @param {Step[]} hops  @returns {Lit[]} */
const litBy = (hops) =>
  hops.flatMap(({ term, pick }) => (pick ? [{ pick, label: `×${printed(term.value, 3)}` }] : []));

/** @param {View} view  @param {Lit[]} lit */
function light({ lab }, lit) {
  const unique = new Map(lit.map((each) => [keyOf(each.pick), each]));
  lab.store.set({
    lit: [
      ...unique.values(),
      ...(lit.length ? [{ pick: /** @type {const} */ ({ kind: "loss" }) }] : []),
    ],
  });
}

/** @param {View} view  @param {string} why */
function onlyNote(view, why) {
  light(view, []);
  return [note(why)];
}

/**
 * @param {Chain} chain  @param {View} view
 * @param {boolean} own Whether a user's code lies on the way.
 */
function chainNode({ sentences, paths, unlisted, share, batch, working }, view, own) {
  const lightAll = () => light(view, litBy(paths.flatMap(({ hops }) => hops)));
  lightAll();

  // Following a term leaves the chain rule, which is about parameters only.
  /** @type {View["follow"]} */
  const follow = (source) => {
    if (source.pick && source.pick.kind !== "param") view.openTab("explain");
    view.follow(source);
  };
  const linked = { ...view, follow };
  const results = paths.map(({ product }, k) => ({ value: calculate(product), name: pathName(k) }));
  const lines = paths.map(({ product, hops }, k) => {
    const line = lineNode({ result: results[k], tree: product }, linked);
    for (const type of ["pointerenter", "focusin"])
      line.addEventListener(type, () => light(view, litBy(hops)));
    for (const type of ["pointerleave", "focusout"])
      line.addEventListener(type, () => line.isConnected && lightAll());
    return line;
  });
  const terms = aligned([...results.map((each) => ({ ...each, source: {} })), ...unlisted]);
  /** @type {Line} */
  const sum = { result: share, tree: terms.length ? ["+", ...terms] : null };
  const sums = [sum, ...batch].map((line) => lineNode(line, linked, own));
  const text = el(
    "div",
    {},
    el("p", { class: "sentence" }, paragraph(...sentences)),
    el("div", { class: "working" }, ...lines, ...sums),
    ...(working?.details.map((each) => equationNode(each, working, linked, own)) ?? []),
  );
  return el("div", { class: "topic chain" }, text, working && sharesOf(working, view));
}

/** @param {View} given */
export function draw(given) {
  const { snapshot } = given;
  if (!snapshot.trace) return needsBatchNote();
  const { scene, explanations } = snapshot;
  const pick = paramFor(given);
  if (!pick) return onlyNote(given, say("inspect.no_parameters"));
  const [view, start] = [{ ...given, pick }, layerOf(snapshot, pick.name)];
  const onTheWay = explanations.layers.slice(start);
  const own = onTheWay.some((layer) => layer.own);
  const unknown = onTheWay.slice(0, -1).findIndex(({ known }) => !known);
  if (own && unknown >= 0) {
    const { name } = scene.layers[start + unknown];
    return onlyNote(view, say("inspect.paths_unknown_rule", { name }));
  }
  if (!traced(snapshot, "backward", start)) {
    return onlyNote(view, snapshot.trace.stopped?.message ?? say("inspect.gradients_stopped"));
  }
  const ofRows = unknown < 0 && !onTheWay.some((layer) => layer.by_cell);
  const chain = (ofRows && neuronChain(view)) || (!own && cellChain(view));
  if (!chain)
    return onlyNote(view, say("inspect.paths_unknown_start", { name: nameOf(scene, pick) }));
  if (chain instanceof Element) return [chain];
  if (given.pick && given.pick !== pick) chain.sentences.unshift(say("inspect.paths_need_weight"));
  return [chainNode(chain, view, own)];
}
