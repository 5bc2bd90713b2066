/** Predicted against true values. A perfect network puts every point on the diagonal. */
/** @import {Fit} from "../core/replies.js" */
/** @import {Lab, Scene} from "../core/types.js" */
import { Chart } from "../core/charts.js";
import { el, rem } from "../core/dom.js";
import { say } from "../core/messages.js";
import { palette } from "../core/palette.js";
import { flat } from "../core/tensors.js";
import { drawWithPicture } from "./refresh.js";
import { key } from "./legend.js";

/** @param {Record<string, Fit>} splits  @param {Scene} scene */
function figure(splits, scene) {
  const { ink, good, muted } = palette();
  const clouds = Object.entries(splits).map(([name, split]) => {
    const marker = { size: 4.5, opacity: 0.65, color: name === "train" ? ink : good };
    const [x, y] = [split.true, split.predicted].map((wire) => [...flat(wire)]);
    const symbol = name === "train" ? "circle" : "diamond";
    return {
      name: say(`views.split_${name}`),
      x,
      y,
      mode: "markers",
      marker: { ...marker, symbol },
    };
  });
  const truths = clouds.flatMap((cloud) => cloud.x);
  const ends = [Math.min(...truths), Math.max(...truths)];
  const line = { color: muted, width: 1, dash: "dash" };
  const [unit, target] = [rem(), scene.output_names[0].slice(0, 24)];
  return {
    data: [...clouds, { name: say("views.fit_perfect"), x: ends, y: ends, mode: "lines", line }],
    layout: {
      margin: { l: 3.2 * unit, r: 0.5 * unit, t: 0.4 * unit, b: 2.5 * unit },
      xaxis: { title: { text: say("views.axis_true", { target }), standoff: 4 }, nticks: 6 },
      yaxis: {
        title: { text: say("views.axis_predicted"), standoff: 4 },
        nticks: 6,
        automargin: true,
      },
    },
  };
}

/** @param {Lab} lab  @returns {import("./card.js").View} */
export function fit(lab) {
  const [area, note] = [el("div"), el("p", { class: "note" })];
  const chart = new Chart(area, say("views.view_fit"));
  const test = key("dot test", say("views.split_test"), say("views.fit_test_tip"));
  const train = key("dot", say("views.split_train"), say("views.fit_train_tip"));
  const perfect = key("stroke dashed", say("views.fit_perfect"), say("views.fit_perfect_tip"));
  const draw = () => {
    const { scene, extra } = lab.state;
    const { fit } = extra;
    if (!scene || !fit) return;
    const { rows } = fit.train;
    test.hidden = !fit.test;
    note.textContent = rows < scene.train.rows ? say("views.fit_sampled", { rows }) : "";
    chart.draw(() => figure(fit, scene));
  };
  const legend = el("ul", { class: "legend" }, train, test, perfect);
  const node = el("div", { class: "charted" }, area, legend, note);
  return { node, start: () => drawWithPicture(lab, "fit", draw) };
}
