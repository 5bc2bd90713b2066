/** The runs that have been pinned. Each is stored like an autosave, so it outlasts a reload. */
/** @import {Lab} from "../core/types.js" */
/** @import {StoredRun as Kept} from "../files/database.js" */
/** @import {Result} from "./requests.js" */
import { CHECKPOINT_BYTES } from "../core/history.js";
import { say } from "../core/messages.js";
import { sameJson } from "../core/settings.js";
import { Store } from "../core/store.js";
import { attempt } from "../files/attempt.js";
import { STORING } from "../files/index.js";
import { FORMAT, slimmed } from "../files/moments.js";
import { newSlot, readSession, writeSession } from "../files/tab.js";
import { deleteRun, storeRun, storedRun } from "../files/database.js";

/**
 * `letter` fixes a pin's name and colour, whichever others come and go. `slot` is its place in the
 * vault.
 * @typedef {Result & {letter: number, slot: string}} Pin
 */

const LETTERS = [..."ABCDEFGH"];

/** @param {number} letter */
const labelOf = (letter) => say("compare.pinned_run", { letter: LETTERS[letter] });

/** @param {Result} a  @param {Result} b */
export const sameRun = (a, b) =>
  a.step === b.step && a.metrics.train_loss === b.metrics.train_loss && sameJson(a.spec, b.spec);

/** Those that this tab had before a reload. */
export async function storedPins() {
  /** @type {string[]} */
  const slots = (STORING && readSession("pins")) || [];
  const kept = await Promise.all(slots.map((slot) => storedRun(slot).catch(() => undefined)));
  const pins = /** @type {(Kept & Pin)[]} */ (kept.filter((each) => each?.format === FORMAT));
  // The stored label may be in another language.
  return pins.map((pin) => ({ ...pin, label: labelOf(pin.letter) }));
}

export class Pins {
  /** @param {Lab} lab  @param {Pin[]} pins */
  constructor(lab, pins) {
    this.lab = lab;
    this.store = new Store({ pins });
  }

  get all() {
    return this.store.state.pins;
  }

  /** Whether it is now among the pins. @param {Result} result */
  add(result) {
    if (this.all.some((pin) => sameRun(pin, result))) return true;
    const letter = LETTERS.findIndex((_, i) => this.all.every((pin) => pin.letter !== i));
    if (letter < 0) {
      const text = say("compare.too_many_pins", { most: LETTERS.length });
      this.lab.store.set({ notice: { text, tone: "error" } });
      return false;
    }
    const moment = slimmed(result.moment, CHECKPOINT_BYTES / LETTERS.length);
    const pin = { ...result, moment, letter, slot: newSlot(), label: labelOf(letter) };
    const failure = say("compare.pin_not_stored", { run: pin.label });
    this.#change([...this.all, pin], failure, () => storeRun(pin.slot, pin));
    return true;
  }

  /** @param {Pin} pin */
  remove(pin) {
    const others = this.all.filter((each) => each !== pin);
    this.#change(others, say("compare.pin_still_stored", { run: pin.label }), () =>
      deleteRun(pin.slot),
    );
    const action = { label: say("compare.pin_again"), run: () => void this.add(pin) };
    this.lab.store.set({
      notice: { text: say("compare.pin_removed", { run: pin.label }), action },
    });
  }

  /** @param {Pin[]} pins  @param {string} failure  @param {() => Promise<unknown>} write */
  #change(pins, failure, write) {
    this.store.set({ pins });
    if (!STORING) return;
    const slots = pins.map((pin) => pin.slot);
    writeSession("pins", slots);
    attempt(this.lab, failure, write);
  }
}
