/** The pieces that every tab is put together from. */
/** @import {Child} from "../core/dom.js" */
/** @import {Equation, View} from "./types.js" */
/** @import {Working} from "./working.js" */
import { el, withCode } from "../core/dom.js";
import { sharesFigure } from "./figures.js";
import { productsFigure } from "./products.js";
import { typeset, typesetIndexed } from "./typeset.js";
import { lineNode } from "./worked-line.js";
import { chooses } from "./working.js";

/** @param {string} text  @param {string} tip  @param {() => void} onclick */
export const link = (text, tip, onclick) =>
  el("button", { class: "link", "data-tip": tip, onclick }, text);

/** @param {Child} message  @param {Child[]} rest */
export const note = (message, ...rest) =>
  el(
    "p",
    { class: "note" },
    ...(typeof message === "string" ? withCode(message) : [message]),
    ...rest,
  );

/** A formula, beside its worked lines. @param {Child} formula  @param {Child[]} lines */
export const equationRow = (formula, ...lines) =>
  el(
    "div",
    { class: "equation" },
    el("div", { class: "formula" }, formula),
    el("div", { class: "working" }, ...lines),
  );

/** @param {string} sentence  @param {Child[]} rows  @param {Child} [figure] */
export function topicNode(sentence, rows, figure) {
  const text = el("div", { class: "rule" }, el("p", { class: "sentence" }, sentence), ...rows);
  return el("div", { class: "topic" }, text, figure);
}

/**
 * The picture of a sum over the samples, if the working begins with one.
 * @param {Working} working  @param {View} view
 */
export function sharesOf(working, view) {
  const { target, tree } = working.topic.formulas[0];
  if (!Array.isArray(tree) || tree[0] !== "sum_n") return null;
  return sharesFigure(working.shares(tree[2] ?? tree[1], working.term(target).value), view);
}

/**
 * @param {Equation} equation  @param {Working} working  @param {View} view
 * @param {boolean} own Whether a user's code gave the results.
 */
export function equationNode(equation, working, view, own) {
  const lines = working.has(equation) ? working.lines(equation) : [];
  const nodes = lines.map((line) => lineNode(line, view, own));
  const { variables, topic } = working;
  const indexed = equation === topic.formulas[0] && topic.indexed;
  const formula = indexed ? typesetIndexed(indexed, variables) : typeset(equation, variables);
  // A step's sum is only a means to the result, but a step that chooses is the whole story.
  const telling = equation === topic.formulas[0] || chooses(equation.tree);
  const pictures = telling && lines.length && productsFigure(equation.tree, working, view);
  if (!pictures) return equationRow(formula, ...nodes);
  // The pictures are the chosen sample's part, so the result comes before them and that part's line.
  const row = equationRow(formula, nodes[0]);
  const lead = el("div", { class: "lead" }, row.children[0], ...nodes.slice(1));
  row.prepend(lead, pictures);
  return row;
}
