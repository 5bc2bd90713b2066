/** The reply to `choices`, which is written into the page so that the first screen needn't wait. */
import { byId } from "./dom.js";

/** @type {import("./replies.js").Choices} */
export const choices = JSON.parse(byId("choices").textContent ?? "");
