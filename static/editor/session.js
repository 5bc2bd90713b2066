/** Runs the user's files, each time in a fresh worker, and holds what came of it. No DOM. */
/** @import {CheckedFile, Listing, Output} from "../core/replies.js" */
/** @import {Call} from "../core/types.js" */
/** @import {Files} from "./files.js" */
import { CallError } from "../core/errors.js";
import { say } from "../core/messages.js";
import { Store } from "../core/store.js";
import { blobOfCode } from "./files.js";

/**
 * @typedef {object} Result
 * @property {"starting" | "checking" | "running" | "drawing" | "opening" | null} doing
 * @property {Files | null} ran The files that the rest is about.
 * @property {CheckedFile | null} checked
 * @property {Output | null} output
 * @property {Listing | null} listing
 * @property {boolean} model Whether the lab can run their model.
 * @property {string} problem Why the rest is missing.
 *
 * @typedef {{call: Call, stop: () => void}} Python
 */

/** @type {Result} */
const NOTHING = {
  ...{ doing: null, ran: null, checked: null, output: null, listing: null },
  ...{ model: false, problem: "" },
};

export class Session {
  store = new Store(NOTHING);
  /** The last run's. @type {Python | null} */
  #python = null;
  /** No code has run in it, since a program can change a library for good. @type {Python | null} */
  #next = null;

  /** @param {() => Python} start  @param {(key: string) => Promise<Blob | undefined>} data */
  constructor(start, data) {
    this.start = start;
    this.data = data;
  }

  /** Python takes seconds to load, which it can do while the user types. */
  prepare() {
    return (this.#next ??= this.start());
  }

  /** A worker that has failed is ended, and never asked again. @type {Call} */
  call = async (name, request, options) => {
    const python = this.#python;
    const stopped = () => new CallError("stopped", this.store.state.problem, false);
    if (!python) throw stopped();
    const reply = await python.call(name, request, options).catch((error) => {
      if (python !== this.#python) throw stopped();
      if (!(error instanceof CallError && error.code === "crashed")) throw error;
      this.stop(say("editor.python_failed"));
      throw stopped();
    });
    if (python !== this.#python) throw stopped();
    return reply;
  };

  /** The text of a file that isn't UTF-8. @param {File} file */
  async decode(file) {
    return (await this.prepare().call("editor/text", { name: file.name, file })).text;
  }

  /** What was found so far stays, but for the graph and the model, which need the worker. */
  stop(problem = say("editor.stopped")) {
    this.#python?.stop();
    this.#python = null;
    this.store.set({ doing: null, listing: null, model: false, problem });
  }

  /** For another program. */
  clear() {
    this.stop();
    this.store.set(NOTHING);
  }

  /** @param {Files} program */
  async run(program) {
    const { store, call } = this;
    const [{ doing, model }, main] = [store.state, { name: program.main }];
    if (doing) return;
    store.set({ ...NOTHING, doing: "starting", ran: program });
    this.#python?.stop();
    [this.#python, this.#next] = [this.prepare(), null];
    await this.#telling(async () => {
      await this.#send(program);
      store.set({ doing: "checking" });
      const checked = await call("editor/check", main);
      store.set({ doing: "running", checked });
      const output = await call("editor/output", main);
      store.set({ doing: "drawing", output });
      // A worker never gives memory back.
      if (output.out_of_memory && checked.verdict === "unchecked") return this.stop("");
      store.set({ listing: await call("editor/show", main) });
      if (model && checked.has_model) await this.#loadModel(program);
    });
    if (!store.state.doing) this.prepare();
  }

  /** Whether it could be. */
  async openModel() {
    const { ran, doing } = this.store.state;
    if (ran && !doing) await this.#telling(() => this.#loadModel(ran));
    return this.store.state.model;
  }

  /** @param {Files} program */
  async #loadModel({ main }) {
    this.store.set({ doing: "opening", problem: "" });
    await this.call("editor/model", { name: main });
    this.store.set({ model: true });
  }

  /** @param {Files} program */
  async #send({ files }) {
    const python = this.#python;
    for (const each of files) {
      const { name } = each;
      const file = "text" in each ? blobOfCode(each) : await this.data(each.key);
      if (python !== this.#python) throw new CallError("stopped", "", false);
      if (!file) throw new CallError("gone", say("editor.data_gone", { name }), false);
      await this.call("editor/add", { name, file });
    }
  }

  /** Say why `work` fails, unless `stop` has. @param {() => Promise<void>} work */
  async #telling(work) {
    try {
      await work();
      this.store.set({ doing: null });
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      if (error.code === "stopped") return;
      // The check has said the same of a file that can't be read.
      const told = this.store.state.checked?.summary === error.message;
      this.store.set({ doing: null, problem: told ? "" : error.message });
    }
  }
}
