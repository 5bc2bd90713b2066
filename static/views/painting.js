/** Painting points of one's own, which join the training data and keep the run. */
/** @import {Lab, Scene} from "../core/types.js" */
/** @import {DisplayStore} from "./canvases.js" */
/** @import {Tool} from "./pointer.js" */
import { choices } from "../core/choices.js";
import { byId, el, throttled } from "../core/dom.js";
import { say } from "../core/messages.js";
import { signColour } from "../core/palette.js";
import { bringIntoView } from "../core/scroll.js";
import { setting } from "../core/settings.js";
import { builtIn } from "../setup/datasets.js";
import { classIcon } from "./legend.js";
import { screenDistance } from "./pointer.js";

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
  if (plane.kind === "line") return [{ target: 0, name: say("views.point_brush") }];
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

  /** @param {Lab} lab  @param {DisplayStore} display */
  constructor(lab, display) {
    this.lab = lab;
    this.display = display;
  }

  get possible() {
    return !!builtIn(setting(this.lab.state, "data.name"))?.generated;
  }

  /** @returns {number[][]} */
  get points() {
    if (this.#unsent) return this.#unsent;
    return this.lab.state.blank ? [] : (setting(this.lab.state, "data.points") ?? []);
  }

  /** @type {Tool} */
  use = (point, first) => {
    const { lab, display, points } = this;
    const { scene } = lab.state;
    if (!scene || !this.possible) return;
    if (first) [this.#gesture, this.#last] = [performance.now(), null];
    if (this.brush < 0) {
      const kept = points.filter((each) => screenDistance(lab, each, point) > ERASER);
      if (kept.length < points.length) this.#replace(kept);
      return;
    }
    if (this.#last && screenDistance(lab, this.#last, point) < SPACING) return;
    const most = choices.limits.painted_points;
    if (points.length >= most) {
      const text = say("views.too_many_painted", { most });
      return lab.store.set({ notice: { text, holds: () => this.points.length >= most } });
    }
    this.#last = point;
    const { target } = brushesFor(scene)[this.brush];
    const painted = scene.plane.kind === "line" ? point : [...point, target];
    display.set({ pending: [...display.state.pending, painted] });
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

  /** Leave out the generated points, and the painted ones if they are all that the run has. */
  blank() {
    const { lab } = this;
    if (setting(lab.state, "data.size") === 0) this.clear();
    else lab.blankPlane();
  }

  #send() {
    const { lab, points } = this;
    const { blank, painting } = lab.state;
    this.#unsent = null;
    const alone = blank || setting(lab.state, "data.size") === 0;
    if (points.length || !alone) {
      return lab.set({ "data.points": points, ...(blank && { "data.size": 0 }) }, this.#gesture);
    }
    // A run needs something to train on, so the generated set waits under the blank plane.
    lab.pause();
    const { "data.size": size, "data.points": painted } = lab.asked;
    if (size === 0) lab.set({ "data.points": null, "data.size": null });
    else if (painted?.length) lab.set({ "data.points": [] });
    lab.store.set({ blank: painting });
  }

  /** Once the scene has caught up, it draws the new points itself. */
  clearPending() {
    if (!this.#unsent && this.display.state.pending.length) this.display.set({ pending: [] });
  }
}

/**
 * Fill `root` with brushes while painting is on.
 * @param {Lab} lab  @param {DisplayStore} display  @param {HTMLElement} root  @returns {Tool}
 */
export function painter(lab, display, root) {
  const tool = new Painter(lab, display);
  const note = el("p", { class: "note", role: "status" });
  lab.store.watch(
    (state) => [state.painting, JSON.stringify(state.scene?.output_names), tool.possible],
    ([painting], { scene }) => {
      display.set({ pending: [] });
      const controls = painting && scene && tool.possible ? buttons(tool, scene) : [];
      root.replaceChildren(...controls, ...(painting ? [note] : []));
      if (painting) bringIntoView(root.closest(".card") ?? root);
    },
  );
  const describe = () => {
    const count = tool.points.length;
    let text = count ? say("views.painted", { points: count }) : say("views.nothing_painted");
    if (lab.state.blank) text = say("views.plane_is_blank");
    note.textContent = tool.possible ? text : say("views.cannot_paint");
  };
  lab.store.watch((state) => [state.run?.spec, state.painting, state.blank], describe);
  lab.store.watch(
    (state) => [state.scene, state.settled],
    () => tool.clearPending(),
  );
  lab.store.watch(
    (state) => [state.starting, state.travelling, state.painting && state.page !== "compare"],
    ([starting, travelling, painting]) => {
      if (starting || travelling !== null || !painting) lab.store.set({ blank: false });
    },
  );
  hideRunWhileBlank(lab);
  return tool.use;
}

/** The run under a blank plane isn't the one that will be trained. @param {Lab} lab */
function hideRunWhileBlank({ store }) {
  const note = el("p", { id: "blank-note", class: "note" }, say("core.nothing_painted"));
  byId("network").append(note);
  store.watch(
    (state) => state.blank,
    (blank) => {
      note.hidden = !blank;
      document.body.classList.toggle("blank-plane", blank);
    },
  );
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
    chip(name, say("views.brush_tip"), () => choose(i), icon),
  );
  const eraser = chip(say("views.erase"), say("views.erase_tip"), () => choose(-1));
  const clear = chip(say("views.clear"), say("views.clear_tip"), () => tool.clear());
  const blank = chip(say("views.blank_plane"), say("views.blank_plane_tip"), () => {
    tool.blank();
    choose(Math.max(0, tool.brush));
  });
  const done = chip(say("views.done"), say("views.done_tip"), () =>
    tool.lab.store.set({ painting: false }),
  );
  choose(0);
  return [...brushes, eraser, clear, blank, done];
}
