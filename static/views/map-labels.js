/** Finds each name a place near its dot, where it covers no dot and no other name. */
/** @import {Box} from "../core/heatmaps.js" */
import { bottom, box, right } from "../diagram/boxes.js";

/** The side of the squares in which room is kept track of, in pixels. */
const GRAIN = 2;
const RING = 7;
/** Right, left, above, below, and then the corners. */
const WAYS = [0, 4, 6, 2, 7, 5, 1, 3].map((eighths) =>
  [Math.cos, Math.sin].map((part) => part((eighths * Math.PI) / 4)),
);

export class MapLabels {
  /** @param {number} width  @param {number} height  @param {Iterable<number[]>} dots */
  constructor(width, height, dots) {
    this.across = Math.floor(width / GRAIN);
    this.down = Math.floor(height / GRAIN);
    this.taken = new Uint8Array(this.across * this.down);
    for (const [x, y] of dots) this.#take(box(x - 0.5, y - 0.5, 1, 1));
  }

  /** @param {Box} place */
  #squares(place) {
    const sides = [place.x, right(place), place.y, bottom(place)];
    return sides.map((side) => Math.floor(side / GRAIN));
  }

  /** @param {Box} place */
  #take(place) {
    const [first, last, top, foot] = this.#squares(place);
    for (let row = top; row <= foot; row++) {
      this.taken.fill(1, row * this.across + first, row * this.across + last + 1);
    }
  }

  /** @param {Box} place */
  #isFree(place) {
    const [first, last, top, foot] = this.#squares(place);
    if (first < 0 || top < 0 || last >= this.across || foot >= this.down) return false;
    for (let row = top; row <= foot; row++) {
      for (let k = first; k <= last; k++) if (this.taken[row * this.across + k]) return false;
    }
    return true;
  }

  /**
   * Takes the nearest free place that is at most `reach` from the dot, if there is one.
   * @param {number[]} dot  @param {number} width  @param {number} height  @param {number} reach
   */
  place([x, y], width, height, reach) {
    for (let away = 2 * GRAIN; away <= reach; away += RING) {
      for (const [across, down] of WAYS) {
        const left = x + across * away + ((Math.round(across) - 1) * width) / 2;
        const top = y + down * away + ((Math.round(down) - 1) * height) / 2;
        const place = box(left, top, width, height);
        if (!this.#isFree(place)) continue;
        this.#take(place);
        return { ...place, tip: away > RING ? [x + across * away, y + down * away] : null };
      }
    }
    return null;
  }
}
