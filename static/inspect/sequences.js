/** What the panel adds for sequences: tokens, their loss, a row of attention, and a sum over time. */
/** @import {Stage} from "../core/types.js" */
/** @import {View} from "./types.js" */
import { el } from "../core/dom.js";
import { short } from "../core/format.js";
import { say } from "../core/messages.js";
import { signColour } from "../core/palette.js";
import { flat, largest, row } from "../core/tensors.js";
import { hasTokenPairs, isRecurrent, placesOfPick, sentenceOf } from "../core/tokens.js";
import { nameOf } from "../diagram/columns.js";
import { sharesFigure } from "./figures.js";
import { equationRow, note, topicNode } from "./nodes.js";
import { TabRequest } from "./request.js";
import { cellFor } from "./selection.js";
import { typeset, typesetIndexed } from "./typeset.js";
import { layerVariables, traced } from "./variables.js";
import { lineNode } from "./worked-line.js";
import { aligned } from "./working.js";

const request = new TabRequest("unrolled");

/** Each token with its number, over its target. @param {View} view */
export function tokensNode({ snapshot: { scene, pass, trace }, sample, lab }) {
  const names = scene.output_names;
  const { tokens, targets } = sentenceOf({ pass, sample }, lab.state.probe?.length);
  const each = !!trace && scene.text?.predicts !== "middle";
  /** @param {string} heading  @param {(string | number | undefined)[]} cells */
  const line = (heading, cells) =>
    el("tr", {}, el("th", { scope: "row" }, heading), ...cells.map((cell) => el("td", {}, cell)));
  const table = el(
    "table",
    { class: "sequence" },
    line("x", tokens),
    line(
      say("text.token"),
      tokens.map((token) => names[token]),
    ),
    each &&
      line(
        say("text.target"),
        tokens.map((_, k) => names[targets[k]]),
      ),
  );
  if (!trace) return topicNode(say("text.batch_prompt"), [table]);
  const values = { number: sample + 1, size: pass.batch.size, target: names[targets[0]] ?? "" };
  const which = each ? say("text.batch_sample", values) : say("text.batch_sample_middle", values);
  return topicNode(say("text.batch"), [table, note(which)]);
}

/** At the loss: one scored token's, its sample's sum, and the batch's mean.
 * @param {View} view  @param {Stage} stage */
export function tokenLossNodes(view, { phase, layer }) {
  const { snapshot, sample, pick } = view;
  const { scene, trace } = snapshot;
  const { losses, output } = traced(snapshot, phase, layer) ?? {};
  if (!trace || !losses || !output) return [];
  const [{ targets }, width] = [sentenceOf({ pass: trace, sample }), scene.output_names.length];
  const own = flat(losses).slice(sample * targets.length, (sample + 1) * targets.length);
  const scored = [...targets.keys()].filter((r) => targets[r] >= 0);
  const picked = pick?.kind === "value" ? Math.floor(pick.index / width) : -1;
  const r = scored.includes(picked) ? picked : scored[0];
  const lossAt = (/** @type {number} */ at) => ({ name: `ℓ[${at}]`, value: own[at] });
  /** @type {import("./types.js").Pick} */
  const right = { kind: "value", layer, index: r * width + targets[r] };
  const value = row(output, sample)[right.index];
  const chance = { name: nameOf(scene, right), value, source: { pick: right } };
  const [N, L] = [trace.batch.scored, Number(trace.loss)];
  const terms = scored.map(lossAt);
  const rest = {
    name: say("inspect.more_samples", { count: trace.batch.size - 1 }),
    value: N * L - terms.reduce((sum, each) => sum + each.value, 0),
  };
  const count = { name: "N", value: N, tip: say("text.scored_count_tip") };
  const all = aligned(trace.batch.size > 1 ? [...terms, rest] : terms);
  /** @param {string} symbol  @param {import("./types.js").Tree} tree
   * @param {import("./working.js").Line} line */
  const rowOf = (symbol, tree, line) =>
    equationRow(typeset({ target: symbol, tree }, {}), lineNode(line, view));
  const rows = [
    rowOf("ℓ", ["neg", ["ln", "y"]], {
      result: lossAt(r),
      tree: value ? ["neg", ["ln", chance]] : null,
    }),
    rowOf("L", ["/", ["sum_k1", "ℓ"], "N"], {
      result: { name: "L", value: L },
      tree: ["/", ["+", ...all], count],
    }),
  ];
  return [topicNode(say("text.loss", { target: scene.output_names[targets[r]] }), rows)];
}

/**
 * The row of attention that is being worked out, as the text itself: each key's token is shaded by
 * its cell, and leads to it.
 * @param {View} view  @param {Stage} stage
 */
export function attentionNodes(view, stage) {
  const { snapshot, sample, lab, follow } = view;
  const [{ scene, pass }, backward] = [snapshot, stage.phase === "backward"];
  const [layer, target] = backward ? [stage.layer - 1, "dx"] : [stage.layer, "y"];
  if (!hasTokenPairs(scene, layer)) return [];
  const { data } = layerVariables(snapshot, stage.layer)[target];
  const index = cellFor(view, stage, target);
  const { head, query, key } = placesOfPick(scene, { kind: "value", layer, index });
  const { tokens } = sentenceOf({ pass, sample }, lab.state.probe?.length);
  if (typeof data !== "object" || query >= tokens.length) return [];
  const names = tokens.map((token) => scene.output_names[token]);
  const cells = row(data, sample).slice(index - key, index - key + query + 1);
  const most = largest(cells) || 1;
  const keys = Array.from(cells, (value, k) => {
    const pick = /** @type {const} */ ({ kind: "value", layer, index: index - key + k });
    const tip = `${backward ? "∂L/∂" : ""}${nameOf(scene, pick)} = ${short(value)}`;
    const onclick = () => follow({ pick });
    const node = el(
      "button",
      { "data-tip": tip, "aria-pressed": `${k === key}`, onclick },
      names[k],
    );
    const share = (60 * Math.abs(value)) / most;
    node.style.background = `color-mix(in srgb, ${signColour(value)} ${share}%, transparent)`;
    return node;
  });
  const said = say(backward ? "text.attention_gradients" : "text.attention_row", {
    head,
    query: names[query],
  });
  return [el("p", { class: "attended" }, el("span", {}, said), ...keys)];
}

/**
 * Going back through a recurrent layer: the picked weight's gradient, or else the largest of Wh's,
 * as a share from each step.
 * @param {View} view  @param {Stage} stage
 */
export function overTimeNodes(view, stage) {
  const [{ snapshot, pick }, { phase, layer }] = [view, stage];
  if (phase !== "backward" || !isRecurrent(snapshot.scene.layers[layer])) return [];
  const variables = layerVariables(snapshot, layer);
  const picked = ["Wx", "b"].find(
    (own) => pick?.kind === "param" && variables[own].param === pick.name,
  );
  const target = `d${picked ?? "Wh"}`;
  const [gradient, index] = [variables[target], cellFor(view, stage, target)];
  const reply = request.reply(view, { layer, name: gradient.param, index });
  if (!reply?.shares || typeof gradient.data !== "object")
    return [request.pending(view, el("span", { class: "soon" }, say("inspect.working_out")))];
  const shares = Array.from(flat(reply.shares), (value, step) => ({
    value,
    name: say("text.step_term", { step }),
  }));
  const used = shares.slice(0, Math.max(1, shares.findLastIndex(({ value }) => value) + 1));
  const result = {
    name: gradient.name({ n: 0, i: 0, j: 0, p: index }),
    value: flat(gradient.data)[index],
    gradient: true,
  };
  const line = lineNode({ result, tree: ["+", ...aligned(used)] }, view);
  const formula = typesetIndexed([target, ["sum_t", ["at", target, "t"]]], variables);
  return [
    topicNode(say("text.over_time"), [equationRow(formula, line)], sharesFigure(used, view, true)),
  ];
}
