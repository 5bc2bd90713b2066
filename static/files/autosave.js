/** Keeps the run as it changes, so that a reload loses nothing. */
/** @import {Lab, Moment, Settings, Spec} from "../core/types.js" */
import { fragmentFor, pageKeys } from "../core/address.js";
import { lastStep } from "../core/history.js";
import { FORMAT, STORED_BYTES, slimmed } from "./moments.js";
import { carryEntryOverReloads, writeSession, markEntry, newSlot, clearSession } from "./tab.js";
import { clearDatabase, storeRun } from "./database.js";

const PAUSED_MS = 300;
const PLAYING_MS = 3000;
const QUICK_BYTES = 5e5;

/** The specs of runs that needn't begin from their seeds, as files don't. @type {WeakSet<Spec>} */
export const opened = new WeakSet();

/** Whether there is more to it than an address can say. @param {Moment} moment */
function hasWork({ history, cursor }) {
  if (cursor || lastStep(history) || history.changes.length) return true;
  return opened.has(history.spec) || fragmentFor(history.asked).omitted.length > 0;
}

export class Autosave {
  slot = newSlot();
  /** The last moment seen, if it has work in it. @type {Moment | undefined} */
  moment;
  /** Its set-up. It is absent until the slot's own run has been seen. @type {Settings | undefined} */
  #asked;
  /** @type {Moment | undefined} */
  #written;
  #timer = 0;

  /** @param {Lab} lab  @param {(error: Error | null) => void} report Told how each write went. */
  constructor(lab, report) {
    this.lab = lab;
    this.report = report;
  }

  start() {
    carryEntryOverReloads();
    this.lab.store.watch(
      (state) => [state.history, state.run, state.cursor, state.starting, state.travelling],
      () => this.#track(),
    );
    addEventListener("pagehide", () => this.#writeNote());
    document.addEventListener("visibilitychange", () => {
      // While this tab was hidden, another may have emptied the database.
      if (document.hidden) this.#writeNote();
      else this.#written = undefined;
      this.write();
    });
  }

  /** Finish with this slot, and go on in another. */
  moveTo(slot = newSlot()) {
    this.#written = undefined; // So that the stage is written too.
    this.#writeNote();
    this.write();
    this.slot = slot;
    this.moment = this.#asked = this.#written = undefined;
  }

  #track() {
    const { moment, state } = this.lab;
    // A lesson borrows the screen, and hands the learner's own run back at its end.
    if (!moment || pageKeys().has("lesson")) return;
    const worked = !state.starting && hasWork(moment);
    if (!worked) this.write();
    [this.moment, this.#asked] = [
      worked ? moment : undefined,
      state.starting ?? moment.history.asked,
    ];
    markEntry({ slot: this.slot, worked });
    this.#timer ||= setTimeout(() => this.write(), state.playing ? PLAYING_MS : PAUSED_MS);
  }

  write() {
    const [moment, written] = [this.moment, this.#written];
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!moment || (moment.history === written?.history && moment.step === written.step)) return;
    this.#written = moment;
    const slim = slimmed(moment, this.lab.state.playing ? QUICK_BYTES : STORED_BYTES);
    writeSession("slot", this.slot);
    storeRun(this.slot, { moment: slim }).then(
      () => this.report(null),
      (error) => {
        this.#written = undefined;
        this.report(error);
      },
    );
  }

  #writeNote() {
    if (!this.#asked) return;
    writeSession("set-up", { slot: this.slot, asked: this.#asked });
    if (!this.moment) return;
    const note = { format: FORMAT, slot: this.slot, at: Date.now() };
    writeSession("slot", this.slot);
    const [moment, last] = [slimmed(this.moment, QUICK_BYTES), lastStep(this.moment.history)];
    if (writeSession("note", { ...note, moment, last })) return;
    // The weights don't fit, so they will be replayed from those in the database.
    const history = { ...moment.history, checkpoints: [] };
    writeSession("note", { ...note, moment: { ...moment, history }, last });
  }

  /** Delete every tab's stored runs and tables. This one is stored again if it changes. */
  forget() {
    this.moment = undefined;
    this.moveTo();
    markEntry(undefined);
    clearSession();
    return clearDatabase();
  }
}
