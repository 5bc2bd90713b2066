/** Format 1 kept each run whole in `runs`, and a pinned one with its figures beside it. */
import { entryFor } from "./entries.js";

/** @param {IDBTransaction} upgrade */
export function convertDatabase(upgrade) {
  const reading = upgrade.objectStore("runs").openCursor();
  reading.onsuccess = () => {
    const cursor = reading.result;
    if (!cursor) return ["runs", "slots"].forEach((name) => upgrade.db.deleteObjectStore(name));
    const id = String(cursor.key);
    const { moment, at, letter, stopped } = cursor.value;
    const pin = letter === undefined ? undefined : { letter, overflowed: !!stopped };
    upgrade.objectStore("entries").put({ ...entryFor(id, moment), at, pin }, id);
    upgrade.objectStore("histories").put(moment.history, id);
    cursor.continue();
  };
}
