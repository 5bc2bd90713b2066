/** The runs that have been pinned. They last until the page is closed. */
/** @import {Lab} from "../core/types.js" */
/** @import {Result} from "./requests.js" */
import { CHECKPOINT_BYTES, thinned } from "../core/history.js";
import { Store } from "../core/store.js";
import { equal } from "./situation.js";

/**
 * `slot` fixes a pin's letter and colour, whichever others come and go.
 * @typedef {Result & {slot: number}} Pin
 */

const LETTERS = [..."ABCDEFGH"];

/** @param {Result} a  @param {Result} b */
export const sameRun = (a, b) =>
  a.step === b.step && a.metrics.train_loss === b.metrics.train_loss && equal(a.spec, b.spec);

export class Pins {
  /** @type {Store<{pins: Pin[]}>} */
  store = new Store({ pins: /** @type {Pin[]} */ ([]) });

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
  }

  get all() {
    return this.store.state.pins;
  }

  /** Whether it is now among the pins. @param {Result} result */
  add(result) {
    if (this.all.some((pin) => sameRun(pin, result))) return true;
    const slot = LETTERS.findIndex((_, i) => this.all.every((pin) => pin.slot !== i));
    if (slot < 0) {
      const text = `${LETTERS.length} runs are pinned, which is the most. Remove one first.`;
      this.lab.store.set({ notice: { text, tone: "error" } });
      return false;
    }
    const { history, step } = result.moment;
    const checkpoints = thinned(history.checkpoints, CHECKPOINT_BYTES / LETTERS.length, step);
    const moment = { ...result.moment, history: { ...history, checkpoints } };
    const pin = { ...result, moment, slot, label: `Run ${LETTERS[slot]}` };
    this.store.set({ pins: [...this.all, pin] });
    return true;
  }

  /** @param {Pin} pin */
  remove(pin) {
    this.store.set({ pins: this.all.filter((each) => each !== pin) });
    const action = { label: "Pin it again", run: () => void this.add(pin) };
    this.lab.store.set({ notice: { text: `${pin.label} was removed.`, action } });
  }
}
