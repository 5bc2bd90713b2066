/** The chain rule through rows of neurons: the strongest paths, from the numbers of the trace. */
/** @import {Chain} from "./chain.js" */
/** @import {Path, PathLayer} from "./paths.js" */
/** @import {Filled, Pick, Term, Tree, View, Wire} from "./types.js" */
/** @import {Working} from "./working.js" */
import { whole } from "../core/format.js";
import { say } from "../core/messages.js";
import { cursorOf } from "../core/stages.js";
import { flat, row } from "../core/tensors.js";
import { nameOf } from "../diagram/columns.js";
import { calculate } from "./calculator.js";
import { strongestPaths } from "./paths.js";
import { TabRequest } from "./request.js";
import { workingsFor } from "./selection.js";
import { layerOf, traced } from "./variables.js";
import { printed } from "./worked-line.js";
import { addedOverSamples, namesIn } from "./working.js";

const MOST_PATHS = 12;

const request = new TabRequest("slopes");

/** @param {number} count */
const countText = (count) => (count < 1e9 ? whole(count) : printed(count, 2));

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

/**
 * What the paths that aren't listed add to the sample's share.
 * @param {number} share  @param {number} listed Their sum.  @param {number} others How many.
 * @param {number | null} within The sum of the paths within the sample, if others leave it.
 */
function unlisted(share, listed, others, within) {
  /** @type {Term[]} */
  const terms = [];
  if (others > 0) {
    const name = say("inspect.weaker_paths", { count: others, number: countText(others) });
    terms.push({ value: (within ?? share) - listed, name });
  }
  if (within !== null) {
    const [name, tip] = [
      say("inspect.other_samples_paths"),
      say("inspect.other_samples_paths_tip"),
    ];
    terms.push({ value: share - within, name, tip });
  }
  return terms;
}

/**
 * Null if the parameter doesn't enter its layer at one neuron.
 * @param {View & {pick: Pick & {kind: "param"}}} view
 * @returns {Chain | HTMLElement | null} Or what to show until the slopes have come.
 */
export function neuronChain(view) {
  const { snapshot, sample, pick } = view;
  const { scene, explanations } = snapshot;
  const start = layerOf(snapshot, pick.name);
  const onTheWay = [...explanations.layers.keys()].slice(start);
  const [first, ...later] = onTheWay.map((layer) => backwardOf(view, layer));
  const entry = firstFactor(first);
  if (entry === null) return null;
  const between = onTheWay.slice(1, -1);
  const measuring = between.some((layer) => !explanations.layers[layer].hop);
  const measured = measuring ? request.reply(view, { sample })?.layers : {};
  if (!measured) return request.pending(view, say("inspect.paths_measuring"));
  const layers = between.map((layer, k) => pathLayer(view, layer, later[k], measured[layer]));
  const ends = row(traced(snapshot, "backward", scene.layers.length)?.dx ?? [], sample);
  const { paths, count, sum } = strongestPaths(first.place.j, layers, ends, MOST_PATHS);
  const listed = paths.map((path) => {
    const hops = hopsOf(view, start, later, layers, path);
    const product = /** @type {Filled} */ (["*", entry, ...hops.map(({ term }) => term)]);
    return { product, hops: [{ term: { value: calculate(entry), name: "" }, pick }, ...hops] };
  });
  const mixing = between.find((layer) => explanations.layers[layer].mixes_samples);
  const within = mixing === undefined ? null : calculate(entry) * sum;
  const [formula] = first.topic.formulas;
  const added = /** @type {any[]} */ (formula.tree)[1];
  const share = first.shares(added, first.term(formula.target).value)[sample];
  const together = calculate(["+", ...listed.map(({ product }) => product)]);
  const name = nameOf(scene, pick);
  return {
    sentences: [
      say("inspect.paths", { name, count, number: countText(count) }),
      mixing !== undefined &&
        say("inspect.paths_within_sample", { name: scene.layers[mixing].name }),
    ],
    ...{ paths: listed, share, working: first, batch: first.lines(formula).slice(-1) },
    unlisted: unlisted(share.value, together, count - listed.length, within),
  };
}
