/** Small things that the browser remembers between visits, and whether this page may store at all. */
import { pageKeys } from "../core/address.js";

/** @typedef {"visited" | "lessons" | "language" | "forgotten"} Key */

/** An embedded lab stores nothing: its tab is another page's. */
export const isEmbedded = () => window !== top || pageKeys().has("embed");

/** @param {Key} key  @returns {any} */
export function readStored(key) {
  try {
    return JSON.parse(localStorage.getItem(`backprop-lab.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** When Forget my data was last pressed, in any tab. @returns {number} */
export const forgottenAt = () => readStored("forgotten") ?? 0;

/** What `forgottenAt` gave when this page was loaded. All that the page stores is stamped with it. */
export const SINCE = forgottenAt();

let forgetting = false;

/** Whether what this page holds has been forgotten, so that none of it may be stored again. */
export const isForgotten = () => forgetting || forgottenAt() > SINCE;

/** @param {Key} key  @param {unknown} value Null removes it. */
export function writeStored(key, value) {
  if (isEmbedded() || isForgotten()) return;
  try {
    if (value === null) localStorage.removeItem(`backprop-lab.${key}`);
    else localStorage.setItem(`backprop-lab.${key}`, JSON.stringify(value));
  } catch {
    // Without storage, the tour is offered again and no lesson is marked as done.
  }
}

/** Drop the lessons' ticks, and tell every tab to store nothing more. */
export function announceForget() {
  writeStored("lessons", null);
  writeStored("forgotten", Math.max(Date.now(), forgottenAt() + 1));
  forgetting = true;
}
