/** How many updates Play asks for, and when. */
import { onSite } from "./call.js";

/** Updates a second. At `stages`, Play presses Step instead. @type {Record<string, number>} */
export const SPEEDS = { stages: 0, slow: 24, normal: 720, fast: 7200, max: Infinity };
export const STAGE_MS = 900;

const FRAME_MS = 1000 / 30;
const MOST_OWED_MS = 250;
/** Flat out, a whole trip should just fit a frame, with the rest of it spent on updates. */
const TRIP_MS = 30;
const MOST_WORK_MS = 250;
/** Numbers must stay long enough to be read, while maps are a film. */
const GLANCE_MS = { neurons: 200, maps: 35 };
/** The most training that Save can lack, and that a server which has forgotten the run replays. */
const WHOLE_MS = 1000;

/** With less than this spent on a trip beyond its updates, a second request can fill the gap. */
const QUICK_MS = 12;
const MOST_REPLAYS = 3;

export class Pace {
  /** The time up to which updates have been delivered. */
  #paidUntil = 0;
  #askedAt = 0;
  #glancedAt = 0;
  #wholeAt = 0;
  /** What a request costs beyond its updates. */
  #overheadMs = 0;
  #deliveredAt = 0;
  /**
   * Flat out, two requests are in flight, so that the server never waits. The second must know where
   * the first ends, so each is for a count of updates. With fewer than `least`, that isn't paying.
   * @type {{count: number, least: number} | null}
   */
  #paired = null;
  /** Replays in a row. Two connections may lead to two workers, which both take every update. */
  #replays = 0;

  /** @param {number} now */
  restart(now) {
    this.#paidUntil = this.#wholeAt = now;
    this.#askedAt = this.#glancedAt = -Infinity;
    [this.#paired, this.#replays] = [null, 0];
  }

  get isPaired() {
    return !!this.#paired;
  }

  /** @param {number} rate  @param {number} now */
  waitMs(rate, now) {
    if (rate === Infinity) return 0;
    return Math.max(this.#askedAt + FRAME_MS, this.#paidUntil + 1000 / rate) - now;
  }

  /** @param {number} rate  @param {number} now */
  ask(rate, now, maps = false) {
    this.#askedAt = now;
    this.#paidUntil = Math.max(this.#paidUntil, now - MOST_OWED_MS);
    const owed = Math.max(1, Math.floor((rate * (now - this.#paidUntil)) / 1000));
    const glance = now - this.#glancedAt >= GLANCE_MS[maps ? "maps" : "neurons"];
    if (glance) this.#glancedAt = now;
    const whole = now - this.#wholeAt >= WHOLE_MS;
    if (whole) this.#wholeAt = now;
    if (this.#paired) {
      const steps = Math.ceil(this.#paired.count);
      return { steps, seconds: MOST_WORK_MS / 1000, glance, whole, paired: true };
    }
    // Where a picture takes most of a frame, a quarter of the time still goes on updates.
    // Where it takes several, and no class shares the processor, it is up to two thirds.
    const ownMs = onSite ? 2 * (this.#overheadMs - TRIP_MS) : 0;
    const workMs = Math.max(TRIP_MS - this.#overheadMs, this.#overheadMs / 3, ownMs);
    const seconds = Math.min(MOST_WORK_MS, workMs) / 1000;
    return { steps: rate === Infinity ? 1e6 : owed, seconds, glance, whole, paired: false };
  }

  /**
   * @param {number} rate  @param {ReturnType<Pace["ask"]>} asked
   * @param {{steps: number, replayed: number}} taken  @param {number} now
   */
  delivered(rate, asked, { steps, replayed }, now) {
    const sinceMs = now - this.#deliveredAt;
    this.#deliveredAt = now;
    this.#paidUntil = rate === Infinity ? now : this.#paidUntil + (1000 * steps) / rate;
    if (asked.paired) return this.#adjustPair(sinceMs, replayed);
    const overheadMs = Math.max(0, now - this.#askedAt - 1000 * asked.seconds);
    this.#overheadMs += 0.2 * (overheadMs - this.#overheadMs);
    const quick = Math.max(overheadMs, this.#overheadMs) < QUICK_MS;
    if (rate === Infinity && quick && this.#replays < MOST_REPLAYS)
      this.#paired = { count: steps, least: steps / 2 };
  }

  /** Make a request last a trip. @param {number} tookMs  @param {number} replayed */
  #adjustPair(tookMs, replayed) {
    if (!this.#paired) return;
    this.#paired.count *= 1 + 0.15 * Math.max(-1, 1 - tookMs / TRIP_MS);
    this.#replays = replayed ? this.#replays + 1 : 0;
    if (this.#replays >= MOST_REPLAYS || this.#paired.count < this.#paired.least)
      this.#paired = null;
  }
}
