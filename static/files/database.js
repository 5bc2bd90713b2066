/** The one store of runs and their tables, in IndexedDB. docs/formats.md describes the records. */
/** @import {History, Moment} from "../core/types.js" */
/** @import {Entry} from "./entries.js" */
import { keptOf } from "./entries.js";
import { convertDatabase } from "./format-1-database.js";
import { SINCE, forgottenAt, isForgotten } from "./local-storage.js";
import { FORMAT } from "./moments.js";
import { cachedFile, cacheFile } from "./table-files.js";

/** @typedef {Record<(typeof STORES)[number], IDBObjectStore>} Stores */

const STORES = /** @type {const} */ (["entries", "histories", "tables", "holds"]);

/** It stays open, since a closing page has no time to open another. @type {Promise<IDBDatabase> | undefined} */
let connection;

/** @template T  @param {IDBRequest<T>} request  @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function connect() {
  const opening = indexedDB.open("backprop-lab", FORMAT);
  opening.onupgradeneeded = ({ oldVersion }) => {
    const database = opening.result;
    for (const name of STORES) {
      if (!database.objectStoreNames.contains(name)) database.createObjectStore(name);
    }
    if (oldVersion === 1) convertDatabase(/** @type {IDBTransaction} */ (opening.transaction));
  };
  const database = await result(opening);
  database.onversionchange = database.onclose = () => {
    database.close();
    connection = undefined;
  };
  return database;
}

/**
 * Resolves once the work is on disk.
 * @template T  @param {IDBTransactionMode} mode
 * @param {(stores: Stores, transaction: IDBTransaction) => Promise<T>} work
 */
async function transact(mode, work) {
  const database = await (connection ??= connect()).catch((error) => {
    connection = undefined;
    throw error;
  });
  const transaction = database.transaction(STORES, mode);
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const stores = Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]));
  return (await Promise.all([work(/** @type {Stores} */ (stores), transaction), ended]))[0];
}

/** It waits for no answer, so it is carried out even as the page closes. @param {(stores: Stores) => void} put */
function write(put) {
  return transact("readwrite", async (stores, transaction) => {
    if (!isForgotten()) put(stores);
    transaction.commit();
  });
}

/** Store a run, with its table. @param {Entry} entry  @param {History} [history] Unless it is stored already. */
export async function storeRun(entry, history) {
  /** @param {History} [history] */
  const put = (history) =>
    write(({ entries, histories }) => {
      if (history) histories.put(history, entry.id);
      entries.put({ ...entry, since: SINCE }, entry.id);
    });
  // A closing page has time for a small write but not for a large one, so the entry goes ahead.
  await Promise.all([history && entry.latest && put(), put(history)]);
  if (entry.table) await storeTable(entry.table);
}

/** @param {string} hash */
async function storeTable(hash) {
  if (await transact("readonly", ({ tables }) => result(tables.getKey(hash)))) return;
  // A private window in WebKit refuses to store a Blob.
  const bytes = await cachedFile(hash)?.arrayBuffer();
  if (bytes) await write(({ tables }) => tables.put(bytes, hash));
}

/** Spare these runs for a while. @param {string} tab  @param {string[]} runs  @param {number} ms */
export const holdRuns = (tab, runs, ms) =>
  write(({ holds }) => holds.put({ tab, runs, until: Date.now() + ms, since: SINCE }, tab));

/** A tab may write just before it hears of Forget, and that doesn't count. @param {{since?: number}} record */
const isRemembered = ({ since = 0 }) => since >= forgottenAt();

/** @param {string} id  @returns {Promise<{entry: Entry, moment: Moment} | undefined>} */
export async function storedRun(id) {
  const [entry, history] = await transact("readonly", ({ entries, histories }) =>
    Promise.all([result(entries.get(id)), result(histories.get(id))]),
  );
  if (!entry || !history || !isRemembered(entry)) return undefined;
  if (entry.table) await tableFile(entry.table); // So that a copy of the run can store it too.
  const { from = Infinity, changes: latest = [] } = entry.latest ?? {};
  const earlier = /** @type {History} */ (history).changes.filter(({ step }) => step < from);
  const changes = [...earlier, ...latest];
  return { entry, moment: { history: { ...history, changes }, ...entry.place } };
}

/** Drop the runs that are no longer kept, and their tables. It gives the rest, newest first. */
export function tidy() {
  return transact("readwrite", async ({ entries, histories, tables, holds }) => {
    const now = Date.now();
    const held = new Set();
    for (const hold of await result(holds.getAll())) {
      if (hold.until > now && isRemembered(hold)) for (const id of hold.runs) held.add(id);
      else holds.delete(hold.tab);
    }
    const kept = keptOf((await result(entries.getAll())).filter(isRemembered), held, now);
    /** @param {IDBObjectStore} store  @param {unknown[]} keys */
    const keepOnly = async (store, keys) => {
      for (const key of await result(store.getAllKeys()))
        if (!keys.includes(key)) store.delete(key);
    };
    const [ids, hashes] = [kept.map(({ id }) => id), kept.map(({ table }) => table)];
    await Promise.all([keepOnly(entries, ids), keepOnly(histories, ids), keepOnly(tables, hashes)]);
    return kept;
  });
}

/** A table's bytes: the page's own, or after a reload the stored ones. @param {string} hash */
export async function tableFile(hash) {
  if (!cachedFile(hash)) {
    const reading = transact("readonly", ({ tables }) => result(tables.get(hash)));
    const bytes = await reading.catch(() => undefined);
    if (bytes) cacheFile(hash, new Blob([bytes]));
  }
  return cachedFile(hash);
}

export const clearDatabase = () =>
  transact("readwrite", async (stores) => Object.values(stores).forEach((store) => store.clear()));
