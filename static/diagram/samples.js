/** Choosing which sample of the batch the diagram shows. */
/** @import {Lab, State} from "../core/types.js" */
import { byId, el } from "../core/dom.js";
import { stepper } from "../core/fields.js";
import { say } from "../core/messages.js";
import { onThemeChange } from "../core/palette.js";
import { drawImage } from "../core/pixels.js";
import { samplesSent } from "../core/stages.js";
import { row, shapeOf } from "../core/tensors.js";

const MOST_CHIPS = 10;
/** An image with fewer columns is enlarged, and smoothing would blur it. */
const THUMBNAIL_PIXELS = 24;

/** @param {Lab} lab */
export function mountSamples({ store }) {
  const root = byId("samples");
  /** @type {(sample: number) => void} */
  let show = () => {};
  let sizes = [0, 0];
  /** @type {HTMLCanvasElement[]} */
  let thumbnails = [];
  store.watch(
    ({ trace, scene }) => {
      if (trace) sizes = [samplesSent(trace), trace.batch.size];
      return /** @type {const} */ ([
        sizes[0],
        sizes[1],
        !!scene?.image && scene.input_shape.length === 3,
      ]);
    },
    ([count, size, pictured]) => {
      const tip = say("diagram.sample_tip");
      /** @type {HTMLElement[]} */
      let controls;
      thumbnails = pictured ? Array.from({ length: count }, () => el("canvas")) : [];
      if (count <= MOST_CHIPS || pictured) {
        const chips = Array.from({ length: count }, (_, sample) => {
          const onclick = () => store.set({ sample });
          const named = {
            "aria-label": say("diagram.sample_button", { number: sample + 1 }),
            "data-tip": tip,
          };
          return el(
            "button",
            { class: "chip", onclick, ...named },
            thumbnails[sample] ?? sample + 1,
          );
        });
        const more = size > count && say("diagram.samples_not_shown", { count: size - count });
        const note = el("span", { class: "note", hidden: !more }, more);
        controls = pictured
          ? [el("div", { class: "thumbnails" }, ...chips, note)]
          : [...chips, note];
        show = (sample) => chips.forEach((chip, i) => (chip.ariaPressed = String(i === sample)));
      } else {
        const options = { label: say("diagram.sample_number"), tip, min: 1, max: count };
        const field = stepper(options, (number) => store.set({ sample: number - 1 }));
        const total =
          size > count
            ? say("diagram.sample_total_shown", { count, size })
            : say("diagram.sample_total", { count });
        controls = [field.node, el("span", { class: "note" }, total)];
        show = (sample) => field.show(sample + 1);
      }
      root.replaceChildren(el("span", {}, say("diagram.sample")), ...controls);
      show(store.state.sample);
      drawThumbnails(thumbnails, store.state);
    },
  );
  store.watch(
    (state) => (state.glance ? 0 : state.sample),
    (sample) => show(sample),
  );
  const redraw = () => drawThumbnails(thumbnails, store.state);
  store.watch((state) => [state.trace, state.glance], redraw);
  onThemeChange(redraw);
}

/** One that the pass lacks is hidden. @param {HTMLCanvasElement[]} canvases  @param {State} state */
function drawThumbnails(canvases, { trace, glance }) {
  const pass = trace ?? glance;
  if (!pass || !canvases.length) return;
  const [sent, shape] = [samplesSent(pass), [1, ...shapeOf(pass.batch.x).slice(1)]];
  canvases.forEach((canvas, sample) => {
    /** @type {HTMLElement} */ (canvas.parentElement).hidden = sample >= sent;
    if (sample >= sent) return;
    const levels = Uint8ClampedArray.from(row(pass.batch.x, sample), (value) => 255 * value);
    drawImage(canvas, { shape, uint8: /** @type {any} */ (levels) }, 0);
    canvas.style.imageRendering = canvas.width < THUMBNAIL_PIXELS ? "pixelated" : "";
  });
}
