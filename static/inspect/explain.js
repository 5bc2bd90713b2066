/** The Explain tab: a stage's formula, its sentence, and the same formula in numbers. */
/** @import {Stage} from "../core/types.js" */
/** @import {Term, View, Wire} from "./types.js" */
/** @import {Working} from "./working.js" */
import { el, rem } from "../core/dom.js";
import { firstStep } from "../core/history.js";
import { say } from "../core/messages.js";
import { hasMaps } from "../core/shapes.js";
import { flat, row } from "../core/tensors.js";
import { fitted } from "../core/tiles.js";
import { nameOf, symbolOf } from "../diagram/columns.js";
import { strongest } from "./cell-choice.js";
import { curveFigure } from "./figures.js";
import { cellWorkings, isByCell } from "./layer-cells.js";
import { equationNode, equationRow, link, note, sharesOf, topicNode } from "./nodes.js";
import { Picture } from "./picture.js";
import { batchWorking, cursorsFor, paramFor, topicsFor, workingsFor } from "./selection.js";
import { attentionNodes, overTimeNodes, tokenLossNodes, tokensNode } from "./sequences.js";
import { m, math, symbolNode, typeset } from "./typeset.js";
import { layerOf, traced } from "./variables.js";
import { lineNode, printed, termNode } from "./worked-line.js";

const MOST_LISTED = 10;

/** @param {View["follow"]} follow  @param {number} cursor */
const stageLink = (follow, cursor) =>
  link(say("inspect.go_there"), say("inspect.go_there_tip"), () => follow({ cursor }));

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

/** The sample enlarged, and the value of its picked cell, or else of its brightest.
 * @param {Working} working  @param {View} view */
function inputPicture(working, view) {
  const [{ x }, { pick, sample, follow }] = [working.variables, view];
  const cell = pick?.kind === "value" && pick.layer < 0 ? pick.index : strongest(x, sample);
  const size = fitted(x.shape ?? [], 16 * rem(), 8 * rem(), 2 * rem());
  const picture = new Picture(size, row(/** @type {Wire} */ (x.data), sample), { ink: x.image });
  picture.mark([cell]);
  picture.onPick((index) => follow({ pick: { kind: "value", layer: -1, index } }));
  const result = working.term("x", { ...working.place, j: cell });
  return {
    line: lineNode({ result, tree: null }, view),
    figure: picture.figure(`x (${x.shape?.join("×")})`, false),
  };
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
  const { line, figure } = hasMaps(scene)
    ? inputPicture(working, view)
    : { line: listNode(termsOf("x", scene.input_names.length), "x", picked, view), figure: null };
  if (!trace) {
    return topicNode(say("inspect.probe"), [equationRow(layerSequence(scene), line)], figure);
  }

  const label = scene.task === "classification" ? flat(trace.batch.t)[sample] : -1;
  const targets = termsOf("t", row(trace.batch.targets, sample).length);
  const unlinked = targets.map(({ name, value }) => ({ name, value }));
  const values = { number: sample + 1, size: pass.batch.size, layer: scene.layers[0].name };
  const which =
    label < 0
      ? say("inspect.batch_sample", values)
      : say("inspect.batch_sample_labelled", { ...values, label: scene.output_names[label] });
  const lists = el("div", { class: "lists" }, line, listNode(unlinked, "t", label, view));
  const rows = [equationRow(layerSequence(scene), lists), note(which)];
  return topicNode(say("inspect.batch"), rows, figure);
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
  // A cell's steps can be long, so they follow it, from the nearest to the furthest.
  const equations = variables[formulas[0]?.target]?.cells
    ? [...formulas, ...topic.steps.toReversed()]
    : [...topic.steps, ...formulas, ...working.details];
  const rows = equations.map((each) => equationNode(each, working, view, own));
  const penalty = variables.L && stage.phase === "forward" && traced(snapshot, "update")?.penalty;
  const apart = penalty && say("inspect.penalty_apart", { penalty: printed(penalty) });
  // Pictures of the terms take the figure's place.
  if (rows.some((each) => each.querySelector(".products"))) return topicNode(topic.sentence, rows);
  const figure =
    topic.curve && row.curves ? curveFigure(row.curves, working) : sharesOf(working, view);
  return topicNode(topic.sentence, [...rows, apart ? note(apart) : null], figure);
}

/** @param {View} view  @param {Stage} stage */
function stageNodes(view, stage) {
  if (stage.phase === "batch")
    return [view.snapshot.scene.text ? tokensNode(view) : batchNode(view, stage)];
  if (isByCell(view, stage) && traced(view.snapshot, stage.phase, stage.layer)) {
    const workings = cellWorkings(view, stage);
    if (Array.isArray(workings)) {
      const nodes = workings.map((each) => workingNode(each, view, stage));
      nodes[0]?.querySelector(".sentence")?.after(...attentionNodes(view, stage));
      const first = !view.inner && view.pick?.kind !== "value";
      return nodes.toSpliced(
        first ? 0 : 1,
        0,
        ...overTimeNodes(view, stage),
        ...tokenLossNodes(view, stage),
      );
    }
    return [topicNode(topicsFor(view, stage)[0].sentence, [workings])];
  }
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
  const { stages } = snapshot.scene;
  const now = stages.indexOf(stage);
  const side = pick.side?.cursor === now ? pick.side : null;
  const both = cursorsFor(snapshot, pick);
  const cursors = both.filter(
    (each) => !side || side.gradient === (stages[each].phase === "backward"),
  );
  if (cursors.includes(now)) return [];
  const cursor = cursors.findLast((each) => each < now) ?? cursors[0];
  const when =
    cursor < now
      ? "earlier"
      : pick.kind === "param" && !side?.gradient
        ? "used_later"
        : "computed_later";
  const said = say(`inspect.pick_stage_${when}`, {
    name: (side?.gradient ? "∂L/∂" : "") + nameOf(snapshot.scene, pick),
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
