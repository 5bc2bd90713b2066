/** The moments that Undo and Redo return to, within a budget of memory. */
/** @import {Moment} from "./types.js" */
import { CHECKPOINT_BYTES, bytesIn, thinned } from "./history.js";

const MOST_MOMENTS = 100;

export class Undo {
  /** @type {Moment[]} */
  past = [];
  /** @type {Moment[]} */
  future = [];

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
