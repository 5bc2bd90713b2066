/** The clickable strip of stages. */
/** @import {Stage} from "../core/stages.js" */
/** @import {Lab} from "../core/types.js" */
import { byId, el } from "../core/dom.js";
import { stagesOf } from "../core/stages.js";

const SPOKEN = { batch: "", forward: ", outputs", backward: ", gradients", update: "" };
const HEADINGS = { forward: "forward →", backward: "← backward" };

/** @param {Stage} stage */
function tipFor({ phase, title }) {
  if (phase === "batch") return "Go to the start of this update, where its batch is drawn.";
  return phase === "update" ? "Go to the stage where the weights change." : `Go to: ${title}.`;
}

/** @param {Lab} lab */
export function mountStrip(lab) {
  const strip = byId("strip");
  /** @type {HTMLElement[]} */
  let chips = [];
  // When the names don't fit, only the present stage and the landmarks keep theirs.
  const squeeze = () => {
    for (const fit of ["", "snug", "tight"]) {
      strip.className = fit;
      if (strip.scrollWidth <= strip.clientWidth) break;
    }
  };
  new ResizeObserver(squeeze).observe(strip);

  lab.store.watch(
    (state) => state.scene,
    (scene) => {
      const stages = scene ? stagesOf(scene) : [];
      chips = stages.map((stage, cursor) => {
        const attributes = {
          class: `chip ${stage.phase}`,
          "aria-label": stage.label + SPOKEN[stage.phase],
          "data-tip": tipFor(stage),
          onclick: () => lab.goToStage(cursor),
        };
        const brief = el("abbr", { "data-text": stage.label.replace(/^(...)\S{2,}\s?/, "$1") });
        return el("button", attributes, el("span", {}, stage.label), brief);
      });
      const withHeadings = stages.flatMap(({ phase }, i) => {
        const begins =
          (phase === "forward" || phase === "backward") && stages[i - 1].phase !== phase;
        return begins ? [el("span", { class: "note" }, HEADINGS[phase]), chips[i]] : [chips[i]];
      });
      strip.replaceChildren(...withHeadings);
      squeeze();
    },
  );
  lab.store.watch(
    (state) => [state.scene, state.glance ? -1 : state.cursor],
    ([, cursor]) => {
      chips.forEach((chip, i) => {
        chip.ariaCurrent = i === cursor ? "step" : null;
        chip.classList.toggle("done", i < cursor);
      });
    },
  );
}
