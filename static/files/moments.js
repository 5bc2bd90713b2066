/** Moments as they are stored: with few checkpoints, since the rest can be replayed. No DOM. */
/** @import {History, Moment} from "../core/types.js" */
import { bytesIn, checkpointBefore, runAt, thinned } from "../core/history.js";
import { sameJson } from "../core/settings.js";

export const FORMAT = 1;
export const STORED_BYTES = 8e6;
const MOST_STORED = 64;

/** @param {Moment} moment  @param {number} bytes For the checkpoints.  @returns {Moment} */
export function slimmed({ history, step, cursor }, bytes) {
  const here = checkpointBefore(history, step);
  const budget = Math.min(bytes, MOST_STORED * bytesIn(history.checkpoints.at(-1) ?? here));
  const checkpoints = thinned(history.checkpoints, budget, here.step);
  // A gesture's number means nothing to another page.
  const changes = history.changes.map((change) => ({ ...change, gesture: undefined }));
  return { history: { ...history, changes, checkpoints }, step, cursor };
}

/** The run at a moment, or as near to it as replay has got. @param {Moment} moment */
export const runOf = ({ history, step }) => runAt(history, checkpointBefore(history, step));

/**
 * `later`, with those checkpoints of `earlier` that are still on its way. Runs are deterministic,
 * so they are the ones up to the first change that the two don't share.
 * @param {History} later  @param {History} earlier  @param {number} last Its last step.
 * @returns {History}
 */
export function rejoined(later, earlier, last) {
  const [own] = later.checkpoints;
  if (!sameJson(later.spec, earlier.spec) || (own && !sameJson(own, earlier.checkpoints[0])))
    return later;
  let i = 0;
  while (i < later.changes.length && sameJson(later.changes[i], earlier.changes[i])) i++;
  const parting = Math.min(last, later.changes[i]?.step ?? last, earlier.changes[i]?.step ?? last);
  const shared = earlier.checkpoints.filter(({ step }) => step <= parting);
  const byStep = new Map([...shared, ...later.checkpoints].map((each) => [each.step, each]));
  return { ...later, checkpoints: [...byStep.values()].sort((a, b) => a.step - b.step) };
}
