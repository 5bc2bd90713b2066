/** In place of the plane, for images: a pad to try one on, and those that are still wrong. */
/** @import {Lab} from "../core/types.js" */
import { el, loadStyle } from "../core/dom.js";
import { withStyle } from "./lazy.js";
import { stillWrong } from "./still-wrong.js";
import { TryIt } from "./try-it.js";

/** @param {Lab} lab  @returns {Promise<import("./card.js").View>} */
export async function images(lab) {
  await withStyle(loadStyle(new URL("./images.css", import.meta.url)));
  const trial = new TryIt(lab);
  const views = [trial, stillWrong(lab, (row) => trial.followRow(row))];
  const start = () => {
    const stops = views.map((view) => view.start());
    return () => stops.forEach((stop) => stop());
  };
  return { node: el("div", { class: "images" }, ...views.map((view) => view.node)), start };
}
