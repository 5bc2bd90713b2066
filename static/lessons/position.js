/** Where the lab stands, compared with where a step wants it. */
/** @import {History, Run, State} from "../core/types.js" */
/** @import {Opened, Point} from "./types.js" */
import { begin, checkpointBefore, runAt } from "../core/history.js";
import { SPEEDS } from "../core/pace.js";

const LONGEST_WATCH_SECONDS = 4.5;

/** @param {Opened} step  @returns {History} */
export const historyFor = ({ run, asked, curves, changes }) => ({
  ...begin(run, asked, curves),
  changes,
});

/** The parts of a history that fix every update. @param {History} history */
export const definingParts = ({ spec, checkpoints, changes }) => [spec, checkpoints[0], changes];

/** Whether two histories give the same run. @param {History} one  @param {History} other */
export function sameRun(one, other) {
  const theirs = definingParts(other);
  const same = (/** @type {object} */ part, /** @type {number} */ i) =>
    part === theirs[i] || JSON.stringify(part) === JSON.stringify(theirs[i]);
  return definingParts(one).every(same);
}

/** Whether `state.run` belongs to `state.history`, and isn't about to be replaced. @param {State} state */
export const isRunReady = ({ run, starting, travelling }) =>
  !!run && !starting && travelling === null;

/** The run at the goal if the lab has got that far, or where it overflowed. @param {State} state  @param {Point} goal  @returns {Run | null} */
export function runAtGoal({ history, run, cursor, stopped }, goal) {
  if (!history || !run) return null;
  if (run.step > goal.update) {
    const checkpoint = checkpointBefore(history, goal.update);
    return checkpoint.step === goal.update ? runAt(history, checkpoint) : null;
  }
  const there = run.step === goal.update && cursor >= goal.cursor;
  return there || stopped?.reason === "diverged" ? run : null;
}

/** The slowest speed that takes only a few seconds, unless a faster one is chosen. @param {number} updates  @param {string} chosen */
export function speedFor(updates, chosen) {
  const needed = Math.max(updates / LONGEST_WATCH_SECONDS, SPEEDS[chosen]);
  return Object.keys(SPEEDS).find((name) => SPEEDS[name] >= needed) ?? "max";
}
