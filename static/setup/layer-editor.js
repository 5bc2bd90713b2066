/** The controls of the list of layers. What they offer follows from the table of kinds. */
/** @import {Listed} from "../core/layers.js" */
/** @import {LayerShape} from "../core/replies.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { numberField } from "../core/fields.js";
import { everyLayer } from "../core/layers.js";
import { say } from "../core/messages.js";
import { bringIntoView } from "../core/scroll.js";
import * as edits from "./layer-edits.js";

/** @typedef {(layers: Listed[]) => edits.Edited} Edit */

const KINDS = [
  ...choices.layers,
  ...choices.activations.map((each) => ({ ...each, fields: [], holds: false })),
];

/** @param {string} name */
export const kindOf = (name) => KINDS.find((kind) => kind.name === name) ?? KINDS[0];

/** It is like the last of its kind, if there is one. @param {string} kind  @param {Listed[]} layers */
export function newLayer(kind, layers) {
  const like = everyLayer(layers).findLast((layer) => layer.kind === kind);
  const needed = kindOf(kind).fields.filter((field) => field.required);
  return { kind, ...Object.fromEntries(needed.map(({ name, usual }) => [name, usual])), ...like };
}

/** @param {Listed} layer  @param {number} place  @param {(edit: Edit) => void} apply */
function actions(layer, place, apply) {
  /** @param {string} text  @param {string} name  @param {Edit} edit */
  const action = (text, name, edit, tip = name) => {
    const onclick = () => apply(edit);
    return el("button", { class: "chip", "aria-label": name, "data-tip": tip, onclick }, text);
  };
  const unwrap = say("setup.unwrap_layer");
  const unwrapTip = say("setup.unwrap_layer_tip");
  const wrapping = layer.layers
    ? [action(unwrap, unwrap, (all) => edits.withUnwrapped(all, place), unwrapTip)]
    : KINDS.filter((kind) => kind.holds).map(({ name, label }) =>
        action(
          say("setup.wrap_layer"),
          say("setup.wrap_layer_in", { holder: label }),
          (all) => edits.withWrapped(all, place, name),
          say("setup.wrap_layer_tip", { holder: label }),
        ),
      );
  return el(
    "div",
    { class: "chips" },
    action("↑", say("setup.move_layer_up"), (all) => edits.withMoved(all, place, -1)),
    action("↓", say("setup.move_layer_down"), (all) => edits.withMoved(all, place, 1)),
    ...wrapping,
    action("✕", say("setup.remove_layer"), (all) => edits.withRemoved(all, place)),
  );
}

/**
 * What opens under the chosen layer.
 * @param {Listed} layer  @param {number} place  @param {string} name
 * @param {(edit: Edit) => void} apply
 */
export function layerEditor(layer, place, name, apply) {
  const fields = kindOf(layer.kind).fields.map((key) => {
    const words = {
      label: say("setup.layer_key", { layer: name, key: key.label }),
      tip: key.about,
    };
    const field = numberField({ ...words, min: key.min, max: key.max, integer: true }, (value) =>
      apply((all) => edits.withOptions(all, place, { [key.name]: value })),
    );
    return { key, field, node: el("label", {}, el("span", {}, key.label), field.node) };
  });
  const weights = el("p", { class: "note" });
  /** @param {Listed} now  @param {LayerShape} [made] It knows what the layer left to a default. */
  const show = (now, made) => {
    const given = { ...made?.window, ...now };
    for (const { key, field } of fields) field.show(Reflect.get(given, key.name) ?? key.usual);
    setText(weights, made?.weights ? say("setup.layer_weights", { count: made.weights }) : "");
  };
  const parts = [...fields.map(({ node }) => node), weights, actions(layer, place, apply)];
  return { node: el("div", { class: "layer-editor" }, ...parts), show };
}

/** A button that opens into one for each kind. @param {(kind: string) => void} add */
export function adder(add) {
  /** @param {boolean} open */
  const show = (open) => {
    [kinds.hidden, button.ariaExpanded] = [!open, String(open)];
    if (open) bringIntoView(kinds);
  };
  const attributes = {
    "data-tip": say("setup.add_layer_tip"),
    onclick: () => show(!!kinds.hidden),
  };
  const plus = el("span", { "aria-hidden": "true" }, "+ ");
  const button = el("button", attributes, plus, say("setup.add_layer"));
  const chips = KINDS.filter((kind) => !kind.holds).map(({ name, label, about }) => {
    const onclick = () => {
      show(false);
      button.focus();
      add(name);
    };
    return el("button", { class: "chip", "data-tip": about, onclick }, label);
  });
  const kinds = el("div", { role: "group", "aria-label": say("setup.kind_to_add") }, ...chips);
  show(false);
  return el("div", { class: "adding" }, button, kinds);
}
