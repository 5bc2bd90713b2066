/** The sidebar's Training section. Everything here keeps the run. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el } from "../core/dom.js";
import { numberField } from "../core/fields.js";
import { say } from "../core/messages.js";
import { part, row, section } from "./form.js";

/** @param {Form} form */
function batchRow(form) {
  // No data has more rows, so "all" stays true when the data changes.
  const everything = choices.limits.table_rows;
  /** @param {number} size */
  const set = (size) => form.lab.set({ "train.batch_size": size });
  const tip = say("setup.batch_size_tip");
  const range = { min: 1, max: everything, integer: true };
  const field = numberField({ label: say("setup.batch_size"), tip, ...range }, set);
  let some = choices.defaults["train.batch_size"];
  const onclick = () => set(all.ariaPressed === "true" ? some : everything);
  const allTip = say("setup.full_batch_tip");
  const attributes = {
    class: "chip",
    "aria-label": say("setup.full_batch_label"),
    "data-tip": allTip,
    onclick,
  };
  const all = el("button", attributes, say("setup.full_batch"));
  form.watch(({ "train.batch_size": size }, { scene }) => {
    const rows = scene?.train.rows ?? everything;
    if (size < rows) some = size;
    all.ariaPressed = String(size >= rows);
    field.show(Math.min(size, rows));
  });
  return row(say("setup.batch_size"), all, field.node);
}

/** @param {Form} form */
export function trainingSection(form) {
  const tip = say("setup.optimizer_tip");
  const options = { label: say("setup.optimizer"), tip, options: choices.optimizers };
  const optimizer = form.menu("train.optimizer", options, (name) => {
    form.lab.set({ "train.optimizer": name });
    form.offerRate(name);
  });
  const moreTip = say("setup.more_training_tip");
  const more = form.more(say("setup.more_training"), moreTip, () => import("./more-training.js"));
  const summary = el("span");
  form.watch((now) => {
    const chosen = choices.schedules.find(({ name }) => name === now["train.schedule"]);
    const schedule =
      chosen && chosen.name !== "constant" && say("setup.schedule_summary", { name: chosen.label });
    const unseen = [now["train.l1"] && "L1", now["train.l2"] && "L2", schedule];
    summary.textContent = unseen.filter(Boolean).join(" · ");
  });
  const rows = [part("optimizer", optimizer), part("batch", batchRow(form))];
  return section(say("setup.training"), summary, ...rows, part("more-training", more));
}
