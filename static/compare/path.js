/** The weights at even intervals along a run's history, replayed where no checkpoint is near. */
/** @import {History, Params, Requests} from "../core/types.js" */
/** @import {Work} from "./requests.js" */
import { bytesIn, checkpointBefore, firstStep } from "../core/history.js";
import { afterReplay, runAt } from "../core/replay.js";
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
  const [start] = history.checkpoints;
  const affordable = Math.floor(MOST_BYTES / bytesIn(start));
  const gaps = Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, affordable)) - 1;
  const path = [{ step: first, params: start.params }];
  /** Each replay goes on from the last. @param {Requests["replay"]} request */
  const replay = async (request) => {
    const reply = await ask(work, "replay", { ...request, seconds: 0.4 });
    history = afterReplay(history, reply);
    return reply;
  };
  for (let i = 1; i <= gaps; i++) {
    const wanted = first + Math.ceil((i * (last - first)) / gaps);
    const reached = path[path.length - 1].step;
    if (wanted === reached) continue;
    const stored = checkpointBefore(history, wanted);
    const isNear = stored.step > reached && i < gaps;
    const { step, params } = isNear ? stored : await runAt(replay, history, wanted);
    if (!isNear && step < wanted) break; // The numbers overflowed.
    path.push({ step, params });
    work.progress(i / gaps);
  }
  return path;
}
