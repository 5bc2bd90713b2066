/** Predicted against true values. A perfect network puts every point on the diagonal. */
/** @import {Lab, Scene, Wire} from "../core/types.js" */
import { Chart } from "../core/charts.js";
import { el, rem } from "../core/dom.js";
import { whole } from "../core/format.js";
import { palette } from "../core/palette.js";
import { flat } from "../core/tensors.js";
import { withEachPicture } from "./following.js";
import { key } from "./legend.js";

/** @typedef {Record<string, {rows: number, true: Wire, predicted: Wire}>} Fit */

/** @param {Fit} splits  @param {Scene} scene */
function figure(splits, scene) {
  const { ink, good, muted } = palette();
  const clouds = Object.entries(splits).map(([name, split]) => {
    const marker = { size: 4.5, opacity: 0.65, color: name === "train" ? ink : good };
    const [x, y] = [split.true, split.predicted].map((wire) => [...flat(wire)]);
    const symbol = name === "train" ? "circle" : "diamond";
    return { name, x, y, mode: "markers", marker: { ...marker, symbol } };
  });
  const truths = clouds.flatMap((cloud) => cloud.x);
  const ends = [Math.min(...truths), Math.max(...truths)];
  const line = { color: muted, width: 1, dash: "dash" };
  const [unit, target] = [rem(), scene.output_names[0].slice(0, 24)];
  return {
    data: [...clouds, { name: "perfect", x: ends, y: ends, mode: "lines", line }],
    layout: {
      margin: { l: 3.2 * unit, r: 0.5 * unit, t: 0.4 * unit, b: 2.5 * unit },
      xaxis: { title: { text: `true ${target}`, standoff: 4 }, nticks: 6 },
      yaxis: { title: { text: "predicted", standoff: 4 }, nticks: 6, automargin: true },
    },
  };
}

/** @param {Lab} lab  @returns {import("./card.js").View} */
export function fit(lab) {
  const [area, note] = [el("div"), el("p", { class: "note" })];
  const chart = new Chart(area, "Predicted against true");
  const test = key("dot test", "test", "Points that training never sees.");
  const train = key("dot", "train", "Points that training sees.");
  const perfect = key("stroke dashed", "perfect", "Where the prediction equals the target.");
  const draw = () => {
    const { scene, extra } = lab.state;
    if (!scene || !extra.fit) return;
    const { rows } = extra.fit.train;
    test.hidden = !extra.fit.test;
    note.textContent = rows < scene.train.rows ? `At most ${whole(rows)} fixed rows of each.` : "";
    chart.draw(() => figure(extra.fit, scene));
  };
  const legend = el("ul", { class: "legend" }, train, test, perfect);
  const node = el("div", { class: "charted" }, area, legend, note);
  return { node, start: () => withEachPicture(lab, "fit", draw) };
}
