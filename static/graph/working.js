/** The picked cell: its worked lines, and the numbers around it. */
/** @import {Cell, GraphStep, WorkedLine} from "../core/replies.js" */
/** @import {View} from "../inspect/types.js" */
import { el, rem } from "../core/dom.js";
import { say } from "../core/messages.js";
import { flat, shapeOf } from "../core/tensors.js";
import { digitsOfChange } from "../inspect/calculator.js";
import { NUMBER_CELL_REM } from "../inspect/picture.js";
import { lineNode } from "../inspect/worked-line.js";
import { arrayButton, caption, isOneNumber, isSameArray, verdictNode } from "./arrays.js";

/** @typedef {{pick: (cell: Cell) => void, follow: (cell: Cell) => void, unfold: () => void}} Intents */

/** @param {GraphStep} step  @param {Intents} intents */
export function workedLines({ lines }, { follow, unfold }) {
  // A term's source is a cell of the graph here, which a worked line hands back as it came.
  const view = /** @type {View} */ (/** @type {unknown} */ ({ follow, unfold, pick: null }));
  return lines.map(({ whose, result: { value, name, gradient }, tree, window }) => {
    const shown = digitsOfChange(tree, value);
    const line = lineNode({ result: { value, name, gradient }, tree, shown }, view);
    line.append(el("span", { class: "gap" }, " "), verdictNode(window) ?? "");
    const owner = whose && el("span", { class: "whose" }, say(`graph.whose_${whose}`));
    return el("div", { class: "worked", "data-whose": whose }, owner, el("div", {}, line));
  });
}

/** A button for each of a step's arrays, if it has several. @param {GraphStep} step  @param {Intents} intents */
export function arrayChips({ choices, lines }, { pick }) {
  if (choices.length < 2) return null;
  const chips = choices.map(({ label, cell }, k) => {
    const pressed = String(!!lines.length && isSameArray(lines[0].cell, cell));
    const onclick = () => pick(cell);
    return el(
      "button",
      { class: "chip", id: `graph-choice-${k}`, "aria-pressed": pressed, onclick },
      label,
    );
  });
  return el(
    "div",
    { class: "arrays", role: "group", "aria-label": say("graph.choices") },
    ...chips,
  );
}

/** A field for each axis, which reach any cell of an array however large. @param {WorkedLine} line  @param {Intents} intents */
function indexFields({ cell, window }, { pick }) {
  const index = cell.index ?? [];
  const fields = window.shape.map((size, axis) => {
    const limits = { type: "number", min: 0, max: size - 1, value: index[axis] };
    const name = say("graph.axis", { axis, name: window.label });
    const field = el("input", { ...limits, id: `graph-axis-${axis}`, "aria-label": name });
    field.addEventListener("change", () => {
      const at = Math.max(0, Math.min(size - 1, Math.round(field.valueAsNumber) || 0));
      pick({ ...cell, index: index.map((each, k) => (k === axis ? at : each)) });
    });
    return field;
  });
  return el(
    "div",
    { class: "index", "data-tip": say("graph.index_tip") },
    say("graph.index"),
    ...fields,
  );
}

/** @param {GraphStep} step  @param {Intents} intents */
export function numbersAround({ lines }, intents) {
  if (!lines.length || isOneNumber(lines[0].window)) return null;
  const scale = lines.flatMap(({ window }) => [...flat(window.values ?? [])]);
  const figures = lines.map(({ window, cell }, k) => {
    const [rows, columns] = shapeOf(window.values ?? [[0]]);
    const width = Math.ceil(columns * (NUMBER_CELL_REM.width + 0.15) * rem());
    const height = Math.ceil(rows * (NUMBER_CELL_REM.height + 0.15) * rem());
    const cells = arrayButton(
      window,
      width,
      height,
      [cell],
      intents.pick,
      `graph-numbers-${k}`,
      scale,
    );
    return el("div", {}, caption(window), cells);
  });
  return el("div", { class: "around" }, ...figures, indexFields(lines[0], intents));
}
