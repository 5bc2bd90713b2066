/** What was on screen besides the run, which a change of language carries over its reload. */
import { isEmbedded } from "./local-storage.js";
import { readSession, writeSession } from "./tab.js";

/** @type {Record<string, any>} */
const left = (!isEmbedded() && readSession("carried")) || {};
if (!isEmbedded()) writeSession("carried", null);

/** @type {Map<string, () => unknown>} */
const readers = new Map();

/**
 * Have something carried to the next page. It gives what the last page carried here, once.
 * @template T  @param {string} name  @param {() => T} read  @returns {T | undefined}
 */
export function carried(name, read) {
  const value = left[name];
  delete left[name];
  readers.set(name, read);
  return value;
}

export function carryToNextPage() {
  const values = [...readers].map(([name, read]) => [name, read()]);
  if (!isEmbedded()) writeSession("carried", Object.fromEntries(values));
}
