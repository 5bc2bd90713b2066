/** Choosing which sample of the batch the diagram shows. */
/** @import {Lab} from "../core/types.js" */
import { byId, el } from "../core/dom.js";
import { stepper } from "../core/fields.js";
import { whole } from "../core/format.js";
import { shapeOf } from "../core/tensors.js";

const MOST_CHIPS = 10;
const TIP = "The diagram shows one sample of the batch at a time. Choose which.";

/** @param {Lab} lab */
export function mountSamples({ store }) {
  const root = byId("samples");
  /** @type {(sample: number) => void} */
  let show = () => {};
  let sizes = [0, 0];
  store.watch(
    ({ trace }) => (trace ? (sizes = [shapeOf(trace.batch.x)[0], trace.batch.size]) : sizes),
    ([count, size]) => {
      /** @type {HTMLElement[]} */
      let controls;
      if (count <= MOST_CHIPS) {
        controls = Array.from({ length: count }, (_, sample) => {
          const onclick = () => store.set({ sample });
          const named = { "aria-label": `Sample ${sample + 1}`, "data-tip": TIP };
          return el("button", { class: "chip", onclick, ...named }, sample + 1);
        });
        show = (sample) => controls.forEach((chip, i) => (chip.ariaPressed = String(i === sample)));
      } else {
        const options = { label: "Sample number", tip: TIP, min: 1, max: count };
        const field = stepper(options, (number) => store.set({ sample: number - 1 }));
        const total = size > count ? `of the first ${count} of ${whole(size)}` : `of ${count}`;
        controls = [field.node, el("span", { class: "note" }, total)];
        show = (sample) => field.show(sample + 1);
      }
      root.replaceChildren(el("span", {}, "Sample"), ...controls);
      show(store.state.sample);
    },
  );
  store.watch(
    (state) => (state.glance ? 0 : state.sample),
    (sample) => show(sample),
  );
}
