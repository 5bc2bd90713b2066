/** A general formula, as MathML. */
/** @import {Equation, Tree} from "./types.js" */
/** @import {Variables} from "./variables.js" */
import { precise } from "../core/format.js";
import { sayInParts } from "../core/messages.js";
import { bracketed } from "./calculator.js";
import { plainSymbol } from "./working.js";

/** @param {string} tag  @param {(Node | string)[]} children */
export function m(tag, ...children) {
  const node = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  node.append(...children);
  return node;
}

/** @param {Node[]} inside */
const brackets = (...inside) => m("mrow", m("mo", "("), ...inside, m("mo", ")"));

/** @param {string} letter */
function hatted(letter) {
  const node = m("mover", m("mi", letter), m("mo", "ˆ"));
  node.setAttribute("accent", "true");
  return node;
}

/** Such as h⁽²⁾, with indices. W2 is set as W⁽²⁾, lest it read as a product. @param {string} symbol */
export function symbolNode(symbol, indices = "") {
  const [, letter, raised] = /^(\p{L}[\p{L}\u0302]*)(.*)$/u.exec(symbol) ?? ["", symbol, ""];
  const below = m(
    "mrow",
    ...[...indices].map((index) => m(/\p{L}/u.test(index) ? "mi" : "mn", index)),
  );
  if (/^L\d/.test(symbol)) return m("mi", symbol);
  const whole = letter.endsWith("\u0302")
    ? hatted(letter[0])
    : /[ _]/.test(symbol) && m("mtext", symbol);
  if (whole) return indices ? m("msub", whole, below) : whole;
  const layer = /^\d/.test(raised) ? `(${raised})` : raised.normalize("NFKD");
  if (layer) return m("msubsup", m("mi", letter), below, m("mtext", layer));
  return indices ? m("msub", m("mi", letter), below) : m("mi", letter);
}

/**
 * @typedef {{variables: Variables, letters: Record<string, string>}} Context `letters` names each
 *   index.
 */

/** @param {string} name  @param {Context} context  @param {string} [written] Its indices. */
function variableNode(name, { variables, letters }, written) {
  const { symbol, of, axes } = variables[name] ?? { symbol: plainSymbol(name), axes: [] };
  const indices =
    written ?? (symbol === "w" ? "" : axes.map((axis) => letters[axis] ?? "").join(""));
  if (!of) return symbolNode(symbol, indices);
  const partial = (/** @type {Node} */ node) => m("mrow", m("mi", "∂"), node);
  const top = symbolNode(of, of === "L" ? "" : indices);
  const fraction = m("mfrac", partial(top), partial(symbolNode(symbol, indices)));
  fraction.classList.add("gradient");
  return fraction;
}

/**
 * A sum from a tape is along k1, k2, …, which have no letters.
 * @param {string} operation  @param {Tree} body  @param {Context} context
 * @param {string} taken The indices that are in use.
 */
function sumNode(operation, body, context, taken) {
  const [gathering, axis] = operation.split("_");
  const letter = /\d/.test(axis) ? "" : taken.includes(axis) ? "k" : axis;
  const inner = { ...context, letters: { ...context.letters, [axis]: letter } };
  const node = treeNode(body, inner, taken);
  const below = m("mrow", ...[...[...letter].join(",")].map((each) => m("mi", each)));
  const sigma = m("msub", m("mo", gathering === "sum" ? "∑" : gathering), below);
  sigma.setAttribute("displaystyle", "false");
  return m("mrow", sigma, bracketed(body, "*", 0) ? brackets(node) : node);
}

/** @param {Element} value  @param {Element} tested  @param {Element} otherwise */
function conditionalNode(value, tested, otherwise) {
  const condition = m("mrow", tested, m("mo", ">"), m("mn", "0"));
  const parts = sayInParts("inspect.formula_if", { value, condition, otherwise }).filter(Boolean);
  const words = (/** @type {string} */ text) => m("mtext", text.replaceAll(" ", "\u00a0"));
  return m("mrow", ...parts.map((part) => (typeof part === "string" ? words(part) : part)));
}

/** @param {string} python */
const indicesText = (python) => python.replace(/[ *]/g, "").replaceAll("-", "−");

/** @param {Tree} tree  @param {Context} context  @param {string} taken  @returns {Element} */
function treeNode(tree, context, taken) {
  if (typeof tree === "number") return m("mn", precise(tree));
  if (typeof tree === "string") return variableNode(tree, context);
  const [operation, ...operands] = tree;
  if (operation === "at") return variableNode(operands[0], context, indicesText(operands[1]));
  if (operation.includes("_")) return sumNode(operation, operands[0], context, taken);
  const [a, b, c] = operands.map((operand, position) => {
    const node = treeNode(operand, context, taken);
    const derivative = operation === "**" && context.variables[operand]?.of;
    const enclosed = derivative || (operation !== "/" && bracketed(operand, operation, position));
    return enclosed ? brackets(node) : node;
  });
  if (operation === "/") return m("mfrac", a, b);
  if (operation === "**") return m("msup", a, b);
  if (operation === "sqrt") return m("msqrt", a);
  if (operation === "neg") return m("mrow", m("mo", "−"), a);
  if (operation === "if") return conditionalNode(a, b, c);
  const sign = { "+": "+", "-": "−", "*": "⋅" }[String(operation)];
  if (sign) return m("mrow", a, m("mo", sign), b);
  return m("mrow", m("mi", operation), b ? brackets(a, m("mo", ","), b) : brackets(a));
}

/** @param {Node[]} children */
export function math(...children) {
  const node = m("math", ...children);
  node.setAttribute("displaystyle", "true");
  return node;
}

/** @param {Equation} equation  @param {Variables} variables */
export function typeset({ target, tree }, variables) {
  /** @type {Record<string, string>} */
  const letters = variables.lr ? {} : { i: "i", j: "j" };
  const [context, taken] = [{ variables, letters }, variables[target]?.axes.join("") ?? ""];
  const relation = m("mo", target.endsWith("_new") ? "←" : "=");
  return math(
    variableNode(target, context),
    relation,
    treeNode(tree, context, taken.replace("n", "")),
  );
}

/** A formula that writes out its own indices. @param {Tree[]} sides  @param {Variables} variables */
export function typesetIndexed(sides, variables) {
  const [left, right] = sides.map((side) => treeNode(side, { variables, letters: {} }, ""));
  return math(left, m("mo", "="), right);
}
