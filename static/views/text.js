/** In place of the plane, for text: a prompt to try, and what the network has learned so far. */
/** @import {Lab} from "../core/types.js" */
/** @import {View} from "./card.js" */
import { el, loadStyle } from "../core/dom.js";
import { withStyle } from "./lazy.js";
import { Prompt } from "./prompt.js";
import { throughTime } from "./through-time.js";
import { wordMap } from "./word-map.js";
import { written } from "./written.js";

await withStyle(loadStyle(new URL("./text.css", import.meta.url)));

/** @param {View[]} views  @returns {View} */
function stacked(...views) {
  const start = () => {
    const stops = views.map((view) => view.start());
    return () => stops.forEach((stop) => stop());
  };
  return { node: el("div", { class: "cards" }, ...views.map((view) => view.node)), start };
}

/** For a network that predicts the next token. @param {Lab} lab */
export const writing = (lab) => stacked(throughTime(lab), new Prompt(lab), written(lab));

/** For one that predicts the token in the middle, for the sake of its vectors. @param {Lab} lab */
export const vectors = (lab) => stacked(wordMap(lab, true), new Prompt(lab));

export { wordMap };
