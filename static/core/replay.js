/** Asking for the run that a history has at some step. Python does the replaying. */
/** @import {Change, History, Replies, Requests} from "./types.js" */
import { isRefusal } from "./errors.js";
import { checkpointBefore, checkpointOf, lastStep, withProgress } from "./history.js";

const UPDATES_SHORT = 8;

/**
 * The request to replay to `step`, from the nearest checkpoint.
 * @param {History} history  @param {number} step
 */
export function replayRequest(history, step) {
  const checkpoint = checkpointBefore(history, step);
  const changes = stillMattering(history.changes, checkpoint.step, step);
  return { spec: history.spec, checkpoint, changes, step };
}

/**
 * Back is often pressed again. So a long replay first stops a little short of `step`, which leaves
 * a checkpoint for the next few.
 * @param {History} history  @param {number} step
 */
export function firstStopBefore(history, step) {
  const isLong = step - checkpointBefore(history, step).step > 4 * UPDATES_SHORT;
  return isLong ? step - UPDATES_SHORT : step;
}

/**
 * A drag or a painting leaves thousands of changes, most of which a later one overrides before the
 * next update. Sending only the rest keeps a request small, however long the history.
 * @param {Change[]} changes  @param {number} from  @param {number} to
 */
function stillMattering(changes, from, to) {
  /** @type {Map<string, Omit<Change, "gesture">>} */
  const last = new Map();
  for (const { step, settings, suggested, edit } of changes) {
    if (step > to || (edit && step < from)) continue;
    const paths = Object.keys({ ...suggested, ...settings });
    const key = [Math.max(step, from), paths, edit?.name, edit?.index].join(" ");
    last.delete(key);
    last.set(key, { step, settings, suggested, edit });
  }
  return [...last.values()];
}

/** @param {History} history  @param {Replies["replay"]} reply */
export const afterReplay = (history, { run, checkpoint, curves }) =>
  withProgress(history, checkpoint ?? checkpointOf(run), curves);

/**
 * Replay to `step`, or until the numbers overflow, however many calls that takes.
 * @param {(request: Requests["replay"]) => Promise<Replies["replay"]>} replay
 * @param {History} history  @param {number} step  @param {Requests["replay"]["views"]} views
 */
export async function replayTo(replay, history, step, views) {
  for (;;) {
    const reply = await replay({ ...replayRequest(history, step), views });
    history = afterReplay(history, reply);
    if (reply.stopped || reply.run.step >= step) return { reply, history };
  }
}

/** @param {Parameters<typeof replayTo>[0]} replay  @param {History} history  @param {number} step */
export const runAt = async (replay, history, step) =>
  (await replayTo(replay, history, step, { sample: true })).reply.run;

/**
 * A history that was stored while the server was away may end in changes that it won't take. This
 * gives the history from before them, or null if they aren't why it is refused.
 * @param {Parameters<typeof replayTo>[0]} replay  @param {History} history  @param {number} step
 */
export async function beforeRefusedChanges(replay, history, step) {
  /** @param {number} count */
  const first = (count) => ({ ...history, changes: history.changes.slice(0, count) });
  /** @param {number} count */
  const isTaken = (count) =>
    replay(replayRequest(first(count), step)).then(
      () => true,
      (error) => (isRefusal(error) ? false : Promise.reject(error)),
    );
  const trainedWith = history.changes.filter((change) => change.step < lastStep(history)).length;
  let count = history.changes.length - 1;
  if (count < trainedWith || !(await isTaken(trainedWith))) return null;
  while (count > trainedWith && !(await isTaken(count))) count--;
  return first(count);
}
