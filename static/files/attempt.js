/** Turns a failure into a notice. */
/** @import {Lab} from "../core/types.js" */
import { paragraph } from "../core/messages.js";

/**
 * Do something, and say why if it fails, unless it was called off.
 * @template T  @param {Lab} lab  @param {string} failure  @param {() => Promise<T>} act
 */
export function attempt(lab, failure, act) {
  return act().catch((error) => {
    if (error.name === "AbortError") return;
    lab.store.set({ notice: { text: paragraph(failure, error.message), tone: "error" } });
  });
}
