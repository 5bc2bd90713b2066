/** The weights at even intervals along a run's history, replayed where no checkpoint is near. */
/** @import {History, Params} from "../core/types.js" */
/** @import {Work} from "./requests.js" */
import { bytesIn, checkpointBefore, checkpointOf, firstStep } from "../core/history.js";
import { nextChange, runAt } from "../core/history.js";
import { ask } from "./requests.js";

const MOST_POINTS = 80;
const FEWEST_POINTS = 6;
const MOST_BYTES = 8e6;

/**
 * @param {Work} work  @param {History} history  @param {number} last
 * @returns {Promise<{step: number, params: Params}[]>}
 */
export async function pathOf(work, history, last) {
  const first = firstStep(history);
  let run = runAt(history, history.checkpoints[0]);
  const affordable = Math.floor(MOST_BYTES / bytesIn(run));
  const gaps = Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, affordable)) - 1;
  const path = [{ step: first, params: run.params }];
  for (let i = 1; i <= gaps; i++) {
    const wanted = first + Math.ceil((i * (last - first)) / gaps);
    const stored = checkpointBefore(history, wanted);
    const isNear = stored.step > run.step;
    if (isNear) run = runAt(history, stored);
    while (run.step < wanted && (!isNear || i === gaps)) {
      const steps = Math.min(wanted, nextChange(history, run.step)) - run.step;
      const reply = await ask(work, "train", { run, steps, seconds: 0.4, views: { sample: true } });
      if (reply.stopped) return path;
      run = runAt(history, checkpointOf(reply.run));
    }
    if (run.step > path[path.length - 1].step) path.push({ step: run.step, params: run.params });
    work.progress(i / gaps);
  }
  return path;
}
