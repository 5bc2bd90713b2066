/** How much of the last token's gradient is left at each step back. */
/** @import {Fading} from "../core/replies.js" */
/** @import {Lab, Scene} from "../core/types.js" */
import { Chart, logAxis } from "../core/charts.js";
import { el, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { classColour, palette } from "../core/palette.js";
import { flat } from "../core/tensors.js";
import { pollView } from "./refresh.js";

const EVERY_MS = 600;
/** The axis always reaches this low, so that an RNN's line and an LSTM's can be compared. */
const FAINT = 1e-3;

/** An LSTM's memory is its cell. @param {Fading} fading */
const sharesLeft = ({ state, cell }) => Array.from(flat(cell ?? state));

/** @param {Fading[]} layers  @param {Scene | null} scene */
function figure(layers, scene) {
  const data = layers.map((fading, k) => ({
    name: scene?.layers[fading.layer]?.name,
    y: sharesLeft(fading),
    mode: "lines+markers",
    line: { color: k ? classColour(k) : palette().gradient, width: 1.6 },
    marker: { size: 5 },
  }));
  const xaxis = { title: { text: say("text.steps_back"), standoff: 2 }, showgrid: false };
  const yaxis = logAxis([FAINT, ...data.flatMap(({ y }) => y)]);
  return { data, layout: { still: true, xaxis, yaxis, showlegend: layers.length > 1 } };
}

/** @param {Lab} lab  @returns {import("./card.js").View} */
export function throughTime(lab) {
  const [plot, note] = [el("div"), el("p", { class: "note" })];
  const chart = new Chart(plot, say("views.view_through_time"));
  const start = () =>
    pollView(lab, "through_time", EVERY_MS, plot, (layers) => {
      chart.draw(() => figure(layers ?? [], lab.state.scene));
      const shares = layers ? sharesLeft(layers[0]) : [];
      const left = { steps: shares.length - 1, share: shares.at(-1)?.toPrecision(2) ?? "" };
      setText(note, layers ? say("text.left_after", left) : say("text.nothing_through_time"));
    });
  return { node: el("div", { class: "charted" }, plot, note), start };
}
