/** Extra inputs, each layer's own settings, normalising and shortcuts, the loss, first weights and dropout. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { numberField, selectField } from "../core/fields.js";
import { parameterCount } from "../core/history.js";
import { activationsOf, everyLayer, layersOf } from "../core/layers.js";
import { paragraph, say } from "../core/messages.js";
import { flat } from "../core/tensors.js";
import { builtIn } from "./datasets.js";
import { row } from "./form.js";
import { allAlike, kindsIn } from "./shape.js";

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
    node.hidden = !!now["net.layers"] || hidden.length < 2 || i >= hidden.length;
    if (node.hidden) return;
    width.show(hidden[i]);
    activation.show(activationsOf(now)[i]);
  });
  return node;
}

/** @param {Form} form */
function normRow(form) {
  const norms = choices.layers.filter((each) => each.normalises);
  const options = [{ name: "none", label: say("setup.norm_none") }, ...norms];
  const field = selectField({ label: say("setup.norm"), options }, (norm) => form.wish({ norm }));
  field.node.append(
    el("option", { value: "", hidden: true, disabled: true }, say("setup.norm_mixed")),
  );
  const node = row(say("setup.norm"), field.node);
  node.classList.add("stacked");
  form.watch((now) => {
    const [kinds, depth] = [kindsIn(now, norms), now["net.hidden"].length];
    const shared =
      kinds.length === depth && allAlike(kinds) && norms.find(({ name }) => name === kinds[0]);
    node.hidden = !depth;
    field.node.dataset.tip = paragraph(say("setup.norm_tip"), shared && shared.about);
    // The list that is starting is the one from before the wish.
    if (!form.lab.state.starting) field.show(shared ? shared.name : kinds.length ? "" : "none");
  });
  return node;
}

/** @param {Form} form */
function shortcutsRow(form) {
  const onchange = () => form.wish({ shortcuts: box.checked });
  /** @type {HTMLInputElement} */
  const box = el("input", { type: "checkbox", "data-tip": say("setup.shortcuts_tip"), onchange });
  const node = el("label", { class: "row" }, el("span", {}, say("setup.shortcuts")), box);
  form.watch((now, { starting }) => {
    node.hidden = !now["net.hidden"].length;
    if (!starting) box.checked = everyLayer(layersOf(now)).some((layer) => layer.layers);
  });
  return node;
}

/** @param {Form} form */
function plainButton(form) {
  const onclick = () => {
    const { "net.hidden": hidden, "net.activation": names } = form.now;
    const activation = allAlike([names].flat()) ? [names].flat()[0] : names;
    form.reshape({ "net.layers": undefined, "net.hidden": hidden, "net.activation": activation });
  };
  const attributes = { "data-tip": say("setup.back_to_plain_tip"), onclick };
  const node = el(
    "div",
    { class: "buttons" },
    el("button", attributes, say("setup.back_to_plain")),
  );
  form.watch((now) => (node.hidden = !now["net.layers"]));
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
  const list = form.more(
    say("setup.layer_list"),
    say("setup.layer_list_tip"),
    () => import("./layer-list.js"),
  );
  const shape = el(
    "div",
    {},
    ...layers,
    normRow(form),
    shortcutsRow(form),
    list,
    plainButton(form),
  );
  form.watch(() => (shape.hidden = form.listsLayers));
  return [shape, parameterNote(form), extraInputs(form), lossRow(form), dropout, init, reseed];
}
