/** The sidebar's Network section. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { selectField, stepper } from "../core/fields.js";
import { parameterCount } from "../core/history.js";
import { activationsOf } from "../core/layers.js";
import { paragraph, say } from "../core/messages.js";
import { part, row, section } from "./form.js";
import { activationsIn, allAlike } from "./shape.js";

/** @param {Form} form */
function layersRow(form) {
  const tip = say("setup.hidden_layers_tip");
  const options = { label: say("setup.hidden_layers"), tip, min: 0, max: choices.limits.layers };
  const field = stepper(options, (length) => {
    const { "net.hidden": old, "net.activation": activation } = form.now;
    const last = old.at(-1) ?? choices.defaults["net.hidden"][0];
    const change = { "net.hidden": Array.from({ length }, (_, i) => old[i] ?? last) };
    if (form.now["net.layers"] || !Array.isArray(activation)) return form.reshape(change);
    const names = activationsOf({ ...form.now, ...change });
    form.reshape({ ...change, "net.activation": allAlike(names) ? names[0] : names });
  });
  form.watch((now) => field.show(now["net.hidden"].length));
  return row(options.label, field.node);
}

/** @param {Form} form */
function neuronsRow(form) {
  const tip = say("setup.neurons_tip");
  const field = stepper(
    { label: say("setup.neurons"), tip, min: 1, max: choices.limits.width },
    (width) => form.reshape({ "net.hidden": form.now["net.hidden"].map(() => width) }),
  );
  const node = row(say("setup.neurons"), field.node);
  form.watch(({ "net.hidden": hidden }) => {
    node.hidden = !hidden.length;
    field.show(Math.max(1, ...hidden));
    setText(
      node.children[0],
      allAlike(hidden) ? say("setup.neurons") : say("setup.neurons_widest"),
    );
  });
  return node;
}

/** @param {Form} form */
function activationRow(form) {
  const field = selectField(
    { label: say("setup.activation"), options: choices.activations },
    (name) => form.reshape({ "net.activation": name }),
  );
  field.node.append(
    el("option", { value: "", hidden: true, disabled: true }, say("setup.activation_mixed")),
  );
  const node = row(say("setup.activation"), field.node);
  form.watch((now) => {
    const names = activationsIn(now);
    const shared = choices.activations.find(({ name }) =>
      allAlike([name, names[0] ?? "linear", ...names]),
    );
    node.hidden = !names.length && !now["net.hidden"].length;
    field.show(shared?.name ?? "");
    field.node.dataset.tip = paragraph(say("setup.activation_tip"), shared?.about);
  });
  return node;
}

/** Says why a network is unlikely to learn, and offers the cure. @param {Form} form */
function warning(form) {
  const doubt = () => form.lab.state.scene?.doubt;
  const onclick = () => {
    const cure = doubt()?.cure ?? {};
    if ("net.init" in cure) form.set(cure);
    else form.reshape(cure);
  };
  const text = el("span");
  const button = el("button", {
    class: "chip",
    "data-tip": say("setup.apply_advice_tip"),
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

/** The counts of layers and neurons, or in their place the list of layers. @param {Form} form */
function shapeRows(form) {
  const plain = el(
    "div",
    {},
    part("layers", layersRow(form)),
    part("neurons", neuronsRow(form)),
    part("activation", activationRow(form)),
  );
  const list = part("layers", el("div"));
  form.watch(async () => {
    plain.hidden = form.listsLayers;
    list.hidden = !form.listsLayers;
    if (list.hidden) return;
    const { rows } = await import("./layer-list.js");
    if (!list.childElementCount) list.append(...rows(form));
  });
  return [plain, list];
}

/** @param {Form} form */
export function networkSection(form) {
  const summary = el("span");
  const tip = say("setup.more_network_tip");
  const controls = el(
    "div",
    {},
    ...shapeRows(form),
    part("more-network", warning(form)),
    part(
      "more-network",
      form.more(say("setup.more_network"), tip, () => import("./more-network.js")),
    ),
  );
  const own = el("p", { class: "note" }, say("setup.own_network_note"));
  form.watch((now, { starting, run, scene }) => {
    controls.hidden = summary.hidden = now["data.name"] === "own";
    own.hidden = !controls.hidden;
    if (starting || !run) return;
    const inputs = scene?.input_shape.join("×") ?? form.ends.inputs;
    const columns = scene?.layers.filter((layer) => layer.weights) ?? [];
    const sizes = [inputs, ...columns.map((layer) => layer.shape.join("×"))];
    const count = parameterCount(run.params);
    const shape = sizes.join(" → ");
    const limit = choices.limits.parameters;
    setText(
      summary,
      form.listsLayers || shape.length > 17 ? say("setup.network_summary", { count }) : shape,
    );
    summary.dataset.tip = say("setup.network_summary_tip", { shape, count, limit });
  });
  return section(say("setup.network"), summary, controls, own);
}
