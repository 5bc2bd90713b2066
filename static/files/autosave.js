/** Keeps whatever run is on screen in the store, as it changes. */
/** @import {Lab, LessonStep, Moment} from "../core/types.js" */
import { pageKeys } from "../core/address.js";
import { lastStep, yieldingMs } from "../core/history.js";
import { sameJson } from "../core/settings.js";
import { isAsGiven } from "../lessons/position.js";
import { storeRun, storedRun, tidy } from "./database.js";
import { entryFor, hasWork } from "./entries.js";
import { Lineage } from "./lineage.js";
import { isEmbedded, isForgotten } from "./local-storage.js";
import { STORED_BYTES, slimmed } from "./moments.js";
import { changeTab, markHistoryEntry, tab } from "./tab.js";

/** @typedef {{id: string, moment: Moment, listed: boolean, lesson?: LessonStep, loss?: number | null}} Tracked */

const PAUSED_MS = 300;
const PLAYING_MS = 2000;
const QUICK_BYTES = 5e5;

/** @param {Tracked} run */
const besidesHistory = (run) => ({ ...run, moment: { ...run.moment, history: null } });

/** Whether the address says all that there is to say of it. @param {Moment} moment */
const isUntouched = ({ history, step, cursor, sample }) =>
  !(step || cursor || sample || lastStep(history) || history.changes.length);

export class Autosave {
  #lineage = new Lineage();
  /** @type {Tracked | undefined} */
  #run;
  /** @type {Tracked | undefined} */
  #written;
  /** The last step of each history that is known to be stored. @type {Map<string, number>} */
  #storedUpTo = new Map();
  /** A visitor who only looks at the first run has nothing stored. */
  #begun = !!tab.shown || pageKeys().has("moment");
  #timer = 0;
  /** Whether the last write went well. */
  #outcome = Promise.resolve(true);

  /** @param {Lab} lab  @param {(error: Error | null) => void} report Told how each write went. */
  constructor(lab, report) {
    this.lab = lab;
    this.report = report;
  }

  start() {
    this.lab.store.watch(
      ({ history, run, metrics, cursor, sample, lesson, starting, travelling, settled }) => [
        ...[history, run, metrics, cursor, sample, lesson],
        ...[starting, travelling, settled],
      ],
      () => this.#track(),
    );
    for (const type of ["beforeunload", "pagehide"]) addEventListener(type, () => this.flush());
    document.addEventListener("visibilitychange", () => {
      // A tab that has slept for days may have lost its hold on the run.
      if (!document.hidden) this.#written = undefined;
      this.flush();
    });
  }

  /** Write what is still waiting. Whatever reads the store afterwards finds it. */
  flush() {
    this.#track();
    this.#write();
  }

  /** Whether a reload would now bring back the run on screen. */
  isStored() {
    this.flush();
    return this.#outcome;
  }

  /** A stored run, to be shown. This tab's own goes on in its record, and any other in a copy. @param {string} id */
  async recall(id) {
    this.flush();
    const stored = await storedRun(id);
    if (stored?.entry.tab === tab.id) {
      this.#lineage.note(id, stored.moment.history);
      this.#storedUpTo.set(id, lastStep(stored.moment.history));
    }
    return stored;
  }

  #track() {
    const { moment, state } = this.lab;
    if (!moment || state.starting || isEmbedded() || isForgotten()) return;
    const id = this.#lineage.idOf(moment.history);
    if (this.#run && this.#run.id !== id) {
      this.#begun = true;
      this.#nameInTab(this.#run);
      this.#write();
    }
    // A lesson can give its own runs again, and its many steps would push the user's out.
    const listed = hasWork(moment) && !(state.lesson && isAsGiven(moment, state.lesson));
    const lesson = state.lesson?.address;
    const loss = state.travelling === null ? state.metrics?.train_loss : null;
    this.#run = { id, moment, listed, lesson, loss };
    this.#begun ||= !isUntouched(moment);
    if (!this.#begun) return;
    this.#nameInTab(this.#run);
    markHistoryEntry();
    if (!this.#timer) this.#writeAndRest();
    else if (this.#written && id !== this.#written.id) this.#write();
  }

  /** @param {Tracked} run */
  #nameInTab({ id, listed, lesson }) {
    changeTab({ shown: id, ...(!lesson && { own: id, ...(listed && { worked: id }) }) });
  }

  /** The first change is written at once, and those on its heels together. */
  #writeAndRest() {
    const { playing, run } = this.lab.state;
    const ms = (playing ? PLAYING_MS : PAUSED_MS) + (run ? 2 * yieldingMs(run) : 0);
    this.#timer = this.#write() ? setTimeout(() => this.#writeAndRest(), ms) : 0;
  }

  /** It gives whether there was anything to write. */
  #write() {
    const [run, written] = [this.#run, this.#written];
    if (!run || !this.#begun) return false;
    const sameHistory = run.id === written?.id && run.moment.history === written.moment.history;
    if (sameHistory && sameJson(besidesHistory(run), besidesHistory(written))) return false;
    this.#written = run;
    const { id, listed, lesson, loss } = run;
    const moment = slimmed(run.moment, this.lab.state.playing ? QUICK_BYTES : STORED_BYTES);
    const from = this.#storedUpTo.get(id);
    const latest =
      from === undefined
        ? undefined
        : { from, changes: moment.history.changes.filter(({ step }) => step >= from) };
    const entry = { ...entryFor(id, moment, loss), listed, latest, lesson, tab: tab.id };
    this.#outcome = storeRun(entry, sameHistory ? undefined : moment.history)
      .then(() => {
        if (!sameHistory) this.#storedUpTo.set(id, lastStep(moment.history));
        return id === written?.id && listed === written.listed ? null : tidy();
      })
      .then(
        () => {
          this.report(null);
          return true;
        },
        (error) => {
          this.#written = undefined;
          this.report(error);
          return false;
        },
      );
    return true;
  }
}
