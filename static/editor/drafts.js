/**
 * The user's programs, kept in this browser. Text is written at each key, and synchronously, so a
 * crash or a reload loses none. Nothing is dropped but by Delete or Forget my data.
 */
/** @import {Files} from "./files.js" */
import { Store } from "../core/store.js";
import { newId } from "../files/entries.js";
import {
  CODE_DATABASE,
  isEmbedded,
  isForgotten,
  readStored,
  storedCode,
  writeStored,
} from "../files/local-storage.js";
import { readSession, writeSession } from "../files/tab.js";
import { keyval } from "./bundled.js";
import { pastedFile, sameFiles } from "./files.js";

/** @typedef {Files & {id: string, changed: number}} Draft */

const BLANK = pastedFile("");
const database = keyval.createStore(CODE_DATABASE, "data");

export class Drafts {
  /** What the browser wouldn't store lasts as long as the page. @type {Map<string, Draft>} */
  #unstored = new Map();
  /** The same, for data files. @type {Map<string, Blob>} */
  #unstoredData = new Map();
  /** `visit` changes when another program is opened, but not when this one gets another id. */
  store = new Store({ draft: this.#first(), visit: 0, kept: true });

  get draft() {
    return this.store.state.draft;
  }

  /** The latest first. @returns {Draft[]} */
  all() {
    const stored = (isEmbedded() ? [] : storedCode()).flatMap((key) => readStored(key) ?? []);
    const kept = stored.filter(({ id }) => !this.#unstored.has(id));
    return [...kept, ...this.#unstored.values()].sort((a, b) => b.changed - a.changed);
  }

  /** @returns {Draft} */
  #first() {
    const all = this.all();
    const own = all.find(({ id }) => id === readSession("code"));
    return own ?? all[0] ?? { ...BLANK, id: newId(), changed: 0 };
  }

  /** @param {Draft} draft */
  open(draft) {
    this.#show(draft, this.store.state.visit + 1);
  }

  /** Open these files, and leave the present ones among the others. @param {Files} [program] */
  begin(program = BLANK) {
    const twin = this.all().find((each) => sameFiles(each, program));
    this.open(twin ?? this.#written({ ...program, id: newId() }));
  }

  /** If another tab has changed this program meanwhile, each keeps its own. @param {Partial<Files>} change */
  change(change) {
    const { id, changed } = this.draft;
    const stored = readStored(`code.${id}`);
    const overtaken = stored && stored.changed !== changed && !this.#unstored.has(id);
    const draft = this.#written({ ...this.draft, ...change, id: overtaken ? newId() : id });
    this.#show(draft, this.store.state.visit);
  }

  async delete() {
    const { id, files } = this.draft;
    this.#unstored.delete(id);
    writeStored(`code.${id}`, null);
    this.open(this.#first());
    await this.dropUnused(files);
  }

  /** @param {Draft} draft  @param {number} visit */
  #show(draft, visit) {
    if (!isEmbedded()) writeSession("code", draft.id);
    const lost = draft.files.some((file) => file.key && this.#unstoredData.has(file.key));
    this.store.set({ draft, visit, kept: !lost && !this.#unstored.has(draft.id) });
  }

  /** @param {Files & {id: string}} program */
  #written(program) {
    const draft = { ...program, changed: Math.max(Date.now(), this.draft.changed + 1) };
    if (writeStored(`code.${draft.id}`, draft)) this.#unstored.delete(draft.id);
    else this.#unstored.set(draft.id, draft);
    return draft;
  }

  /** It gives the key. @param {Blob} blob */
  async keepData(blob) {
    // A private window in WebKit refuses to store a Blob.
    const [key, bytes] = [newId(), await blob.arrayBuffer()];
    const hold = () => this.#unstoredData.set(key, new Blob([bytes]));
    if (isEmbedded() || isForgotten()) hold();
    else await keyval.set(key, bytes, database).catch(hold);
    return key;
  }

  /** @param {string} key */
  async data(key) {
    if (this.#unstoredData.has(key)) return this.#unstoredData.get(key);
    const bytes = await keyval.get(key, database).catch(() => undefined);
    return bytes ? new Blob([bytes]) : undefined;
  }

  /** Free the bytes of those that no program has any longer. @param {Files["files"]} files */
  async dropUnused(files) {
    const keysOf = (/** @type {Files["files"]} */ all) => all.flatMap(({ key }) => key ?? []);
    const used = keysOf(this.all().flatMap((each) => each.files));
    const unused = keysOf(files).filter((key) => !used.includes(key));
    const stored = unused.filter((key) => !this.#unstoredData.delete(key));
    if (stored.length) await keyval.delMany(stored, database);
  }
}
