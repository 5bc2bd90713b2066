/** The Explain tab: a stage's formula, its sentence, and the same formula in numbers. */
/** @import {Child} from "../core/dom.js" */
/** @import {Stage} from "../core/types.js" */
/** @import {Equation, Term, View} from "./types.js" */
/** @import {Working} from "./working.js" */
import { el, withCode } from "../core/dom.js";
import { firstStep } from "../core/history.js";
import { say } from "../core/messages.js";
import { flat, row } from "../core/tensors.js";
import { nameOf, symbolOf } from "../diagram/columns.js";
import { curveFigure, sharesFigure } from "./figures.js";
import { batchWorking, cursorsFor, paramFor, workingsFor } from "./selection.js";
import { m, math, symbolNode, typeset } from "./typeset.js";
import { layerOf, traced } from "./variables.js";
import { lineNode, printed, termNode } from "./worked-line.js";

const MOST_LISTED = 10;

/** @param {string} text  @param {string} tip  @param {() => void} onclick */
export const link = (text, tip, onclick) =>
  el("button", { class: "link", "data-tip": tip, onclick }, text);

/** @param {View["follow"]} follow  @param {number} cursor */
const stageLink = (follow, cursor) =>
  link(say("inspect.go_there"), say("inspect.go_there_tip"), () => follow({ cursor }));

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

/** x → h → a → s → y → L. @param {import("../core/types.js").Scene} scene */
export function layerSequence(scene) {
  const symbols = [-1, ...scene.layers.keys()].map((layer) => symbolOf(scene, layer));
  if (symbols.length > 6) symbols.splice(3, symbols.length - 4, "⋯");
  const nodes = [...symbols, "y", "L"].flatMap((symbol) => [m("mo", "→"), symbolNode(symbol)]);
  return math(...nodes.slice(1));
}

/**
 * x = (…), cut short if it is long.
 * @param {Term[]} terms  @param {string} symbol  @param {number} chosen Always listed.
 * @param {View} view
 */
function listNode(terms, symbol, chosen, view) {
  const kept = terms.filter((_, j) => view.unfolded || j < MOST_LISTED || j === chosen);
  const nodes = kept.map((term) => termNode(term, printed(term.value), view));
  const hidden = terms.length - kept.length;
  if (hidden)
    nodes.push(
      termNode(
        { value: 0, name: say("inspect.more_terms", { count: hidden }), folded: true },
        "…",
        view,
      ),
    );
  const separated = nodes.flatMap((node) => [", ", node]).slice(1);
  return el("p", { class: "line" }, `${symbol} = (`, ...separated, ")");
}

/** @param {View} view  @param {Stage} stage */
function batchNode(view, stage) {
  const { snapshot, sample, pick } = view;
  const { scene, pass, trace } = snapshot;
  const working = batchWorking(view, stage);
  /** @param {string} variable  @param {number} length */
  const termsOf = (variable, length) =>
    Array.from({ length }, (_, j) => working.term(variable, { ...working.place, j }));
  const picked = pick?.kind === "value" ? pick.index : 0;
  const inputs = listNode(termsOf("x", scene.input_names.length), "x", picked, view);
  if (!trace) return topicNode(say("inspect.probe"), [equationRow(layerSequence(scene), inputs)]);

  const label = scene.task === "classification" ? flat(trace.batch.t)[sample] : -1;
  const targets = termsOf("t", row(trace.batch.targets, sample).length);
  const unlinked = targets.map(({ name, value }) => ({ name, value }));
  const values = { number: sample + 1, size: pass.batch.size, layer: scene.layers[0].name };
  const which =
    label < 0
      ? say("inspect.batch_sample", values)
      : say("inspect.batch_sample_labelled", { ...values, label: scene.output_names[label] });
  const lists = el("div", { class: "lists" }, inputs, listNode(unlinked, "t", label, view));
  return topicNode(say("inspect.batch"), [equationRow(layerSequence(scene), lists), note(which)]);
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
 * @param {Equation} equation  @param {Working} working  @param {View} view
 * @param {boolean} own Whether a user's code gave the results.
 */
export function equationNode(equation, working, view, own) {
  const lines = working.has(equation) ? working.lines(equation) : [];
  const nodes = lines.map((line) => lineNode(line, view, own));
  return equationRow(typeset(equation, working.variables), ...nodes);
}

/** @param {Working} working  @param {View} view  @param {Stage} stage */
function workingNode(working, view, stage) {
  const { snapshot, pick } = view;
  const { topic, variables } = working;
  const row = snapshot.explanations.layers[stage.layer];
  if (!working.has(topic.formulas[0])) {
    const why = snapshot.trace?.stopped?.message ?? say("inspect.overflowed_earlier");
    const formula = typeset(topic.formulas[0], variables);
    return topicNode(topic.sentence, [equationRow(formula, note(why))]);
  }
  const { own = false } =
    row ?? snapshot.explanations.layers[layerOf(snapshot, paramFor(view)?.name ?? "")] ?? {};
  const formulas = topic.formulas.filter((each) => snapshot.trace || working.has(each));
  if (pick?.kind === "loss" && formulas.length > 1 && variables.L) formulas.shift();
  const equations = [...topic.steps, ...formulas, ...working.details];
  const rows = equations.map((each) => equationNode(each, working, view, own));
  const penalty = variables.L && stage.phase === "forward" && traced(snapshot, "update")?.penalty;
  const apart = penalty && say("inspect.penalty_apart", { penalty: printed(penalty) });
  const figure =
    topic.curve && row.curves ? curveFigure(row.curves, working) : sharesOf(working, view);
  return topicNode(topic.sentence, [...rows, apart ? note(apart) : null], figure);
}

/** @param {View} view  @param {Stage} stage */
function stageNodes(view, stage) {
  if (stage.phase === "batch") return [batchNode(view, stage)];
  return workingsFor(view, stage).map((working) => {
    if (!view.unfolded) working.overSamples = "chosen";
    return workingNode(working, view, stage);
  });
}

/** Where a parameter's value came from, and where to see more of it. @param {View} view */
function originNote({ lab, snapshot, pick, openTab }) {
  const [{ history }, { step }] = [lab.state, snapshot.run];
  if (pick?.kind !== "param" || !history) return null;
  const typed = history.changes.some(
    ({ step: when, edit }) =>
      when === step && edit?.name === pick.name && `${edit.index}` === `${pick.index}`,
  );
  const earlier = !typed && step > firstStep(history);
  const origin = typed ? "edited" : step ? "updated" : "initial";
  return note(
    say(`inspect.origin_${origin}`, { name: nameOf(snapshot.scene, pick), step }),
    " ",
    earlier &&
      link(say("inspect.see_update"), say("inspect.see_update_tip"), () =>
        lab.travel(step - 1, Infinity),
      ),
    earlier && snapshot.trace && " · ",
    snapshot.trace &&
      link(say("inspect.see_paths"), say("inspect.see_paths_tip"), () => openTab("chain")),
  );
}

/**
 * What there is to say of a pick that the present stage doesn't work out.
 * @param {View} view  @param {import("./types.js").Pick} pick
 */
function otherStageNodes(view, pick) {
  const { snapshot, stage, follow } = view;
  const [stages, cursors] = [snapshot.scene.stages, cursorsFor(snapshot, pick)];
  const now = stages.indexOf(stage);
  if (cursors.includes(now)) return [];
  const cursor = cursors.findLast((each) => each < now) ?? cursors[0];
  const when = cursor < now ? "earlier" : pick.kind === "param" ? "used_later" : "computed_later";
  const said = say(`inspect.pick_stage_${when}`, {
    name: nameOf(snapshot.scene, pick),
    stage: stages[cursor].title,
  });
  const heading = el("p", { class: "note elsewhere" }, said, " ", stageLink(follow, cursor));
  return cursor < now ? [heading, stageNodes(view, stages[cursor])[0]] : [heading];
}

/**
 * For a tab that shows only the present stage: the way to the pick's, if that is another.
 * @param {View} view
 */
export function wayToPick({ snapshot, stage, pick, follow }) {
  if (!pick || !snapshot.trace) return null;
  const [{ stages }, cursors] = [snapshot.scene, cursorsFor(snapshot, pick)];
  if (cursors.includes(stages.indexOf(stage))) return null;
  const cursor = cursors.find((each) => stages[each].phase === stage.phase) ?? cursors[0];
  const name = nameOf(snapshot.scene, pick);
  const said = say("inspect.pick_elsewhere", { name, stage: stages[cursor].title });
  return el("p", { class: "note elsewhere" }, said, " ", stageLink(follow, cursor));
}

/**
 * The stage that a probe shows: the pick's, or else the prediction.
 * @param {import("../core/types.js").Scene} scene  @param {View["pick"]} pick
 */
export const probedStage = (scene, pick) =>
  scene.stages[cursorsFor({ scene }, pick ?? { kind: "loss" })[0]];

/** @param {View} view */
export function draw(view) {
  const { snapshot, stage, pick } = view;
  if (!snapshot.trace)
    return [...stageNodes(view, probedStage(snapshot.scene, pick)), originNote(view)];
  const [here, there] = [stageNodes(view, stage), pick ? otherStageNodes(view, pick) : []];
  if (!view.justPicked || !there.length)
    return [here[0], originNote(view), ...here.slice(1), ...there];
  const back =
    there.length > 1 && el("p", { class: "note elsewhere" }, say("inspect.at_this_stage"));
  return [...there, originNote(view), back, ...here];
}
