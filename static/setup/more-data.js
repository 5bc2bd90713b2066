/** The other data sets, and the settings of the present one. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { numberField, stepper } from "../core/fields.js";
import { paragraph, say } from "../core/messages.js";
import { FIRST_SETS, TEXT_SETS, builtIn } from "./datasets.js";
import { row } from "./form.js";
import { picturesButton } from "./pictures-button.js";
import { textButton } from "./text-button.js";
import { dataButton } from "./thumbnails.js";

const MOST_WINDOW = 8;

/** @param {Form} form */
function classesRow(form) {
  const max = Math.max(...choices.datasets.map((set) => (set.generated && set.most_classes) || 0));
  const tip = say("setup.classes_tip");
  const field = stepper({ label: say("setup.classes"), tip, min: 2, max }, (classes) => {
    /** @type {number[][]} */
    const points = form.now["data.points"];
    const kept = points.filter((point) => point[2] < classes);
    form.reshape({ "data.classes": classes, "data.points": kept.length ? kept : undefined });
  });
  const node = row(say("setup.classes"), field.node);
  form.watch((now) => {
    const set = builtIn(now["data.name"]);
    node.hidden = !set || set.most_classes === set.classes;
    field.show(now["data.classes"] ?? 2);
  });
  return node;
}

/** How much of a line the network reads at once. @param {Form} form */
function spanRows(form) {
  const context = numberField(
    {
      label: say("text.context"),
      tip: say("text.context_tip"),
      min: 1,
      max: choices.limits.context,
      integer: true,
    },
    (length) => form.set({ "data.context": length }),
  );
  const window = form.number("data.window", {
    label: say("text.window"),
    tip: say("text.window_tip"),
    ...{ min: 1, max: MOST_WINDOW, integer: true },
  });
  const nodes = [row(say("text.context"), context.node), window];
  form.watch((_, { scene }) => {
    nodes[0].hidden = scene?.text?.predicts !== "next";
    window.hidden = scene?.text?.predicts !== "middle";
    context.show(scene?.input_shape[0] ?? 1);
  });
  return nodes;
}

/** @param {Form} form */
export function rows(form) {
  const sets = choices.datasets.map((set) => dataButton(form, set));
  form.watch(() => sets.forEach((set, i) => (set.hidden = i < FIRST_SETS && !form.listsLayers)));
  const size = form.number("data.size", {
    label: say("setup.points"),
    tip: say("setup.points_tip"),
    ...{ min: 0, max: choices.limits.points, integer: true },
  });
  const noise = form.number("data.noise", {
    label: say("setup.noise"),
    tip: say("setup.noise_tip"),
    ...{ min: 0, max: 2 },
  });
  const share = form.number("data.test_share", {
    label: say("setup.test_share"),
    tip: say("setup.test_share_tip"),
    ...{ min: 0, max: 0.9 },
  });
  const redraw = form.reseed("data.seed", say("setup.new_draw"), say("setup.new_draw_tip"));
  const about = el("p", { class: "note" });
  form.watch((now, { scene }) => {
    const set = builtIn(now["data.name"]);
    size.hidden = noise.hidden = !set?.generated;
    share.hidden = redraw.hidden = !!set?.fixed_split;
    setText(redraw, set?.generated ? say("setup.new_draw") : say("setup.new_split"));
    const counts =
      scene && say("setup.split_sizes", { train: scene.train.rows, test: scene.test.rows });
    const name = now["data.name"];
    const other = TEXT_SETS.includes(name) ? say(`text.about_${name}`) : say("setup.own_data_note");
    setText(about, paragraph(set?.about ?? other, counts));
  });
  return [
    el(
      "div",
      { class: "sets named", role: "group", "aria-label": say("setup.more_data_sets") },
      ...sets,
    ),
    el("div", { class: "buttons" }, picturesButton(form, false), textButton(form, false)),
    ...[about, classesRow(form), size, noise, ...spanRows(form), share],
    el("div", { class: "buttons" }, redraw),
  ];
}
