/** A button for a built-in set, which shows some of its own points. */
/** @import {Form} from "./form.js" */
/** @typedef {import("../core/replies.js").Choices["datasets"][number]} DataSet */
import { el, freshContext } from "../core/dom.js";
import { say } from "../core/messages.js";
import { classColour, onThemeChange, palette, signColour } from "../core/palette.js";
import { bytesOf } from "../core/tensors.js";
import { isOnlyPainted } from "./datasets.js";

const SIDE = 88;

/** @param {HTMLCanvasElement} canvas  @param {DataSet} set */
function draw(canvas, { thumbnail: { points, pixels, levels }, classes }) {
  const context = freshContext(canvas, SIDE, SIDE);
  if (pixels) {
    const [, columns] = pixels.shape;
    const cell = SIDE / columns;
    context.fillStyle = palette().ink;
    bytesOf(pixels).forEach((level, i) => {
      context.globalAlpha = level / levels;
      context.fillRect(cell * (i % columns), cell * Math.floor(i / columns), cell, cell);
    });
  }
  const bytes = points ? bytesOf(points) : [];
  for (let i = 0; i < bytes.length; i += 3) {
    const value = bytes[i + 2] / levels - 1;
    context.fillStyle = classes ? classColour(bytes[i + 2]) : signColour(value);
    context.globalAlpha = classes ? 1 : 0.25 + Math.abs(value);
    context.beginPath();
    context.arc((SIDE * bytes[i]) / levels, (SIDE * bytes[i + 1]) / levels, 2.4, 0, 2 * Math.PI);
    context.fill();
  }
}

/** @param {Form} form  @param {DataSet} set */
export function dataButton(form, set) {
  const canvas = el("canvas", { "aria-hidden": "true" });
  const { store } = form.lab;
  const inUse = () => form.now["data.name"] === set.name && !isOnlyPainted(form.now);
  const onclick = () => {
    store.set({ blank: false });
    if (inUse()) return;
    const underPainting = form.now["data.name"] === set.name;
    form.reshape(
      underPainting ? { "data.size": null, "data.points": null } : { "data.name": set.name },
    );
  };
  const tip = say("setup.data_set_tip", { name: set.label, about: set.about });
  const attributes = { "aria-label": set.label, "data-tip": tip, onclick };
  const button = el("button", attributes, canvas, el("span", {}, set.label));
  draw(canvas, set);
  onThemeChange(() => draw(canvas, set));
  form.watch(() => (button.ariaPressed = String(inUse())));
  return button;
}
