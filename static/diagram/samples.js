/** Choosing which sample of the batch the diagram shows. */
/** @import {Lab} from "../core/types.js" */
import { byId, el } from "../core/dom.js";
import { stepper } from "../core/fields.js";
import { say } from "../core/messages.js";
import { shapeOf } from "../core/tensors.js";

const MOST_CHIPS = 10;

/** @param {Lab} lab */
export function mountSamples({ store }) {
  const root = byId("samples");
  /** @type {(sample: number) => void} */
  let show = () => {};
  let sizes = [0, 0];
  store.watch(
    ({ trace }) => (trace ? (sizes = [shapeOf(trace.batch.x)[0], trace.batch.size]) : sizes),
    ([count, size]) => {
      const tip = say("diagram.sample_tip");
      /** @type {HTMLElement[]} */
      let controls;
      if (count <= MOST_CHIPS) {
        controls = Array.from({ length: count }, (_, sample) => {
          const onclick = () => store.set({ sample });
          const named = {
            "aria-label": say("diagram.sample_button", { number: sample + 1 }),
            "data-tip": tip,
          };
          return el("button", { class: "chip", onclick, ...named }, sample + 1);
        });
        show = (sample) => controls.forEach((chip, i) => (chip.ariaPressed = String(i === sample)));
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
    },
  );
  store.watch(
    (state) => (state.glance ? 0 : state.sample),
    (sample) => show(sample),
  );
}
