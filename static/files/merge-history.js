/** Puts together two stored copies of one run's history. No DOM. */
/** @import {History} from "../core/types.js" */
import { sameJson } from "../core/settings.js";

/**
 * `later`, with those checkpoints of `earlier` that are still on its way. Runs are deterministic,
 * so they are the ones up to the first change that the two don't share.
 * @param {History} later  @param {History} earlier  @param {number} last Its last step.
 * @returns {History}
 */
export function mergedHistory(later, earlier, last) {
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
