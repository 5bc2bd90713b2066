/** The network's shape, as the sidebar reads it. No DOM. */
/** @import {Settings} from "../core/types.js" */

/** @param {unknown[]} items */
export const allAlike = (items) => new Set(items).size <= 1;

/** One name for each hidden layer. @param {Settings} settings  @returns {string[]} */
export function activationsOf({ "net.hidden": hidden, "net.activation": activation }) {
  const names = [activation].flat();
  return Array.from(hidden, (_, i) => names[i] ?? names.at(-1));
}
