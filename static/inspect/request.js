/** A question to the server about the run on the screen, which a tab asks as it draws. */
/** @import {View} from "./types.js" */
import { ApiError, post } from "../core/api.js";
import { say } from "../core/messages.js";
import { link, note } from "./explain.js";

export class TabRequest {
  /**
   * @type {{trace: unknown, key: string, abort: AbortController, reply?: any, problem?: string} |
   *   null}
   */
  #asked = null;

  /** @param {string} route */
  constructor(route) {
    this.route = route;
  }

  /**
   * The reply, once it has come; the view is then drawn again. Each trace is asked about once.
   * @param {View} view  @param {object} details
   */
  reply({ snapshot, redraw }, details = {}) {
    const key = JSON.stringify(details);
    if (this.#asked?.trace === snapshot.trace && this.#asked.key === key) return this.#asked.reply;
    this.#asked?.abort.abort();
    const asked = (this.#asked = { trace: snapshot.trace, key, abort: new AbortController() });
    const { signal } = asked.abort;
    const keep = (/** @type {object} */ outcome) => {
      Object.assign(asked, outcome);
      if (!signal.aborted) redraw();
    };
    post(this.route, { run: snapshot.run, ...details }, signal).then(
      (reply) => keep({ reply }),
      (error) => {
        if (error instanceof ApiError) keep({ problem: error.message });
        else if (!signal.aborted) throw error;
      },
    );
  }

  /** What to show while there is no reply. @param {View} view  @param {string} waiting */
  pending({ redraw }, waiting) {
    if (!this.#asked?.problem) return note(waiting);
    const again = () => {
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
