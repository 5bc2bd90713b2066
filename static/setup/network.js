/** The sidebar's Network section. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { selectField, stepper } from "../core/fields.js";
import { whole } from "../core/format.js";
import { activationsOf, doubtAbout, parameterCount } from "./advice.js";
import { part, row, section } from "./form.js";
import { allAlike, sizesOf } from "./shape.js";

/** @param {Form} form */
function layersRow(form) {
  const tip =
    "Layers of neurons between the input and the scores. With none, borders are straight.";
  const options = { label: "Hidden layers", tip, min: 0, max: choices.limits.layers };
  const field = stepper(options, (length) => {
    const { "net.hidden": old, "net.activation": activation } = form.now;
    const last = old.at(-1) ?? choices.defaults["net.hidden"][0];
    const change = { "net.hidden": Array.from({ length }, (_, i) => old[i] ?? last) };
    if (!Array.isArray(activation)) return form.reshape(change);
    const names = activationsOf({ ...form.now, ...change });
    form.reshape({ ...change, "net.activation": allAlike(names) ? names[0] : names });
  });
  form.watch((now) => field.show(now["net.hidden"].length));
  return row(options.label, field.node);
}

/** @param {Form} form */
function neuronsRow(form) {
  const tip =
    "Neurons in each hidden layer. If layers differ, this shows the widest and sets them all.";
  const field = stepper({ label: "Neurons", tip, min: 1, max: choices.limits.width }, (width) =>
    form.reshape({ "net.hidden": form.now["net.hidden"].map(() => width) }),
  );
  const node = row("Neurons", field.node);
  form.watch(({ "net.hidden": hidden }) => {
    node.hidden = !hidden.length;
    field.show(Math.max(1, ...hidden));
    setText(node.children[0], allAlike(hidden) ? "Neurons" : "Neurons, most");
  });
  return node;
}

/** @param {Form} form */
function activationRow(form) {
  const field = selectField({ label: "Activation", options: choices.activations }, (name) =>
    form.reshape({ "net.activation": name }),
  );
  field.node.append(el("option", { value: "", hidden: true, disabled: true }, "Mixed"));
  const node = row("Activation", field.node);
  form.watch((now) => {
    const names = activationsOf(now);
    const shared = choices.activations.find(({ name }) => allAlike([name, ...names]));
    node.hidden = !names.length;
    field.show(shared?.name ?? "");
    field.node.dataset.tip = `The bend that each hidden neuron gives its sum. ${shared?.about ?? ""}`;
  });
  return node;
}

/** Says why a network is unlikely to learn, and offers the cure. @param {Form} form */
function warning(form) {
  const doubt = () => doubtAbout(choices, form.now, form.ends);
  const onclick = () => {
    const cure = doubt()?.cure ?? {};
    if ("net.init" in cure) form.lab.set(cure);
    else form.reshape(cure);
  };
  const text = el("span");
  const button = el("button", {
    class: "chip",
    "data-tip": "Start again with this change.",
    onclick,
  });
  const node = el("p", { class: "note warning", role: "status", hidden: true }, text, button);
  form.watch((_, { starting }) => {
    if (starting) return;
    const found = doubt();
    node.hidden = !found;
    setText(text, found?.text ?? "");
    setText(button, found?.label ?? "");
  });
  return node;
}

/** @param {Form} form */
export function networkSection(form) {
  const summary = el("span");
  const tip =
    "Extra inputs, each layer's own size and activation, the loss, first weights and dropout.";
  const controls = el(
    "div",
    {},
    part("layers", layersRow(form)),
    part("neurons", neuronsRow(form)),
    part("activation", activationRow(form)),
    part("more-network", warning(form)),
    part(
      "more-network",
      form.more("Inputs, loss, first weights", tip, () => import("./more-network.js")),
    ),
  );
  const own = el("p", { class: "note" }, "Your code makes this network. Change it there.");
  form.watch((now, { starting }) => {
    controls.hidden = summary.hidden = now["data.name"] === "own";
    own.hidden = !controls.hidden;
    if (starting) return;
    const sizes = sizesOf(form);
    const count = `${whole(parameterCount(sizes))} parameters`;
    const shape = sizes.join(" → ");
    setText(summary, shape.length > 17 ? count : shape);
    summary.dataset.tip = `${shape}: ${count}, of at most ${whole(choices.limits.parameters)}.`;
  });
  return section("Network", summary, controls, own);
}
