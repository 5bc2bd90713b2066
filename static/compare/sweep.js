/** The sweep: 32 rates, trained from the present weights on the same batches. */
/** @import {Figure} from "../core/charts.js" */
/** @import {Lab} from "../core/types.js" */
/** @import {Present} from "./panel.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Member, Result} from "./requests.js" */
import { el, setText } from "../core/dom.js";
import { counted, precise, short, whole } from "../core/format.js";
import { withChange } from "../core/history.js";
import { classColour, palette } from "../core/palette.js";
import { lossText } from "./cards.js";
import { curveOf, curvesFigure, lossAxis, rateAxis, ringAt } from "./figures.js";
import { Gallery } from "./gallery.js";
import { Panel, chartCard, present, updatesField } from "./panel.js";
import { finalLoss, swept, varied } from "./requests.js";
import { sameButForRate } from "./situation.js";
import { spread } from "./slider.js";
import { VERDICTS, colourTrack, verdictLegend } from "./verdicts.js";

/** @typedef {Member & Result} Entry */
/**
 * @typedef {{from: Present, steps: number, firstLoss: number, members: Entry[], best?: Entry}}
 *   Sweep
 */

const RATES = spread(32);
const WORDS = {
  question: "Which learning rate is best here?",
  about: "32 rates train from the present weights, on the same batches. Your run isn't touched.",
  action: "Sweep 32 rates",
  tip: "Train a copy of the network at each of 32 rates, and colour the slider with the result.",
};

/** @param {Present} from  @param {Member} member  @returns {Entry} */
function entryOf(from, member) {
  const settings = { "train.lr": member.lr };
  const history = withChange(from.moment.history, { step: from.run.step, settings });
  const moment = { history, step: member.step, cursor: 0 };
  const label = `Rate ${precise(member.lr)}`;
  return { ...member, ...varied(from, settings), label, scene: from.scene, moment };
}

/** @param {Entry} entry */
const colourOf = (entry) => classColour(VERDICTS[entry.verdict].colour);

/** @param {Sweep} sweep  @param {Entry} chosen  @returns {Figure} */
function allCurves({ members }, chosen) {
  const faint = members.map((entry) => {
    return { ...curveOf(entry, { color: colourOf(entry), width: 1.2 }), opacity: 0.75 };
  });
  return curvesFigure([...faint, curveOf(chosen, { color: palette().ink, width: 2.6 })]);
}

/** @param {Sweep} sweep  @param {Entry} chosen  @returns {Figure} */
function finalLosses({ members, firstLoss }, chosen) {
  const { muted, edge } = palette();
  const losses = members.map(finalLoss);
  const ceiling = 30 * firstLoss;
  const { yaxis, clamp } = lossAxis([firstLoss, ...losses.map((l) => Math.min(l, ceiling))]);
  const points = {
    ...{ x: RATES, y: losses.map(clamp), mode: "lines+markers", line: { color: edge, width: 1 } },
    marker: {
      size: 8,
      color: members.map(colourOf),
      symbol: members.map(({ verdict }) => VERDICTS[verdict].symbol),
    },
    hoverinfo: "text",
    hovertext: members.map((each, i) => `${each.label} ${each.verdict}: ${lossText(losses[i])}`),
  };
  const levels = [{ loss: firstLoss, text: "before", yanchor: "bottom", yshift: 3 }];
  if (losses.some((loss) => loss > ceiling)) {
    levels.push({ loss: clamp(Infinity), text: "this or worse", yanchor: "top", yshift: 0 });
  }
  const line = { color: muted, width: 1, dash: "dot" };
  const shapes = levels.map(({ loss }) => {
    return { type: "line", xref: "paper", x0: 0, x1: 1, y0: loss, y1: loss, line };
  });
  const annotations = levels.map(({ loss, ...words }) => {
    return {
      ...words,
      xref: "paper",
      x: 0,
      xanchor: "left",
      y: Math.log10(loss),
      showarrow: false,
    };
  });
  return {
    data: [points, ringAt(chosen.lr, clamp(finalLoss(chosen)))],
    layout: { yaxis, xaxis: rateAxis(), hovermode: "x", shapes, annotations },
  };
}

/** @param {Sweep} sweep */
function finding({ members, best, firstLoss, steps }) {
  const updates = counted(steps, "update");
  if (!best) return `No rate lowers the loss from ${short(firstLoss)} in ${updates}.`;
  const learners = members.filter(({ verdict }) => verdict === "learns").map(({ lr }) => lr);
  const [least, most] = [learners[0], learners[learners.length - 1]].map((lr) => precise(lr));
  const others = learners.length > 1 ? ` Rates from ${least} to ${most} learn.` : "";
  const fall = `the loss falls from ${short(firstLoss)} to ${short(finalLoss(best))}`;
  return `The best is ${precise(best.lr)}: ${fall} in ${updates}.${others}`;
}

/** @param {Lab} lab  @param {number} rate  @param {string} text */
function useButton(lab, rate, text) {
  const tip = "Set the slider to this rate. The weights stay as they are.";
  return el("button", { "data-tip": tip, onclick: () => lab.set({ "train.lr": rate }) }, text);
}

/** @param {Lab} lab  @param {Entry} entry  @param {boolean} isBest */
function exhibitOf(lab, entry, isBest) {
  return {
    result: entry,
    colour: VERDICTS[entry.verdict].colour,
    caption: entry.lr < 1e-3 ? entry.lr.toExponential(1) : precise(entry.lr),
    heading: `${entry.label} ${isBest ? "is best" : entry.verdict}`,
    action: useButton(lab, entry.lr, "Use"),
  };
}

/** @param {Lab} lab  @param {Pins} pins */
export function sweepPanel(lab, pins) {
  const updates = updatesField();
  const curves = chartCard("Loss while training", verdictLegend());
  const finals = chartCard("Final loss, by rate");
  /** @type {Sweep | null} */
  let sweep = null;
  const gallery = new Gallery(lab, pins, (result) => {
    const [shown, entry] = /** @type {[Sweep, Entry]} */ ([sweep, result]);
    curves.chart.draw(() => allCurves(shown, entry));
    finals.chart.draw(() => finalLosses(shown, entry));
  });
  const layout = gallery.around(curves.node, finals.node);
  finals.chart.onClick(({ pointIndex }) => sweep && gallery.choose(sweep.members[pointIndex]));

  const panel = new Panel(WORDS, [updates.node], async (work) => {
    lab.pause();
    const [from, steps] = [await present(lab), updates.value];
    const { firstLoss, ...found } = await swept(work, from.run, RATES, steps);
    const members = found.members.map((member) => entryOf(from, member));
    const best = members.find(({ lr }) => lr === found.best?.lr);
    sweep = { from, steps, firstLoss, members, best };
    const offer = best ? [useButton(lab, best.lr, `Use ${precise(best.lr)}`)] : [];
    panel.finding.replaceChildren(el("span", {}, finding(sweep)), ...offer);
    const exhibits = members.map((entry) => exhibitOf(lab, entry, entry === best));
    gallery.show([{ title: "What each rate ends up predicting", exhibits }]);
    gallery.choose(best ?? members[0]);
    panel.body.replaceChildren(...layout);
    const origin = `update ${whole(from.run.step)}`;
    setText(panel.outdated, `The run has changed since this sweep, from ${origin}. Sweep again.`);
    lab.store.announce();
  });
  panel.invite(
    "Sweep, and each rate's curve, final loss and prediction will appear here. " +
      "On a large network, begin with fewer updates.",
  );

  lab.store.watch(
    ({ run, starting }) => [sweep, !starting && !!sweep && sameButForRate(sweep.from.run, run)],
    ([shown, applies]) => {
      colourTrack(applies ? shown : null);
      panel.outdated.hidden = applies || !shown;
    },
  );
  return panel;
}
