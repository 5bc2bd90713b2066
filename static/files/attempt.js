/** Turns a failure into a notice. */
/** @import {Lab} from "../core/types.js" */

/** Do something, and say why if it fails. @param {Lab} lab  @param {string} failure  @param {() => Promise<unknown>} act */
export function attempt(lab, failure, act) {
  return act().catch((error) => {
    lab.store.set({ notice: { text: `${failure} ${error.message}`.trim(), tone: "error" } });
  });
}
