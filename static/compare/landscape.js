/** The landscape: the loss over a plane through the present weights, and training's path on it. */
/** @import {History, Lab, Run, Scene} from "../core/types.js" */
/** @import {Landscape} from "../core/replies.js" */
import { el, rem } from "../core/dom.js";
import { selectField } from "../core/fields.js";
import { percent } from "../core/format.js";
import { firstStep, lastStep } from "../core/history.js";
import { paragraph, say } from "../core/messages.js";
import { keyOf, nameOf } from "../diagram/columns.js";
import { key } from "../views/legend.js";
import { lossText } from "./results.js";
import { landscapeFigure } from "./contours.js";
import { Panel, chartCard, isQuick, currentRun } from "./panel.js";
import { pathOf } from "./path.js";
import { ask, subtask } from "./requests.js";

const UPDATES_AHEAD = 1000;

const panelText = () => ({
  question: say("compare.landscape_question"),
  about: say("compare.landscape_about"),
  action: say("compare.landscape_action"),
  tip: say("compare.landscape_tip"),
});

/** @param {Scene} scene  @param {string} path Such as W1.0.2. */
function weightName(scene, path) {
  const [name, ...index] = path.split(".");
  return nameOf(scene, { kind: "param", name, index: index.map(Number) });
}

/** @param {Landscape} landscape  @param {boolean} ahead */
function finding({ captured, loss, sampled }, ahead) {
  const here = say(sampled ? "compare.loss_here_sampled" : "compare.loss_here", {
    loss: lossText(loss),
  });
  if (captured === null) return paragraph(here, say("compare.no_path"));
  const sentences = [
    say(ahead ? "compare.captures_future_path" : "compare.captures_path", {
      share: percent(captured),
    }),
    captured < 0.9995 && say("compare.path_off_plane"),
    here,
  ];
  return paragraph(...sentences);
}

function legend() {
  return el(
    "ul",
    { class: "legend" },
    key("now", say("compare.key_now"), say("compare.key_now_tip")),
    key("stroke trail", say("compare.key_past"), say("compare.key_past_tip")),
    key("stroke trail dashed", say("compare.key_future"), say("compare.key_future_tip")),
    key("stroke gradient", say("compare.key_downhill"), say("compare.key_downhill_tip")),
  );
}

/**
 * A run that has barely begun is shown the way ahead, if that is quick to find.
 * @param {Lab} lab  @param {History} history
 */
function endOfPath(lab, history) {
  const [first, last] = [firstStep(history), lastStep(history)];
  if (last - first >= 10) return last;
  return first + (isQuick(lab.state) ? UPDATES_AHEAD : UPDATES_AHEAD / 20);
}

/** @param {Lab} lab */
export function landscapePanel(lab) {
  const tip = say("compare.landscape_plane_tip");
  const planes = ["path", "weights"].map((name) => ({ name, label: say(`compare.plane_${name}`) }));
  const plane = selectField({ label: say("compare.landscape_plane"), tip, options: planes }, () =>
    panel.run(),
  );
  const axes = [say("compare.weight_across"), say("compare.weight_up")].map((label) => {
    const about = say("compare.weight_axis_tip");
    return selectField({ label, tip: about, options: [] }, () => panel.run()).node;
  });
  const chosen = el("span", { class: "labelled", hidden: true }, ...axes);
  const { node, chart } = chartCard(say("compare.landscape_title"), legend());
  node.classList.add("landscape");
  /** @type {{run: Run, scene: Scene} | null} */
  let drawn = null;
  /**
   * Replaying is most of the work, so the path is kept while the history is.
   * @type {WeakMap<History, Awaited<ReturnType<typeof pathOf>>>}
   */
  const paths = new WeakMap();

  /** The menus' weights, or at first the one that is picked in the diagram. @param {Scene} scene */
  const wantedWeights = (scene) => {
    if (plane.node.value === "path") return null;
    const { pick } = lab.state;
    const picked = pick?.kind === "param" ? [keyOf(pick)] : [];
    const kept = drawn?.scene === scene && !chosen.hidden;
    return kept ? [...new Set(axes.map((axis) => axis.value))] : picked;
  };

  /** @param {Scene} scene  @param {Landscape} landscape */
  const offerWeights = (scene, { weights, movers }) => {
    chosen.hidden = !weights;
    weights?.forEach((weight, i) => {
      const keys = [...new Set([...movers, ...weights])];
      const options = keys.map((value) => el("option", { value }, weightName(scene, value)));
      axes[i].replaceChildren(...options);
      axes[i].value = weight;
    });
  };

  const panel = new Panel(panelText(), [plane.node, chosen], async (work) => {
    const { run, scene, moment } = await currentRun(lab);
    const { history } = moment;
    attempted = run;
    const last = endOfPath(lab, history);
    const path = paths.get(history) ?? (await pathOf(subtask(work, 0, 2), history, last));
    paths.set(history, path);
    const { clientWidth: width, clientHeight: height } = panel.body;
    const aspect = Math.min(3, Math.max(0.5, (width - 9 * rem()) / (height - 6 * rem())));
    const request = { run, path: path.map(({ params }) => params), weights: wantedWeights(scene) };
    /** @type {Landscape} */
    const landscape = await ask(work, "landscape", { ...request, aspect: aspect || 1 });
    drawn = { run, scene };
    offerWeights(scene, landscape);
    const names = landscape.weights?.map((each) => weightName(scene, each)) ?? [
      say("compare.axis_main_direction"),
      say("compare.axis_second_direction"),
    ];
    const steps = path.map(({ step }) => step);
    panel.finding.textContent = finding(landscape, last > lastStep(history));
    if (!node.isConnected) panel.body.replaceChildren(node);
    lab.store.announce();
    chart.draw(() => landscapeFigure(landscape, steps, run.step, names));
  });
  panel.showPlaceholder(say("compare.landscape_placeholder"));
  panel.outdated.textContent = say("compare.landscape_outdated");
  chart.onClick((point) => point.customdata !== undefined && lab.travel(point.customdata));

  /** @type {Run | null} */
  let attempted = null;
  lab.store.watch(
    (state) => [state.run, state.settled, state.page, panel.node.hidden, drawn],
    ([run, settled, page, hidden], state) => {
      const follows = page === "compare" && !hidden && panel.asked && isQuick(state);
      panel.outdated.hidden = !drawn || drawn.run === run || (follows && !state.playing);
      if (follows && settled && attempted && attempted !== run) panel.run();
    },
  );
  return panel;
}
