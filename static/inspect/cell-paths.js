/** The chain rule through maps and sequences: a few strong paths, which the server finds. */
/** @import {Hop} from "../core/replies.js" */
/** @import {Chain} from "./chain.js" */
/** @import {Filled, Pick, View} from "./types.js" */
import { say } from "../core/messages.js";
import { cursorOf } from "../core/stages.js";
import { nameOf } from "../diagram/columns.js";
import { calculate } from "./calculator.js";
import { TabRequest } from "./request.js";
import { aligned } from "./working.js";

const request = new TabRequest("paths");

/** Its term is named by where it arrives, and leads to that number's working.
 * @param {View} view  @param {Hop} hop */
function stepOf({ snapshot: { scene } }, { layer, index, slope }) {
  /** @type {Pick} */
  const pick = layer < scene.layers.length ? { kind: "value", layer, index } : { kind: "loss" };
  const source = { pick, cursor: cursorOf(scene, "forward", layer) };
  const term = { value: slope, name: `→ ${nameOf(scene, pick)}`, source };
  return { term, pick: pick.kind === "value" ? pick : undefined };
}

/**
 * @param {View & {pick: Pick & {kind: "param"}}} view
 * @returns {Chain | HTMLElement} Or what to show until the paths have come.
 */
export function cellChain(view) {
  const { snapshot, sample, pick } = view;
  const reply = request.reply(view, { name: pick.name, index: pick.index, sample });
  if (!reply) return request.pending(view, say("inspect.paths_measuring"));
  const paths = reply.paths.map((path) => {
    const hops = path.map((hop) => stepOf(view, hop));
    return { hops, product: /** @type {Filled} */ (["*", ...hops.map(({ term }) => term)]) };
  });
  const [name, others] = [nameOf(snapshot.scene, pick), snapshot.pass.batch.size - 1];
  const share = { value: reply.share, name: say("inspect.sample_term", { number: sample + 1 }) };
  const rest = {
    value: reply.total - reply.share,
    name: say("inspect.more_samples", { count: others }),
  };
  const result = { value: reply.total, name: `∂L/∂${name}`, gradient: true };
  const listed = calculate(["+", 0, ...paths.map(({ product }) => product)]);
  return {
    sentences: [say(paths.length ? "inspect.paths_by_cell" : "inspect.paths_none", { name })],
    ...{ paths, share },
    unlisted: paths.length
      ? [{ value: reply.share - listed, name: say("inspect.other_paths") }]
      : [],
    batch: [{ result, tree: ["+", ...aligned(others ? [share, rest] : [share])] }],
  };
}
