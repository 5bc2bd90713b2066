/** The Explain tab: a stage's formula, its sentence, and the same formula in numbers. */
/** @import {Child} from "../core/dom.js" */
/** @import {Stage} from "../core/stages.js" */
/** @import {Equation, View} from "./types.js" */
import { el } from "../core/dom.js";
import { whole } from "../core/format.js";
import { firstStep } from "../core/history.js";
import { stagesOf } from "../core/stages.js";
import { flat, row } from "../core/tensors.js";
import { nameOf, symbolOf } from "../diagram/columns.js";
import { curveFigure, sharesFigure } from "./figures.js";
import { homesOf, paramFor, workingsFor } from "./focus.js";
import { lineNode, printed, termNode } from "./lines.js";
import { m, math, symbolNode, typeset } from "./typeset.js";
import { layerOf, traced, variablesOf } from "./variables.js";
import { Working, namesIn } from "./working.js";

const MOST_LISTED = 8;
export const BATCH =
  "A batch of samples is drawn from the training data, to go through the layers together.";

/** @param {string} text  @param {string} tip  @param {() => void} onclick */
export const link = (text, tip, onclick) =>
  el("button", { class: "link", "data-tip": tip, onclick }, text);

/** @param {Child[]} children */
export const note = (...children) => el("p", { class: "note" }, ...children);

/**
 * @param {Child[]} formulas  @param {string} sentence  @param {Child[]} lines
 * @param {Child} [figure]
 */
export function topicNode(formulas, sentence, lines, figure) {
  const rule = el(
    "div",
    { class: "rule" },
    el("div", { class: "formulas" }, ...formulas),
    el("p", { class: "sentence" }, sentence),
  );
  const working = el("div", { class: "working" }, ...lines);
  return el("div", { class: "topic" }, el("div", {}, rule, working), figure);
}

/** x → h → a → s → y → L. @param {import("../core/types.js").Scene} scene */
export function route(scene) {
  const symbols = [-1, ...scene.layers.keys()].map((layer) => symbolOf(scene, layer));
  if (symbols.length > 6) symbols.splice(3, symbols.length - 4, "⋯");
  const nodes = [...symbols, "y", "L"].flatMap((symbol) => [m("mo", "→"), symbolNode(symbol)]);
  return math(...nodes.slice(1));
}

/** @param {View} view  @param {Stage} stage */
function batchNode(view, stage) {
  const { sheet, sample, pick } = view;
  const { scene, pass, guide, trace } = sheet;
  const working = new Working(
    guide.frozen,
    variablesOf(sheet, stage, sample),
    { n: sample, i: 0, j: 0 },
    0,
  );
  /** @param {string} variable  @param {number} count  @param {number} first Always listed. */
  const listed = (variable, count, first) => {
    const kept = [...Array(count).keys()].filter(
      (j) => view.unfolded || j < MOST_LISTED || j === first,
    );
    const terms = kept.map((j) => working.term(variable, { ...working.place, j }));
    const nodes = terms.map((term) =>
      termNode(
        { ...term, source: variable === "x" ? term.source : undefined },
        printed(term.value),
        view,
      ),
    );
    if (kept.length < count)
      nodes.push(
        termNode({ value: 0, name: `${count - kept.length} more`, folded: true }, "…", view),
      );
    return el(
      "p",
      { class: "line" },
      `${variable} = (`,
      ...nodes.flatMap((node) => [", ", node]).slice(1),
      ")",
    );
  };
  const inputs = listed("x", scene.input_names.length, pick?.kind === "value" ? pick.index : 0);
  if (!trace)
    return topicNode([route(scene)], "The probe's inputs go through the layers.", [inputs]);
  const label = scene.task === "classification" ? flat(pass.batch.t)[sample] : -1;
  const targets = listed("t", row(pass.batch.targets, sample).length, label);
  const truth = label < 0 ? "" : `, of ${scene.output_names[label]}`;
  const which = `This is sample ${sample + 1} of ${whole(pass.batch.size)}${truth}: x is its input and t its target. Step sends it into ${scene.layers[0].name}.`;
  return topicNode([route(scene)], BATCH, [inputs, targets, note(which)]);
}

/**
 * The picture of a sum over the samples, if the working begins with one.
 * @param {Working} working  @param {View} view
 */
export function sharesOf(working, view) {
  const { target, tree } = working.topic.formulas[0];
  if (!Array.isArray(tree) || tree[0] !== "sum_n") return null;
  return sharesFigure(working.shares(tree[1], working.term(target).value), view);
}

/**
 * Every worked line of a topic; a detail comes with its own formula.
 * @param {Working} working  @param {View} view
 */
export function linesOf(working, view, own = false, formulas = working.topic.formulas) {
  const { details } = working.topic;
  const used = [...formulas, ...details].flatMap(({ tree }) => namesIn(tree));
  const needed = details.filter(
    ({ target }) => used.includes(target) || target === "g" || target.endsWith("_new"),
  );
  /** @param {Equation} equation */
  const nodes = (equation) => working.lines(equation).map((line) => lineNode(line, view, own));
  const detail = (/** @type {Equation} */ each) =>
    el("div", { class: "detail" }, typeset(each, working.variables), ...nodes(each));
  const has = (/** @type {Equation} */ equation) => working.has(equation);
  return [...formulas.filter(has).flatMap(nodes), ...needed.filter(has).map(detail)];
}

/** @param {Working} working  @param {View} view  @param {Stage} stage */
function workingNode(working, view, stage) {
  const { sheet, pick } = view;
  const { topic, variables } = working;
  const row = sheet.guide.layers[stage.layer];
  const formulas = topic.formulas.filter((each) => sheet.trace || working.has(each));
  const typesetAll = formulas.map((equation) => typeset(equation, variables));
  if (!working.has(topic.formulas[0])) {
    const why = sheet.trace?.stopped?.message ?? "The numbers overflowed before this stage.";
    return topicNode(typesetAll, topic.sentence, [note(why)]);
  }
  const updated = layerOf(sheet, paramFor(sheet, pick)?.name ?? "");
  const own = (row ?? sheet.guide.layers[updated])?.own;
  const aboutLoss = pick?.kind === "loss" && formulas.length > 1 && variables.L;
  const lines = linesOf(working, view, own, aboutLoss ? formulas.slice(1) : formulas);
  const penalty = variables.L && stage.phase === "forward" && traced(sheet, "update")?.penalty;
  if (penalty)
    lines.push(note(`The penalty on the weights, ${printed(penalty)}, is kept apart from L.`));
  const figure =
    topic.curve && row.curves ? curveFigure(row.curves, working) : sharesOf(working, view);
  return topicNode(typesetAll, topic.sentence, lines, figure);
}

/** @param {View} view  @param {Stage} stage */
function stageNodes(view, stage) {
  if (stage.phase === "batch") return [batchNode(view, stage)];
  return workingsFor(view, stage).map((working) => workingNode(working, view, stage));
}

/** Where a parameter's value came from, and where to see more of it. @param {View} view */
function originNote({ lab, sheet, pick, openTab }) {
  const [{ history }, { step }] = [lab.state, sheet.run];
  if (pick?.kind !== "param" || !history) return null;
  const typed = history.changes.some(
    ({ step: when, edit }) =>
      when === step && edit?.name === pick.name && `${edit.index}` === `${pick.index}`,
  );
  const earlier = !typed && step > firstStep(history);
  const origin = typed
    ? "was set by you"
    : step
      ? `is as update ${whole(step)} left it`
      : "has its first value";
  return note(
    `${nameOf(sheet.scene, pick)} ${origin}. `,
    earlier &&
      link("See that update", "Go to the update that gave it this value.", () =>
        lab.travel(step - 1, Infinity),
      ),
    earlier && sheet.trace && " · ",
    sheet.trace &&
      link("See its paths to the loss", "Open the chain rule for it.", () => openTab("chain")),
  );
}

/**
 * What there is to say of a pick that the present stage doesn't work out.
 * @param {View} view  @param {import("./types.js").Pick} pick
 */
function elsewhere(view, pick) {
  const { sheet, stage, follow } = view;
  const [stages, homes] = [stagesOf(sheet.scene), homesOf(sheet, pick)];
  const now = stages.indexOf(stage);
  if (homes.includes(now)) return [];
  const cursor = homes.findLast((home) => home < now) ?? homes[0];
  const verb = pick.kind === "param" ? "is used" : "is worked out";
  const said = `${nameOf(sheet.scene, pick)}${cursor < now ? ", from" : ` ${verb} later, in`} “${stages[cursor].title}”. `;
  const go = link("Go there", "Go to that stage.", () => follow({ cursor }));
  const heading = el("p", { class: "note elsewhere" }, said, go);
  return cursor < now ? [heading, stageNodes(view, stages[cursor])[0]] : [heading];
}

/** The stage that a probe shows: the pick's, or else the prediction. @param {View} view */
export function probedStage({ sheet, pick }) {
  return stagesOf(sheet.scene)[homesOf(sheet, pick ?? { kind: "loss" })[0]];
}

/** @param {View} view */
export function draw(view) {
  const { sheet, stage, pick } = view;
  if (!sheet.trace) return [...stageNodes(view, probedStage(view)), originNote(view)];
  const [here, there] = [stageNodes(view, stage), pick ? elsewhere(view, pick) : []];
  if (!view.justPicked || !there.length)
    return [here[0], originNote(view), ...here.slice(1), ...there];
  const back = there.length > 1 && el("p", { class: "note elsewhere" }, "At this stage:");
  return [...there, originNote(view), back, ...here];
}
