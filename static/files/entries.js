/** What the store's index says of each run, and which runs it keeps. No DOM. */
/** @import {Change, Checkpoint, LessonStep, Moment} from "../core/types.js" */
import { lastStep } from "../core/history.js";
import { withSettings } from "../core/settings.js";
import { toJson } from "../core/wire.js";

/**
 * @typedef {object} Entry All that is stored of a run but its history and its table's bytes.
 * @property {string} id
 * @property {number} at When it was last written.
 * @property {Omit<Moment, "history">} place
 * @property {boolean} listed Whether it holds the user's work, which a lesson's own run doesn't.
 * @property {string} fingerprint The same for two copies of one run.
 * @property {ReturnType<typeof summaryOf>} summary
 * @property {string} [table] Its table's hash.
 * @property {number} [since] The last Forget before its page was loaded.
 * @property {string} [tab] The one tab that may write to it. Any other takes a copy.
 * @property {{from: number, changes: Change[]}} [latest] The changes from the end of the last history
 *   that is known to be stored. With them, a replay makes up for a later one that never arrived.
 * @property {LessonStep} [lesson]
 * @property {{letter: number, overflowed: boolean}} [pin]
 */

export const MOST_RUNS = 30;
export const KEPT_DAYS = 7;
export const KEPT_MS = KEPT_DAYS * 24 * 3600 * 1000;

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Whether it has been trained, or has weights or points that were set by hand. @param {Moment} moment */
export function hasWork({ history, step }) {
  const byHand = history.changes.some(({ edit, settings }) => edit || settings?.["data.points"]);
  return byHand || Math.max(step, lastStep(history)) > 0;
}

/** FNV-1a of its JSON. Browsers keep their own hashes from pages on plain HTTP. @param {unknown} value */
function hashOf(value) {
  const text = toJson(value);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** First weights may run to megabytes, so each set is hashed once. @type {WeakMap<Checkpoint, string>} */
const hashes = new WeakMap();

/** @param {Moment} moment */
function fingerprintOf({ history, step }) {
  const [first] = history.checkpoints;
  if (!hashes.has(first)) hashes.set(first, hashOf(first));
  const last = Math.max(step, lastStep(history));
  return [hashOf(history.spec), hashes.get(first), hashOf(history.changes), last].join(".");
}

/** @param {Moment} moment  @param {number | null} [loss] At the moment's step. */
function summaryOf({ history, step }, loss) {
  const { changes, spec } = history;
  const changed = changes.reduce(
    (all, each) => ({ ...all, ...each.suggested, ...each.settings }),
    {},
  );
  const { data, net, train } = withSettings(spec, changed);
  return {
    data: data.name,
    file: data.table?.name,
    hidden: net.hidden,
    optimizer: train.optimizer,
    rate: train.lr,
    updates: Math.max(step, lastStep(history)),
    loss: step < lastStep(history) ? null : (loss ?? null),
  };
}

/** @param {string} id  @param {Moment} moment  @param {number | null} [loss] At its step.  @returns {Entry} */
export function entryFor(id, moment, loss) {
  const { history, step, cursor, sample } = moment;
  return {
    id,
    at: Date.now(),
    place: { step, cursor, sample },
    listed: hasWork(moment),
    fingerprint: fingerprintOf(moment),
    summary: summaryOf(moment, loss),
    table: history.spec.data.table?.hash,
  };
}

/**
 * The entries to keep, newest first. Copies of a run count once, and runs with no work in them are
 * counted apart, so that neither pushes work out.
 * @param {Entry[]} entries  @param {Set<string>} held Open, put aside or pinned in some tab.
 * @param {number} now
 */
export function keptOf(entries, held, now) {
  const [worked, idle] = [new Set(), new Set()];
  return entries
    .toSorted((a, b) => b.at - a.at)
    .filter(({ id, at, listed, fingerprint }) => {
      const newest = listed ? worked : idle;
      if (newest.size < MOST_RUNS) newest.add(fingerprint);
      return held.has(id) || (newest.has(fingerprint) && at > now - KEPT_MS);
    });
}
