/** The door to Python in a Web Worker. static/python/serve.js is its other side. */
/** @import {Answer, CallOptions, Message} from "./types.js" */
import { CallError } from "./errors.js";
import { language } from "./language.js";
import { say } from "./messages.js";
import { Store } from "./store.js";

/**
 * @typedef {{name: string, json: string, reply: string}} Recorded
 * @typedef {{message: Message, resolve: (answer: Answer) => void, reject: (why: unknown) => void}} Waiting
 * @typedef {object} Status
 * @property {"idle" | "loading" | "failed" | "ready"} phase
 * @property {number} fetched The share of what Python needs in order to start.
 * @property {string} cause Why it failed, in the browser's words.
 */

export class PythonWorker {
  /** @type {Store<Status>} */
  status = new Store(/** @type {Status} */ ({ phase: "idle", fetched: 0, cause: "" }));
  /** @type {Worker | null} */
  #worker = null;
  /** They wait for as long as Python is loading, or has failed to. @type {Map<number, Waiting>} */
  #waiting = new Map();
  #calls = 0;
  /** The operations that were under way at a crash. @type {Set<string>} */
  #suspects = new Set();
  #script;
  #recorded;

  /** @param {URL} script  @param {Recorded[]} recorded Answers that needn't wait for Python. */
  constructor(script, recorded = []) {
    this.#script = script;
    this.#recorded = recorded;
  }

  /** Load Python, unless it is loading or has loaded. */
  start() {
    if (this.#worker) return;
    const worker = (this.#worker = new Worker(this.#script, { type: "module" }));
    worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data);
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.#worker) this.#lost(event.message ?? this.#script.pathname);
    };
    this.status.set({ phase: "loading", fetched: 0 });
  }

  /** Stop Python, whatever it is doing. The next call starts it afresh. @param {(name: string) => unknown} why */
  end(why = () => new DOMException("", "AbortError")) {
    this.#worker?.terminate();
    this.#worker = null;
    for (const { message, reject } of this.#waiting.values()) reject(why(message.name));
    this.#waiting.clear();
    this.status.set({ phase: "idle" });
  }

  /** @param {Message} message  @param {CallOptions} options  @returns {Promise<Answer>} */
  async send(message, { signal, progress }) {
    signal?.throwIfAborted();
    progress?.(1);
    const { phase } = this.status.state;
    const isAsked = (/** @type {Recorded} */ { name, json }) =>
      name === message.name && json === message.json;
    const known = phase !== "ready" && this.#recorded.find(isAsked);
    if (known) return { status: 200, body: new TextEncoder().encode(known.reply) };
    if (phase === "idle") this.start();
    const id = ++this.#calls;
    const abort = () => {
      this.#take(id)?.reject(signal?.reason);
      this.#worker?.postMessage({ abort: id });
    };
    signal?.addEventListener("abort", abort);
    /** @type {Promise<Answer>} */
    const answer = new Promise((resolve, reject) =>
      this.#waiting.set(id, { message, resolve, reject }),
    );
    if (phase === "ready") this.#post(id, message);
    return answer.finally(() => signal?.removeEventListener("abort", abort));
  }

  /** @param {number} id  @param {Message} message */
  #post(id, message) {
    this.#worker?.postMessage({ id, language, file: undefined, data: undefined, ...message });
  }

  /** @param {number} id */
  #take(id) {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    return waiting;
  }

  /** @param {import("../python/serve.js").News} news */
  #hear(news) {
    if ("answer" in news) return this.#take(news.id)?.resolve(news.answer);
    if ("fetched" in news) return this.status.set(news);
    if ("lost" in news) return this.#lost(news.lost);
    if ("unfetched" in news) {
      return this.#take(news.id)?.reject(new CallError("away", say("site.part_not_fetched"), true));
    }
    if ("raised" in news) {
      const text = say("site.python_raised", { cause: news.raised });
      return this.#take(news.id)?.reject(new CallError("failed", text, false));
    }
    for (const [id, { message }] of this.#waiting) this.#post(id, message);
    this.status.set({ phase: "ready" });
  }

  /** @param {string} cause */
  #lost(cause) {
    if (this.status.state.phase === "loading") {
      this.#worker?.terminate();
      this.#worker = null;
      return this.status.set({ phase: "failed", cause });
    }
    // A fresh Python has all of its memory, so an operation is worth one more try.
    const earlier = this.#suspects;
    this.#suspects = new Set([...this.#waiting.values()].map(({ message }) => message.name));
    this.end((name) => new CallError("crashed", say("site.python_crashed"), !earlier.has(name)));
  }
}
