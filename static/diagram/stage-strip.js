/** The clickable strip of stages. */
/** @import {Stage} from "../core/types.js" */
/** @import {Lab} from "../core/types.js" */
import { byId, el } from "../core/dom.js";
import { say } from "../core/messages.js";

/** @param {Stage["phase"]} phase */
const isPass = (phase) => phase === "forward" || phase === "backward";

/** A layer has two chips with one label, so this tells them apart. @param {Stage} stage */
const spokenName = ({ phase, label }) =>
  isPass(phase) ? say(`diagram.stage_name_${phase}`, { label }) : label;

/** @param {Stage} stage */
const tipFor = ({ phase, title }) =>
  isPass(phase) ? say("diagram.go_to_stage", { title }) : say(`diagram.stage_tip_${phase}`);

/** @param {Lab} lab */
export function mountStageStrip(lab) {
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
      const stages = scene ? scene.stages : [];
      chips = stages.map((stage, cursor) => {
        const attributes = {
          class: `chip ${stage.phase}`,
          "aria-label": spokenName(stage),
          "data-tip": tipFor(stage),
          onclick: () => lab.goToStage(cursor),
        };
        const brief = el("abbr", { "data-text": stage.label.replace(/^(...)\S{2,}\s?/, "$1") });
        return el("button", attributes, el("span", {}, stage.label), brief);
      });
      const withHeadings = stages.flatMap(({ phase }, i) => {
        const begins = isPass(phase) && stages[i - 1].phase !== phase;
        return begins
          ? [el("span", { class: "note" }, say(`diagram.pass_${phase}`)), chips[i]]
          : [chips[i]];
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
