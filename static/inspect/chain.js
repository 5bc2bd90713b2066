/** The Chain rule tab: every path from one parameter to the loss, their products and their sum. */
/** @import {Lit} from "../core/types.js" */
/** @import {PathLayer} from "./paths.js" */
/** @import {Filled, Term, View} from "./types.js" */
/** @import {Working} from "./working.js" */
import { el } from "../core/dom.js";
import { whole } from "../core/format.js";
import { say } from "../core/messages.js";
import { cursorOf } from "../core/stages.js";
import { flat, row } from "../core/tensors.js";
import { keyOf, nameOf } from "../diagram/columns.js";
import { calculate } from "./calculator.js";
import { equationNode, note, sharesOf } from "./explain.js";
import { strongestPaths } from "./paths.js";
import { needsBatchNote } from "./request.js";
import { paramFor, workingsFor } from "./selection.js";
import { layerOf, traced } from "./variables.js";
import { lineNode, printed } from "./worked-line.js";
import { aligned } from "./working.js";

const MOST_PATHS = 12;

/** @param {number} count */
const countText = (count) => (count < 1e9 ? whole(count) : printed(count, 2));

/** @param {number} index */
const pathName = (index) => say("inspect.path_term", { number: index + 1 });

/**
 * The first of what a layer's backward stage works out.
 * @param {View} view  @param {number} layer
 */
function backwardOf(view, layer) {
  const { scene } = view.snapshot;
  return workingsFor(view, scene.stages[cursorOf(scene, "backward", layer)])[0];
}

/** @param {View} view  @param {number} layer  @returns {PathLayer} */
function pathLayer({ snapshot, sample }, layer) {
  const { params, width } = snapshot.scene.layers[layer];
  if (!params.length) {
    const slopes = row(traced(snapshot, "backward", layer)?.slope ?? [], sample);
    return { width, dense: false, local: (from) => slopes[from] };
  }
  const weights = flat(snapshot.run.params[params[0]]);
  return { width, dense: true, local: (from, to) => weights[from * width + to] };
}

/**
 * The derivative of each hop of a path, each with what it lights.
 * @param {Working[]} workings  @param {number[]} neurons
 */
function hopsOf([first, ...later], neurons) {
  const { n } = first.place;
  const isWeight = first.topic.formulas[0].target === "dW";
  const own = first.term(isWeight ? "W" : "b");
  /** @type {Term} */
  const entry = isWeight ? first.term("x") : { value: 1, name: say("inspect.bias_factor") };
  const hops = later.map((working, k) => {
    const place = { n, i: neurons[k], j: neurons[k + 1] ?? neurons[k] };
    const { W, L } = working.variables;
    const term = working.term(L ? "ds" : W ? "W" : "slope", place);
    return { term, pick: W || L ? term.source?.pick : working.term("y", place).source?.pick };
  });
  return [{ term: entry, pick: own.source?.pick }, ...hops];
}

/** @param {ReturnType<typeof hopsOf>} hops  @returns {Lit[]} */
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
 * This sample's share of the gradient, as the sum of the paths.
 * @param {Working} first  @param {Filled[]} products  @param {number} count
 */
function sumLine(first, products, count) {
  const { target, tree } = first.topic.formulas[0];
  const { n } = first.place;
  const share = first.shares(/** @type {any[]} */ (tree)[1], first.term(target).value)[n];
  /** @type {Term[]} */
  const terms = products.map((product, k) => ({
    value: calculate(product),
    name: pathName(k),
    source: {},
  }));
  const others = count - terms.length;
  if (others > 0) {
    const name = say("inspect.weaker_paths", { count: others, number: countText(others) });
    terms.push({ value: share.value - calculate(["+", ...terms]), name });
  }
  return { result: share, tree: /** @type {Filled} */ (["+", ...aligned(terms)]) };
}

/** @param {View} given */
export function draw(given) {
  const { snapshot, sample } = given;
  if (!snapshot.trace) return needsBatchNote();
  const { scene, explanations } = snapshot;
  const pick = paramFor(given);
  if (!pick) return onlyNote(given, say("inspect.no_parameters"));
  const [view, start] = [{ ...given, pick }, layerOf(snapshot, pick.name)];
  const onTheWay = [...explanations.layers.keys()].slice(start);
  const unknown = onTheWay.slice(0, -1).find((layer) => !explanations.layers[layer].known);
  if (unknown !== undefined) {
    const { name } = scene.layers[unknown];
    return onlyNote(view, say("inspect.paths_unknown_rule", { name }));
  }
  if (!traced(snapshot, "backward", start)) {
    return onlyNote(view, snapshot.trace.stopped?.message ?? say("inspect.gradients_stopped"));
  }
  const workings = onTheWay.map((layer) => backwardOf(view, layer));
  const [first] = workings;
  const layers = onTheWay.slice(1, -1).map((layer) => pathLayer(view, layer));
  const ends = row(traced(snapshot, "backward", scene.layers.length)?.dx ?? [], sample);
  const { paths, count } = strongestPaths(first.place.j, layers, ends, MOST_PATHS);
  const hops = paths.map((neurons) => hopsOf(workings, neurons));
  const products = hops.map(
    (each) => /** @type {Filled} */ (["*", ...each.map(({ term }) => term)]),
  );
  const lightAll = () => light(view, hops.flatMap(litBy));
  lightAll();

  // Following a term leaves the chain rule, which is about parameters only.
  /** @type {View["follow"]} */
  const follow = (source) => {
    if (source.pick && source.pick.kind !== "param") view.openTab("explain");
    view.follow(source);
  };
  const linked = { ...view, follow };
  const lines = products.map((tree, k) => {
    const line = lineNode({ result: { value: calculate(tree), name: pathName(k) }, tree }, linked);
    for (const type of ["pointerenter", "focusin"])
      line.addEventListener(type, () => light(view, litBy(hops[k])));
    for (const type of ["pointerleave", "focusout"])
      line.addEventListener(type, () => line.isConnected && lightAll());
    return line;
  });
  const own = onTheWay.some((layer) => explanations.layers[layer].own);
  const sentence = say("inspect.paths", {
    name: nameOf(scene, pick),
    count,
    number: countText(count),
  });
  const total = first.lines(first.topic.formulas[0]).slice(-1);
  const batch = total.map((line) => lineNode(line, linked, own));
  const details = first.details.map((each) => equationNode(each, first, linked, own));
  const working = el(
    "div",
    { class: "working" },
    ...lines,
    lineNode(sumLine(first, products, count), linked, own),
    ...batch,
  );
  const text = el("div", {}, el("p", { class: "sentence" }, sentence), working, ...details);
  return [el("div", { class: "topic chain" }, text, sharesOf(first, view))];
}
