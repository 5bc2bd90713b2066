/** The clickable strip of stages. Those between the first and the last slide if they don't fit. */
/** @import {Stage} from "../core/types.js" */
/** @import {Lab} from "../core/types.js" */
import { byId, el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { hasMaps } from "../core/shapes.js";
import { shortName } from "./columns.js";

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
  const passes = el("div", { class: "passes" });
  const fadeEnds = () => {
    const { scrollLeft, scrollWidth, clientWidth } = passes;
    passes.classList.toggle("more-before", scrollLeft > 1);
    passes.classList.toggle("more-after", scrollLeft < scrollWidth - clientWidth - 1);
  };
  const centre = () => {
    const chip = chips[Math.max(1, Math.min(lab.state.cursor, chips.length - 2))];
    if (chip) passes.scrollLeft = chip.offsetLeft + (chip.offsetWidth - passes.clientWidth) / 2;
    fadeEnds();
  };
  passes.addEventListener("scroll", fadeEnds);
  new ResizeObserver(centre).observe(passes);

  lab.store.watch(
    (state) => state.scene,
    (scene) => {
      const stages = scene ? scene.stages : [];
      chips = stages.map((stage, cursor) => {
        const layer = scene && hasMaps(scene) && scene.layers[stage.layer];
        const label = layer ? shortName(scene, stage.layer) : stage.label;
        const attributes = {
          class: `chip ${stage.phase}`,
          "aria-label": spokenName({ ...stage, label }),
          "data-tip": tipFor(stage),
          onclick: () => lab.goToStage(cursor),
        };
        return el("button", attributes, label);
      });
      const withHeadings = stages.flatMap(({ phase }, i) => {
        const begins = isPass(phase) && stages[i - 1].phase !== phase;
        return begins
          ? [el("span", { class: "note" }, say(`diagram.pass_${phase}`)), chips[i]]
          : [chips[i]];
      });
      passes.replaceChildren(...withHeadings.slice(1, -1));
      strip.replaceChildren(...chips.slice(0, 1), passes, ...chips.slice(-1));
    },
  );
  lab.store.watch(
    (state) => [state.scene, state.glance ? -1 : state.cursor],
    ([, cursor]) => {
      chips.forEach((chip, i) => {
        chip.ariaCurrent = i === cursor ? "step" : null;
        chip.classList.toggle("done", i < cursor);
      });
      centre();
    },
  );
}
