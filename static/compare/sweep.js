/** The sweep: 32 rates, trained from the present weights on the same batches. */
/** @import {Figure} from "../core/charts.js" */
/** @import {Lab} from "../core/types.js" */
/** @import {CurrentRun} from "./panel.js" */
/** @import {Pins} from "./pins.js" */
/** @import {Member, Result} from "./requests.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { precise, short } from "../core/format.js";
import { withChange } from "../core/history.js";
import { paragraph, say } from "../core/messages.js";
import { classColour, palette } from "../core/palette.js";
import { lossText } from "./results.js";
import { curveOf, curvesFigure, lossAxis, rateAxis, ringAt } from "./figures.js";
import { Gallery } from "./gallery.js";
import { Panel, chartCard, currentRun, updatesField } from "./panel.js";
import { finalLoss, sweepRates, withOverrides } from "./requests.js";
import { sameButForRate } from "./same-run.js";
import { VERDICTS, colourTrack, verdictLegend } from "./verdicts.js";

/** @typedef {Member & Result} Entry */
/**
 * @typedef {{from: CurrentRun, steps: number, firstLoss: number, guessing?: number,
 *   members: Entry[], best?: Entry}} Sweep
 */

const panelText = () => ({
  question: say("compare.sweep_question"),
  about: say("compare.sweep_about"),
  action: say("compare.sweep_action"),
  tip: say("compare.sweep_tip"),
});

/** @param {CurrentRun} from  @param {Member} member  @returns {Entry} */
function entryOf(from, member) {
  const settings = { "train.lr": member.lr };
  const history = withChange(from.moment.history, { step: from.run.step, settings });
  const moment = { history, step: member.step, cursor: 0 };
  const label = say("compare.rate_run", { rate: precise(member.lr) });
  return { ...member, ...withOverrides(from, settings), label, scene: from.scene, moment };
}

/** @param {Entry} entry */
const verdictText = ({ lr, verdict }) =>
  say(`compare.rate_verdict_${verdict}`, { rate: precise(lr) });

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
    ...{
      x: choices.rates,
      y: losses.map(clamp),
      mode: "lines+markers",
      line: { color: edge, width: 1 },
    },
    marker: {
      size: 8,
      color: members.map(colourOf),
      symbol: members.map(({ verdict }) => VERDICTS[verdict].symbol),
    },
    hoverinfo: "text",
    hovertext: members.map((each, i) =>
      say("compare.run_and_loss", { run: verdictText(each), loss: lossText(losses[i]) }),
    ),
  };
  const levels = [
    { loss: firstLoss, text: say("compare.level_before"), yanchor: "bottom", yshift: 3 },
  ];
  if (losses.some((loss) => loss > ceiling)) {
    levels.push({
      loss: clamp(Infinity),
      text: say("compare.level_ceiling"),
      yanchor: "top",
      yshift: 0,
    });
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
function finding({ from, members, best, firstLoss, guessing, steps }) {
  const values = { before: short(firstLoss), count: steps };
  if (guessing !== undefined) {
    const id = from.run.step ? "compare.sweep_none_recovers" : "compare.sweep_none_learns";
    return say(id, { count: steps, guessing: short(guessing) });
  }
  if (!best) return say("compare.sweep_no_best", values);
  const learners = members.filter(({ verdict }) => verdict === "learns").map(({ lr }) => lr);
  const [least, most] = [learners[0], learners[learners.length - 1]].map((lr) => precise(lr));
  const fall = say("compare.sweep_best", {
    ...values,
    rate: precise(best.lr),
    after: short(finalLoss(best)),
  });
  return learners.length > 1
    ? paragraph(fall, say("compare.sweep_learning_range", { least, most }))
    : fall;
}

/** @param {Lab} lab  @param {number} rate  @param {string} text */
function useButton(lab, rate, text) {
  const tip = say("compare.use_tip");
  const onclick = () => lab.set({ "train.lr": rate });
  return el("button", { class: "use", "data-tip": tip, onclick }, text);
}

/** @param {Lab} lab  @param {Entry} entry  @param {boolean} isBest */
function itemOf(lab, entry, isBest) {
  return {
    result: entry,
    colour: VERDICTS[entry.verdict].colour,
    caption: entry.lr < 1e-3 ? entry.lr.toExponential(1) : precise(entry.lr),
    heading: isBest ? say("compare.rate_is_best", { rate: precise(entry.lr) }) : verdictText(entry),
    action: useButton(lab, entry.lr, say("compare.use")),
  };
}

/** @param {Lab} lab  @param {Pins} pins */
export function sweepPanel(lab, pins) {
  const updates = updatesField(lab);
  const curves = chartCard(say("compare.curves_title"), verdictLegend());
  const finals = chartCard(say("compare.final_losses_title"));
  /** @type {Sweep | null} */
  let sweep = null;
  const gallery = new Gallery(lab, pins, (result) => {
    const [shown, entry] = /** @type {[Sweep, Entry]} */ ([sweep, result]);
    curves.chart.draw(() => allCurves(shown, entry));
    finals.chart.draw(() => finalLosses(shown, entry));
  });
  const layout = gallery.around(curves.node, finals.node);
  finals.chart.onClick(({ pointIndex }) => sweep && gallery.choose(sweep.members[pointIndex]));

  const panel = new Panel(panelText(), [updates.node], async (work) => {
    lab.pause();
    const [from, steps] = [await currentRun(lab), updates.value];
    const { firstLoss, guessing, ...found } = await sweepRates(
      work,
      from.run,
      choices.rates,
      steps,
      from.scene,
    );
    const members = found.members.map((member) => entryOf(from, member));
    const best = members.find(({ lr }) => lr === found.best?.lr);
    sweep = { from, steps, firstLoss, guessing, members, best };
    const offer = best
      ? [useButton(lab, best.lr, say("compare.use_rate", { rate: precise(best.lr) }))]
      : [];
    panel.finding.replaceChildren(el("span", {}, finding(sweep)), ...offer);
    const items = members.map((entry) => itemOf(lab, entry, entry === best));
    gallery.show([{ title: say("compare.sweep_gallery"), items }]);
    gallery.choose(best ?? members[0]);
    panel.body.replaceChildren(...layout);
    setText(panel.outdated, say("compare.sweep_outdated", { step: from.run.step }));
    lab.store.announce();
  });
  panel.showPlaceholder(say("compare.sweep_placeholder"));

  lab.store.watch(
    ({ run, starting }) => [sweep, !starting && !!sweep && sameButForRate(sweep.from.run, run)],
    ([shown, applies]) => {
      colourTrack(applies ? shown : null);
      panel.outdated.hidden = applies || !shown;
      panel.node.classList.toggle("applies", applies);
    },
  );
  return panel;
}
