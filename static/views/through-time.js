/** How much of the last token's gradient is left at each step back. */
/** @import {Fading} from "../core/replies.js" */
/** @import {Lab, Run, Scene} from "../core/types.js" */
import { call } from "../core/call.js";
import { Chart } from "../core/charts.js";
import { el, setText } from "../core/dom.js";
import { CallError } from "../core/errors.js";
import { say } from "../core/messages.js";
import { classColour, palette } from "../core/palette.js";
import { flat } from "../core/tensors.js";
import { pollView } from "./refresh.js";

const EVERY_MS = 600;
const DASHES = { rnn: "dot", lstm: "dash" };

/** @typedef {{kind: keyof typeof DASHES, shares: number[]}} Untrained */

/** An LSTM's memory is its cell. @param {Fading} fading */
const sharesLeft = ({ state, cell }) => Array.from(flat(cell ?? state));

/** @typedef {NonNullable<Run["spec"]["net"]["layers"]>} Listed */
/** @param {Listed} layers  @param {string} kind  @returns {Listed} */
const withRecurrent = (layers, kind) =>
  layers.map((layer) => ({
    ...layer,
    ...(layer.kind in DASHES && { kind }),
    ...(layer.layers && { layers: withRecurrent(layer.layers, kind) }),
  }));

/** The same network before any training, once with each kind of recurrent layer.
 * @param {Run["spec"]} spec  @returns {Promise<Untrained[]>} */
async function untrained(spec) {
  const found = [];
  for (const kind of /** @type {const} */ (["lstm", "rnn"])) {
    const net = { ...spec.net, layers: withRecurrent(spec.net.layers ?? [], kind), frozen: [] };
    const views = { sample: true, extra: /** @type {["through_time"]} */ (["through_time"]) };
    const reply = await call("start", { spec: { ...spec, net }, views }).catch((error) => {
      if (!(error instanceof CallError)) throw error; // An LSTM may be too large where an RNN isn't.
    });
    const [fading] = reply?.extra?.through_time ?? [];
    if (fading) found.push({ kind, shares: sharesLeft(fading) });
  }
  return found;
}

/** @param {Fading[]} layers  @param {Untrained[]} others  @param {Scene | null} scene */
function figure(layers, others, scene) {
  const { gradient, muted } = palette();
  const references = others.map(({ kind, shares }) => ({
    name: say(`text.untrained_${kind}`),
    y: shares,
    mode: "lines",
    line: { color: muted, width: 1.3, dash: DASHES[kind] },
  }));
  const own = layers.map((fading, k) => ({
    name: layers.length > 1 ? scene?.layers[fading.layer]?.name : say("text.fading_now"),
    y: sharesLeft(fading),
    mode: "lines+markers",
    line: { color: k ? classColour(k) : gradient, width: 1.6 },
    marker: { size: 5 },
  }));
  const xaxis = { title: { text: say("text.steps_back"), standoff: 2 }, showgrid: false };
  const yaxis = { rangemode: "tozero", tickformat: ".3~p" };
  const legend = { orientation: "h", x: -0.2, y: 1.06, yanchor: "bottom" };
  const layout = { still: true, xaxis, yaxis, showlegend: true, legend };
  return { data: [...own, ...references], layout };
}

/** @param {Lab} lab  @returns {import("./card.js").View} */
export function throughTime(lab) {
  const [plot, note] = [el("div"), el("p", { class: "note" })];
  const chart = new Chart(plot, say("views.view_through_time"));
  /** @type {{layers: Fading[], others: Untrained[], setUp: string}} */
  const shown = { layers: [], others: [], setUp: "" };
  const draw = () => chart.draw(() => figure(shown.layers, shown.others, lab.state.scene));

  /** @param {Run["spec"]} spec */
  const compare = async (spec) => {
    const setUp = JSON.stringify([spec.data, spec.net]);
    if (setUp === shown.setUp) return;
    Object.assign(shown, { setUp, others: [] });
    const others = await untrained(spec);
    if (setUp !== shown.setUp) return;
    shown.others = others;
    draw();
  };
  const start = () =>
    pollView(lab, "through_time", EVERY_MS, plot, (layers) => {
      shown.layers = layers ?? [];
      if (layers && lab.state.run) compare(lab.state.run.spec);
      draw();
      const shares = layers ? sharesLeft(layers[0]) : [];
      const left = {
        steps: shares.length - 1,
        share: `${Number((100 * (shares.at(-1) ?? 0)).toPrecision(2))}%`,
      };
      setText(note, layers ? say("text.left_after", left) : say("text.nothing_through_time"));
    });
  return { node: el("div", { class: "charted through-time" }, plot, note), start };
}
