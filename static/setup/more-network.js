/** Extra inputs, each layer's own settings, the loss, first weights and dropout. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { numberField, selectField } from "../core/fields.js";
import { parameterCount } from "../core/history.js";
import { say } from "../core/messages.js";
import { flat } from "../core/tensors.js";
import { builtIn } from "./datasets.js";
import { row } from "./form.js";
import { activationsOf, allAlike } from "./shape.js";

/** @param {Form} form */
function extraInputs(form) {
  const chips = choices.features.map(({ name, label, coordinates }) => {
    const onclick = () => {
      const wanted = choices.features
        .map((each) => each.name)
        .filter((each) => form.now["data.features"].includes(each) !== (each === name));
      form.reshape({ "data.features": wanted.length ? wanted : undefined });
    };
    const tip = say("setup.extra_input_tip", { feature: label });
    const chip = el("button", { class: "chip", "data-tip": tip, onclick }, label);
    form.watch((now) => {
      chip.hidden = coordinates > (builtIn(now["data.name"])?.inputs ?? 0);
      chip.ariaPressed = String(now["data.features"].includes(name));
    });
    return chip;
  });
  const group = el(
    "div",
    { class: "chips", role: "group", "aria-label": say("setup.extra_inputs") },
    ...chips,
  );
  const node = row(say("setup.extra_inputs"), group);
  node.classList.add("stacked");
  form.watch((now) => (node.hidden = !builtIn(now["data.name"])?.generated));
  return node;
}

/** @param {Form} form  @param {number} i */
function layerRow(form, i) {
  const layer = i + 1;
  const range = { min: 1, max: choices.limits.width, integer: true };
  const width = numberField(
    { label: say("setup.layer_neurons", { layer }), tip: say("setup.layer_neurons_tip"), ...range },
    (value) => form.reshape({ "net.hidden": form.now["net.hidden"].with(i, value) }),
  );
  const tip = say("setup.layer_activation_tip");
  const activation = selectField(
    { label: say("setup.layer_activation", { layer }), tip, options: choices.activations },
    (value) => {
      const names = activationsOf(form.now).with(i, value);
      form.reshape({ "net.activation": allAlike(names) ? value : names });
    },
  );
  const node = row(say("setup.layer", { layer }), width.node, activation.node);
  node.classList.add("layer");
  form.watch((now) => {
    const hidden = now["net.hidden"];
    node.hidden = hidden.length < 2 || i >= hidden.length;
    if (node.hidden) return;
    width.show(hidden[i]);
    activation.show(activationsOf(now)[i]);
  });
  return node;
}

/** @param {Form} form */
function lossRow(form) {
  const tip = say("setup.loss_tip");
  const node = form.menu("net.loss", { label: say("setup.loss"), tip, options: choices.losses });
  node.classList.add("stacked");
  const why = el("p", { class: "note" }, say("setup.losses_unavailable"));
  node.append(why);
  form.watch((_, { scene }) => {
    const targets = scene?.task === "regression" ? flat(scene.train.labels) : [];
    why.hidden = targets.every((t) => t >= 0 && t <= 1);
    node.querySelectorAll("option").forEach((option, i) => {
      option.disabled = !why.hidden && choices.losses[i].probabilities;
    });
  });
  return node;
}

/** @param {Form} form */
function parameterNote(form) {
  const limit = choices.limits.parameters;
  const node = el("p", { class: "note" });
  form.watch((_, { run }) => {
    const used = parameterCount(run?.params ?? {});
    setText(node, say("setup.parameters_used", { used, limit }));
  });
  return node;
}

/** @param {Form} form */
export function rows(form) {
  const layers = Array.from({ length: choices.limits.layers }, (_, i) => layerRow(form, i));
  const init = form.menu("net.init", {
    label: say("setup.first_weights"),
    tip: say("setup.first_weights_tip"),
    options: choices.inits,
  });
  const dropout = form.number("net.dropout", {
    label: say("setup.dropout"),
    tip: say("setup.dropout_tip"),
    ...{ min: 0, max: 0.99 },
  });
  form.watch((now) => (dropout.hidden = !now["net.hidden"].length));
  const tip = say("setup.new_weights_tip");
  const reseed = el(
    "div",
    { class: "buttons" },
    form.reseed("net.seed", say("setup.new_weights"), tip),
  );
  return [...layers, parameterNote(form), extraInputs(form), lossRow(form), dropout, init, reseed];
}
