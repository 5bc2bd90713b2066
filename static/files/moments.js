/** Moments as they are stored: with few checkpoints, since the rest can be replayed. No DOM. */
/** @import {Moment} from "../core/types.js" */
import { bytesIn, checkpointBefore, thinned } from "../core/history.js";

export const FORMAT = 2;
export const STORED_BYTES = 8e6;
const MOST_STORED = 64;

/** @param {Moment} moment  @param {number} bytes For the checkpoints.  @returns {Moment} */
export function slimmed({ history, step, cursor, sample }, bytes) {
  const here = checkpointBefore(history, step);
  const budget = Math.min(bytes, MOST_STORED * bytesIn(history.checkpoints.at(-1) ?? here));
  const checkpoints = thinned(history.checkpoints, budget, here.step);
  // A gesture's number means nothing to another page.
  const changes = history.changes.map((change) => ({ ...change, gesture: undefined }));
  return { history: { ...history, changes, checkpoints }, step, cursor, sample };
}
