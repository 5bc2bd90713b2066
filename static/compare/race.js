/** The race: every optimiser from the same first weights, each at the best rate of its own sweep. */
/** @import {Choice} from "../core/catalog.js" */
/** @import {Lab, Spec} from "../core/types.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Result, SetUp, Work} from "./requests.js" */
import { catalog } from "../core/catalog.js";
import { el } from "../core/dom.js";
import { precise, whole } from "../core/format.js";
import { legendItems, lossText, resultCard, swatch } from "./cards.js";
import { differences } from "./differences.js";
import { curveOf, curvesFigure, seriesColour, seriesLine } from "./figures.js";
import { Panel, chartCard, isQuick, present, updatesField } from "./panel.js";
import { finalLoss, part, started, swept, varied } from "./requests.js";
import { placeOf, spread } from "./slider.js";

const LEAST_RATE = 1e-4;
const RACED = ["train.optimizer", "train.lr"];
const WORDS = {
  question: "Which optimiser is fastest?",
  about: "All start from the first weights, and each gets the best rate of a sweep of its own.",
  action: "Race them",
  tip: "Find each optimiser's best rate, and compare them at those rates.",
};

/** @param {Work} work  @param {SetUp} base  @param {Choice} optimizer  @param {number[]} rates  @param {number} steps  @returns {Promise<Result>} */
async function atItsBest(work, base, { name, label }, rates, steps) {
  const { run } = await started(work, varied(base, { "train.optimizer": name }));
  const { members, best = members[0] } = await swept(work, run, rates, steps);
  const setUp = varied(base, { "train.optimizer": name, "train.lr": best.lr });
  const { history, scene } = await started(work, setUp);
  return { ...best, ...setUp, label, scene, moment: { history, step: best.step, cursor: 0 } };
}

/** @param {Result} a  @param {Result} b */
const byLoss = (a, b) => finalLoss(a) - finalLoss(b);

/** @param {Result[]} results  @param {number} steps */
function finding(results, steps) {
  const ranked = results.toSorted(byLoss);
  const [first, last] = [ranked[0], ranked[ranked.length - 1]];
  const [low, high] = [first, last].map((result) => lossText(finalLoss(result)));
  return (
    `After update ${whole(steps)}, ${first.label} is lowest at ${low} and ${last.label} highest ` +
    `at ${high}. That is one start: under Seeds, repeat the race before you believe it.`
  );
}

/** @param {Lab} lab  @param {Pins} pins */
export function racePanel(lab, pins) {
  const updates = updatesField();
  const legend = el("ul", { class: "legend" });
  const { node, chart } = chartCard("Loss while training", legend);
  /** @type {Result[]} */
  let results = [];

  const panel = new Panel(WORDS, [updates.node], async (work) => {
    const [base, steps] = [await present(lab), updates.value];
    const rates = spread(isQuick(lab.state) ? 25 : 13, placeOf(LEAST_RATE));
    const found = [];
    for (const [i, optimizer] of catalog.optimizers.entries()) {
      const share = part(work, i, catalog.optimizers.length);
      found.push(await atItsBest(share, base, optimizer, rates, steps));
    }
    results = found;
    const cards = results.toSorted(byLoss).map((result) => {
      const rate = el("span", { class: "note" }, `at ${precise(result.spec.train.lr)}`);
      const heading = [swatch(seriesColour(results.indexOf(result))), result.label, rate];
      return resultCard(lab, pins, result, heading);
    });
    legend.replaceChildren(...legendItems(results.map(({ label }, i) => [seriesColour(i), label])));
    panel.finding.textContent = finding(results, steps);
    panel.body.replaceChildren(node, el("div", { class: "cards" }, ...cards));
    chart.draw(() => curvesFigure(results.map((result, i) => curveOf(result, seriesLine(i)))));
    lab.store.announce();
  });
  panel.invite("Race them, and each optimiser's curve and prediction will appear here.");
  panel.outdated.textContent = "The set-up has changed since this race. Race them again.";

  /** @param {Spec} spec */
  const isOtherThanRaced = (spec) =>
    differences([spec, results[0].spec]).some(({ path }) => !RACED.includes(path));
  lab.store.watch(
    (state) => [state.run?.spec, results],
    ([spec]) => (panel.outdated.hidden = !spec || !results.length || !isOtherThanRaced(spec)),
  );
  return { panel, results: () => results };
}
