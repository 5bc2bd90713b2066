/** The tokens that label the rows. They stay in view while the diagram scrolls. */
/** @import {Block, BlockLayout} from "./block-layout.js" */
/** @import {Overlay} from "./overlay.js" */
import { el, setText } from "../core/dom.js";
import { shownSentence } from "../core/tokens.js";
import { box } from "./boxes.js";
import { labelLanes } from "./token-layout.js";

const [SMALLEST, LARGEST] = [8.5, 12];

/** @param {Overlay<BlockLayout>} overlay  @param {Block} input */
export function addTokenLabels(overlay, input) {
  const { scene, layout } = overlay;
  for (const { x, y, width, height, rows } of [input.values, input.gradients]) {
    const pitch = height / rows;
    const { lanes, every } = labelLanes(scene, pitch);
    const labels = Array.from({ length: rows }, () => el("bdi"));
    labels.forEach((label, k) => {
      label.style.top = `${(100 * (k + 0.5)) / rows}%`;
      const lane = (k / every) % lanes;
      label.style.marginInline = `${(100 * lane) / lanes}% ${(100 * (lanes - 1 - lane)) / lanes}%`;
    });
    const column = el("div", {}, ...labels.filter((_, k) => k % every === 0));
    column.style.width = `${width * layout.unit}px`;
    column.style.fontSize = `${Math.max(SMALLEST, Math.min(LARGEST, pitch)) * layout.unit}px`;
    overlay.add(el("div", { class: "tokens" }, column), box(x, y, layout.width - x, height));
    overlay.follow((reading) => {
      const { tokens } = shownSentence(reading);
      labels.forEach((label, k) => setText(label, scene.output_names[tokens[k]] ?? ""));
    });
  }
}
