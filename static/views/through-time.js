/** How much of the last token's gradient is left at each step back. */
/** @import {Fading} from "../core/replies.js" */
/** @import {Lab, Run, Scene} from "../core/types.js" */
import { call } from "../core/call.js";
import { Chart } from "../core/charts.js";
import { el, rem, setText } from "../core/dom.js";
import { CallError } from "../core/errors.js";
import { say } from "../core/messages.js";
import { classColour, palette } from "../core/palette.js";
import { flat } from "../core/tensors.js";
import { isRecurrent } from "../core/tokens.js";
import { enlargeButton } from "./lazy.js";
import { pollView } from "./refresh.js";

const EVERY_MS = 600;
const MOST_MARKERS = 32;
const DASHES = /** @type {const} */ ({ rnn: "dot", lstm: "dash" });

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
  const [{ gradient, muted }, unit] = [palette(), rem()];
  const references = others.map(({ kind, shares }) => ({
    name: say(`text.untrained_${kind}`),
    y: shares,
    mode: "lines",
    line: { color: muted, width: 1.3, dash: DASHES[kind] },
  }));
  const own = layers.map((fading, k) => ({
    name: layers.length > 1 ? scene?.layers[fading.layer]?.name : say("text.fading_now"),
    y: sharesLeft(fading),
    mode: sharesLeft(fading).length > MOST_MARKERS ? "lines" : "lines+markers",
    line: { color: k ? classColour(k) : gradient, width: 1.6 },
    marker: { size: 4 },
  }));
  const yaxis = { rangemode: "tozero", tickformat: ".3~p", automargin: true };
  const margin = { l: 2.6 * unit, r: 0.4 * unit, t: 0.3 * unit, b: 1.3 * unit };
  const xaxis = { showgrid: false, ticksuffix: say("text.steps_back"), showticksuffix: "first" };
  const layout = { still: true, xaxis, yaxis, margin };
  return { data: [...own, ...references], layout };
}

/** @param {ReturnType<typeof figure>["data"][number]} trace */
function keyOf({ name, line }) {
  const style = "dash" in line ? { dot: "dotted", dash: "dashed" }[line.dash] : "solid";
  const stroke = el("i");
  stroke.style.borderTop = `2px ${style} ${line.color}`;
  return el("li", {}, stroke, name);
}

/** A card that is there only for a recurrent network.
 * @param {Lab} lab  @returns {import("./card.js").View} */
export function throughTime(lab) {
  const title = say("text.through_time");
  const [keys, plot] = [el("ul", { class: "legend" }), el("div")];
  const note = el("p", { class: "note" });
  const content = el("div", { class: "charted through-time" }, keys, plot, note);
  const heading = el("h2", { "data-tip": say("text.through_time_tip") }, title);
  content.prepend(el("header", {}, heading, enlargeButton(lab, title, content)));
  const node = el("div", { class: "card" }, content);
  const chart = new Chart(plot, title);
  /** @type {{layers: Fading[], others: Untrained[], setUp: string}} */
  const shown = { layers: [], others: [], setUp: "" };
  const draw = () =>
    chart.draw(() => {
      const drawn = figure(shown.layers, shown.others, lab.state.scene);
      keys.replaceChildren(...drawn.data.map(keyOf));
      return drawn;
    });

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
  const follow = () =>
    pollView(lab, "through_time", EVERY_MS, plot, (layers) => {
      shown.layers = layers ?? [];
      if (layers && lab.state.run) compare(lab.state.run.spec);
      draw();
      const shares = layers ? sharesLeft(layers[0]) : [];
      const left = {
        count: shares.length - 1,
        share: `${Number((100 * (shares.at(-1) ?? 0)).toPrecision(2))}%`,
      };
      setText(note, layers ? say("text.left_after", left) : say("text.nothing_through_time"));
    });
  const start = () => {
    let stopFollowing = () => {};
    const stop = lab.store.watch(
      ({ scene }) => !!scene?.layers.some(isRecurrent),
      (recurrent) => {
        stopFollowing();
        node.hidden = !recurrent;
        stopFollowing = recurrent ? follow() : () => {};
      },
    );
    return () => [stop, stopFollowing].forEach((each) => each());
  };
  return { node, start };
}
