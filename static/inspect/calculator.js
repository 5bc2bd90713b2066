/**
 * Does what a reader's calculator would with a worked line, to find how many digits its terms need.
 * It knows no rule of any layer: formulas and results both come from the server.
 */
/** @import {Filled} from "./types.js" */

export const RESULT_DIGITS = 4;
const ALL_DIGITS = 17;
const LARGEST_POWER = 230; // A pocket calculator overflows at 10¹⁰⁰.

const { log: ln, sqrt, tanh, sin, cos, abs, sign, max } = Math;
/** @type {Record<string, (...operands: number[]) => number>} */
const KEYS = {
  ...{ ln, sqrt, tanh, sin, cos, abs, sign, max },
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

/** Its value, with each term rounded to `digits`. @param {Filled} tree  @returns {number} */
export function calculate(tree, digits = ALL_DIGITS) {
  if (typeof tree === "number") return tree;
  if (!Array.isArray(tree)) return digits < ALL_DIGITS ? rounded(tree.value, digits) : tree.value;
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
