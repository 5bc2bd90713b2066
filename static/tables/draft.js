/** A table while it is being previewed: the user's choices, and the server's reading under them. */
/** @import {Requests} from "../core/types.js" */
/** @import {ColumnSummary, TablePreview, Reading, TableSpec} from "../core/replies.js" */
import { call } from "../core/call.js";
import { RETRY_MS, sleep } from "../core/driver.js";
import { CallError } from "../core/errors.js";
import { choices } from "../core/choices.js";
import { say } from "../core/messages.js";
import { sameJson } from "../core/settings.js";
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

/** @param {unknown} error */
const isAboutTable = (error) => error instanceof CallError && error.code.startsWith("table_");

export class Draft {
  /** The last reading that worked. @type {TablePreview | null} */
  preview = null;
  /** Why the last reading failed. */
  error = "";
  /** Whether another way of reading the file might mend that. */
  curable = false;
  /** Why an answer is late, while it is being asked for again. */
  trouble = "";
  /** Whether the file leaves its target open, so that the user should be asked. */
  asksForTarget = false;
  /** A workbook's sheets, which are known even if the one that was tried is refused. @type {string[]} */
  sheets = [];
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
  /** @type {Set<number>} */
  #dropped = new Set();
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
    this.#dropped = new Set(table.dropped);
    // Only the train command uses held-out rows.
    const afresh = { ...table, recipe: undefined, held_out_share: undefined };
    this.#enqueue(() => this.#ask({ table: afresh }));
  }

  get targetIsGuess() {
    return this.asksForTarget && this.#target === undefined;
  }

  /** @param {Reading} change */
  setReading(change) {
    this.#enqueue(async () => {
      if ("sheet" in change) [this.reading, this.#dropped] = [{}, new Set()];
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

  /** @param {number} row Its number in the file.  @param {boolean} dropped */
  setDropped(row, dropped) {
    this.#enqueue(() => {
      if (dropped) this.#dropped.add(row);
      else this.#dropped.delete(row);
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
    const read = await (source instanceof File
      ? this.#upload(source)
      : this.#ask({ table: { hash: source.hash, name: source.name, reading: this.reading } }));
    this.asksForTarget = read.guessed;
    return read;
  }

  /** @param {File} source */
  async #upload(source) {
    const blob = await copyOf(source);
    const progress = (/** @type {number} */ share) => {
      this.progress = share;
      this.#changed(false);
    };
    const request = { ...this.reading, name: source.name, file: blob };
    const options = { signal: this.#stop.signal, progress };
    const read = await call("tables", request, options).catch(async (error) => {
      if (isAboutTable(error) && !this.sheets.length) {
        this.sheets = (await call("tables/sheets", { file: blob }, options)).sheets;
      }
      throw error;
    });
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
    const dropped = this.#dropped.size ? [...this.#dropped].sort((a, b) => a - b) : undefined;
    const table = { ...guessed.table, roles, task, dropped };
    return sameJson(table, guessed.table) ? guessed : this.#ask({ table });
  }

  /** Ask until the server answers, or the dialog is closed. @param {() => Promise<TablePreview>} work */
  async #patiently(work) {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof CallError && error.passing) || this.#stop.signal.aborted)
          throw error;
        this.trouble = error.message;
        this.#changed(false);
        await sleep(RETRY_MS, this.#stop.signal);
      }
    }
  }

  /** Choices are answered one at a time, in their order. @param {() => Promise<TablePreview>} work */
  #enqueue(work) {
    this.#waiting += 1;
    this.#queue = this.#queue.then(async () => {
      this.progress = 1;
      this.#changed(false);
      try {
        [this.preview, this.error] = [await this.#patiently(work), ""];
        this.sheets = this.preview.sheets;
      } catch (error) {
        this.error = error instanceof Error ? error.message : String(error);
        this.curable = !!this.preview || isAboutTable(error);
      }
      [this.progress, this.trouble] = [null, ""];
      if (--this.#waiting === 0 && !this.#stop.signal.aborted) this.#changed(true);
    });
  }
}
