/** The built-in data sets. */
import { choices } from "../core/choices.js";

/** How many are shown before the other rows are opened. */
export const FIRST_SETS = 4;

/** The sets of tokens, which come with the examples. The last is the user's own. */
export const TEXT_SETS = ["names", "sentences", "sorting", "text"];

/** The built-in set of this name, if there is one. @param {string} name */
export const builtIn = (name) => choices.datasets.find((set) => set.name === name);

/** Whether a generated set has given way to painted points. @param {import("../core/types.js").Settings} settings */
export const isOnlyPainted = (settings) =>
  settings["data.size"] === 0 && !!builtIn(settings["data.name"])?.generated;
