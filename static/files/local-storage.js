/** Small things that the browser remembers between visits, and whether this page may store at all. */
import { pageKeys } from "../core/address.js";

/** @typedef {"visited" | "lessons" | "language" | "forgotten" | `code.${string}`} Key */

/** The data files of the programs on the Your code page. Their text is here, a key for each. */
export const CODE_DATABASE = "backprop-lab-code";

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

export function storedCode() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith("backprop-lab.code."));
    return keys.map((key) => /** @type {Key} */ (key.replace("backprop-lab.", "")));
  } catch {
    return [];
  }
}

/** When Forget my data was last pressed, in any tab. @returns {number} */
export const forgottenAt = () => readStored("forgotten") ?? 0;

/** What `forgottenAt` gave when this page was loaded. All that the page stores is stamped with it. */
export const SINCE = forgottenAt();

let forgetting = false;

/** Whether what this page holds has been forgotten, so that none of it may be stored again. */
export const isForgotten = () => forgetting || forgottenAt() > SINCE;

/** Whether it was stored. @param {Key} key  @param {unknown} value Null removes it. */
export function writeStored(key, value) {
  if (isEmbedded() || isForgotten()) return false;
  try {
    if (value === null) localStorage.removeItem(`backprop-lab.${key}`);
    else localStorage.setItem(`backprop-lab.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Drop the lessons' ticks and the user's code, and tell every tab to store nothing more. */
export function announceForget() {
  writeStored("lessons", null);
  for (const key of storedCode()) writeStored(key, null);
  writeStored("forgotten", Math.max(Date.now(), forgottenAt() + 1));
  forgetting = true;
}
