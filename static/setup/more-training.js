/** Penalties and the schedule. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { whole } from "../core/format.js";

/** @param {Form} form */
export function rows(form) {
  const range = { min: 0, max: 1e6 };
  const l1 = form.number("train.l1", {
    label: "L1 penalty",
    tip: "Adds this × Σ|W| to the loss, which drives weights to zero. Try 0.0001.",
    ...range,
  });
  const l2 = form.number("train.l2", {
    label: "L2 penalty",
    tip: "Adds this × ΣW²/2 to the loss, which keeps weights small. Try 0.001.",
    ...range,
  });
  const schedule = form.menu("train.schedule", {
    label: "Schedule",
    tip: "The share of the slider's rate that is in force as training goes on.",
    options: choices.schedules,
  });
  const period = form.number("train.period", {
    label: "Period",
    tip: "The schedule's length, in updates.",
    ...{ min: 1, max: 1e9, integer: true },
  });
  const about = el("p", { class: "note" });
  form.watch((now) => {
    const chosen = choices.schedules.find(({ name }) => name === now["train.schedule"]);
    period.hidden = about.hidden = chosen?.name === "constant";
    const updates = whole(now["train.period"]);
    setText(about, `${chosen?.about} The first period is from update 0 to ${updates}.`);
  });
  return [l1, l2, schedule, period, about];
}
