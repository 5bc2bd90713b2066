/** A square to draw on, by mouse, finger or keyboard. Points are shares of its side. */
import { choices } from "../core/choices.js";
import { el, freshContext } from "../core/dom.js";
import { paragraph, say } from "../core/messages.js";
import { onThemeChange, palette } from "../core/palette.js";
import { ARROWS } from "./pointer.js";

const [PEN, KEY_MOVE, LEAST_MOVE] = [0.075, 0.1, 0.015];
const SIDE = 200;

/** @param {number} share */
const within = (share) => Math.max(0, Math.min(1, share));

export class Pad {
  /** @type {number[][][]} */
  strokes = [];
  #canvas = el("canvas");
  #down = false;
  /** Where the keyboard has the pen. */
  #place = [0.3, 0.2];
  #changed;

  /** @param {() => void} changed Called as the user draws. */
  constructor(changed) {
    this.#changed = changed;
    const how = say("views.pad_tip");
    const words = { "aria-label": paragraph(say("views.pad"), how), "data-tip": how };
    const attributes = { class: "pad", role: "application", tabindex: 0, ...words };
    this.node = el("div", attributes, this.#canvas);
    this.#takePointer();
    this.#takeKeys();
    onThemeChange(() => this.#draw());
  }

  clear() {
    [this.strokes, this.#down] = [[], false];
    this.#draw();
  }

  /** @param {number[]} point  @param {boolean} first Whether it begins a stroke. */
  #add(point, first) {
    const [stroke, [x, y]] = [this.strokes.at(-1) ?? [], point];
    const last = first ? undefined : stroke.at(-1);
    if (last && Math.hypot(x - last[0], y - last[1]) < LEAST_MOVE) return;
    if (this.strokes.flat().length >= choices.limits.drawn_points) return;
    this.strokes = last ? this.strokes.with(-1, [...stroke, point]) : [...this.strokes, [point]];
    this.#draw();
    this.#changed();
  }

  #takePointer() {
    const { node } = this;
    /** @param {PointerEvent} event */
    const pointOf = ({ clientX, clientY }) => {
      const { left, top, width } = node.getBoundingClientRect();
      return [(clientX - left) / width, (clientY - top) / width].map(within);
    };
    // A stroke leaves the focus alone, so that the arrow keys still move between stages.
    node.addEventListener("mousedown", (event) => event.preventDefault());
    node.addEventListener("pointerdown", (event) => {
      if (event.button || !event.isPrimary) return;
      node.setPointerCapture(event.pointerId);
      this.#add(pointOf(event), true);
    });
    node.addEventListener("pointermove", (event) => {
      if (event.isPrimary && node.hasPointerCapture(event.pointerId))
        this.#add(pointOf(event), false);
    });
  }

  #takeKeys() {
    for (const type of ["focus", "blur"]) {
      this.node.addEventListener(type, () => {
        this.#down = false;
        this.#draw();
      });
    }
    this.node.addEventListener("keydown", (event) => {
      const way = ARROWS[event.key];
      if (way) this.#place = this.#place.map((share, i) => within(share + KEY_MOVE * way[i]));
      else if (event.key === "Enter") this.#down = !this.#down;
      else return;
      event.preventDefault();
      if (this.#down) this.#add(this.#place, !way);
      this.#draw();
    });
  }

  #draw() {
    const context = freshContext(this.#canvas, SIDE, SIDE);
    const { ink, gradient } = palette();
    context.scale(SIDE, SIDE);
    Object.assign(context, {
      strokeStyle: ink,
      lineWidth: PEN,
      lineCap: "round",
      lineJoin: "round",
    });
    context.beginPath();
    for (const stroke of this.strokes) {
      context.moveTo(stroke[0][0] - 1e-4, stroke[0][1]); // A line of no length leaves no dot.
      for (const [x, y] of stroke) context.lineTo(x, y);
    }
    context.stroke();
    if (document.activeElement !== this.node) return;
    Object.assign(context, { strokeStyle: gradient, fillStyle: gradient, lineWidth: PEN / 4 });
    context.beginPath();
    context.arc(this.#place[0], this.#place[1], PEN / 1.5, 0, 2 * Math.PI);
    if (this.#down) context.fill();
    else context.stroke();
  }
}
