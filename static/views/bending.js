/** The input grid, and the data on it, as each layer bends them. */
/** @import {Bending, BentPanel as Panel} from "../core/replies.js" */
/** @import {Lab, Scene} from "../core/types.js" */
import { call } from "../core/call.js";
import { el, freshContext, setText } from "../core/dom.js";
import { percent } from "../core/format.js";
import { say } from "../core/messages.js";
import { onThemeChange, palette } from "../core/palette.js";
import { drawPoints, scaleOf } from "../core/plot.js";
import { rows } from "../core/tensors.js";
import { poll } from "./refresh.js";

const EVERY_MS = 250;
const EXTENT = [-1.08, 1.08, -1.08, 1.08];

/**
 * @param {HTMLCanvasElement} canvas  @param {Scene} data  @param {Bending} bent
 * @param {Panel} panel
 */
function drawPanel(canvas, data, { lines, line_points: length, labels }, panel) {
  const side = canvas.clientWidth;
  const context = freshContext(canvas, side, side);
  const scene = { ...data, plane: { ...data.plane, extent: EXTENT } };
  const { toPixel } = scaleOf(scene, side);
  const points = rows(panel.points);
  context.beginPath();
  points.slice(0, lines * length).forEach((point, i) => {
    context[i % length ? "lineTo" : "moveTo"](...toPixel(point));
  });
  Object.assign(context, { strokeStyle: `${palette().muted}88`, lineWidth: 0.8 }).stroke();
  const samples = points.slice(lines * length).map((point) => [...point]);
  drawPoints(context, scene, { rows: samples.length, points: samples, labels }, side);
}

/** @param {Lab} lab  @returns {import("./card.js").View} */
export function bending(lab) {
  const [panels, note] = [
    el("div", { class: "panels" }),
    el("p", { class: "note" }, say("views.bending_note")),
  ];
  /** @type {Bending | null} */
  let bent = null;
  const draw = () => {
    const [{ scene }, count] = [lab.state, bent?.panels.length ?? 0];
    while (panels.children.length > count) panels.lastChild?.remove();
    while (panels.children.length < count) {
      panels.append(el("figure", {}, el("canvas"), el("figcaption", { class: "note" })));
    }
    panels.style.setProperty(
      "--across",
      String(count > 5 ? Math.min(5, Math.ceil(count / 2) + 1) : count),
    );
    for (const [i, panel] of bent?.panels.entries() ?? []) {
      const [canvas, caption] = panels.children[i].children;
      const share = panel.width > 2 ? ` · ${percent(panel.captured)}` : "";
      setText(caption, panel.name + share);
      if (scene && bent && canvas instanceof HTMLCanvasElement)
        drawPanel(canvas, scene, bent, panel);
    }
  };
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(panels);
  onThemeChange(draw);
  const start = () =>
    poll(lab, {
      everyMs: EVERY_MS,
      ask: async ({ run }, signal) => {
        const views = { sample: true, extra: ["bending"] };
        return (await call("train", { run, steps: 0, views }, { signal })).extra?.bending ?? null;
      },
      show: (answer) => {
        bent = answer;
        panels.classList.remove("outdated");
        setText(note, answer ? say("views.bending_note") : say("views.bending_unavailable"));
        draw();
      },
      outdated: () => panels.classList.add("outdated"),
    });
  return { node: el("div", {}, panels, note), start };
}
