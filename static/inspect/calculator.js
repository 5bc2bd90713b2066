/**
 * Does what a reader's calculator would with a worked line, to find how many digits its terms need.
 * It knows no rule of any layer: formulas and results both come from the server.
 */
/** @import {Filled, Term} from "./types.js" */
import { precise } from "../core/format.js";

export const RESULT_DIGITS = 4;
const ALL_DIGITS = 17;
const ROUNDING = 1e-12; // Of a sum, beside its terms, after several layers.
const SMALLEST_DECIMAL = 1e-3; // As in the diagram.
const LARGEST_POWER = 230; // A pocket calculator overflows at 10¹⁰⁰.

const { log: ln, sqrt, tanh, sin, cos, abs, sign, max, min } = Math;
/** @type {Record<string, (...operands: number[]) => number>} */
const KEYS = {
  ...{ ln, sqrt, tanh, sin, cos, abs, sign, max, min },
  exp: (a) => (a < LARGEST_POWER ? Math.exp(a) : NaN),
  "+": (...terms) => terms.reduce((a, b) => a + b),
  "*": (...factors) => factors.reduce((a, b) => a * b),
  "-": (a, b) => a - b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
  neg: (a) => -a,
  if: (then, tested, otherwise) => (tested > 0 ? then : otherwise),
};

/** @param {number} value  @param {number} digits */
const rounded = (value, digits) => Number(value.toPrecision(digits));

/**
 * A term to `digits` figures. One with a `scale` ends where a number of that size would, so that
 * the parts of a sum all have the same decimals.
 * @param {Pick<Term, "value" | "scale">} term  @param {number} digits
 */
export function numeral({ value, scale = 0 }, digits) {
  const power = Math.floor(Math.log10(scale));
  if (digits < ALL_DIGITS && power < digits && power > -LARGEST_POWER) {
    if (scale >= SMALLEST_DECIMAL) return value.toFixed(digits - 1 - power);
    return `${(value / 10 ** power).toFixed(digits - 1)}e${power}`;
  }
  const small = value !== 0 && abs(value) < SMALLEST_DECIMAL;
  return small ? rounded(value, digits).toExponential() : precise(value, digits);
}

/** Its value, with each term rounded to `digits`. @param {Filled} tree  @returns {number} */
export function calculate(tree, digits = ALL_DIGITS) {
  if (typeof tree === "number") return tree;
  if (!Array.isArray(tree)) return digits < ALL_DIGITS ? Number(numeral(tree, digits)) : tree.value;
  const [key, ...operands] = tree;
  return KEYS[key](...operands.map((operand) => calculate(operand, digits)));
}

/**
 * The fewest digits at which the printed terms give the printed result, or null if none do.
 * @param {Filled} tree  @param {number} result
 */
export function digitsNeeded(tree, result, shown = RESULT_DIGITS) {
  // Near a tie, a result that rounds rightly here might not on another calculator.
  const agrees = (/** @type {number} */ value) => rounded(value, shown) === rounded(result, shown);
  for (let digits = shown; digits <= ALL_DIGITS; digits++) {
    const value = calculate(tree, digits);
    const margin = digits < ALL_DIGITS ? 1e-13 * value : 0;
    if (agrees(value - margin) && agrees(value + margin)) return digits;
  }
  return null;
}

/**
 * Whether a sum's or a mean's terms cancel, so that the result is only what rounding left of 0.
 * @param {Filled} tree  @param {number} result  @returns {boolean}
 */
export function cancels(tree, result) {
  if (!Array.isArray(tree)) return false;
  const [key, ...operands] = tree;
  if (key === "/") return cancels(operands[0], result * calculate(operands[1]));
  if (key !== "+") return false;
  const left = max(abs(result), abs(calculate(tree)));
  return left > 0 && operands.some((term) => left < ROUNDING * abs(calculate(term)));
}

const BINDING = /** @type {Record<string, number>} */ ({
  ...{ if: 0, "+": 1, "-": 1, neg: 2, "*": 3, "/": 3, "**": 4 },
});

/**
 * Whether an operand needs brackets.
 * @param {unknown} operand  @param {string} operation  @param {number} position
 */
export function bracketed(operand, operation, position) {
  if (!Array.isArray(operand) || !(operation in BINDING) || !(operand[0] in BINDING)) return false;
  const [inner, outer] = [BINDING[operand[0]], BINDING[operation]];
  return inner < outer || (inner === outer && position > 0 && "-/".includes(operation));
}

/**
 * The result's digits that show a small step, as in 1 − 0.00002, to have changed the first term.
 * @param {Filled | null} tree  @param {number} result
 */
export function digitsOfChange(tree, result) {
  if (!Array.isArray(tree) || !["+", "-"].includes(tree[0])) return RESULT_DIGITS;
  const before = calculate(tree[1]);
  for (let digits = RESULT_DIGITS; digits <= 2 * RESULT_DIGITS; digits++) {
    if (rounded(before, digits) !== rounded(result, digits)) return digits;
  }
  return RESULT_DIGITS;
}
