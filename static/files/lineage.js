/**
 * Which stored run a history belongs to. A record is written over only by a history that has every
 * update of it. Reset, Undo or a change in the past gives a new id, so the old run stays. No DOM.
 */
/** @import {History} from "../core/types.js" */
import { lastStep } from "../core/history.js";
import { newId } from "./entries.js";

/** @typedef {Pick<History, "spec" | "asked" | "changes"> & {last: number}} Line */

/** Histories are never altered, so what they share is the very same objects. @param {History} history  @param {Line} line */
function continues(history, { spec, asked, changes, last }) {
  if (history.spec !== spec || history.asked !== asked || lastStep(history) < last) return false;
  if (history.changes === changes) return true;
  const [now, then] = [history.changes, changes].map((all) =>
    all.filter(({ step }) => step < last),
  );
  return now.length === then.length && now.every((change, i) => change === then[i]);
}

export class Lineage {
  /** @type {Map<string, Line>} */
  #lines = new Map();

  /** The id of the longest run that it continues, or else a new one. @param {History} history */
  idOf(history) {
    const continued = [...this.#lines].filter(([, line]) => continues(history, line));
    const id = continued.sort(([, a], [, b]) => b.last - a.last)[0]?.[0] ?? newId();
    this.note(id, history);
    return id;
  }

  /** Say that the record `id` holds this history. @param {string} id  @param {History} history */
  note(id, history) {
    const { spec, asked, changes } = history;
    this.#lines.set(id, { spec, asked, changes, last: lastStep(history) });
  }
}
