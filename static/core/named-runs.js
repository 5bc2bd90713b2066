/** Asks about a run by the name that the server gave it, and sends the run itself only on a miss. */
/** @import {Call, CallOptions, Requests, Run} from "./types.js" */
import { CallError } from "./errors.js";

/** A forgotten table is sent along with a run that names it. */
const MISSES = ["run_missing", "table_missing"];

export class NamedRuns {
  /** A change makes a new run, which has no name yet. @type {WeakMap<Run, string>} */
  #names = new WeakMap();
  #call;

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
  async play(run, request, options) {
    const reply = await this.#ask(run, (checkpoint) => {
      // What has had to be replayed is sent back whole, so that it never has to be again.
      const whole = request.whole || (!!checkpoint.run && request.step > run.step);
      return this.#call("play", { ...request, ...checkpoint, whole }, options);
    });
    if (!reply.run) this.name(run, reply.name);
    return reply;
  }

  /** @param {Run} run  @param {Requests["play/step"]["views"]} views */
  step(run, views) {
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
