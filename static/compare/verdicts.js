/**
 * The four things that a rate can do, and how each is shown, on charts and on the slider's track.
 */
/** @import {Member, Verdict} from "./requests.js" */
import { byId, el } from "../core/dom.js";
import { precise } from "../core/format.js";
import { legendItems } from "./cards.js";
import { placeOf } from "./slider.js";

/**
 * Each `colour` is a class's number.
 * @type {Record<Verdict, {colour: number, symbol: string, tip: string}>}
 */
export const VERDICTS = {
  crawls: { colour: 10, symbol: "circle-open", tip: "Too small: the loss falls far too slowly." },
  learns: { colour: 0, symbol: "circle", tip: "The loss falls well, and stays down." },
  bounces: {
    colour: 2,
    symbol: "diamond",
    tip: "Too large: updates overshoot, so the loss jumps about or sticks high.",
  },
  diverges: {
    colour: 8,
    symbol: "x",
    tip: "The loss overflows, or settles at over five times its first value.",
  },
};

export function verdictLegend() {
  const keys = Object.entries(VERDICTS);
  const items = legendItems(keys.map(([name, { colour, tip }]) => [colour, name, tip]));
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
  const mark = el("b", { "data-tip": "The best rate of the sweep." }, `best ${precise(best.lr)}`);
  mark.style.left = `${100 * placeOf(best.lr)}%`;
  track.append(mark);
}
