/** Waiting for a server that is away, for calls that the engine doesn't make. */
/** @import {Store} from "./types.js" */
import { RETRY_MS, sleep } from "./driver.js";
import { CallError } from "./errors.js";

/**
 * What `ask` gives once the server answers. Until then, the page says why nothing is happening.
 * @template T  @param {Store} store  @param {AbortSignal} signal  @param {() => Promise<T>} ask
 */
export async function patiently(store, signal, ask) {
  let waited = false;
  try {
    for (; ; await sleep(RETRY_MS, signal)) {
      signal.throwIfAborted();
      try {
        const reply = await ask();
        signal.throwIfAborted();
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof CallError && error.passing)) throw error;
        waited = true;
        store.set({ trouble: error.message });
      }
    }
  } finally {
    if (waited) store.set({ trouble: null });
  }
}
