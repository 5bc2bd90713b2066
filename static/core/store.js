/**
 * State that views can watch. It knows nothing of the DOM.
 * @template {object} S
 */
export class Store {
  /** @type {Set<() => void>} */
  #watchers = new Set();

  /** @param {S} state */
  constructor(state) {
    this.state = state;
  }

  /** @param {Partial<S>} patch */
  set(patch) {
    this.setQuietly(patch);
    this.announce();
  }

  /** Change the state, and leave it to the caller to `announce`. @param {Partial<S>} patch */
  setQuietly(patch) {
    this.state = { ...this.state, ...patch };
  }

  announce() {
    for (const check of this.#watchers) check();
  }

  /**
   * Call `draw` now, and whenever what `select` gives is different. If it gives an array, the items
   * are compared.
   * @template const T
   * @param {(state: S) => T} select
   * @param {(selected: T, state: S) => void} draw
   * @returns {() => void} Stops watching.
   */
  watch(select, draw) {
    let last = select(this.state);
    const check = () => {
      const now = select(this.state);
      if (same(now, last)) return;
      last = now;
      draw(now, this.state);
    };
    this.#watchers.add(check);
    draw(last, this.state);
    return () => this.#watchers.delete(check);
  }
}

/** @param {unknown} a  @param {unknown} b */
function same(a, b) {
  if (!Array.isArray(a) || !Array.isArray(b)) return Object.is(a, b);
  return a.length === b.length && a.every((item, i) => Object.is(item, b[i]));
}
