/** The Code tab: the Python that ran in this stage, with its variables' values. */
/** @import {Method} from "../core/replies.js" */
/** @import {View} from "./types.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { outputShape } from "../core/shapes.js";
import { indexOf } from "../core/tensors.js";
import { wayToPick } from "./explain.js";
import { note } from "./nodes.js";
import { TabRequest, needsBatchNote } from "./request.js";

const request = new TabRequest("code");

/** @param {Method} method  @param {HTMLElement} readout */
function methodNode({ name, tokens, variables }, readout) {
  const seen = new Set();
  const nodes = tokens.map(([kind, text], k) => {
    const value = tokens[k - 1]?.[1] !== "." && Object.hasOwn(variables, text) && variables[text];
    if (!value) return kind === "plain" ? text : el("span", { class: kind }, text);
    const show = () => readout.replaceChildren(el("b", {}, text), " ", value);
    // One stop for each variable keeps the way through by keyboard short.
    const tabindex = seen.has(text) ? -1 : 0;
    seen.add(text);
    const attributes = { class: `${kind} variable`, tabindex, onpointerenter: show, onfocus: show };
    return el("span", attributes, text);
  });
  const owner = el("span", { class: "owner" }, name.split(".").at(-2));
  return el("pre", {}, owner, el("code", {}, ...nodes));
}

/** Long arrays are cut short, but never at the pick. @param {View} view */
function pickedPlace({ pick, snapshot }) {
  if (pick?.kind === "param") return { name: pick.name, index: pick.index };
  return pick?.kind === "value"
    ? { index: indexOf(outputShape(snapshot.scene, pick.layer), pick.index) }
    : {};
}

/** @param {View} view */
export function draw(view) {
  const { snapshot, stage, sample } = view;
  if (!snapshot.trace) return needsBatchNote();
  const reply = request.reply(view, { sample, ...pickedPlace(view) });
  if (stage.phase === "batch") return [note(say("inspect.code_not_run")), wayToPick(view)];
  if (!reply) return [request.pending(view, say("inspect.code_loading"))];
  const ran = reply.stages[snapshot.scene.stages.indexOf(stage) - 1];
  if (!ran?.methods.length) {
    return [note(snapshot.trace.stopped?.message ?? say("inspect.code_no_python"))];
  }
  const readout = el(
    "output",
    { class: "readout" },
    el("span", { class: "note" }, say("inspect.code_hint")),
  );
  const methods = el("div", {}, ...ran.methods.map((method) => methodNode(method, readout)));
  const aside = el("div", { class: "beside" }, wayToPick(view), readout);
  return [el("div", { class: "split code" }, methods, aside)];
}
