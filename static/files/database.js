/** Autosaved runs and their tables, in IndexedDB. docs/saving.md describes the records. */
/** @import {Moment} from "../core/types.js" */
import { cachedFile, cacheFile } from "./table-files.js";
import { FORMAT } from "./moments.js";

/** @typedef {{format: number, at: number, moment: Moment}} StoredRun */

const STORES = ["slots", "runs", "tables"];
const KEPT_MS = 7 * 24 * 3600 * 1000;
const MOST_SLOTS = 30;

/** @template T  @param {IDBRequest<T>} request  @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Resolves once the work is on disk.
 * @template T  @param {IDBTransactionMode} mode
 * @param {(...stores: IDBObjectStore[]) => Promise<T>} work
 */
async function transact(mode, work) {
  const opening = indexedDB.open("backprop-lab", 1);
  opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
  const database = await result(opening);
  const transaction = database.transaction(STORES, mode);
  database.close();
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const stores = STORES.map((name) => transaction.objectStore(name));
  return (await Promise.all([work(...stores), ended]))[0];
}

/** Store a run, with its table. @param {string} slot  @param {{moment: Moment}} record */
export function storeRun(slot, record) {
  const stored = { ...record, format: FORMAT, at: Date.now() };
  const table = stored.moment.history.spec.data.table?.hash;
  const file = table && cachedFile(table);
  return transact("readwrite", async (slots, runs, tables) => {
    slots.put({ slot, at: stored.at, table }, slot);
    runs.put(stored, slot);
    const all = (await result(slots.getAll())).sort((a, b) => b.at - a.at);
    const recent = all.filter(({ at }, i) => i < MOST_SLOTS && at > stored.at - KEPT_MS);
    for (const old of all.slice(recent.length)) {
      slots.delete(old.slot);
      runs.delete(old.slot);
    }
    const hashes = await result(tables.getAllKeys());
    for (const hash of hashes) if (!recent.some((each) => each.table === hash)) tables.delete(hash);
    if (file && !hashes.includes(table)) tables.put(file, table);
  });
}

/** @param {string} slot  @returns {Promise<StoredRun | undefined>} */
export const storedRun = (slot) => transact("readonly", (_, runs) => result(runs.get(slot)));

/** @param {string} slot */
export const deleteRun = (slot) =>
  transact("readwrite", async (slots, runs) => [slots, runs].map((store) => store.delete(slot)));

/** A table's bytes: the page's own, or after a reload the stored ones. @param {string} hash */
export async function tableFile(hash) {
  if (!cachedFile(hash)) {
    const reading = transact("readonly", (...stores) => result(stores[2].get(hash)));
    const file = await reading.catch(() => undefined);
    if (file) cacheFile(hash, file);
  }
  return cachedFile(hash);
}

export const clearDatabase = () =>
  transact("readwrite", async (...stores) => stores.forEach((store) => store.clear()));
