/** The examples: set-ups that have names. */
/** @import {Settings} from "./types.js" */
import { choices } from "./choices.js";
import { sameJson } from "./settings.js";

/** @typedef {(typeof choices.examples)[number]} Example */

/** @param {string | undefined} name */
export const exampleNamed = (name) => choices.examples.find((each) => each.name === name);

/** The paths at which a set-up isn't the example's. @param {Example} example  @param {Settings} asked */
export function differsFrom({ settings }, asked) {
  const [ours, theirs] = [settings, asked].map((each) => ({ ...choices.defaults, ...each }));
  return Object.keys({ ...ours, ...theirs }).filter((path) => !sameJson(ours[path], theirs[path]));
}
