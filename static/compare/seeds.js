/**
 * Repeats set-ups over several seeds and draws the spread, so that luck isn't taken for a result.
 */
/** @import {Figure} from "../core/charts.js" */
/** @import {Lab} from "../core/types.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Result, SetUp} from "./requests.js" */
import { ApiError } from "../core/api.js";
import { el } from "../core/dom.js";
import { selectField, stepper } from "../core/fields.js";
import { classColour } from "../core/palette.js";
import { sameJson } from "../core/settings.js";
import { legendItems, lossText } from "./cards.js";
import { curvesFigure, lossAxis, seriesColour, seriesLine } from "./figures.js";
import { Gallery } from "./gallery.js";
import { Panel, chartCard, labelled, present, updatesField } from "./panel.js";
import { finalLoss, lossLine, part, trained, varied } from "./requests.js";
import { band, leaders, median } from "./spread.js";

/** @typedef {{label: string, runs: Result[]}} Repeated */

const UNLIKELY = 0.05;
const WORDS = {
  question: "Was it luck?",
  about: "Each seed gives other first weights and another order of batches.",
  action: "Repeat",
  tip: "Train each set-up from the beginning, once for each seed.",
};
const SOURCES = [
  { name: "present", label: "This set-up" },
  { name: "pins", label: "The pinned runs" },
  { name: "race", label: "The optimisers' race" },
];
/** @type {Record<string, string>} */
const MISSING = {
  pins: "No run is pinned yet. Pin some under Pinned runs, then repeat them here.",
  race: "There has been no race yet. Run one under Optimisers, then repeat it here.",
};

/** @param {Repeated[]} all  @returns {Figure} */
function bands(all) {
  const quiet = { mode: "lines", line: { width: 0 }, hoverinfo: "skip" };
  const parts = all.map(({ label, runs }, i) => {
    const { x, low, middle, high } = band(runs.map(lossLine));
    const line = seriesLine(i);
    const fillcolor = `${line.color}${all.length > 3 ? "1c" : "38"}`;
    const edges = [
      { ...quiet, x, y: low },
      { ...quiet, x, y: high, fill: "tonexty", fillcolor },
    ];
    const centre = { x, y: middle, mode: "lines", line, hoverinfo: "text+y", hovertext: label };
    return { edges, centre };
  });
  return curvesFigure([...parts.flatMap(({ edges }) => edges), ...parts.map((p) => p.centre)]);
}

/** @param {Repeated[]} all  @returns {Figure} */
function endings(all) {
  const { yaxis, clamp } = lossAxis(all.flatMap(({ runs }) => runs.map(finalLoss)));
  const data = all.flatMap(({ runs }, i) => {
    const [losses, color] = [runs.map(finalLoss), classColour(seriesColour(i))];
    const middle = clamp(median(losses));
    const dots = {
      x: runs.map((_, seed) => i + 0.5 * (seed / (runs.length - 1) - 0.5)),
      y: losses.map(clamp),
      mode: "markers",
      marker: { color, size: 8, symbol: runs.map(({ stopped }) => (stopped ? "x" : "circle")) },
      hoverinfo: "text",
      hovertext: runs.map(({ label }, seed) => `${label}: ${lossText(losses[seed])}`),
    };
    const bar = { x: [i - 0.35, i + 0.35], y: [middle, middle], mode: "lines", hoverinfo: "skip" };
    return [{ ...bar, line: { color, width: 2 } }, dots];
  });
  const ticks = { tickvals: [...all.keys()], ticktext: all.map(({ label }) => label) };
  const xaxis = { ...ticks, range: [-0.6, all.length - 0.4], showgrid: false, automargin: true };
  return { data, layout: { xaxis, yaxis, hovermode: "closest" } };
}

/** @param {Repeated[]} all */
function finding(all) {
  const finals = all.map(({ runs }) => runs.map(finalLoss));
  const count = finals[0].length;
  if (all.length === 1) {
    const [losses] = finals;
    const [low, middle, high] = [Math.min(...losses), median(losses), Math.max(...losses)];
    return (
      `The seed alone moves the final loss between ${lossText(low)} and ${lossText(high)}; the ` +
      `median is ${lossText(middle)}. One run can't show a difference that is smaller than that.`
    );
  }
  const { first, second, wins, chance } = leaders(finals);
  const ending = chance < UNLIKELY && wins > count / 2 ? "is unlikely to be" : "could be";
  return (
    `${all[first].label} has the lowest median, ${lossText(median(finals[first]))}. It beats the ` +
    `next, ${all[second].label}, on ${wins} of ${count} seeds, which ${ending} luck.`
  );
}

/** @param {Repeated} repeated  @param {number} i */
function shelfOf({ label, runs }, i) {
  const exhibits = runs.map((result) => {
    const caption = lossText(finalLoss(result));
    return { result, colour: seriesColour(i), caption, heading: result.label };
  });
  return { title: `${label}: each seed's prediction and final loss`, exhibits };
}

/** @param {Lab} lab  @param {Pins} pins  @param {() => Result[]} raced */
export function seedsPanel(lab, pins, raced) {
  let count = 8;
  const seedsTip = "How many times each set-up is trained.";
  const seeds = stepper({ label: "Number of seeds", tip: seedsTip, min: 2, max: 16 }, (value) =>
    seeds.show((count = value)),
  );
  seeds.show(count);
  const tip = "Which set-ups to repeat. Each keeps its latest settings throughout.";
  const source = selectField({ label: "What to repeat", tip, options: SOURCES }, () => panel.run());
  const updates = updatesField();
  const legend = el("ul", { class: "legend" });
  const curves = chartCard("Median loss, and the range", legend);
  const finals = chartCard("Each seed's final loss, and the median");
  const gallery = new Gallery(lab, pins);
  const layout = gallery.around(curves.node, finals.node);

  /** @returns {Promise<(SetUp & {label: string})[]>} */
  const setUps = async () => {
    const name = source.node.value;
    if (name === "present") return [{ ...(await present(lab)), label: "This set-up" }];
    const chosen = name === "pins" ? pins.all : raced();
    if (!chosen.length) throw new ApiError("nothing", MISSING[name], false);
    return chosen;
  };

  const controls = [source.node, labelled("Seeds", seeds.node), updates.node];
  const panel = new Panel(WORDS, controls, async (work) => {
    const [chosen, steps, times] = [await setUps(), updates.value, count];
    const firstSeed = chosen[0].spec.net.seed;
    /** @type {Repeated[]} */
    const all = chosen.map(({ label }) => ({ label, runs: [] }));
    for (let n = 0; n < chosen.length * times; n++) {
      const [i, seed] = [Math.floor(n / times), (firstSeed + (n % times)) % 2 ** 32];
      const [setUp, share] = [chosen[i], part(work, n, chosen.length * times)];
      const label = `${setUp.label}, seed ${seed}`;
      all[i].runs.push(await trained(share, varied(setUp, { "net.seed": seed }), steps, label));
    }
    repeated = source.node.value === "present" ? chosen[0] : null;
    legend.replaceChildren(...legendItems(all.map(({ label }, i) => [seriesColour(i), label])));
    gallery.show(all.map(shelfOf));
    gallery.choose(all[0].runs[0]);
    panel.finding.textContent = finding(all);
    panel.body.replaceChildren(...layout);
    curves.chart.draw(() => bands(all));
    finals.chart.draw(() => endings(all));
    lab.store.announce();
  });
  panel.invite("Repeat, and the spread of the curves and predictions will appear here.");
  panel.outdated.textContent = "The set-up has changed since these runs. Repeat it again.";

  /** What "This set-up" was. @type {SetUp | null} */
  let repeated = null;
  lab.store.watch(
    (state) => [state.run?.spec, repeated],
    ([spec, was]) => (panel.outdated.hidden = !was || sameJson(was.spec, spec)),
  );
  return panel;
}
