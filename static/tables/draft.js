/** A table while it is being previewed: the user's choices, and the server's reading under them. */
/** @import {Requests} from "../core/types.js" */
/** @import {ColumnSummary, TablePreview, Reading, TableSpec} from "../core/replies.js" */
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { choices } from "../core/choices.js";
import { say } from "../core/messages.js";
import { megabytes } from "../files/sizes.js";
import { cacheFile } from "../files/table-files.js";

/** A copy, which stays readable when the file is changed or moved. @param {File} file */
async function copyOf(file) {
  const most = choices.limits.table_bytes;
  if (file.size > most) {
    throw new Error(
      say("tables.file_too_large", { size: megabytes(file.size), limit: megabytes(most) }),
    );
  }
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Error(say("tables.file_unreadable"));
  }
}

export class Draft {
  /** The last reading that worked. @type {TablePreview | null} */
  preview = null;
  /** Why the last reading failed. */
  error = "";
  /** Whether another way of reading the file might mend that. */
  curable = false;
  /** Only what the user chose, so that the rest is guessed to suit. @type {Reading} */
  reading = {};
  /** How much of the file has been sent, or null when nothing is under way. @type {number | null} */
  progress = null;
  #stop = new AbortController();
  #queue = Promise.resolve();
  #waiting = 0;
  /** @type {Map<number, ColumnSummary["role"]>} */
  #roles = new Map();
  /** @type {number | undefined} */
  #target;
  /** @type {TableSpec["task"]} */
  #task;
  #source;
  #changed;

  /** @param {File | TableSpec} source  @param {(finished: boolean) => void} changed */
  constructor(source, changed) {
    this.#source = source;
    this.#changed = changed;
    if (source instanceof File) this.#enqueue(() => this.#read());
    else this.#reopen(source);
  }

  /** The run's own table: all that it says counts as chosen. @param {TableSpec} table */
  #reopen(table) {
    this.reading = table.reading;
    this.#target = table.roles?.indexOf("target");
    table.roles?.forEach((role, i) => role !== "target" && this.#roles.set(i, role));
    this.#task = table.task;
    this.#enqueue(() => this.#ask({ table: { ...table, recipe: undefined } }));
  }

  /** @param {Reading} change */
  setReading(change) {
    this.#enqueue(async () => {
      if ("sheet" in change) this.reading = {};
      if ("sheet" in change || "separator" in change) this.#forgetColumns();
      const choices = Object.entries({ ...this.reading, ...change });
      this.reading = Object.fromEntries(choices.filter(([, value]) => value !== undefined));
      const before = this.preview?.columns.length;
      const read = await this.#read();
      if (read.columns.length !== before) this.#forgetColumns();
      return this.#withChoices(read);
    });
  }

  /** @param {number} column  @param {ColumnSummary["role"]} role */
  setRole(column, role) {
    this.#enqueue(() => {
      if (role === "target") [this.#target, this.#task] = [column, undefined];
      else this.#roles.set(column, role);
      return this.#withChoices(/** @type {TablePreview} */ (this.preview));
    });
  }

  /** @param {TableSpec["task"]} task */
  setTask(task) {
    this.#enqueue(() => {
      this.#task = task;
      return this.#withChoices(/** @type {TablePreview} */ (this.preview));
    });
  }

  /** The preview once every choice so far has been answered, unless that failed. */
  async settled() {
    await this.#queue;
    return this.error || this.#stop.signal.aborted ? null : this.preview;
  }

  cancel() {
    this.#stop.abort();
  }

  #forgetColumns() {
    this.#roles.clear();
    this.#target = this.#task = undefined;
  }

  /** @param {Requests["tables/preview"]} request  @returns {Promise<TablePreview>} */
  #ask(request) {
    return call("tables/preview", request, { signal: this.#stop.signal });
  }

  async #read() {
    const source = this.#source;
    if (!(source instanceof File)) {
      return this.#ask({ table: { hash: source.hash, name: source.name, reading: this.reading } });
    }
    const blob = await copyOf(source);
    const progress = (/** @type {number} */ share) => {
      this.progress = share;
      this.#changed(false);
    };
    const request = { ...this.reading, name: source.name, file: blob };
    const read = await call("tables", request, { signal: this.#stop.signal, progress });
    cacheFile(read.table.hash, blob);
    this.#source = read.table;
    return read;
  }

  /** A new target has the other roles guessed again, and the user's own go on top. @param {TablePreview} read */
  async #withChoices(read) {
    const target = this.#target === undefined ? undefined : read.columns[this.#target];
    const guessed =
      target && target.role !== "target"
        ? await this.#ask({ table: { ...read.table, task: undefined }, target: target.name })
        : read;
    const roles = guessed.columns.map(({ role }, i) =>
      role === "target" ? role : (this.#roles.get(i) ?? role),
    );
    const task = this.#task ?? guessed.task;
    if (task === guessed.task && String(roles) === String(guessed.table.roles)) return guessed;
    return this.#ask({ table: { ...guessed.table, roles, task } });
  }

  /** Choices are answered one at a time, in their order. @param {() => Promise<TablePreview>} work */
  #enqueue(work) {
    this.#waiting += 1;
    this.#queue = this.#queue.then(async () => {
      this.progress = 1;
      this.#changed(false);
      try {
        [this.preview, this.error] = [await work(), ""];
      } catch (error) {
        this.error = error instanceof Error ? error.message : String(error);
        this.curable =
          !!this.preview || (error instanceof CallError && error.code.startsWith("table_"));
      }
      this.progress = null;
      if (--this.#waiting === 0 && !this.#stop.signal.aborted) this.#changed(true);
    });
  }
}
