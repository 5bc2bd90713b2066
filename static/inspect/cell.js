/** The working of one cell, as the server read it from a tape, made ready to fill and print. */
/** @import {CellWorking, WorkedTerms} from "../core/replies.js" */
/** @import {Place, Source, Variable, View} from "./types.js" */
/** @import {Variables} from "./variables.js" */
import { say } from "../core/messages.js";
import { flat, indexOf } from "../core/tensors.js";
import { Working } from "./working.js";

/**
 * What the page knows of an array that a working names.
 * @typedef {object} Described
 * @property {string} symbol
 * @property {(cell: number) => string} name
 * @property {(cell: number) => Source} [source]
 * @property {string} [of] L, if it is a gradient.
 * @property {string} [tip]
 * @property {boolean} [inner]
 * @property {Variable} [whole] The same array in the trace.
 *
 * @typedef {(array: string) => Described} Describe
 * @typedef {Omit<CellWorking, "sentence">} WorkedCell
 */

/** @param {string} name */
const withoutLoss = (name) => name.replace("∂L/∂", "");

/**
 * @param {WorkedCell} worked  @param {WorkedTerms} terms  @param {Describe} describe
 * @param {number} samples How many can be looked at.  @returns {Variable}
 */
function variableOf(worked, { array, cells, values, axis, role, total }, describe, samples) {
  const [numbers, axes] = [Array.from(flat(values)), axis ? [axis] : []];
  if (axis === "n")
    return { symbol: "", axes, total, data: numbers.slice(0, samples), name: () => "" };
  const data = axis ? numbers : numbers[0];
  if (!array) return { symbol: "□", axes, data, name: () => "", tip: say("inspect.unnamed_tip") };
  const [known, { shape }] = [describe(array), worked.arrays[array]];
  const cell = (/** @type {Place} */ place) => cells[axis ? place[axis] : 0];
  /** @type {Variable} */
  const variable = {
    ...{ ...known, axes, data, cells, shape, image: known.whole?.image },
    name: (place) => (cell(place) < 0 ? say("inspect.padding") : known.name(cell(place))),
    source: (place) => (cell(place) < 0 ? undefined : known.source?.(cell(place))),
    position: (place) => (cell(place) < 0 ? null : indexOf(shape, cell(place))),
  };
  if (role !== "slope") return variable;
  const target = worked.terms[worked.equations[worked.equations.length - 1].target];
  const input = describe(target.array);
  const name = (/** @type {Place} */ place) =>
    `∂${variable.name(place)}/∂${withoutLoss(input.name(target.cells[0]))}`;
  return { ...variable, symbol: input.symbol, of: known.symbol, name, whole: undefined };
}

/**
 * @param {WorkedCell} worked  @param {Describe} describe
 * @param {Pick<View, "sample" | "unfolded">} view
 * @param {{sent: number, size: number}} batch How many samples can be looked at, and are in all.
 */
export function workingOf(worked, describe, view, batch) {
  const { equations, terms } = worked;
  const named = Object.entries(terms).map(([key, each]) => [
    key,
    variableOf(worked, each, describe, batch.sent),
  ]);
  /** @type {Variables} */
  const variables = Object.fromEntries(named);
  // A number that has a line here leads to that line.
  const own = equations.map(({ target }) => terms[target]);
  for (const [key, { array, cells }] of Object.entries(terms)) {
    const isHere = own.some(
      (line) => line.array === array && cells.every((at) => at === line.cells[0]),
    );
    if (isHere && variables[key].inner) variables[key].source = () => ({});
  }
  const [steps, formulas] = [equations.slice(0, -1), equations.slice(-1)];
  const topic = {
    sentence: "",
    steps,
    formulas,
    details: [],
    safe: [],
    matrices: [],
    curve: false,
  };
  const working = new Working(
    topic,
    variables,
    { n: view.sample, i: 0, j: 0 },
    batch.size,
    view.unfolded,
  );
  if (!view.unfolded) working.overSamples = "chosen";
  return working;
}
