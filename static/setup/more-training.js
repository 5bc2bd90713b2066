/** Penalties, clipping and the schedule. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { numberField } from "../core/fields.js";
import { paragraph, say } from "../core/messages.js";
import { row } from "./form.js";

/** 0 stands for no clipping. @param {Form} form */
function clippingRow(form) {
  const options = { label: say("setup.clip"), tip: say("setup.clip_tip"), min: 0, max: 1e6 };
  const field = numberField(options, (length) => form.set({ "train.clip": length || null }));
  form.watch((now) => field.show(now["train.clip"] ?? 0));
  return row(options.label, field.node);
}

/** @param {Form} form */
export function rows(form) {
  const range = { min: 0, max: 1e6 };
  const l1 = form.number("train.l1", {
    label: say("setup.l1"),
    tip: say("setup.l1_tip"),
    ...range,
  });
  const l2 = form.number("train.l2", {
    label: say("setup.l2"),
    tip: say("setup.l2_tip"),
    ...range,
  });
  const schedule = form.menu("train.schedule", {
    label: say("setup.schedule"),
    tip: say("setup.schedule_tip"),
    options: choices.schedules,
  });
  const period = form.number("train.period", {
    label: say("setup.period"),
    tip: say("setup.period_tip"),
    ...{ min: 1, max: 1e9, integer: true },
  });
  const about = el("p", { class: "note" });
  form.watch((now) => {
    const chosen = choices.schedules.find(({ name }) => name === now["train.schedule"]);
    period.hidden = about.hidden = chosen?.name === "constant";
    const first = say("setup.first_period", { end: now["train.period"] });
    setText(about, paragraph(chosen?.about, first));
  });
  return [l1, l2, clippingRow(form), schedule, period, about];
}
