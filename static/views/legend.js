/** The keys to the plane's colours, shapes and marks. */
/** @import {Scene} from "../core/types.js" */
import { el, freshContext } from "../core/dom.js";
import { precise } from "../core/format.js";
import { say } from "../core/messages.js";
import { classColour } from "../core/palette.js";
import { traceMarker } from "../core/plot.js";

const MOST_CLASSES = 12;
const ICON = 12;

/** A class's marker, as the plane draws it. @param {number} k */
export function classIcon(k) {
  const canvas = el("canvas", { class: "class-icon", "aria-hidden": "true" });
  const context = freshContext(canvas, ICON, ICON);
  context.beginPath();
  traceMarker(context, k, ICON / 2, ICON / 2, ICON / 3);
  context.fillStyle = classColour(k);
  context.fill();
  return canvas;
}

/** @param {string} icon Its classes.  @param {string} text  @param {string} tip */
export const key = (icon, text, tip) =>
  el("li", { "data-tip": tip }, el("i", { class: icon }), text);

/** What the colours mean. @param {Scene} scene */
export function colourKeys({ task, plane, output_names: names, target_scale: scale }) {
  if (task === "classification") {
    const keys = names.slice(0, MOST_CLASSES).map((name, k) => {
      const tip = say("views.class_tip", { name });
      return el("li", { "data-tip": tip }, classIcon(k), el("span", {}, name));
    });
    const more = names.length - keys.length;
    return more ? [...keys, el("li", {}, say("views.more_classes", { more }))] : keys;
  }
  if (plane.kind === "line") {
    return [key("stroke ink", say("views.key_prediction"), say("views.key_prediction_tip"))];
  }
  const tip = say("views.target_tip", { target: names[0] });
  const end = precise(scale, 2);
  return [el("li", { "data-tip": tip }, `−${end}`, el("i", { class: "ramp" }), `+${end}`)];
}
