/** The other data sets, and the settings of the present one. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { stepper } from "../core/fields.js";
import { whole } from "../core/format.js";
import { FIRST_SETS, builtIn } from "./datasets.js";
import { row } from "./form.js";
import { dataButton } from "./thumbnails.js";

/** @param {Form} form */
function classesRow(form) {
  const max = Math.max(...choices.datasets.map((set) => (set.generated && set.most_classes) || 0));
  const tip = "How many classes there are. Each has an output of its own.";
  const field = stepper({ label: "Classes", tip, min: 2, max }, (classes) => {
    /** @type {number[][]} */
    const points = form.now["data.points"];
    const kept = points.filter((point) => point[2] < classes);
    form.reshape({ "data.classes": classes, "data.points": kept.length ? kept : undefined });
  });
  const node = row("Classes", field.node);
  form.watch((now) => {
    const set = builtIn(now["data.name"]);
    node.hidden = !set || set.most_classes === set.classes;
    field.show(now["data.classes"] ?? 2);
  });
  return node;
}

/** @param {Form} form */
export function rows(form) {
  const sets = choices.datasets.slice(FIRST_SETS).map((set) => dataButton(form, set));
  const size = form.number("data.size", {
    label: "Points",
    tip: "How many points to generate, for training and testing together. Use 0 to keep only those that you drew.",
    ...{ min: 0, max: choices.limits.points, integer: true },
  });
  const noise = form.number("data.noise", {
    label: "Noise",
    tip: "How far points stray from their pattern. With more, there is more to overfit.",
    ...{ min: 0, max: 2 },
  });
  const share = form.number("data.test_share", {
    label: "Test share",
    tip: "The share of the data that is kept out of training, to judge the network on.",
    ...{ min: 0, max: 0.9 },
  });
  const redraw = form.reseed(
    "data.seed",
    "New draw",
    "Draw the data and its test share again, from another seed.",
  );
  const about = el("p", { class: "note" });
  form.watch((now, { scene }) => {
    const set = builtIn(now["data.name"]);
    size.hidden = noise.hidden = !set?.generated;
    setText(redraw, set?.generated ? "New draw" : "New split");
    const counts =
      scene && `${whole(scene.train.rows)} to train on, ${whole(scene.test.rows)} to test.`;
    setText(
      about,
      `${set?.about ?? "This data is your own, so it has no size or noise to set."} ${counts ?? ""}`,
    );
  });
  return [
    el("div", { class: "sets named", role: "group", "aria-label": "More data sets" }, ...sets),
    ...[about, classesRow(form), size, noise, share],
    el("div", { class: "buttons" }, redraw),
  ];
}
