/** The tokens that label the rows. They stay in view while the diagram scrolls. */
/** @import {Block, BlockLayout} from "./block-layout.js" */
/** @import {Overlay} from "./overlay.js" */
import { el, setText } from "../core/dom.js";
import { placesOfPick, shownSentence } from "../core/tokens.js";
import { box } from "./boxes.js";
import { labelLines } from "./token-layout.js";

const [SMALLEST, LARGEST] = [8.5, 12];

/** @param {Overlay<BlockLayout>} overlay  @param {Block} input */
export function addTokenLabels(overlay, input) {
  const { scene, layout } = overlay;
  for (const [side, { x, y, width, height, rows }] of [input.values, input.gradients].entries()) {
    const row = layout.rows[side];
    const pitch = height / rows;
    const { perLine } = labelLines(scene, pitch);
    const labels = Array.from({ length: rows }, () => el("bdi"));
    const column = el("div");
    for (let first = 0; first < rows; first += perLine) {
      const line = el("p", {}, ...labels.slice(first, first + perLine));
      line.style.top = `${(y - row.y + (first + perLine / 2) * pitch) * layout.unit}px`;
      column.append(line);
    }
    column.style.setProperty("--width", `${width * layout.unit}px`);
    column.style.fontSize = `${Math.max(SMALLEST, Math.min(LARGEST, pitch)) * layout.unit}px`;
    overlay.add(
      el("div", { class: "tokens" }, column),
      box(x, row.y, layout.width - x, row.height),
    );
    overlay.follow((reading) => {
      const { tokens } = shownSentence(reading);
      const { token, query, key } = placesOfPick(scene, reading.state.pick);
      labels.forEach((label, k) => {
        setText(label, scene.output_names[tokens[k]] ?? "");
        label.classList.toggle("picked-row", k === (token ?? query));
        label.classList.toggle("picked-column", k === key);
      });
    });
  }
}
