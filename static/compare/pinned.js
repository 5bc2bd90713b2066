/**
 * Pinned runs beside the present one: their curves, their regions, and the settings that differ.
 */
/** @import {Child} from "../core/dom.js" */
/** @import {Lab, Settings, Spec} from "../core/types.js" */
/** @import {Pin, Pins} from "./pins.js" */
/** @import {Result, Work} from "./requests.js" */
import { choiceLabel } from "../core/choices.js";
import { byId, el, throttled } from "../core/dom.js";
import { precise, whole } from "../core/format.js";
import { SHAPE, layersOf } from "../core/layers.js";
import { say } from "../core/messages.js";
import { palette } from "../core/palette.js";
import { metricsOf, legendItems, openButton, regions, swatch } from "./results.js";
import { differences } from "./differences.js";
import { curveOf, curvesFigure, seriesColour, seriesLine } from "./figures.js";
import { keepingFocus } from "../core/focus.js";
import { Panel, chartCard, currentRun } from "./panel.js";
import { sameRun } from "./pins.js";
import { repeatRun } from "./repeat.js";
import { ask, subtask } from "./requests.js";

const REDRAW_MS = 400;
const UPDATES_FROM_THE_START = 1000;

const panelText = () => ({
  question: say("compare.pinned_question"),
  about: say("compare.pinned_about"),
  action: say("compare.pinned_action"),
  tip: say("compare.pinned_tip"),
});

/**
 * One-click changes.
 * @type {{id: string, builtIn?: boolean, change: (spec: Spec) => Settings}[]}
 */
const EXPERIMENTS = [
  {
    id: "rate",
    change: ({ train }) => ({ "train.lr": Number(precise(train.lr / 10)) }),
  },
  {
    id: "batch",
    change: ({ train }) => ({ "train.batch_size": 4 * train.batch_size }),
  },
  {
    id: "neurons",
    builtIn: true,
    change: ({ net }) => ({
      "net.hidden": net.hidden.length ? net.hidden.map((width) => 2 * width) : [2],
      ...(!net.hidden.length && { "net.activation": "sigmoid" }),
      "net.frozen": [],
    }),
  },
  {
    id: "activation",
    builtIn: true,
    change: ({ net }) => ({
      "net.activation": [net.activation].flat().every((name) => name === "tanh") ? "relu" : "tanh",
    }),
  },
];

/** The run in the debugger. @param {Lab} lab  @returns {Result | null} */
function currentResult({ state, moment, asked }) {
  const { run, scene, metrics, picture } = state;
  if (!run || !scene || !metrics || !moment || state.travelling !== null) return null;
  const all = moment.history.curves;
  const count = all.step.findLastIndex((step) => step <= moment.step) + 1;
  const curves = { step: all.step.slice(0, count), train_loss: all.train_loss?.slice(0, count) };
  const [{ step }, { spec }] = [moment, run];
  return {
    label: say("compare.current_run"),
    step,
    spec,
    asked,
    scene,
    metrics,
    picture: picture ?? undefined,
    curves,
    moment,
    stopped: null,
  };
}

/** @param {Result | Pin} result */
const colourOf = (result) => ("letter" in result ? seriesColour(result.letter) : "var(--ink)");

/**
 * How often the user changed something along the way, which the settings alone don't show.
 * @param {Result} result
 */
function changeCount({ moment: { history }, step }) {
  const made = history.changes.filter((each) => each.step < step && (each.step > 0 || each.edit));
  return new Set(made.map((each) => each.step)).size;
}

/** @param {Lab} lab  @param {Pins} pins  @param {(Result | Pin)[]} results */
function table(lab, pins, results) {
  /** @param {string} name  @param {Child[]} cells */
  const row = (name, cells, kind = "") => {
    const heading = el("th", { scope: "row" }, name);
    return el("tr", { class: kind }, heading, ...cells.map((cell) => el("td", {}, cell)));
  };
  /** @param {Result | Pin} result */
  const actions = (result) => {
    if (!("letter" in result)) return el("span", { class: "note" }, say("compare.in_debugger"));
    const attributes = {
      "aria-label": say("compare.remove_run", { run: result.label }),
      "data-tip": say("compare.remove_tip"),
    };
    const remove = el("button", { ...attributes, onclick: () => pins.remove(result) }, "✕");
    return el("div", { class: "buttons" }, openButton(lab, result), remove);
  };
  const figures = results.map((result) => new Map(metricsOf(result)));
  const metrics = new Set(figures.flatMap((each) => [...each.keys()]));
  const changes = results.map(changeCount);
  const heads = results.map((result) =>
    el("th", { scope: "col" }, swatch(colourOf(result)), result.label),
  );
  const body = [
    results.some((result) => result.picture) &&
      row(
        say("compare.row_prediction"),
        results.map((result) => result.picture && regions(result)),
      ),
    ...differences(
      results.map(({ spec }) => spec),
      choiceLabel,
    ).map((d) => row(d.name, d.values, "differs")),
    changes.some(Boolean) &&
      row(
        say("compare.row_changes"),
        changes.map((count) => count || say("compare.none")),
        "differs",
      ),
    row(
      say("compare.updates"),
      results.map(({ step, stopped }) =>
        stopped ? say("compare.updates_overflowed", { step }) : whole(step),
      ),
    ),
    ...[...metrics].map((metric) =>
      row(
        say(`compare.metric_${metric}`),
        figures.map((each) => each.get(metric) ?? say("compare.not_applicable")),
      ),
    ),
    row(say("compare.row_run"), results.map(actions)),
  ];
  const head = el("thead", {}, el("tr", {}, el("td"), ...heads));
  return el("table", {}, head, el("tbody", {}, ...body));
}

/**
 * A list of layers overrules the plain settings, so a change to those is worked into the list.
 * @param {Work} work  @param {Awaited<ReturnType<typeof currentRun>>} base
 * @param {(spec: Spec) => Settings} change  @returns {Promise<(spec: Spec) => Settings>}
 */
async function onItsLayers(work, { run: { spec }, scene }, change) {
  const settings = change(spec);
  if (!spec.net.layers || !SHAPE.some((path) => path in settings)) return change;
  const before = { "data.name": "inline", "net.layers": spec.net.layers };
  const sizes = { inputs: scene.input_names.length, outputs: scene.output_names.length };
  const ends = { ...sizes, image: scene.image };
  const advice = await ask(work, "advise", { before, wanted: { ...before, ...settings }, ends });
  const layers = layersOf(advice.settings);
  return () => ({ ...settings, "net.layers": layers });
}

/**
 * Pin this set-up and a changed one, trained for equally long.
 * @param {Lab} lab  @param {Pins} pins  @param {Work} work
 * @param {(spec: Spec) => Settings} change
 */
async function experiment(lab, pins, work, change) {
  const base = await currentRun(lab);
  const steps = base.run.step || UPDATES_FROM_THE_START;
  const variations = [() => ({}), await onItsLayers(work, base, change)];
  for (const [i, vary] of variations.entries()) {
    const share = subtask(work, i, variations.length);
    if (!pins.add(await repeatRun(share, base.moment, vary, steps, ""))) return;
  }
}

/** @param {Lab} lab  @param {Pins} pins */
export function pinnedPanel(lab, pins) {
  const panel = new Panel(panelText(), [], async () => {
    await currentRun(lab);
    const result = currentResult(lab);
    if (result) pins.add(result);
  });
  const chips = EXPERIMENTS.map(({ id, change }) => {
    const tip = say(`compare.experiment_tip_${id}`);
    const onclick = () => panel.run((work) => experiment(lab, pins, work, change));
    return el(
      "button",
      { class: "chip", "data-tip": tip, onclick },
      say(`compare.experiment_${id}`),
    );
  });
  panel.finding.append(el("span", {}, say("compare.experiments_heading")), ...chips);
  const legend = el("ul", { class: "legend" });
  const { node, chart } = chartCard(say("compare.curves_title"), legend);
  const side = el("div", {
    class: "card pins",
    tabindex: 0,
    role: "group",
    "aria-label": say("compare.pinned_table"),
  });
  panel.body.append(el("div", { class: "side-by-side" }, node, side));

  const isShown = () => !panel.node.hidden && !byId("compare").hidden;
  const redraw = throttled(() => {
    if (!isShown()) return;
    // Replacing a button while it is held down would lose the click.
    if (side.querySelector("button:active")) return redraw();
    const now = currentResult(lab);
    const unpinned = now && !pins.all.some((pin) => sameRun(pin, now)) ? [now] : [];
    /** @type {(Result | Pin)[]} */
    const results = [...pins.all, ...unpinned];
    if (!results.length) return;
    const hasHiddenLayers = lab.state.run?.spec.data.name !== "own" && !lab.state.scene?.text;
    EXPERIMENTS.forEach(({ builtIn }, i) => (chips[i].hidden = !!builtIn && !hasHiddenLayers));
    legend.replaceChildren(...legendItems(results.map((each) => [colourOf(each), each.label])));
    keepingFocus(side, () => side.replaceChildren(table(lab, pins, results)));
    /** @param {Result | Pin} each */
    const lineOf = (each) =>
      "letter" in each ? seriesLine(each.letter) : { color: palette().ink };
    chart.draw(() => curvesFigure(results.map((each) => curveOf(each, lineOf(each)))));
  }, REDRAW_MS);
  lab.store.watch((state) => [state.run, state.metrics, state.page, panel.node.hidden], redraw);
  pins.store.watch((state) => state.pins, redraw);
  return panel;
}
