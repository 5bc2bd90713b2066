/** The right-hand column: the prediction, the diagnosis and the switchable card of views. */
/** @import {Lab} from "../core/types.js" */
import { loadStyle } from "../core/dom.js";
import { mountPrediction } from "./prediction.js";

/** @param {Lab} lab */
export async function mountViews(lab) {
  await loadStyle(new URL("./views.css", import.meta.url));
  mountPrediction(lab);
}
