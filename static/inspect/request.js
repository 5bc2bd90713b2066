/** A question to the server about the run on the screen, which a tab asks as it draws. */
/** @import {Replies, Requests} from "../core/types.js" */
/** @import {View} from "./types.js" */
import { call } from "../core/call.js";
import { RETRY_MS, sleep } from "../core/driver.js";
import { CallError } from "../core/errors.js";
import { say } from "../core/messages.js";
import { link, note } from "./nodes.js";

/** @template {"cells" | "check" | "nudge" | "code" | "paths" | "slopes" | "unrolled"} Name */
export class TabRequest {
  /**
   * @type {{pass: unknown, key: string, abort: AbortController, reply?: Replies[Name], problem?: string} |
   *   null}
   */
  #asked = null;

  /** @param {Name} name */
  constructor(name) {
    this.name = name;
  }

  /**
   * The reply, once it has come; the view is then drawn again. Each pass is asked about once.
   * @param {View} view  @param {Omit<Requests[Name], "run">} [details]
   */
  reply({ snapshot, redraw }, details) {
    const key = JSON.stringify(details);
    if (this.#asked?.pass === snapshot.pass && this.#asked.key === key) return this.#asked.reply;
    this.#asked?.abort.abort();
    const asked = (this.#asked = { pass: snapshot.pass, key, abort: new AbortController() });
    const { signal } = asked.abort;
    const keep = (/** @type {object} */ outcome) => {
      Object.assign(asked, outcome);
      if (!signal.aborted) redraw();
    };
    const request = /** @type {Requests[Name]} */ ({ run: snapshot.run, ...details });
    const ask = async () => {
      try {
        keep({ reply: await call(this.name, request, { signal }) });
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof CallError)) throw error;
        if (error.message !== this.#asked?.problem) keep({ problem: error.message });
        if (!error.passing) return;
        await sleep(RETRY_MS, signal);
        if (!signal.aborted) ask();
      }
    };
    ask();
  }

  /** What to show while there is no reply. @param {View} view  @param {string | Node} waiting */
  pending({ redraw }, waiting) {
    if (!this.#asked?.problem) return note(waiting);
    const again = () => {
      this.#asked?.abort.abort();
      this.#asked = null;
      redraw();
    };
    return note(
      `${this.#asked.problem} `,
      link(say("inspect.try_again"), say("inspect.try_again_tip"), again),
    );
  }
}

/** For a tab that needs a batch and its gradients. */
export const needsBatchNote = () => [note(say("inspect.needs_batch"))];
