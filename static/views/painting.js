/** Painting points of one's own, which join the training data and keep the run. */
/** @import {Lab, Scene} from "../core/types.js" */
/** @import {Looks} from "./plane.js" */
/** @import {Tool} from "./pointing.js" */
import { choices } from "../core/choices.js";
import { el, throttled } from "../core/dom.js";
import { whole } from "../core/format.js";
import { signColour } from "../core/palette.js";
import { setting } from "../core/settings.js";
import { builtIn } from "../setup/datasets.js";
import { classIcon } from "./legend.js";
import { apart } from "./pointing.js";

/** Shares of the plane's side. */
const [SPACING, ERASER] = [0.035, 0.05];
const SEND_MS = 120;
const VALUES = [-1, -0.5, 0, 0.5, 1];

/** @typedef {{target: number, name: string, icon?: HTMLElement}} Brush */

/**
 * On a line, a point's height is its target, so one brush does.
 * @param {Scene} scene  @returns {Brush[]}
 */
function brushesFor({ task, plane, output_names: names }) {
  if (task === "classification") {
    return names.map((name, target) => ({ target, name, icon: classIcon(target) }));
  }
  if (plane.kind === "line") return [{ target: 0, name: "Point" }];
  return VALUES.map((target) => {
    const icon = el("i", { class: "swatch" });
    const strength = `${100 * Math.abs(target)}%`;
    icon.style.background = `color-mix(in srgb, ${signColour(target)} ${strength}, var(--card))`;
    return { target, name: String(target), icon };
  });
}

class Painter {
  /** The place of the chosen brush, or −1 for the eraser. */
  brush = 0;
  /** @type {number[][] | null} */
  #unsent = null;
  /** @type {number[] | null} */
  #last = null;
  #gesture = 0;
  #sendSoon = throttled(() => this.#send(), SEND_MS);

  /** @param {Lab} lab  @param {Looks} looks */
  constructor(lab, looks) {
    this.lab = lab;
    this.looks = looks;
  }

  get possible() {
    return !!builtIn(setting(this.lab.state, "data.name"))?.generated;
  }

  /** @returns {number[][]} */
  get points() {
    if (this.#unsent) return this.#unsent;
    return this.looks.state.blank ? [] : (setting(this.lab.state, "data.points") ?? []);
  }

  /** @type {Tool} */
  use = (point, first) => {
    const { lab, looks, points } = this;
    const { scene } = lab.state;
    if (!scene || !this.possible) return;
    if (first) [this.#gesture, this.#last] = [performance.now(), null];
    if (this.brush < 0) {
      const kept = points.filter((each) => apart(lab, each, point) > ERASER);
      if (kept.length < points.length) this.#replace(kept);
      return;
    }
    if (this.#last && apart(lab, this.#last, point) < SPACING) return;
    const most = choices.limits.painted_points;
    if (points.length >= most) {
      const text = `You can paint ${whole(most)} points at most. Erase some to make room.`;
      return lab.store.set({ notice: { text } });
    }
    this.#last = point;
    const { target } = brushesFor(scene)[this.brush];
    const painted = scene.plane.kind === "line" ? point : [...point, target];
    looks.set({ wet: [...looks.state.wet, painted] });
    this.#replace([...points, painted]);
  };

  clear() {
    this.#gesture = performance.now();
    this.#replace([]);
  }

  /** @param {number[][]} points */
  #replace(points) {
    this.#unsent = points;
    this.#sendSoon();
  }

  #send() {
    const { lab, looks, points } = this;
    this.#unsent = null;
    const alone = looks.state.blank || setting(lab.state, "data.size") === 0;
    // A run needs something to train on, so an empty plane waits for its first point.
    if (alone && !points.length) return looks.set({ blank: true, wet: [] });
    const fresh = looks.state.blank && { "data.size": 0 };
    lab.set({ "data.points": points, ...fresh }, this.#gesture);
    looks.set({ blank: false });
  }

  /** Once the scene has caught up, it draws the new points itself. */
  dry() {
    if (!this.#unsent && this.looks.state.wet.length) this.looks.set({ wet: [] });
  }
}

/**
 * Fill `root` with brushes while painting is on.
 * @param {Lab} lab  @param {Looks} looks  @param {HTMLElement} root  @returns {Tool}
 */
export function painter(lab, looks, root) {
  const tool = new Painter(lab, looks);
  const note = el("p", { class: "note", role: "status" });
  lab.store.watch(
    (state) => [state.painting, JSON.stringify(state.scene?.output_names), tool.possible],
    ([painting], { scene }) => {
      looks.set({ blank: false, wet: [] });
      const controls = painting && scene && tool.possible ? buttons(tool, scene) : [];
      root.replaceChildren(...controls, ...(painting ? [note] : []));
      if (painting) root.closest(".card")?.scrollIntoView({ block: "nearest" });
    },
  );
  const describe = () => {
    const count = tool.points.length;
    let text = count ? `${whole(count)} painted.` : "Click or drag on the plane to add points.";
    if (looks.state.blank) text = "The plane is blank. Your first point starts a new run.";
    note.textContent = tool.possible ? text : "Only generated data, like the spiral, takes points.";
  };
  lab.store.watch((state) => [state.run?.spec, state.painting], describe);
  looks.watch((look) => look.blank, describe);
  lab.store.watch(
    (state) => [state.scene, state.settled],
    () => tool.dry(),
  );
  lab.store.watch(
    (state) => state.starting,
    (starting) => starting && looks.set({ blank: false }),
  );
  return tool.use;
}

/** @param {Painter} tool  @param {Scene} scene */
function buttons(tool, scene) {
  /**
   * @param {string} text  @param {string} tip  @param {() => void} onclick  @param {Node} [icon]
   */
  const chip = (text, tip, onclick, icon) =>
    el("button", { class: "chip", "data-tip": tip, onclick }, icon, text);
  /** @param {number} brush */
  const choose = (brush) => {
    tool.brush = brush;
    [eraser, ...brushes].forEach((each, i) => (each.ariaPressed = String(i - 1 === brush)));
  };
  const brushes = brushesFor(scene).map(({ name, icon }, i) =>
    chip(name, "Paint points that have this target.", () => choose(i), icon),
  );
  const eraser = chip("Erase", "Rub out points that you painted.", () => choose(-1));
  const clear = chip("Clear", "Remove every point that you painted.", () => tool.clear());
  const blank = chip("Blank plane", "Start again with only the points that you paint.", () => {
    tool.looks.set({ blank: true, wet: [] });
    choose(Math.max(0, tool.brush));
  });
  const done = chip("Done", "Stop painting.", () => tool.lab.store.set({ painting: false }));
  choose(0);
  return [...brushes, eraser, clear, blank, done];
}
