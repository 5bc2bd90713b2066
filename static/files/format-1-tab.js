/** Format 1 kept a tab's last moment, and the run that a lesson put aside, in session storage. */
import { storeRun, storedRun } from "./database.js";
import { entryFor, newId } from "./entries.js";
import { SINCE } from "./local-storage.js";
import { mergedHistory } from "./merge-history.js";
import { changeTab, isReload, readSession, writeSession } from "./tab.js";

const KEYS = ["slot", "note", "set-up", "entry", "pins", "own-run"];

/** @param {string} id  @param {import("../core/types.js").Moment} moment */
const store = (id, moment) => storeRun(entryFor(id, moment), moment.history);

/** A closing page's note may be later than the record, but has few weights or none. @param {any} note */
async function storeNote({ slot, at, moment, last }) {
  const stored = await storedRun(slot);
  if (stored && stored.entry.at > at) return;
  const history = stored
    ? mergedHistory(moment.history, stored.moment.history, last)
    : moment.history;
  if (history.checkpoints.length) await store(slot, { ...moment, history });
}

/** Move what that format left in this tab into the store. */
export async function convertTab() {
  const [slot, note, , entry, pins, putAside] = KEYS.map(readSession);
  if (!SINCE && (slot || pins || putAside)) {
    const shown = entry?.worked ? entry.slot : undefined;
    const own = putAside ? newId() : shown;
    if (note) await storeNote(note);
    if (putAside) await store(own, putAside);
    const addresses = isReload() ? [location.hash] : [];
    changeTab({ shown, own, worked: slot ?? undefined, pins: pins ?? [], addresses });
  }
  for (const key of KEYS) writeSession(key, null);
}
