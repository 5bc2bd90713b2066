/** Where the user is in a graph, and the asking for each step. It touches no DOM. */
/** @import {Cell, GraphStep} from "../core/replies.js" */
/** @import {Inner} from "../core/types.js" */
import { CallError } from "../core/errors.js";
import { Store } from "../core/store.js";

/** How long Play stays on a step. @type {Record<string, number>} */
const STEP_MS = { stages: 2200, slow: 1600, normal: 900, fast: 300, max: 40 };
const MOST_OPENED = 64;

/**
 * @typedef {{step: number, cell: Cell | null, opened: number[], unfolded: boolean, lanes?: number}} Look
 *
 * @typedef {object} Place
 * @property {Look} look
 * @property {GraphStep | null} shown The last reply.
 * @property {string} problem Why there is none.
 * @property {boolean} busy
 * @property {boolean} playing
 * @property {(Cell | null)[]} trail The cells before each link that was followed.
 *
 * @typedef {object} Subject
 * @property {(look: Look, signal: AbortSignal) => Promise<GraphStep>} ask
 * @property {() => string} speed
 * @property {() => void} [leave] For a step past either end.
 * @property {() => void} [reset]
 * @property {(step: number) => boolean} [pausesAt]
 */

/** A step from the address, where anything may be written. @param {string | undefined} text */
export const stepIn = (text) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : undefined);

export class Stepper {
  store = new Store(
    /** @type {Place} */ ({
      look: { step: 0, cell: null, opened: [], unfolded: false },
      ...{ shown: null, problem: "", busy: false, playing: false, trail: [] },
    }),
  );
  #request = new AbortController();
  #timer = 0;

  /** @param {Subject} subject */
  constructor(subject) {
    this.subject = subject;
  }

  get look() {
    return this.store.state.look;
  }

  /** What the transport's buttons do meanwhile. @returns {Inner} */
  get controls() {
    const { playing, look } = this.store.state;
    return {
      step: () => this.move(1),
      back: () => this.move(-1),
      reset: this.subject.reset ?? (() => this.goTo(0)),
      toggle: () => (this.store.state.playing ? this.pause() : this.play()),
      playing,
      canGoBack: look.step > 0 || !!this.subject.leave,
    };
  }

  /** @param {number} by */
  move(by) {
    const [{ shown, problem, busy }, step] = [this.store.state, this.look.step + by];
    const last = problem || !(shown || busy) ? -1 : (shown?.steps ?? Infinity) - 1;
    if (step >= 0 && step <= last) return this.goTo(step);
    this.pause();
    this.subject.leave?.();
  }

  /** @param {number} step */
  goTo(step) {
    this.pause();
    return this.#visit(step);
  }

  /** Start on another graph, or on none. @param {number | null} step */
  begin(step) {
    this.pause();
    this.#request.abort();
    const look = { ...this.look, step: step ?? 0, opened: [] };
    this.store.set({ shown: null, problem: "", busy: false, look });
    return step === null ? undefined : this.#visit(step);
  }

  /** @param {Cell | null} cell  @param {(Cell | null)[]} trail */
  pick(cell, trail = []) {
    this.pause();
    return this.ask({ cell, unfolded: false }, trail);
  }

  /** @param {Cell} cell */
  follow(cell) {
    return this.pick(cell, [...this.store.state.trail, this.look.cell]);
  }

  retrace() {
    const { trail } = this.store.state;
    return this.pick(trail.at(-1) ?? null, trail.slice(0, -1));
  }

  /** @param {number[]} scopes */
  open(scopes) {
    return this.ask({ opened: [...this.look.opened, ...scopes].slice(-MOST_OPENED) });
  }

  async play() {
    const last = () => (this.store.state.shown?.steps ?? 0) - 1;
    const tick = async () => {
      await this.#visit(this.look.step < last() ? this.look.step + 1 : 0);
      const { playing, look } = this.store.state;
      if (look.step >= last() || this.subject.pausesAt?.(look.step)) return this.pause();
      clearTimeout(this.#timer);
      if (playing) this.#timer = setTimeout(tick, STEP_MS[this.subject.speed()]);
    };
    if (last() < 1) return;
    this.store.set({ playing: true });
    await tick();
  }

  pause() {
    clearTimeout(this.#timer);
    if (this.store.state.playing) this.store.set({ playing: false });
  }

  /** @param {number} step */
  #visit(step) {
    return this.ask({ step, cell: null, unfolded: false }, []);
  }

  /** @param {Partial<Look>} change */
  async ask(change = {}, trail = this.store.state.trail) {
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    const look = { ...this.look, ...change };
    this.store.set({ look, trail, busy: true });
    try {
      const shown = await this.subject.ask(look, signal);
      if (signal.aborted) return;
      this.store.set({ shown, look: { ...look, step: shown.step }, problem: "", busy: false });
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof CallError)) throw error;
      this.store.set({ shown: null, problem: error.message, busy: false });
    }
  }
}
