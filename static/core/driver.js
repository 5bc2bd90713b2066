/** Performs one task at a time, and drops a reply that an edit has overtaken. */
/** @import {Screen, Store} from "./types.js" */
import { CallError } from "./errors.js";
import { say } from "./messages.js";

export const RETRY_MS = 700;
const PATIENCE_MS = 8000;

/**
 * Asks the server for something, and gives the function that takes the answer in.
 * @typedef {(signal: AbortSignal) => Promise<() => void>} Task
 */

/** Resolves early if `signal` aborts. @param {number} ms  @param {AbortSignal} signal */
export function sleep(ms, signal) {
  return new Promise((wake) => {
    const timer = setTimeout(wake, ms);
    signal.addEventListener("abort", () => wake(clearTimeout(timer)), { once: true });
  });
}

export class Driver {
  #running = false;
  #overtaken = new AbortController();

  /**
   * @param {Store} store
   * @param {Screen} screen
   * @param {() => Task | null} nextTask
   * @param {(error: CallError) => void} refused
   */
  constructor(store, screen, nextTask, refused) {
    this.store = store;
    this.screen = screen;
    this.nextTask = nextTask;
    this.refused = refused;
    screen.onShown(() => this.wake());
  }

  /** The state has changed, so whatever is in flight no longer applies. */
  overtake() {
    this.#overtaken.abort();
    this.wake();
  }

  async wake() {
    if (this.#running) return;
    this.#running = true;
    try {
      await null; // Let the intent that woke it finish first.
      while (!this.screen.isHidden()) {
        const task = this.nextTask();
        if (!task) break;
        await this.#perform(task);
      }
    } finally {
      this.#running = false;
    }
  }

  /** @param {Task} task */
  async #perform(task) {
    this.#overtaken = new AbortController();
    const { signal } = this.#overtaken;
    const patience = setTimeout(
      () => this.store.state.loading || this.store.set({ trouble: say("core.server_slow") }),
      PATIENCE_MS,
    );
    try {
      const takeIn = await task(signal).finally(() => clearTimeout(patience));
      if (this.store.state.trouble) this.store.set({ trouble: null });
      if (!signal.aborted) takeIn();
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof CallError)) throw error;
      this.store.set({ trouble: error.passing ? error.message : null });
      if (error.passing) await sleep(RETRY_MS * (0.5 + Math.random()), signal);
      else this.refused(error);
    }
  }
}
