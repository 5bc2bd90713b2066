/** A worked line: what to type into a calculator, with every term a link to its source. */
/** @import {Child} from "../core/dom.js" */
/** @import {Filled, Term, View} from "./types.js" */
/** @import {Line} from "./working.js" */
import { el } from "../core/dom.js";
import { say, sayInParts } from "../core/messages.js";
import { bringIntoView } from "../core/scroll.js";
import { keyOf } from "../diagram/columns.js";
import {
  RESULT_DIGITS,
  bracketed,
  calculate,
  cancels,
  digitsNeeded,
  numeral,
} from "./calculator.js";

const SIGNS = /** @type {Record<string, string>} */ ({ "+": "+", "-": "−", "*": "×", "/": "/" });

/** The only place where a line may break: before a sign. */
const gap = () => el("span", { class: "gap" }, " ");

/** Bring the line that works out a term into view, and mark it. @param {string} name */
function reveal(name) {
  const names = [...document.querySelectorAll("#explain .line > .name")];
  const line = names.find((each) => each.textContent === name)?.parentElement;
  if (!line) return;
  line.classList.add("revealed");
  bringIntoView(line);
}

/** @param {string} text */
const withMinus = (text) => text.replace(/^-/, "−");

/** @param {number} value */
export const printed = (value, digits = RESULT_DIGITS) => withMinus(numeral({ value }, digits));

/**
 * Its name is drawn under it by the style sheet, so a copied line is only arithmetic.
 * @param {Term} term  @param {string} text  @param {View} view
 */
export function termNode(term, text, view) {
  const { name, source, folded } = term;
  const aboutIt = source?.pick?.kind === "param" && source.cursor !== undefined;
  const picked = source?.pick && !aboutIt && !term.inner && keyOf(source.pick) === keyOf(view.pick);
  const chosen = term.isSampleShare ? source?.sample === view.sample : picked;
  const classes = ["term", term.gradient && "gradient", chosen && "chosen"];
  const shared = { class: classes.filter(Boolean).join(" "), "data-name": name };
  if (!source && !folded) {
    return el("span", { ...shared, "data-tip": term.tip, tabindex: term.tip && 0 }, text);
  }
  const link = {
    "aria-label": `${name}: ${text}`,
    "data-tip": folded ? say("inspect.folded_terms_tip") : say("inspect.term_tip", { name }),
    onclick: () => {
      if (source) view.follow(source);
      else view.unfold();
      reveal(name);
    },
  };
  return el("button", { ...shared, ...link }, text);
}

/**
 * The parts of a sum, each with its own sign.
 * @param {Term[]} terms  @param {number} digits  @param {View} view
 */
function writtenParts(terms, digits, view) {
  return terms.flatMap((term, k) => {
    const text = withMinus(numeral(term, digits));
    if (!k) return [termNode(term, text, view)];
    const signed = text.startsWith("−") ? `− ${text.slice(1)}` : `+ ${text}`;
    return [gap(), termNode(term, signed, view)];
  });
}

/**
 * @param {Filled} tree  @param {number} digits  @param {View} view
 * @param {boolean} leading Whether a minus sign needs no brackets here.
 * @returns {Child[]}
 */
function written(tree, digits, view, leading) {
  if (typeof tree === "number") return [printed(tree, 15)];
  if (!Array.isArray(tree)) {
    const text = withMinus(numeral(tree, digits));
    return [termNode(tree, tree.value < 0 && !leading ? `(${text})` : text, view)];
  }
  const [operation, ...operands] = tree;
  if (operation === "+" && operands.every((each) => each.scale))
    return writtenParts(operands, digits, view);
  const infix = operation in SIGNS;
  const parts = operands.map((operand, position) => {
    const enclosed = bracketed(operand, operation, position);
    const first = infix ? leading && !position : !["neg", "**"].includes(operation);
    const inside = written(operand, digits, view, enclosed || first);
    return enclosed ? ["(", ...inside, ")"] : inside;
  });
  const [a, b, c] = parts;
  if (infix) {
    const joined = parts.flatMap((part, k) =>
      k ? [gap(), `${SIGNS[operation]} `, ...part] : part,
    );
    return operation === "*" ? [el("span", { class: "product" }, ...joined)] : joined;
  }
  if (operation === "neg") return ["−", ...a];
  if (operation === "**") return [...a, el("sup", {}, ...b)];
  if (operation === "if") {
    const [value, condition, otherwise] = [a, [...b, " > 0"], c].map((part) =>
      el("span", {}, ...part),
    );
    return sayInParts("inspect.formula_if", { value, condition, otherwise });
  }
  const name = operation === "sqrt" ? "√" : operation;
  const separator = () => (parts.length > 2 ? [",", gap()] : [", "]);
  return [`${name}(`, ...parts.flatMap((part, k) => (k ? [...separator(), ...part] : part)), ")"];
}

/**
 * Why no number of digits makes the terms give the result.
 * @param {Filled} tree  @param {number} shown The result's digits.  @param {boolean} own
 */
function disagreement(tree, shown, own) {
  const value = calculate(tree);
  if (!Number.isFinite(value)) {
    return own ? say("inspect.rule_overflows") : say("inspect.calculator_overflows");
  }
  const values = { value: printed(value, shown) };
  return own ? say("inspect.rule_differs", values) : say("inspect.calculator_differs", values);
}

/**
 * @param {Line} line  @param {View} view
 * @param {boolean} own Whether a user's code gave the result.
 */
export function lineNode({ result, tree, shown = RESULT_DIGITS }, view, own = false) {
  const name = el("span", { class: result.gradient ? "name gradient" : "name" }, result.name);
  const answer = el("b", { class: "result" }, printed(result.value, shown));
  if (tree === null || (typeof tree === "number" && tree === result.value)) {
    return el("p", { class: "line" }, name, " = ", answer);
  }
  if (cancels(tree, result.value)) {
    const terms = el("span", { class: "terms" }, ...written(tree, shown, view, true));
    const why = say("inspect.terms_cancel", { value: printed(result.value || calculate(tree)) });
    const zero = [gap(), "≈ ", el("b", { class: "result" }, "0")];
    return el(
      "p",
      { class: "line" },
      name,
      " = ",
      terms,
      ...zero,
      el("span", { class: "note" }, why),
    );
  }
  const digits = digitsNeeded(tree, result.value, shown);
  // A result such as 1.0875 may round either way, so it is given whole.
  if (!digits && digitsNeeded(tree, result.value, shown + 1)) {
    return lineNode({ result, tree, shown: shown + 1 }, view, own);
  }
  const terms = el("span", { class: "terms" }, ...written(tree, digits ?? shown, view, true));
  const relation = digits ? "= " : own ? "≠ " : "≈ ";
  const note =
    !digits && el("span", { class: own ? "fault" : "note" }, disagreement(tree, shown, own));
  return el("p", { class: "line" }, name, " = ", terms, gap(), relation, answer, note);
}
