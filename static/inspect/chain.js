/** The Chain rule tab: every path from one parameter to the loss, their products and their sum. */
/** @import {Lit} from "../core/types.js" */
/** @import {Path, PathLayer} from "./paths.js" */
/** @import {Filled, Term, Tree, View, Wire} from "./types.js" */
/** @import {Working} from "./working.js" */
import { el } from "../core/dom.js";
import { whole } from "../core/format.js";
import { say } from "../core/messages.js";
import { cursorOf } from "../core/stages.js";
import { flat, row } from "../core/tensors.js";
import { keyOf, nameOf } from "../diagram/columns.js";
import { calculate } from "./calculator.js";
import { equationNode, note, sharesOf } from "./nodes.js";
import { strongestPaths } from "./paths.js";
import { TabRequest, needsBatchNote } from "./request.js";
import { paramFor, workingsFor } from "./selection.js";
import { layerOf, traced } from "./variables.js";
import { lineNode, printed } from "./worked-line.js";
import { addedOverSamples, aligned, namesIn } from "./working.js";

const MOST_PATHS = 12;

const request = new TabRequest("slopes");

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

/**
 * @param {View} view  @param {number} layer  @param {Working} working
 * @param {Wire | undefined} measured  @returns {PathLayer}
 */
function pathLayer({ snapshot, sample }, layer, working, measured) {
  const { width, shortcut } = snapshot.scene.layers[layer];
  const { hop, mixes_neurons: dense } = snapshot.explanations.layers[layer];
  const around = shortcut?.[0] === layer ? shortcut[1] - layer + 1 : 0;
  const { data, axes = [] } = working.variables[hop] ?? {};
  const wire = measured ?? data;
  if (typeof wire !== "object") return { width, dense, around, local: () => 1 };
  const numbers = axes.includes("n") ? row(wire, sample) : flat(wire);
  return { width, dense, around, local: (from, to) => numbers[dense ? from * width + to : to] };
}

/**
 * ∂y/∂parameter, where the parameter's gradient is a sum over the samples of that times dy.
 * @param {Working} first  @returns {Filled | null}
 */
function firstFactor(first) {
  const share = addedOverSamples(first.topic.formulas[0].tree);
  if (share === "dy") return { value: 1, name: say("inspect.bias_factor") };
  if (!Array.isArray(share) || share[0] !== "*") return null;
  /** @type {Tree[]} */
  const others = share.slice(1).filter((factor) => factor !== "dy");
  const forward = (/** @type {string} */ name) => first.variables[name]?.of !== "L";
  return others.length === 1 && namesIn(others[0]).every(forward) ? first.fill(others[0]) : null;
}

/**
 * The derivative of each hop of a path after the first, each with what it lights.
 * @param {View} view  @param {number} start The parameter's layer.
 * @param {Working[]} later  @param {PathLayer[]} layers  @param {Path} path
 */
function hopsOf({ snapshot, sample: n }, start, later, layers, { hops, neuron }) {
  const found = hops.flatMap(({ layer, from: i, to: j, shortcut }) => {
    const [working, place] = [later[layer], { n, i, j }];
    const { hop } = snapshot.explanations.layers[start + 1 + layer];
    if (shortcut) {
      const { source } = working.term("dway_back", place);
      return [
        { term: { value: 1, name: say("inspect.shortcut_factor"), source }, pick: source?.pick },
      ];
    }
    if (hop === "1") return [];
    const [x, y] = [working.term("x", { n, i, j: i }), working.term("y", place)];
    const { source } = working.term("dx", { n, i, j: i });
    const name = `∂${y.name}/∂${x.name}`;
    /** @type {Term} */
    const term = hop
      ? working.term(hop, place)
      : { value: layers[layer].local(i, j), name, source, gradient: true };
    return [{ term, pick: (working.variables[hop]?.param ? term : y).source?.pick }];
  });
  const last = later[later.length - 1].term("ds", { n, i: neuron, j: neuron });
  return [...found, { term: last, pick: last.source?.pick }];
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
 * @param {number | null} within The sum of the paths within the sample, if others leave it.
 */
function sumLine(first, products, count, within) {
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
    terms.push({ value: (within ?? share.value) - calculate(["+", ...terms]), name });
  }
  if (within !== null) {
    const [name, tip] = [
      say("inspect.other_samples_paths"),
      say("inspect.other_samples_paths_tip"),
    ];
    terms.push({ value: share.value - within, name, tip });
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
    const many = explanations.layers[unknown].by_cell;
    return onlyNote(
      view,
      say(many ? "inspect.paths_by_cell" : "inspect.paths_unknown_rule", { name }),
    );
  }
  if (!traced(snapshot, "backward", start)) {
    return onlyNote(view, snapshot.trace.stopped?.message ?? say("inspect.gradients_stopped"));
  }
  const workings = onTheWay.map((layer) => backwardOf(view, layer));
  const [first, ...later] = workings;
  const entry = firstFactor(first);
  if (entry === null) {
    return onlyNote(view, say("inspect.paths_unknown_start", { name: nameOf(scene, pick) }));
  }
  const between = onTheWay.slice(1, -1);
  const measuring = between.some((layer) => !explanations.layers[layer].hop);
  const measured = measuring ? request.reply(view, { sample })?.layers : {};
  if (!measured) return [request.pending(view, say("inspect.paths_measuring"))];
  const layers = between.map((layer, k) => pathLayer(view, layer, later[k], measured[layer]));
  const ends = row(traced(snapshot, "backward", scene.layers.length)?.dx ?? [], sample);
  const { paths, count, sum } = strongestPaths(first.place.j, layers, ends, MOST_PATHS);
  const after = paths.map((path) => hopsOf(view, start, later, layers, path));
  const products = after.map(
    (each) => /** @type {Filled} */ (["*", entry, ...each.map(({ term }) => term)]),
  );
  const hops = after.map((each) => [
    { term: { value: calculate(entry), name: "" }, pick },
    ...each,
  ]);
  const mixing = between.find((layer) => explanations.layers[layer].mixes_samples);
  const within = mixing === undefined ? null : calculate(entry) * sum;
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
    lineNode(sumLine(first, products, count, within), linked, own),
    ...batch,
  );
  const aside =
    mixing !== undefined &&
    ` ${say("inspect.paths_within_sample", { name: scene.layers[mixing].name })}`;
  const text = el("div", {}, el("p", { class: "sentence" }, sentence, aside), working, ...details);
  return [el("div", { class: "topic chain" }, text, sharesOf(first, view))];
}
