/**
 * Repeats set-ups over several seeds and draws the spread, so that luck isn't taken for a result.
 */
/** @import {Figure} from "../core/charts.js" */
/** @import {Lab} from "../core/types.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Result, SetUp} from "./requests.js" */
import { CallError } from "../core/errors.js";
import { el } from "../core/dom.js";
import { selectField, stepper } from "../core/fields.js";
import { say } from "../core/messages.js";
import { classColour } from "../core/palette.js";
import { sameJson } from "../core/settings.js";
import { legendItems, lossText } from "./results.js";
import { curvesFigure, lossAxis, seriesColour, seriesLine } from "./figures.js";
import { Gallery } from "./gallery.js";
import { Panel, chartCard, labelled, currentRun, updatesField } from "./panel.js";
import { finalLoss, lossLine, subtask, trainRun, withOverrides } from "./requests.js";
import { band, leaders, median } from "./statistics.js";

/** @typedef {{label: string, runs: Result[]}} Repeated */

const UNLIKELY = 0.05;
const SOURCES = ["present", "pins", "race"];

const panelText = () => ({
  question: say("compare.seeds_question"),
  about: say("compare.seeds_about"),
  action: say("compare.seeds_action"),
  tip: say("compare.seeds_tip"),
});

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
      hovertext: runs.map(({ label }, seed) =>
        say("compare.run_and_loss", { run: label, loss: lossText(losses[seed]) }),
      ),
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
    const [low, middle, high] = [Math.min(...losses), median(losses), Math.max(...losses)].map(
      lossText,
    );
    return say("compare.seeds_range", { low, high, median: middle });
  }
  const { first, second, wins, chance } = leaders(finals);
  const significant = chance < UNLIKELY && wins > count / 2;
  return say(significant ? "compare.seeds_significant" : "compare.seeds_inconclusive", {
    first: all[first].label,
    second: all[second].label,
    median: lossText(median(finals[first])),
    wins,
    seeds: count,
  });
}

/** @param {Repeated} repeated  @param {number} i */
function rowOf({ label, runs }, i) {
  const items = runs.map((result) => {
    const caption = lossText(finalLoss(result));
    return { result, colour: seriesColour(i), caption, heading: result.label };
  });
  return { title: say("compare.seeds_gallery", { run: label }), items };
}

/** @param {Lab} lab  @param {Pins} pins  @param {() => Result[]} raced */
export function seedsPanel(lab, pins, raced) {
  let count = 8;
  const seedsTip = say("compare.seed_count_tip");
  const seeds = stepper(
    { label: say("compare.seed_count_field"), tip: seedsTip, min: 2, max: 16 },
    (value) => seeds.show((count = value)),
  );
  seeds.show(count);
  const tip = say("compare.seeds_source_tip");
  const options = SOURCES.map((name) => ({ name, label: say(`compare.source_${name}`) }));
  const source = selectField({ label: say("compare.seeds_source"), tip, options }, () =>
    panel.run(),
  );
  const updates = updatesField();
  const legend = el("ul", { class: "legend" });
  const curves = chartCard(say("compare.seeds_curves_title"), legend);
  const finals = chartCard(say("compare.seeds_finals_title"));
  const gallery = new Gallery(lab, pins);
  const layout = gallery.around(curves.node, finals.node);

  /** @returns {Promise<(SetUp & {label: string})[]>} */
  const setUps = async () => {
    const name = source.node.value;
    if (name === "present")
      return [{ ...(await currentRun(lab)), label: say("compare.source_present") }];
    const chosen = name === "pins" ? pins.all : raced();
    if (!chosen.length) throw new CallError("nothing", say(`compare.missing_${name}`), false);
    return chosen;
  };

  const controls = [source.node, labelled(say("compare.seed_count"), seeds.node), updates.node];
  const panel = new Panel(panelText(), controls, async (work) => {
    const [chosen, steps, times] = [await setUps(), updates.value, count];
    const firstSeed = chosen[0].spec.net.seed;
    /** @type {Repeated[]} */
    const all = chosen.map(({ label }) => ({ label, runs: [] }));
    for (let n = 0; n < chosen.length * times; n++) {
      const [i, seed] = [Math.floor(n / times), (firstSeed + (n % times)) % 2 ** 32];
      const [setUp, share] = [chosen[i], subtask(work, n, chosen.length * times)];
      const label = say("compare.run_with_seed", { run: setUp.label, seed });
      all[i].runs.push(
        await trainRun(share, withOverrides(setUp, { "net.seed": seed }), steps, label),
      );
    }
    repeated = source.node.value === "present" ? chosen[0] : null;
    legend.replaceChildren(...legendItems(all.map(({ label }, i) => [seriesColour(i), label])));
    gallery.show(all.map(rowOf));
    gallery.choose(all[0].runs[0]);
    panel.finding.textContent = finding(all);
    panel.body.replaceChildren(...layout);
    curves.chart.draw(() => bands(all));
    finals.chart.draw(() => endings(all));
    lab.store.announce();
  });
  panel.showPlaceholder(say("compare.seeds_placeholder"));
  panel.outdated.textContent = say("compare.seeds_outdated");

  /** What "This set-up" was. @type {SetUp | null} */
  let repeated = null;
  lab.store.watch(
    (state) => [state.run?.spec, repeated],
    ([spec, was]) => (panel.outdated.hidden = !was || sameJson(was.spec, spec)),
  );
  return panel;
}
