/**
 * Which of the store's runs are this tab's. Session storage and the entries of the tab's history
 * hold only ids, so losing them loses no run.
 */
import { formerHash, isFollowingAddress, withoutLanguage } from "../core/address.js";
import { sameJson } from "../core/settings.js";
import { holdRuns } from "./database.js";
import { KEPT_MS, newId } from "./entries.js";
import { SINCE, isEmbedded, isForgotten } from "./local-storage.js";

/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} [shown] The run on screen.
 * @property {string} [own] The last one that was on screen outside a lesson.
 * @property {string} [worked] The last of those that had work in it.
 * @property {string} [displaced] The one that a link put aside.
 * @property {string[]} pins
 * @property {string[]} addresses Those at which the last page was left.
 * @property {string} [former] The one before those, which a slow reload may still ask for.
 * @property {boolean} closed False in a duplicate of an open tab, which must not pass for it.
 * @property {number} since
 */

const RENEWAL_MS = 3600 * 1000;
/** A page that closes may only be reloading. */
const GRACE_MS = 10 * 60 * 1000;

/** @param {string} key  @returns {any} */
export function readSession(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`backprop-lab:${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key  @param {unknown} value Null removes it. */
export function writeSession(key, value) {
  try {
    if (value === null) sessionStorage.removeItem(`backprop-lab:${key}`);
    else sessionStorage.setItem(`backprop-lab:${key}`, JSON.stringify(value));
  } catch {
    // The tab's runs are still among the recent ones.
  }
}

/** As the tab's last page left it. @type {Tab | null} */
const before = isEmbedded() ? null : readSession("tab");

/** Whether the user's data was forgotten while this tab was on another page. */
export const missedForget = !!before && before.since < SINCE;

/** @type {Tab} */
export const tab = {
  pins: [],
  addresses: [],
  ...(missedForget ? null : before),
  id: before?.closed ? before.id : newId(),
  closed: false,
  since: SINCE,
};

const heldRuns = () =>
  [tab.shown, tab.own, tab.worked, tab.displaced, ...tab.pins].filter((id) => id !== undefined);

/** A tab that has stored nothing leaves no trace. @param {number} ms How long its runs are spared. */
function saveTab(ms = KEPT_MS) {
  const runs = heldRuns();
  if (!runs.length || isForgotten()) return;
  writeSession("tab", tab);
  holdRuns(tab.id, runs, ms).catch(() => {}); // Storing a run fails too, and that is reported.
}

/** @param {Partial<Tab>} patch */
export function changeTab(patch) {
  if (sameJson({ ...tab, ...patch }, tab)) return;
  Object.assign(tab, patch);
  saveTab();
}

/** Hold the tab's runs for as long as it is open, and note where it is left. */
export function watchTab() {
  /** The address may be rewritten once a reload has begun, so there can be two. @type {string[]} */
  let addresses = [];
  const here = () => (isFollowingAddress() ? [] : [location.hash]);
  addEventListener("beforeunload", () => void (addresses = here()));
  addEventListener("pagehide", () => {
    const former = isFollowingAddress() ? undefined : formerHash;
    Object.assign(tab, { closed: true, addresses: [...addresses, ...here()], former });
    saveTab(GRACE_MS);
  });
  // A later page of this tab may have moved its runs on, so a page that was kept starts again.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  setInterval(() => saveTab(), RENEWAL_MS);
  saveTab();
}

export function isReload() {
  const [visit] = performance.getEntriesByType("navigation");
  return /** @type {PerformanceNavigationTiming} */ (visit).type === "reload";
}

/** Have the browser's Back lead to the run on screen. */
export function markHistoryEntry() {
  if (history.state?.run === tab.shown || isFollowingAddress()) return;
  history.replaceState({ run: tab.shown, since: SINCE }, "");
}

/**
 * The run that this address had before, unless it is a link that has just been followed.
 * @param {boolean} first Whether the page has just loaded.  @returns {string | undefined}
 */
export function runAtAddress(first) {
  // An entry of the history loses its state to an error page, and to a reload in mid-rewrite.
  if (first && tab.addresses.includes(location.hash)) return tab.shown;
  if (first && !history.state && isReload() && tab.former === location.hash) return tab.shown;
  const { run, autosave: format1 } = history.state ?? {};
  const marked = run ?? (format1?.worked ? format1.slot : undefined);
  return marked ?? (first && !withoutLanguage() ? tab.worked : undefined);
}
