/**
 * A run's past: what the user changed and when, checkpoints to replay from, and the curves.
 * Runs are deterministic, so these fix every update. A history is never altered, only replaced.
 */
/** @import {Change, Checkpoint, Curves, History, Params, Run, Settings, Spec} from "./types.js" */
import { sameJson } from "./settings.js";
import { shapeOf } from "./tensors.js";

export const CHECKPOINT_BYTES = 32e6;
const MOST_CHECKPOINTS = 2048;
const RECENT_KEPT = 8;
const BYTES_PER_MS_YIELDED = 8000;

/** @param {Run} run  @returns {Checkpoint} */
export function checkpointOf({ step, epoch, position, params, running, optimizer }) {
  return { step, epoch, position, params, ...(running && { running }), optimizer };
}

/** @param {Run} run  @param {Settings} asked  @param {Curves} curves  @returns {History} */
export function begin(run, asked, curves = { step: [] }) {
  return { spec: run.spec, asked, changes: [], checkpoints: [checkpointOf(run)], curves };
}

/** @param {History} history */
export const firstStep = (history) => history.checkpoints[0].step;

/** @param {History} history */
export const lastStep = (history) => history.checkpoints[history.checkpoints.length - 1].step;

/**
 * Whether two histories are of one run with the same changes, however far each was trained.
 * @param {History | null} a  @param {History | null} b
 */
export const isUnchanged = (a, b) => a?.spec === b?.spec && a?.changes === b?.changes;

/** @param {History} history  @param {number} step */
export function checkpointBefore(history, step) {
  return history.checkpoints.findLast((each) => each.step <= step) ?? history.checkpoints[0];
}

/**
 * The step of the next change, which training must not run past.
 * @param {History} history  @param {number} step
 */
export function nextChange(history, step) {
  if ((history.changes.at(-1)?.step ?? 0) <= step) return Infinity;
  return history.changes.find((change) => change.step > step)?.step ?? Infinity;
}

/**
 * What the user had chosen by `step`.
 * @param {History} history  @param {number} step  @returns {Settings}
 */
export function askedAt(history, step) {
  const asked = { ...history.asked };
  for (const change of history.changes) {
    if (change.step <= step) Object.assign(asked, change.settings);
  }
  return asked;
}

/**
 * Make a change. Whatever came after its step no longer follows, and goes.
 * @param {History} history  @param {Change} change  @returns {History}
 */
export function withChange(history, change) {
  const { step, gesture } = change;
  const changes = history.changes.filter((each) => each.step <= step);
  const last = changes.at(-1);
  if (gesture !== undefined && last?.gesture === gesture && last.step === step) changes.pop();
  return {
    ...history,
    changes: [...changes, change],
    checkpoints: history.checkpoints.filter((each) => each.step <= step),
    curves: curvesUpTo(history.curves, step),
  };
}

/** @param {Curves} curves  @param {number} step */
export function curvesUpTo(curves, step) {
  const kept = curves.step.findLastIndex((each) => each <= step) + 1;
  return mapColumns(curves, (column) => column.slice(0, kept));
}

/** Only the start, with other settings. @param {History} history  @param {Spec} spec
 * @param {Settings} asked  @returns {History} */
export function rewound({ checkpoints, curves }, spec, asked) {
  const first = mapColumns(curves, (column) => column.slice(0, 1));
  return { spec, asked, changes: [], checkpoints: checkpoints.slice(0, 1), curves: first };
}

/**
 * Note where training has got to.
 * @param {History} history
 * @param {Checkpoint} checkpoint
 * @param {Curves} curves
 * @returns {History}
 */
export function withProgress(history, checkpoint, curves) {
  const before = history.checkpoints.findLastIndex((each) => each.step <= checkpoint.step);
  if (history.checkpoints[before].step === checkpoint.step) return history;
  const checkpoints = history.checkpoints.toSpliced(before + 1, 0, checkpoint);
  return {
    ...history,
    checkpoints: thinned(checkpoints, CHECKPOINT_BYTES, checkpoint.step),
    curves: extended(history.curves, curves),
  };
}

/** The same, where the run itself wasn't sent. @param {History} history  @param {Curves} more */
export function withCurves(history, more) {
  const curves = extended(history.curves, more);
  return curves === history.curves ? history : { ...history, curves };
}

/**
 * A change at update 0 comes before any training, so the curves begin with the changed run.
 * @param {History} history  @param {Curves} [point]  @returns {History}
 */
export function withFirstPoint(history, point) {
  const { step } = history.curves;
  if (step[0] !== 0 || !point?.step.length) return history;
  const curves = mapColumns(history.curves, (column, name) => {
    const value = column.length === step.length ? point[name]?.[0] : undefined;
    return value === undefined || sameJson(value, column[0]) ? column : column.with(0, value);
  });
  const same = Object.keys(curves).every((name) => curves[name] === history.curves[name]);
  return same ? history : { ...history, curves };
}

/**
 * A replay meets points that are known already, and adds only the later ones.
 * @param {Curves} curves  @param {Curves} more
 */
function extended(curves, more) {
  const known = curves.step.at(-1) ?? -1;
  const fresh = more.step.findIndex((step) => step > known);
  if (fresh < 0) return curves;
  return mapColumns(more, (column, name) => (curves[name] ?? []).concat(column.slice(fresh)));
}

/** @param {Curves} curves  @param {(column: any[], name: string) => any[]} change */
function mapColumns(curves, change) {
  const columns = Object.entries(curves).map(([name, column]) => [name, change(column, name)]);
  return /** @type {Curves} */ (Object.fromEntries(columns));
}

/** @param {Params} params */
export function parameterCount(params) {
  const counts = Object.values(params).map((wire) => shapeOf(wire).reduce((a, b) => a * b));
  return counts.reduce((a, b) => a + b, 0);
}

/** About how much memory a checkpoint takes. @param {Checkpoint} checkpoint */
export function bytesIn({ params, optimizer }) {
  const copies = 1 + Object.keys(optimizer.state).length;
  return 500 + 12 * copies * parameterCount(params);
}

/**
 * Sending or storing a large run holds up the page, so whatever can wait lets a quick hand go first.
 * @param {Checkpoint} checkpoint
 */
export const yieldingMs = (checkpoint) => Math.floor(bytesIn(checkpoint) / BYTES_PER_MS_YIELDED);

/**
 * Drop the checkpoints that leave the smallest gaps, until the rest fit in `budget` bytes. The
 * first, the last and the one at step `here` always stay, and those just before it go last.
 * @param {Checkpoint[]} checkpoints  @param {number} budget  @param {number} here
 */
export function thinned(checkpoints, budget, here) {
  const each = bytesIn(checkpoints[checkpoints.length - 1]);
  const room = Math.max(3, Math.min(MOST_CHECKPOINTS, Math.floor(budget / each)));
  const recent = Math.min(RECENT_KEPT, Math.ceil(room / 4));
  const kept = [...checkpoints];
  while (kept.length > room) {
    const current = kept.findLastIndex(({ step }) => step <= here);
    let victim = 0;
    let smallest = Infinity;
    for (let i = 1; i < kept.length - 1; i++) {
      const gap = kept[i + 1].step - kept[i - 1].step;
      const spared = i <= current && i > current - recent;
      if (spared || gap >= smallest) continue;
      victim = i;
      smallest = gap;
    }
    kept.splice(victim, 1);
  }
  return kept;
}
