/** The matrices of a topic, read from the trace. */
/** @import {Numbers} from "../core/tensors.js" */
/** @import {Working} from "./working.js" */
import { say } from "../core/messages.js";
import { flat, flattenedTo, shapeOf } from "../core/tensors.js";
import { labelOf } from "./variables.js";
import { printed } from "./worked-line.js";
import { namesIn } from "./working.js";

/**
 * @typedef {{rows: number, columns: number, numbers: Numbers, repeated: boolean}} Matrix Its rows
 *   are `repeated` if they are one row that is broadcast.
 * @typedef {{variable: string, label: string, axes: (string | null)[], shape: number[],
 *   matrix: Matrix}} Operand
 */

/**
 * A word of a topic's `matrices`, as a matrix or else as text.
 * @param {string} word  @param {Working} working  @param {boolean} result
 * @returns {Operand | string}
 */
export function operand(word, working, result) {
  const [variable, transposed] = [word.replace("ᵀ", ""), word.endsWith("ᵀ")];
  const known = working.variables[variable];
  if (variable === "g" && !known) return say("inspect.gradient_with_penalty");
  if (typeof known?.data !== "object")
    return typeof known?.data === "number" ? `${known.symbol} = ${printed(known.data)}` : word;
  const { data } = known;
  const [stored, numbers] = [flattenedTo(shapeOf(data), known.axes.length), flat(data)];
  const label = labelOf(known) + (transposed ? "ᵀ" : "");
  /** @param {number[]} size  @param {(row: number, column: number) => number} at */
  const matrixOf = ([rows, columns], at, repeated = false) => {
    const laid = Array.from({ length: rows * columns }, (_, k) =>
      at(Math.floor(k / columns), k % columns),
    );
    return { rows, columns, numbers: laid, repeated };
  };
  if (stored.length === 1 && known.axes[0] === "n") {
    const matrix = matrixOf([stored[0], 1], (row) => numbers[row]);
    return { variable, label, axes: ["n", null], shape: stored, matrix };
  }
  if (stored.length === 1) {
    const made = working.variables[working.topic.formulas[0].target];
    const repeated = !result && made.axes.includes("n");
    const size = [repeated ? working.size("n") : 1, stored[0]];
    const matrix = matrixOf(size, (_, column) => numbers[column], repeated);
    return { variable, label, axes: [repeated ? "n" : null, known.axes[0]], shape: stored, matrix };
  }
  const [shape, axes] = transposed
    ? [stored.toReversed(), known.axes.toReversed()]
    : [stored, known.axes];
  const matrix = matrixOf(
    shape,
    (row, column) => numbers[transposed ? column * stored[1] + row : row * stored[1] + column],
  );
  return { variable, label, axes, shape, matrix };
}

/** The right side, an arrow, and the result. @param {Working} working */
export function partsOf(working) {
  const { matrices, formulas } = working.topic;
  const { target, tree } = formulas[0];
  const arrays = [...new Set(namesIn(tree))].filter(
    (name) => typeof working.variables[name]?.data === "object",
  );
  const words = matrices.length ? matrices : arrays.flatMap((name) => [",", name]).slice(1);
  const given = words.map((word) => operand(word, working, false));
  return [...given, "→", operand(target, working, true)];
}
