/** The Check tab: backpropagation's gradients, beside slopes measured by nudging. */
/** @import {CheckRow as Row} from "../core/replies.js" */
/** @import {Filled, Term, View} from "./types.js" */
import { el } from "../core/dom.js";
import { paragraph, say, sayInParts } from "../core/messages.js";
import { cursorOf } from "../core/stages.js";
import { nameOf, paramSymbol, symbolOf } from "../diagram/columns.js";
import { link, note } from "./nodes.js";
import { TabRequest, needsBatchNote } from "./request.js";
import { paramFor } from "./selection.js";
import { layerOf } from "./variables.js";
import { lineNode, printed, termNode } from "./worked-line.js";

const [one, all] = [new TabRequest("nudge"), new TabRequest("check")];

/** @param {number} error */
const errorText = (error) => (error ? error.toExponential(1) : "0");

/** @param {View} view */
function oneNumber(view) {
  const { snapshot } = view;
  const pick = paramFor(view);
  if (!pick) return [note(say("inspect.no_parameters"))];
  const reply = one.reply(view, { name: pick.name, index: pick.index });
  const name = nameOf(snapshot.scene, pick);
  const heading = el("p", { class: "sentence" }, say("inspect.nudge", { name }));
  if (!reply) return [heading, one.pending(view, say("inspect.nudging"))];
  const { verdict, epsilon, above, below, slope, backpropagated, error } = reply;
  /** @type {Filled} */
  const tree = [
    "/",
    [
      "-",
      { value: above, name: say("inspect.loss_above") },
      { value: below, name: say("inspect.loss_below") },
    ],
    ["*", 2, { value: epsilon, name: "ε" }],
  ];
  const source = {
    pick,
    cursor: cursorOf(snapshot.scene, "backward", layerOf(snapshot, pick.name)),
  };
  /** @type {Term} */
  const term = { value: backpropagated, name: `∂L/∂${name}`, gradient: true, source };
  const gradient = termNode(term, printed(backpropagated, 6), view);
  const gap = el(
    "span",
    { "data-tip": say("inspect.error_tip") },
    error === null
      ? say("inspect.relative_error_unmeasured")
      : say("inspect.relative_error", { error: errorText(error) }),
  );
  return [
    heading,
    slope !== null &&
      lineNode({ result: { value: slope, name: say("inspect.slope_term") }, tree, shown: 6 }, view),
    el("p", { class: "line" }, ...sayInParts("inspect.by_chain_rule", { gradient, error: gap })),
    el("p", { class: `verdict ${verdict}` }, say(`inspect.verdict_${verdict}`)),
  ];
}

/** @param {Row} row  @param {View} view */
function rowNode({ layer, index, of, size, error, verdicts }, { snapshot }) {
  const { right = 0, zero = 0, wrong = 0, kink = 0, unmeasurable = 0 } = verdicts;
  const nudged = right + zero + wrong + kink + unmeasurable;
  const agreeing =
    nudged < size
      ? say("inspect.nudged_right_of", { count: right, size })
      : say("inspect.nudged_right", { count: right });
  const counts = [
    wrong && say("inspect.nudged_wrong", { count: wrong }),
    right && (wrong ? agreeing : `✓ ${agreeing}`),
    zero && say("inspect.nudged_zero", { count: zero }),
    kink && say("inspect.nudged_kink", { count: kink }),
    unmeasurable && say("inspect.nudged_unmeasurable", { count: unmeasurable }),
  ];
  return el(
    "tr",
    { class: wrong ? "fault" : null },
    el("td", {}, layer),
    el(
      "th",
      { scope: "row" },
      `∂L/∂${of === "input" ? symbolOf(snapshot.scene, index - 1) : paramSymbol(of)}`,
    ),
    el("td", {}, error === null ? say("inspect.not_measured") : errorText(error)),
    el("td", {}, counts.filter(Boolean).join(", ")),
  );
}

/** @param {Row[]} rows  @param {View} view */
function summary(rows, { snapshot, follow }) {
  const first = rows.find(({ verdicts }) => verdicts.wrong);
  if (first) {
    const cursor = cursorOf(snapshot.scene, "backward", first.index);
    const go = link(say("inspect.go_there"), say("inspect.go_to_wrong_tip"), () =>
      follow({ cursor }),
    );
    return el(
      "p",
      { class: "verdict wrong" },
      say("inspect.check_first_wrong", { layer: first.layer }),
      " ",
      go,
    );
  }
  if (rows.some(({ verdicts }) => verdicts.right)) {
    return el("p", { class: "verdict right" }, say("inspect.check_all_right"));
  }
  return el("p", { class: "verdict" }, say("inspect.check_unmeasurable"));
}

/** @param {View} view */
function wholeNetwork(view) {
  /** @type {{rows: Row[], samples: number} | undefined} */
  const reply = all.reply(view);
  if (!reply) return [all.pending(view, say("inspect.checking"))];
  const titles = [
    say("inspect.column_stage"),
    say("inspect.column_gradient"),
    say("inspect.column_error"),
    say("inspect.column_nudged"),
  ];
  const head = el("tr", {}, ...titles.map((title) => el("th", { scope: "col" }, title)));
  const body = el("tbody", {}, ...reply.rows.map((row) => rowNode(row, view)));
  const some = reply.samples < view.snapshot.pass.batch.size;
  return [
    summary(reply.rows, view),
    el("table", {}, el("thead", {}, head), body),
    note(
      paragraph(
        some && say("inspect.check_first_samples", { count: reply.samples }),
        say("inspect.error_note"),
      ),
    ),
  ];
}

/** @param {View} view */
export function draw(view) {
  if (!view.snapshot.trace) return needsBatchNote();
  const halves = [oneNumber(view), wholeNetwork(view)].map((nodes) => el("div", {}, ...nodes));
  return [el("div", { class: "split check" }, ...halves)];
}
