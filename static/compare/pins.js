/**
 * The runs that this tab has pinned. The store has each one's history and none of its figures,
 * which are worked out again after a reload.
 */
/** @import {Lab, Moment, Scene} from "../core/types.js" */
/** @import {Result} from "./requests.js" */
import { call } from "../core/call.js";
import { CHECKPOINT_BYTES, askedAt, curvesUpTo } from "../core/history.js";
import { say } from "../core/messages.js";
import { reviewNotice } from "../core/notices.js";
import { replayTo } from "../core/replay.js";
import { patiently } from "../core/retry.js";
import { sameJson } from "../core/settings.js";
import { Store } from "../core/store.js";
import { attempt } from "../files/attempt.js";
import { storeRun, storedRun } from "../files/database.js";
import { entryFor, newId } from "../files/entries.js";
import { isEmbedded } from "../files/local-storage.js";
import { slimmed } from "../files/moments.js";
import { changeTab, tab } from "../files/tab.js";

/**
 * `letter` fixes a pin's name and colour, whichever others come and go. `id` is its run's in the
 * store.
 * @typedef {Result & {letter: number, id: string}} Pin
 */

const LETTERS = [..."ABCDEFGH"];
const VIEWS = { scene: true, picture: 37, health: true };

/** @param {number} letter */
const labelOf = (letter) => say("compare.pinned_run", { letter: LETTERS[letter] });

/** @param {Result} a  @param {Result} b */
export const sameRun = (a, b) =>
  a.step === b.step && a.metrics.train_loss === b.metrics.train_loss && sameJson(a.spec, b.spec);

/** Those that this tab had before a reload. */
export async function storedPins() {
  const runs = await Promise.all(tab.pins.map((id) => storedRun(id).catch(() => undefined)));
  return runs.flatMap((run) =>
    run?.entry.pin ? [{ ...run.entry.pin, id: run.entry.id, moment: run.moment }] : [],
  );
}

/** @param {Lab} lab  @param {Moment} moment  @param {boolean} overflowed Whether its next update does. */
async function figuresOf({ store }, moment, overflowed) {
  const { signal } = new AbortController();
  const { reply, history } = await replayTo(
    (request) => patiently(store, signal, () => call("replay", request)),
    moment.history,
    moment.step + Number(overflowed),
    VIEWS,
  );
  const { run, metrics, picture, stopped } = reply;
  const { step, spec } = run;
  const [asked, curves] = [askedAt(history, step), curvesUpTo(history.curves, step)];
  const scene = /** @type {Scene} */ (reply.scene);
  const figures = { step, spec, asked, scene, metrics, picture, curves, stopped };
  return { ...figures, moment: { ...moment, history } };
}

export class Pins {
  store = new Store({ pins: /** @type {Pin[]} */ ([]) });
  /** The letters in use, those of pins that are still being worked out included. @type {Set<number>} */
  #letters;

  /** @param {Lab} lab  @param {Awaited<ReturnType<typeof storedPins>>} stored */
  constructor(lab, stored) {
    this.lab = lab;
    this.#letters = new Set(stored.map(({ letter }) => letter));
    for (const { id, letter, moment, overflowed } of stored) {
      attempt(lab, say("compare.pin_not_opened", { run: labelOf(letter) }), async () => {
        try {
          this.#keep({ ...(await figuresOf(lab, moment, overflowed)), label: "" }, letter, id);
        } catch (error) {
          this.#release({ id, letter });
          throw error;
        }
      });
    }
  }

  get all() {
    return this.store.state.pins;
  }

  /** Whether it is now among the pins. @param {Result} result */
  add(result) {
    if (this.all.some((pin) => sameRun(pin, result))) return true;
    const letter = LETTERS.findIndex((_, i) => !this.#letters.has(i));
    if (letter < 0) {
      const text = say("compare.too_many_pins", { most: LETTERS.length });
      this.lab.store.set({ notice: { text, tone: "error" } });
      return false;
    }
    this.#keep(result, letter, newId());
    reviewNotice(this.lab.store);
    return true;
  }

  /** Its run stays among the recent ones. @param {Pin} pin */
  remove(pin) {
    this.#release(pin);
    const action = { label: say("compare.pin_again"), run: () => void this.add(pin) };
    const text = say("compare.pin_removed", { run: pin.label });
    // The next pin takes its name.
    const holds = () => this.lab.state.page === "compare" && !this.#letters.has(pin.letter);
    this.lab.store.set({ notice: { text, action, holds } });
  }

  /** @param {Result} result  @param {number} letter  @param {string} id */
  #keep(result, letter, id) {
    const moment = slimmed(result.moment, CHECKPOINT_BYTES / LETTERS.length);
    const label = labelOf(letter);
    this.#letters.add(letter);
    const pins = [...this.all, { ...result, moment, letter, id, label }];
    this.store.set({ pins: pins.sort((a, b) => a.letter - b.letter) });
    if (isEmbedded()) return;
    changeTab({ pins: [...new Set(tab.pins).add(id)] });
    const pin = { letter, overflowed: !!result.stopped };
    const entry = { ...entryFor(id, moment, result.metrics.train_loss), pin };
    const failure = say("compare.pin_not_stored", { run: label });
    attempt(this.lab, failure, () => storeRun(entry, moment.history));
  }

  /** @param {{id: string, letter: number}} pin */
  #release({ id, letter }) {
    this.#letters.delete(letter);
    this.store.set({ pins: this.all.filter((pin) => pin.id !== id) });
    changeTab({ pins: tab.pins.filter((each) => each !== id) });
  }
}
