/** The diagram's columns, and what things in them are called. */
/** @import {Pick, Scene} from "../core/types.js" */
import { subscript } from "../core/format.js";

/**
 * A layer with weights begins a column, and the layers that act on each value alone join it.
 * @typedef {object} Column
 * @property {"input" | "hidden" | "scores"} role
 * @property {number} [number] Which hidden layer it is, if there are several.
 * @property {string} [activation] The class of a hidden layer's activation.
 * @property {number} count Its neurons.
 * @property {{layer: number, letter: string}[]} cells The values that each neuron has.
 * @property {string} [weights] The name of the matrix that leads into it.
 * @property {string} [bias]
 * @property {string[]} [names] The data's own names for its neurons, unless they are x₁, x₂, ….
 */

/** @type {WeakMap<Scene, Column[]>} */
const known = new WeakMap();

/** @param {Scene} scene  @returns {Column[]} */
export function columnsOf(scene) {
  let columns = known.get(scene);
  if (!columns) known.set(scene, (columns = named(grouped(scene), scene)));
  return columns;
}

/** @param {Scene} scene */
function grouped({ layers, input_names }) {
  /** @type {Column[]} */
  const columns = [
    {
      role: "input",
      names: input_names.some((name, i) => name !== `x${subscript(i + 1)}`)
        ? input_names
        : undefined,
      count: input_names.length,
      cells: [{ layer: -1, letter: "x" }],
    },
  ];
  layers.forEach(({ params, width }, layer) => {
    const [weights, bias] = ["W", "b"].map((letter) => params.find((name) => name[0] === letter));
    const last = columns[columns.length - 1];
    const cell = { layer, letter: "" };
    if (weights || width !== last.count || layer === 0) {
      columns.push({ role: "hidden", count: width, cells: [cell], weights, bias });
    } else last.cells.push(cell);
  });
  return columns;
}

/** @param {Column[]} columns  @param {Scene} scene */
function named(columns, { layers }) {
  const hidden = columns.slice(1, -1);
  hidden.forEach((column, i) => {
    column.cells.forEach((cell, j) => (cell.letter = "had"[j] ?? `d${"′".repeat(j - 2)}`));
    if (hidden.length > 1) column.number = i + 1;
    if (column.cells[1]) column.activation = layers[column.cells[1].layer].kind;
  });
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
    if (cell) return cell.letter + (number ? superscript(number) : "");
  }
  return "y";
}

/** Such as a₂, b1[h₃] or W2[a₂→s₃]. @param {Scene} scene  @param {Pick} pick  @returns {string} */
export function nameOf(scene, pick) {
  /** @param {number} layer  @param {number} index */
  const value = (layer, index) => symbolOf(scene, layer) + subscript(index + 1);
  if (pick.kind === "loss") return "L";
  if (pick.kind === "value") return value(pick.layer, pick.index);
  const layer = scene.layers.findIndex(({ params }) => params.includes(pick.name));
  const [i, j] = pick.index;
  const place = j === undefined ? value(layer, i) : `${value(layer - 1, i)}→${value(layer, j)}`;
  return `${pick.name}[${place}]`;
}

/**
 * Equal picks have equal keys. A parameter's is its name in `net.frozen`.
 * @param {Pick | null} pick
 */
export function keyOf(pick) {
  if (pick?.kind === "param") return [pick.name, ...pick.index].join(".");
  return pick?.kind === "value" ? `value.${pick.layer}.${pick.index}` : (pick?.kind ?? "");
}
