/**
 * The race: every optimiser from the same first weights, each at the best rate of its own sweep.
 */
/** @import {Choice} from "../core/replies.js" */
/** @import {Figure} from "../core/charts.js" */
/** @import {Lab, Spec} from "../core/types.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Ending, Result, SetUp, Work} from "./requests.js" */
import { choices } from "../core/choices.js";
import { el } from "../core/dom.js";
import { precise } from "../core/format.js";
import { listed, paragraph, say } from "../core/messages.js";
import { legendItems, lossText } from "./results.js";
import { differences } from "./differences.js";
import { curveOf, curvesFigure, lossAxis, rateAxis, ringAt } from "./figures.js";
import { seriesColour, seriesLine } from "./figures.js";
import { Gallery } from "./gallery.js";
import { Panel, chartCard, currentRun, updatesField } from "./panel.js";
import { finalLoss, subtask, startRun, sweepRates, withOverrides } from "./requests.js";

/** @typedef {Result & {learns: boolean, losses: number[]}} Racer With its sweep's final losses. */

const RACED = ["train.optimizer", "train.lr"];

const panelText = () => ({
  question: say("compare.race_question"),
  about: say("compare.race_about"),
  action: say("compare.race_action"),
  tip: say("compare.race_tip"),
});

/**
 * @param {Work} work  @param {SetUp} base  @param {Choice} optimizer
 * @param {number} steps  @returns {Promise<Racer>}
 */
async function runAtBestRate(work, base, { name, label }, steps) {
  const first = await startRun(work, withOverrides(base, { "train.optimizer": name }));
  const { members, best: learner } = await sweepRates(
    work,
    first.run,
    choices.rates,
    steps,
    first.scene,
  );
  const best = learner ?? members.toSorted(byLoss)[0];
  const setUp = withOverrides(base, { "train.optimizer": name, "train.lr": best.lr });
  const { history, scene } = await startRun(work, setUp);
  const moment = { history, step: best.step, cursor: 0 };
  return {
    ...best,
    ...setUp,
    label,
    scene,
    moment,
    learns: !!learner,
    losses: members.map(finalLoss),
  };
}

/** @param {Ending} a  @param {Ending} b */
const byLoss = (a, b) => finalLoss(a) - finalLoss(b);

/** @param {Racer[]} results  @param {number} steps */
function finding(results, steps) {
  const failed = results.filter(({ learns }) => !learns).map(({ label }) => label);
  if (failed.length === results.length) return say("compare.race_none_learns", { count: steps });
  const ranked = results.toSorted(byLoss);
  const [first, last] = [ranked[0], ranked[ranked.length - 1]];
  const [low, high] = [first, last].map((result) => lossText(finalLoss(result)));
  const ranking = say("compare.race_result", {
    steps,
    first: first.label,
    low,
    last: last.label,
    high,
  });
  if (!failed.length) return ranking;
  return paragraph(ranking, say("compare.race_some_fail", { optimizers: listed(failed) }));
}

/** @param {Racer[]} racers  @param {Result} chosen */
const linesOf = (racers, chosen) =>
  racers.map((racer, i) => ({ ...seriesLine(i), width: racer === chosen ? 3 : 1.4 }));

/** @param {Racer[]} racers  @param {Result} chosen  @returns {Figure} */
function sweepsFigure(racers, chosen) {
  const [firstLoss] = racers[0].curves.train_loss;
  const ceiling = 2 * firstLoss;
  const { yaxis, clamp } = lossAxis(
    [firstLoss, ...racers.flatMap(({ losses }) => losses)],
    ceiling,
  );
  const data = linesOf(racers, chosen).map((line, i) => {
    const { losses, label } = racers[i];
    const y = losses.map((loss) => Math.min(loss, 10 * ceiling));
    return { x: choices.rates, y, mode: "lines", line, hoverinfo: "text+x", hovertext: label };
  });
  const ring = ringAt(chosen.spec.train.lr, clamp(finalLoss(chosen)));
  return { data: [...data, ring], layout: { xaxis: rateAxis(), yaxis, hovermode: "closest" } };
}

/** @param {Racer} result  @param {number} i */
function itemOf(result, i) {
  const heading = say("compare.optimizer_at_rate", {
    optimizer: result.label,
    rate: precise(result.spec.train.lr),
  });
  const caption = `${result.label} ${lossText(finalLoss(result))}`;
  return { result, colour: seriesColour(i), caption, heading };
}

/** @param {Lab} lab  @param {Pins} pins */
export function racePanel(lab, pins) {
  const updates = updatesField(lab);
  const legend = el("ul", { class: "legend" });
  const curves = chartCard(say("compare.curves_title"), legend);
  const sweeps = chartCard(say("compare.final_losses_title"));
  /** @type {Racer[]} */
  let results = [];
  const gallery = new Gallery(lab, pins, (chosen) => {
    const drawn = () => linesOf(results, chosen).map((line, i) => curveOf(results[i], line));
    curves.chart.draw(() => curvesFigure(drawn()));
    sweeps.chart.draw(() => sweepsFigure(results, chosen));
  });
  const layout = gallery.around(curves.node, sweeps.node);
  gallery.node.classList.add("ranked");

  const panel = new Panel(panelText(), [updates.node], async (work) => {
    const [base, steps] = [await currentRun(lab), updates.value];
    const found = [];
    for (const [i, optimizer] of choices.optimizers.entries()) {
      const share = subtask(work, i, choices.optimizers.length);
      found.push(await runAtBestRate(share, base, optimizer, steps));
    }
    results = found;
    const items = results.map(itemOf).sort((a, b) => byLoss(a.result, b.result));
    gallery.show([{ title: say("compare.race_gallery"), items }]);
    gallery.choose(items[0].result);
    legend.replaceChildren(...legendItems(results.map(({ label }, i) => [seriesColour(i), label])));
    panel.finding.textContent = finding(results, steps);
    panel.body.replaceChildren(...layout);
    lab.store.announce();
  });
  panel.showPlaceholder(say("compare.race_placeholder"));
  panel.outdated.textContent = say("compare.race_outdated");

  /** @param {Spec} spec */
  const isOtherThanRaced = (spec) =>
    differences([spec, results[0].spec]).some(({ path }) => !RACED.includes(path));
  lab.store.watch(
    (state) => [state.run?.spec, results],
    ([spec]) => (panel.outdated.hidden = !spec || !results.length || !isOtherThanRaced(spec)),
  );
  return { panel, results: () => results };
}
