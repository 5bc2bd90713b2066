/** The sidebar's Training section. Everything here keeps the run. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el } from "../core/dom.js";
import { numberField } from "../core/fields.js";
import { part, row, section } from "./form.js";

/** @param {Form} form */
function batchRow(form) {
  // No data has more rows, so "all" stays true when the data changes.
  const everything = choices.limits.table_rows;
  /** @param {number} size */
  const set = (size) => form.lab.set({ "train.batch_size": size });
  const tip = "How many samples each update averages over. More gives a steadier gradient.";
  const range = { min: 1, max: everything, integer: true };
  const field = numberField({ label: "Batch size", tip, ...range }, set);
  let some = choices.defaults["train.batch_size"];
  const onclick = () => set(all.ariaPressed === "true" ? some : everything);
  const allTip = "Use all the training data in every update.";
  const attributes = {
    class: "chip",
    "aria-label": "All in one batch",
    "data-tip": allTip,
    onclick,
  };
  const all = el("button", attributes, "All");
  form.watch(({ "train.batch_size": size }, { scene }) => {
    const rows = scene?.train.rows ?? everything;
    if (size < rows) some = size;
    all.ariaPressed = String(size >= rows);
    field.show(Math.min(size, rows));
  });
  return row("Batch size", all, field.node);
}

/** @param {Form} form */
export function trainingSection(form) {
  const tip = "The rule that turns gradients into an update.";
  const options = { label: "Optimiser", tip, options: choices.optimizers };
  const optimizer = form.menu("train.optimizer", options, (name) => {
    form.lab.set({ "train.optimizer": name });
    form.offerRate(name);
  });
  const moreTip = "Penalties on large weights, and a rate that changes as training goes on.";
  const more = form.more("Regularisation, schedule", moreTip, () => import("./more-training.js"));
  const summary = el("span");
  form.watch((now) => {
    const schedule = now["train.schedule"] !== "constant" && now["train.schedule"];
    const unseen = [now["train.l1"] && "L1", now["train.l2"] && "L2", schedule];
    summary.textContent = unseen.filter(Boolean).join(" · ");
  });
  const rows = [part("optimizer", optimizer), part("batch", batchRow(form))];
  return section("Training", summary, ...rows, part("more-training", more));
}
