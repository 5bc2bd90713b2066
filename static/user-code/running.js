/** Says why nothing changes while a saved file is slow to run. */
/** @import {Store} from "../core/types.js" */
import { say } from "../core/messages.js";

const PATIENCE_MS = 2500;

/** @template T  @param {Store} store  @param {string | undefined} file  @param {Promise<T>} reply */
export async function whileRunning(store, file, reply) {
  const notice = { text: say("user_code.still_running", { file: file ?? "" }), lasting: true };
  const timer = setTimeout(() => file && store.set({ notice }), PATIENCE_MS);
  try {
    return await reply;
  } finally {
    clearTimeout(timer);
    if (store.state.notice === notice) store.set({ notice: null });
  }
}
