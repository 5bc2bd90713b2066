/**
 * Repeats set-ups over several seeds and draws the spread, so that luck isn't taken for a result.
 */
/** @import {Figure} from "../core/charts.js" */
/** @import {Lab, Moment} from "../core/types.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Result, Work} from "./requests.js" */
import { CallError } from "../core/errors.js";
import { el } from "../core/dom.js";
import { selectField, stepper } from "../core/fields.js";
import { paragraph, say } from "../core/messages.js";
import { classColour } from "../core/palette.js";
import { sameJson } from "../core/settings.js";
import { legendItems, lossText } from "./results.js";
import { curvesFigure, lossAxis, seriesColour, seriesLine } from "./figures.js";
import { Gallery } from "./gallery.js";
import { Panel, chartCard, labelled, currentRun, updatesField } from "./panel.js";
import { changesBefore, repeatRun } from "./repeat.js";
import { ask, finalLoss, lossLine, startRun, subtask } from "./requests.js";
import { atEvenIntervals, band, leaders, median } from "./statistics.js";

/** @typedef {{label: string, runs: Result[], learners: number}} Repeated */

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
  const everyRun = all.flatMap(({ runs }) => runs);
  const finals = everyRun.map(finalLoss);
  const overflows = finals.includes(Infinity);
  // Runs that overflowed get a row of their own, above every first and final loss.
  const firsts = overflows ? everyRun.map((run) => lossLine(run).y[0] ?? 1) : [];
  const known = [...finals, ...firsts].filter(Number.isFinite);
  const top = overflows ? [Math.min(1e300, 3 * Math.max(...known))] : [];
  const { yaxis, clamp } = lossAxis([...known, ...top]);
  const annotations = top.map((loss) => {
    const place = { xref: "paper", x: 0, xanchor: "left", y: Math.log10(loss) };
    return { ...place, text: say("compare.overflow"), showarrow: false };
  });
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
  return { data, layout: { xaxis, yaxis, annotations, hovermode: "closest" } };
}

/** @param {Repeated} repeated */
function spreadOf({ runs, learners }) {
  const losses = runs.map(finalLoss).filter(Number.isFinite);
  const [seeds, overflowed] = [runs.length, runs.length - losses.length];
  const [low, middle, high] = [Math.min(...losses), median(losses), Math.max(...losses)].map(
    lossText,
  );
  return paragraph(
    say("compare.seeds_learn", { count: learners, seeds }),
    overflowed > 0 && say("compare.seeds_overflow", { count: overflowed }),
    !overflowed && say("compare.seeds_range", { low, high, median: middle }),
  );
}

/** @param {Repeated[]} all  @param {number} steps */
function finding(all, steps) {
  const finals = all.map(({ runs }) => runs.map(finalLoss));
  const count = finals[0].length;
  if (!finals.flat().some(Number.isFinite)) return say("compare.seeds_all_overflow");
  if (!all.some(({ learners }) => learners))
    return say("compare.seeds_none_learns", { count: steps });
  if (all.length === 1) return spreadOf(all[0]);
  if (!finals.map(median).some(Number.isFinite)) return say("compare.seeds_most_overflow");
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

/**
 * Train a run again from each seed, and have the server judge them as it does a sweep's rates.
 * @param {Work} work  @param {{label: string, moment: Moment}} original  @param {number[]} seeds
 * @param {number} steps  @returns {Promise<Repeated>}
 */
async function overSeeds(work, { label, moment }, seeds, steps) {
  const runs = [];
  for (const [i, seed] of seeds.entries()) {
    const [share, vary] = [subtask(work, i, seeds.length), () => ({ "net.seed": seed })];
    const name = say("compare.run_with_seed", { run: label, seed });
    runs.push(await repeatRun(share, moment, vary, steps, name));
  }
  const { run } = await startRun(work, moment.history);
  const outcomes = runs.map((each) => {
    const losses = atEvenIntervals(lossLine(each));
    return { lr: run.spec.train.lr, losses, overflowed: !!each.stopped };
  });
  const { verdicts } = await ask(work, "sweep/verdicts", { run, outcomes });
  return { label, runs, learners: verdicts.filter((verdict) => verdict === "learns").length };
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
  const updates = updatesField(lab);
  const legend = el("ul", { class: "legend" });
  const curves = chartCard(say("compare.seeds_curves_title"), legend);
  const finals = chartCard(say("compare.seeds_finals_title"));
  const gallery = new Gallery(lab, pins);
  const layout = gallery.around(curves.node, finals.node);

  /** @returns {Promise<Pick<Result, "label" | "spec" | "moment">[]>} */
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
    const numbers = Array.from({ length: times }, (_, i) => (firstSeed + i) % 2 ** 32);
    /** @type {Repeated[]} */
    const all = [];
    for (const [i, original] of chosen.entries()) {
      all.push(await overSeeds(subtask(work, i, chosen.length), original, numbers, steps));
    }
    repeated = source.node.value === "present" ? chosen[0].moment : null;
    legend.replaceChildren(...legendItems(all.map(({ label }, i) => [seriesColour(i), label])));
    gallery.show(all.map(rowOf));
    gallery.choose(all[0].runs[0]);
    const unmet = chosen.some(({ moment }) =>
      changesBefore(moment).some(({ step }) => step > steps),
    );
    const note = unmet && say("compare.seeds_changes_unmet", { step: steps });
    panel.finding.textContent = paragraph(finding(all, steps), note);
    panel.body.replaceChildren(...layout);
    curves.chart.draw(() => bands(all));
    finals.chart.draw(() => endings(all));
    lab.store.announce();
  });
  panel.showPlaceholder(say("compare.seeds_placeholder"));
  panel.outdated.textContent = say("compare.seeds_outdated");

  /** What "This set-up" was. @type {Moment | null} */
  let repeated = null;
  /** @param {Moment | null} moment */
  const setUpAt = (moment) => moment && [moment.history.spec, changesBefore(moment)];
  lab.store.watch(
    (state) => [state.run?.spec, state.history?.changes, repeated],
    () => (panel.outdated.hidden = !repeated || sameJson(setUpAt(repeated), setUpAt(lab.moment))),
  );
  return panel;
}
