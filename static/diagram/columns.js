/** The diagram's columns, and what things in them are called. */
/** @import {Pick, Scene} from "../core/types.js" */
import { subscript } from "../core/format.js";
import { flattens, hasMaps, holderOf, outputShape } from "../core/shapes.js";
import { indexOf } from "../core/tensors.js";

/**
 * A layer with weights begins a column, and the layers after it join it. Any that come before the
 * first weights make a column of `prepared` inputs.
 * @typedef {object} Column
 * @property {"input" | "prepared" | "hidden" | "scores"} role
 * @property {number} [number] Which hidden layer it is, if there are several. Prepared inputs are 0.
 * @property {string[]} [kinds] The classes of its activations and normalising layers.
 * @property {boolean} [long] Whether it normalises or meets a shortcut, and so may show only the
 *   values that the stage is at.
 * @property {number} count Its neurons.
 * @property {{layer: number, letter: string}[]} cells The values that each neuron has.
 * @property {string} [weights] The name of the matrix that leads into it.
 * @property {{name: string, layer: number, letter: string}[]} vectors The parameters that have a
 *   number for each neuron: b, γ and β.
 * @property {string[]} [names] The data's own names for its neurons, unless they are x₁, x₂, ….
 */

/** @type {Record<string, string>} */
const GREEK = { gamma: "γ", beta: "β" };

/** The outputs that have letters of their own. @type {Record<string, string>} */
const LETTERS = {
  Embedding: "e",
  Positions: "e",
  Average: "m",
  SplitHeads: "QKV",
  Scores: "S",
  CausalMask: "M",
  Softmax: "A",
  WeightedSum: "o",
  JoinHeads: "c",
};

/** @type {WeakMap<Scene, Column[]>} */
const known = new WeakMap();

/** @param {Scene} scene  @returns {Column[]} */
export function columnsOf(scene) {
  let columns = known.get(scene);
  if (!columns) known.set(scene, (columns = named(grouped(scene), scene)));
  return columns;
}

/** @param {Scene} scene */
function grouped(scene) {
  const { layers, input_names } = scene;
  /** @type {Column[]} */
  const columns = [
    {
      role: "input",
      names: input_names.some((name, i) => name !== `x${subscript(i + 1)}`)
        ? input_names
        : undefined,
      count: input_names.length,
      vectors: [],
      cells: [{ layer: -1, letter: "x" }],
    },
  ];
  layers.forEach(({ params, shapes, weights, width }, layer) => {
    // Among maps a column only gives names, and what is pooled keeps its convolution's number.
    const resized = width !== columns[columns.length - 1].count && !hasMaps(scene);
    if (weights || resized || layer === 0) {
      const role = weights || resized ? "hidden" : "prepared";
      columns.push({ role, count: width, cells: [], vectors: [], weights: weights ?? undefined });
    }
    const { cells, vectors } = columns[columns.length - 1];
    cells.push({ layer, letter: "" });
    for (const name of params.filter((each) => String(shapes[each]) === String(width))) {
      const stem = name.replace(/\d.*/, "");
      vectors.push({ name, layer, letter: GREEK[stem] ?? stem });
    }
  });
  return columns;
}

/** For the output of a layer that doesn't begin a hidden column. @param {Scene} scene  @param {number} place */
function letterOf(scene, place) {
  const { shortcut, activation, elementwise, window } = scene.layers[place];
  if (window) return "p";
  if (flattens(scene, place)) return "v";
  if (shortcut) return shortcut[0] === place ? "u" : "r";
  return activation ? "a" : elementwise ? "d" : "z";
}

/** @param {Column[]} columns  @param {Scene} scene */
function named(columns, scene) {
  const { layers } = scene;
  const inner = columns.slice(1, -1);
  const hidden = inner.filter(({ role }) => role === "hidden");
  for (const column of inner) {
    const { cells, role } = column;
    const start = Number(role === "hidden");
    const letters = cells.map(
      ({ layer }, j) =>
        (scene.text && LETTERS[layers[layer].kind]) || (j < start ? "h" : letterOf(scene, layer)),
    );
    cells.forEach((cell, j) => {
      const repeats = letters.slice(0, j).filter((letter) => letter === letters[j]).length;
      cell.letter = letters[j] + "′".repeat(repeats);
    });
    if (!start || hidden.length > 1) column.number = hidden.indexOf(column) + 1;
    const following = cells.slice(start).map(({ layer }) => layers[layer]);
    column.kinds = following
      .filter((each) => each.activation || each.params.length)
      .map(({ kind }) => kind);
    column.long = following.some(({ elementwise }) => !elementwise);
  }
  const scores = columns[columns.length - 1];
  scores.role = "scores";
  scores.cells.forEach((cell, j) => (cell.letter = "s" + "′".repeat(scores.cells.length - 1 - j)));
  return columns;
}

/** @param {number} number */
function superscript(number) {
  return `⁽${String(number).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])}⁾`;
}

/** The symbol for a layer's output: x, h, a, s or y. @param {Scene} scene  @param {number} layer */
export function symbolOf(scene, layer) {
  for (const { cells, number } of columnsOf(scene)) {
    const cell = cells.find((each) => each.layer === layer);
    if (cell) return cell.letter + (number === undefined ? "" : superscript(number));
  }
  return "y";
}

/** W1 as it is, and gamma1 as γ1. @param {string} name */
export const paramSymbol = (name) => name.replace(/^\D+/, (stem) => GREEK[stem] ?? stem);

/** BN for BatchNormalization. @param {string} kind */
export const initials = (kind) => kind.replace(/^([A-Z])[a-z]{3,}([A-Z])[a-z]{3,}\b/, "$1$2");

/** Conv 1 for Convolution 1. An activation's name is short already, and attention's parts couldn't
 * be told from their initials. @param {Scene} scene  @param {number} layer */
export function shortName({ layers, text }, layer) {
  const { name, activation } = layers[layer];
  return activation || text ? name : initials(name).replace(/^(\w{4})[a-z]{3,}\b/, "$1");
}

/** Such as a₂, b1[h₃] or W2[a₂→s₃]; and among maps, as NumPy has it, h[5,0,4].
 * @param {Scene} scene  @param {Pick} pick  @returns {string} */
export function nameOf(scene, pick) {
  /** @param {number} layer  @param {number} index */
  const value = (layer, index) => {
    const shape = outputShape(scene, layer);
    if (scene.layers[layer]?.axes[0] === "role") {
      const [role, ...rest] = indexOf(shape, index);
      return `${symbolOf(scene, layer).replace("QKV", "QKV"[role])}[${rest}]`;
    }
    const place =
      shape.length > 1 || (scene.text && layer < 0)
        ? `[${indexOf(shape, index)}]`
        : subscript(index + 1);
    return symbolOf(scene, layer) + place;
  };
  if (pick.kind === "loss") return "L";
  if (pick.kind === "value") return value(pick.layer, pick.index);
  const layer = holderOf(scene, pick.name);
  const inMaps = pick.index.length > 2 || outputShape(scene, layer).length > 1;
  if (inMaps) return `${paramSymbol(pick.name)}[${pick.index}]`;
  const [i, j] = pick.index;
  const place = j === undefined ? value(layer, i) : `${value(layer - 1, i)}→${value(layer, j)}`;
  return `${paramSymbol(pick.name)}[${place}]`;
}

/**
 * Equal picks have equal keys. A parameter's is its name in `net.frozen`.
 * @param {Pick | null} pick
 */
export function keyOf(pick) {
  if (pick?.kind === "param") return [pick.name, ...pick.index].join(".");
  return pick?.kind === "value" ? `value.${pick.layer}.${pick.index}` : (pick?.kind ?? "");
}
