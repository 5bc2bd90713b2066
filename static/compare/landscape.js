/** The landscape: the loss over a plane through the present weights, and training's path on it. */
/** @import {History, Lab, Run, Scene} from "../core/types.js" */
/** @import {Landscape} from "./contours.js" */
import { el, rem } from "../core/dom.js";
import { selectField } from "../core/fields.js";
import { percent } from "../core/format.js";
import { firstStep, lastStep } from "../core/history.js";
import { keyOf, nameOf } from "../diagram/columns.js";
import { key } from "../views/legend.js";
import { lossText } from "./cards.js";
import { landscapeFigure } from "./contours.js";
import { Panel, chartCard, isQuick, present } from "./panel.js";
import { pathOf } from "./path.js";
import { ask, part } from "./requests.js";

const UPDATES_AHEAD = 1000;
const WORDS = {
  question: "What does training walk on?",
  about: "The loss over a flat slice through the present weights, with the path seen from above.",
  action: "Draw",
  tip: "Measure the loss over the plane, around the weights as they are now.",
};
const PLANES = [
  { name: "path", label: "The path's main directions" },
  { name: "weights", label: "Two weights" },
];
const DIRECTIONS = ["the path's main direction", "its second direction"];

/** @param {Scene} scene  @param {string} path Such as W1.0.2. */
function weightName(scene, path) {
  const [name, ...index] = path.split(".");
  return nameOf(scene, { kind: "param", name, index: index.map(Number) });
}

/** @param {Landscape} landscape  @param {boolean} ahead */
function finding({ captured, loss, sampled }, ahead) {
  const here = `The loss here is ${lossText(loss)}${sampled ? ", on a fixed sample" : ""}.`;
  if (captured === null) return `${here} The weights haven't moved, so there is no path.`;
  const path = ahead ? "the path that training will take" : "the path";
  const rest = captured < 0.9995 ? " The rest lies off the plane, where the loss differs." : "";
  return `This plane captures ${percent(captured)} of ${path}.${rest} ${here}`;
}

function legend() {
  return el(
    "ul",
    { class: "legend" },
    key("now", "now", "The present weights."),
    key("stroke trail", "path so far", "Click a point of the path to go to that update."),
    key("stroke trail dashed", "path to come", "Where training goes from here."),
    key("stroke gradient", "downhill (−gradient)", "The steepest way down within this plane."),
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
  const tip = "Slice along the two directions in which training moved most, or along two weights.";
  const plane = selectField({ label: "Plane", tip, options: PLANES }, () => panel.run());
  const axes = ["Weight across", "Weight up"].map((label) => {
    const about = "The weight along this axis. Those that moved most come first.";
    return selectField({ label, tip: about, options: [] }, () => panel.run()).node;
  });
  const chosen = el("span", { class: "labelled", hidden: true }, ...axes);
  const { node, chart } = chartCard("Training loss", legend());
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

  const panel = new Panel(WORDS, [plane.node, chosen], async (work) => {
    const { run, scene, moment } = await present(lab);
    const { history } = moment;
    attempted = run;
    const last = endOfPath(lab, history);
    const path = paths.get(history) ?? (await pathOf(part(work, 0, 2), history, last));
    paths.set(history, path);
    const { clientWidth: width, clientHeight: height } = panel.body;
    const aspect = Math.min(3, Math.max(0.5, (width - 9 * rem()) / (height - 6 * rem())));
    const request = { run, path: path.map(({ params }) => params), weights: wantedWeights(scene) };
    /** @type {Landscape} */
    const landscape = await ask(work, "landscape", { ...request, aspect: aspect || 1 });
    drawn = { run, scene };
    offerWeights(scene, landscape);
    const names = landscape.weights?.map((each) => weightName(scene, each)) ?? DIRECTIONS;
    const steps = path.map(({ step }) => step);
    panel.finding.textContent = finding(landscape, last > lastStep(history));
    if (!node.isConnected) panel.body.replaceChildren(node);
    lab.store.announce();
    chart.draw(() => landscapeFigure(landscape, steps, run.step, names));
  });
  panel.invite("Draw, and the loss will appear here as contours, with training's path across it.");
  panel.outdated.textContent = "The run has moved on since this was drawn.";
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
