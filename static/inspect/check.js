/** The Check tab: backpropagation's gradients, beside slopes measured by nudging. */
/** @import {Filled, Term, View} from "./types.js" */
import { el } from "../core/dom.js";
import { whole } from "../core/format.js";
import { cursorOf } from "../core/stages.js";
import { nameOf, symbolOf } from "../diagram/columns.js";
import { Question, noProbe } from "./asking.js";
import { link, note } from "./explain.js";
import { paramFor } from "./focus.js";
import { lineNode, printed, termNode } from "./lines.js";
import { layerOf } from "./variables.js";

/**
 * @typedef {{layer: string, index: number, of: string, size: number, error: number | null,
 *   verdicts: Record<string, number>}} Row
 */

const [one, all] = [new Question("nudge"), new Question("check")];

/** @type {Record<string, string>} */
const VERDICTS = {
  right: "✓ They agree.",
  wrong: "✗ They differ, so a backward rule on the way to this number is wrong.",
  kink: "The loss has a corner here, as ReLU has at 0, so it has no one slope. That is no fault.",
  unmeasurable:
    "The loss changes too little, or too wildly, for a nudge to measure. That is no fault.",
};
const ERROR_TIP = "The gap between the two answers, over the sum of their sizes. 0 is perfect.";

/** @param {number | null} error */
const errorText = (error) =>
  error === null ? "not measured" : error ? error.toExponential(1) : "0";

/** @param {View} view */
function oneNumber(view) {
  const { sheet } = view;
  const pick = paramFor(view);
  if (!pick) return [note("This network has no parameters.")];
  const reply = one.reply(view, { name: pick.name, index: pick.index });
  const name = nameOf(sheet.scene, pick);
  const heading = el(
    "p",
    { class: "sentence" },
    `Nudge ${name} by ±ε, and see how the batch's loss moves.`,
  );
  if (!reply) return [heading, one.pending(view, "Nudging…")];
  const { verdict, epsilon, above, below, slope, backpropagated, error } = reply;
  /** @type {Filled} */
  const tree = [
    "/",
    ["-", { value: above, name: "L at w + ε" }, { value: below, name: "L at w − ε" }],
    ["*", 2, { value: epsilon, name: "ε" }],
  ];
  const source = { pick, cursor: cursorOf(sheet.scene, "backward", layerOf(sheet, pick.name)) };
  /** @type {Term} */
  const term = { value: backpropagated, name: `∂L/∂${name}`, gradient: true, source };
  const gap = el("span", { "data-tip": ERROR_TIP }, `relative error ${errorText(error)}`);
  return [
    heading,
    slope !== null && lineNode({ result: { value: slope, name: "slope" }, tree, shown: 6 }, view),
    el(
      "p",
      { class: "line" },
      "By the chain rule: ",
      termNode(term, printed(backpropagated, 6), view),
      ", ",
      gap,
    ),
    el("p", { class: `verdict ${verdict}` }, VERDICTS[verdict]),
  ];
}

/** @param {Row} row  @param {View} view */
function rowNode({ layer, index, of, size, error, verdicts }, { sheet }) {
  const { right = 0, wrong = 0, kink = 0, unmeasurable = 0 } = verdicts;
  const nudged = right + wrong + kink + unmeasurable;
  const counts = [
    wrong && `✗ ${wrong} wrong`,
    right && `${wrong ? "" : "✓ "}${right}${nudged < size ? ` of ${whole(size)}` : ""} agree`,
    kink && `${kink} at a corner`,
    unmeasurable && `${unmeasurable} too fine to measure`,
  ];
  return el(
    "tr",
    { class: wrong ? "fault" : null },
    el("td", {}, layer),
    el("th", { scope: "row" }, `∂L/∂${of === "input" ? symbolOf(sheet.scene, index - 1) : of}`),
    el("td", {}, errorText(error)),
    el("td", {}, counts.filter(Boolean).join(", ")),
  );
}

/** @param {Row[]} rows  @param {View} view */
function summary(rows, { sheet, follow }) {
  const first = rows.find(({ verdicts }) => verdicts.wrong);
  if (first) {
    const cursor = cursorOf(sheet.scene, "backward", first.index);
    const go = link("Go there", "Go to the stage where it first goes wrong.", () =>
      follow({ cursor }),
    );
    return el(
      "p",
      { class: "verdict wrong" },
      `✗ The first wrong stage is backward through ${first.layer}. `,
      go,
    );
  }
  if (rows.some(({ verdicts }) => verdicts.right)) {
    return el("p", { class: "verdict right" }, "✓ In the whole network, nudging finds no fault.");
  }
  return el("p", { class: "verdict" }, "None of these gradients can be measured by nudging.");
}

/** @param {View} view */
function wholeNetwork(view) {
  /** @type {{rows: Row[], samples: number} | undefined} */
  const reply = all.reply(view);
  if (!reply) return [all.pending(view, "Checking the whole network…")];
  const titles = ["Stage", "Gradient", "Relative error", "Numbers nudged"];
  const head = el("tr", {}, ...titles.map((title) => el("th", { scope: "col" }, title)));
  const body = el("tbody", {}, ...reply.rows.map((row) => rowNode(row, view)));
  const some = reply.samples < view.sheet.pass.batch.size;
  return [
    summary(reply.rows, view),
    el("table", {}, el("thead", {}, head), body),
    note(
      `${some ? `On the batch's first ${reply.samples} samples. ` : ""}Relative error: ${ERROR_TIP.toLowerCase()}`,
    ),
  ];
}

/** @param {View} view */
export function draw(view) {
  if (!view.sheet.trace) return noProbe();
  const halves = [oneNumber(view), wholeNetwork(view)].map((nodes) => el("div", {}, ...nodes));
  return [el("div", { class: "split check" }, ...halves)];
}
