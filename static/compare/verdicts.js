/**
 * The four things that a rate can do, and how each is shown, on charts and on the slider's track.
 */
/** @import {Member, Verdict} from "./requests.js" */
import { byId, el } from "../core/dom.js";
import { precise } from "../core/format.js";
import { say } from "../core/messages.js";
import { legendItems } from "./results.js";
import { placeOf } from "./slider.js";

/**
 * Each `colour` is a class's number.
 * @type {Record<Verdict, {colour: number, symbol: string}>}
 */
export const VERDICTS = {
  crawls: { colour: 10, symbol: "circle-open" },
  learns: { colour: 0, symbol: "circle" },
  bounces: { colour: 2, symbol: "diamond" },
  diverges: { colour: 8, symbol: "x" },
};

export function verdictLegend() {
  const keys = Object.entries(VERDICTS);
  const items = legendItems(
    keys.map(([name, { colour }]) => [
      colour,
      say(`compare.verdict_${name}`),
      say(`compare.verdict_tip_${name}`),
    ]),
  );
  return el("ul", { class: "legend" }, ...items);
}

/**
 * Colour the slider's track by a sweep, or with null clear it.
 * @param {{members: Member[], best?: Member} | null} sweep
 */
export function colourTrack(sweep) {
  const track = byId("rate-track");
  track.replaceChildren();
  track.style.background = "";
  if (!sweep) return;
  const { members, best } = sweep;
  const places = members.map(({ lr }) => 100 * placeOf(lr));
  const stops = members.map(({ verdict }, i) => {
    const end = (places[i] + (places[i + 1] ?? 100)) / 2;
    return `var(--class-${VERDICTS[verdict].colour}) 0 ${end}%`;
  });
  track.style.background = `linear-gradient(to right, ${stops.join(", ")})`;
  track.append(verdictLegend());
  if (!best) return;
  const text = say("compare.best_mark", { rate: precise(best.lr) });
  const mark = el("b", { "data-tip": say("compare.best_mark_tip") }, text);
  mark.style.left = `${100 * placeOf(best.lr)}%`;
  track.append(mark);
}
