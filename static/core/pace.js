/** How many updates Play asks for, and when. */

/** Updates a second. At `stages`, Play presses Step instead. @type {Record<string, number>} */
export const SPEEDS = { stages: 0, slow: 24, normal: 720, fast: 7200, max: Infinity };
export const STAGE_MS = 900;

const FRAME_MS = 1000 / 30;
const MOST_OWED_MS = 250;
/** Flat out, a whole trip should just fit a frame, with the rest of it spent on updates. */
const TRIP_MS = 32;
const MOST_WORK_MS = 250;
const GLANCE_MS = 200;
/** The most training that Save can lack, and that a server which has forgotten the run replays. */
const WHOLE_MS = 1000;

export class Pace {
  /** The time up to which updates have been delivered. */
  #paidUntil = 0;
  #askedAt = 0;
  #glancedAt = 0;
  #wholeAt = 0;
  /** What a request costs beyond its updates. */
  #overheadMs = 0;

  /** @param {number} now */
  restart(now) {
    this.#paidUntil = this.#wholeAt = now;
    this.#askedAt = this.#glancedAt = -Infinity;
  }

  /** @param {number} rate  @param {number} now */
  waitMs(rate, now) {
    if (rate === Infinity) return 0;
    return Math.max(this.#askedAt + FRAME_MS, this.#paidUntil + 1000 / rate) - now;
  }

  /** @param {number} rate  @param {number} now */
  ask(rate, now) {
    this.#askedAt = now;
    this.#paidUntil = Math.max(this.#paidUntil, now - MOST_OWED_MS);
    const owed = Math.max(1, Math.floor((rate * (now - this.#paidUntil)) / 1000));
    const glance = now - this.#glancedAt >= GLANCE_MS;
    if (glance) this.#glancedAt = now;
    const whole = now - this.#wholeAt >= WHOLE_MS;
    if (whole) this.#wholeAt = now;
    // Where a picture takes most of a frame, a quarter of the time still goes on updates.
    const workMs = Math.max(TRIP_MS - this.#overheadMs, this.#overheadMs / 3);
    const seconds = Math.min(MOST_WORK_MS, workMs) / 1000;
    return { steps: rate === Infinity ? 1e6 : owed, seconds, glance, whole };
  }

  /** @param {number} rate  @param {number} steps  @param {number} seconds  @param {number} now */
  delivered(rate, steps, seconds, now) {
    this.#paidUntil = rate === Infinity ? now : this.#paidUntil + (1000 * steps) / rate;
    const overheadMs = Math.max(0, now - this.#askedAt - 1000 * seconds);
    this.#overheadMs += 0.2 * (overheadMs - this.#overheadMs);
  }
}
