/** The moments that Undo and Redo return to, within a budget of memory. */
/** @import {History, Moment} from "./types.js" */
import { CHECKPOINT_BYTES, bytesIn, thinned } from "./history.js";

/** @typedef {{past: Moment[], future: Moment[]}} UndoLists */

const MOST_MOMENTS = 100;

export class Undo {
  /** @type {Moment[]} */
  past = [];
  /** @type {Moment[]} */
  future = [];
  /** The last moment that the server took, and both lists as they were then.
   * @type {{moment: Moment, past: Moment[], future: Moment[]} | null} */
  #accepted = null;

  get offers() {
    return { canUndo: this.past.length > 0, canRedo: this.future.length > 0 };
  }

  /** @param {Moment} moment */
  accept(moment) {
    this.#accepted = { moment, past: [...this.past], future: [...this.future] };
  }

  /**
   * Forget all since the last accepted moment, and give that, until it is itself refused.
   * @param {History} refused
   */
  backOut(refused) {
    if (!this.#accepted) return null;
    const { moment, past, future } = this.#accepted;
    // If Undo or Redo led to the refusal, that moment must not bar the way to the others.
    const sound = (/** @type {Moment} */ { history }) =>
      history.changes !== refused.changes || history.changes === moment.history.changes;
    this.past = past.filter(sound);
    this.future = future.filter(sound);
    if (refused.changes === moment.history.changes) this.#accepted = null;
    return moment;
  }

  /** Call before a change. @param {Moment} now */
  remember(now) {
    this.future = [];
    keep(this.past, now);
  }

  /** @param {Moment} now */
  undo(now) {
    return swap(this.past, this.future, now);
  }

  /** @param {Moment} now */
  redo(now) {
    return swap(this.future, this.past, now);
  }
}

/** @param {Moment[]} from  @param {Moment[]} to  @param {Moment} now */
function swap(from, to, now) {
  const moment = from.pop();
  if (moment) keep(to, now);
  return moment;
}

/** @param {Moment[]} moments  @param {Moment} moment */
function keep(moments, moment) {
  const { history, step } = moment;
  const checkpoints = thinned(history.checkpoints, CHECKPOINT_BYTES / 8, step);
  moments.push({ ...moment, history: { ...history, checkpoints } });
  while (moments.length > 1 && tooMany(moments)) moments.shift();
}

/** Moments share most of their checkpoints, so each is counted once. @param {Moment[]} moments */
function tooMany(moments) {
  const seen = new Set();
  let bytes = 0;
  for (const { history } of moments) {
    const before = seen.size;
    for (const checkpoint of history.checkpoints) seen.add(checkpoint);
    bytes += (seen.size - before) * bytesIn(history.checkpoints[0]);
  }
  return moments.length > MOST_MOMENTS || bytes > 2 * CHECKPOINT_BYTES;
}
