/**
 * What belongs to this tab alone. Each entry of its session history names a slot in the database, which
 * tells a reload from a followed link: a link's entry names none. Session storage holds a note of
 * the last moment, because a closing page can't wait for IndexedDB.
 */
/** @import {Moment} from "../core/types.js" */

/**
 * @typedef {{slot: string, worked: boolean}} Entry
 * @typedef {object} Note
 * @property {number} format
 * @property {string} slot
 * @property {number} at
 * @property {Moment} moment
 * @property {number} last The history's last step.
 */

const PREFIX = "backprop-lab:";
/**
 * The last slot with work in it, the Note of that work, the last set-up, the last Entry, the pins'
 * slots, and the run that a lesson has put aside.
 */
const KEYS = /** @type {const} */ (["slot", "note", "set-up", "entry", "pins", "own-run"]);

export const newSlot = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @returns {Entry | undefined} */
export const entry = () => history.state?.autosave;

/** @param {Entry | undefined} autosave */
export function markEntry(autosave) {
  if (entry()?.slot === autosave?.slot && entry()?.worked === autosave?.worked) return;
  history.replaceState({ ...history.state, autosave }, "");
}

export function wasReloaded() {
  const [visit] = performance.getEntriesByType("navigation");
  return /** @type {PerformanceNavigationTiming} */ (visit).type === "reload";
}

/** Chromium drops an entry's state if the address is rewritten just as a reload begins. */
export function carryEntryOverReloads() {
  if (wasReloaded() && !entry()) markEntry(readSession("entry") ?? undefined);
  addEventListener("pagehide", () => writeSession("entry", entry()));
}

/** False if storage is full or forbidden. @param {(typeof KEYS)[number]} key  @param {unknown} value */
export function writeSession(key, value) {
  try {
    sessionStorage.removeItem(PREFIX + key);
    if (value) sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export const clearSession = () => KEYS.forEach((key) => writeSession(key, null));

/** @param {(typeof KEYS)[number]} key  @returns {any} */
export function readSession(key) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}
