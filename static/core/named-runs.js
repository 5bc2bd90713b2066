/** Asks about a run by the name that the server gave it, and sends the run itself only on a miss. */
/** @import {Call, CallOptions, Requests, Run, Trace} from "./types.js" */
import { CallError } from "./errors.js";
import { sameJson } from "./settings.js";

/** @typedef {Requests["play/step"]["views"]} Views */

/** A forgotten table is sent along with a run that names it. */
const MISSES = ["run_missing", "table_missing"];

export class NamedRuns {
  /** A change makes a new run, which has no name yet. @type {WeakMap<Run, string>} */
  #names = new WeakMap();
  #call;
  /** @type {{name: string, views: Views, trace: Promise<Trace | null>} | null} */
  #early = null;

  /** @param {Call} call */
  constructor(call) {
    this.#call = call;
  }

  /** @param {Run} run  @param {string} name */
  name(run, name) {
    this.#names.set(run, name);
  }

  /**
   * Train on from `request.step`, which `run` leads to with no change on the way.
   * @param {Run} run  @param {Requests["play"]} request  @param {CallOptions} [options]
   */
  play(run, request, options) {
    return this.#ask(run, async (checkpoint) => {
      // What has had to be replayed is sent back whole, so that it never has to be again.
      const whole = request.whole || (!!checkpoint.run && request.step > run.step);
      const reply = await this.#call("play", { ...request, ...checkpoint, whole }, options);
      if (checkpoint.run && !reply.run) this.name(run, reply.name);
      return reply;
    });
  }

  /** @param {Run} run  @param {Views} views  @returns {Promise<Trace>} */
  async step(run, views) {
    const early = this.#early;
    this.#early = null;
    const fits = early && early.name === this.#names.get(run) && sameJson(early.views, views);
    return (fits && (await early.trace)) || this.#step(run, views);
  }

  /** Ask now for the update after this one, which `step` is likely to want next.
   * @param {Trace} trace  @param {Views} views */
  stepEarly({ run, name }, views) {
    this.name(run, name);
    // If it fails, it is asked for again when it is wanted.
    this.#early = { name, views, trace: this.#step(run, views).catch(() => null) };
  }

  /** @param {Run} run  @param {Views} views */
  #step(run, views) {
    return this.#ask(run, (checkpoint) =>
      this.#call("play/step", { ...checkpoint, step: run.step, views }),
    );
  }

  /**
   * @template T
   * @param {Run} run  @param {(checkpoint: {name?: string, run?: Run}) => Promise<T>} ask
   */
  async #ask(run, ask) {
    const name = this.#names.get(run);
    try {
      if (name) return await ask({ name });
    } catch (error) {
      if (!(error instanceof CallError && MISSES.includes(error.code))) throw error;
    }
    return ask({ run });
  }
}
