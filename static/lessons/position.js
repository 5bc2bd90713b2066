/** Where the lab stands, compared with where a step wants it. */
/** @import {History, Moment, OpenLesson, State} from "../core/types.js" */
/** @import {OpenedStep, LessonPoint} from "../core/replies.js" */
import { begin, lastStep } from "../core/history.js";
import { SPEEDS } from "../core/pace.js";

const LONGEST_WATCH_SECONDS = 4.5;

/** @param {OpenedStep} step  @returns {History} */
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

/** Whether it is the step's own run, gone no further than the step goes. @param {Moment} moment  @param {OpenLesson} lesson */
export const isAsGiven = ({ history, step }, lesson) =>
  Math.max(step, lastStep(history)) <= lesson.goal.update && sameRun(history, lesson.history);

/** Whether `state.run` belongs to `state.history`, and isn't about to be replaced. @param {State} state */
export const isRunReady = ({ run, starting, travelling }) =>
  !!run && !starting && travelling === null;

/** The goal's update if the lab has got that far, or the one at which it overflowed. @param {State} state  @param {LessonPoint} goal */
export function updateReached({ run, cursor, stopped }, goal) {
  if (!run) return null;
  const there = run.step > goal.update || (run.step === goal.update && cursor >= goal.cursor);
  if (there) return goal.update;
  return stopped?.reason === "diverged" ? run.step : null;
}

/** The slowest speed that takes only a few seconds, unless a faster one is chosen. @param {number} updates  @param {string} chosen */
export function speedFor(updates, chosen) {
  const needed = Math.max(updates / LONGEST_WATCH_SECONDS, SPEEDS[chosen]);
  return Object.keys(SPEEDS).find((name) => SPEEDS[name] >= needed) ?? "max";
}
