/** The list of recent runs, from which the user can go back to any. */
/** @import {Lab} from "../core/types.js" */
/** @import {Autosave} from "./autosave.js" */
/** @import {Entry} from "./entries.js" */
import { choices } from "../core/choices.js";
import { el } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { precise } from "../core/format.js";
import { say } from "../core/messages.js";
import { builtIn } from "../setup/datasets.js";
import { attempt } from "./attempt.js";
import { tidy } from "./database.js";
import { KEPT_DAYS, MOST_RUNS } from "./entries.js";
import { show } from "./open.js";
import { tab } from "./tab.js";

/** @param {Lab} lab  @param {Autosave} autosave  @param {string} id */
export function openRecent(lab, autosave, id) {
  return attempt(lab, say("files.autosave_not_opened"), async () => {
    if (id === tab.shown) return;
    const stored = await autosave.recall(id);
    if (!stored) throw new Error(say("files.run_gone"));
    await show(lab, stored.moment, stored.entry.lesson);
    if (lab.state.page === "compare") lab.store.set({ page: "network" });
  });
}

/** @param {Entry["summary"]} summary */
function dataName({ data, file }) {
  if (data === "own") return say("files.recent_own_model");
  return file ?? builtIn(data)?.label ?? say("files.recent_own_data");
}

/** @param {Entry["summary"]} summary */
function setUpText({ data, hidden, optimizer, rate }) {
  const name = choices.optimizers.find((each) => each.name === optimizer)?.label ?? optimizer;
  const values = { optimizer: name, rate: precise(rate), hidden: hidden.join("-") };
  if (data === "own") return say("files.recent_training", values);
  return hidden.length
    ? say("files.recent_network", values)
    : say("files.recent_no_hidden", values);
}

/** What this tab is doing with it. @param {Entry} entry */
function role({ id, lesson }) {
  if (id === tab.shown) return say("files.recent_on_screen");
  if (id === tab.own || id === tab.displaced) return say("files.recent_put_aside");
  if (tab.pins.includes(id)) return say("files.recent_pinned");
  return lesson && say("files.recent_in_lesson", { ...lesson });
}

/** @param {Entry} entry  @param {() => void} onclick */
function row(entry, onclick) {
  const { summary, at } = entry;
  const { updates: count, loss } = summary;
  const progress =
    loss === null
      ? say("files.recent_updates", { count })
      : say("files.recent_updates_and_loss", { count, loss: precise(loss, 2) });
  const time = new Date(at).toLocaleString(document.documentElement.lang, {
    weekday: "short",
    hour: "numeric",
    minute: "2-digit",
  });
  const tag = role(entry);
  const button = el(
    "button",
    { onclick, "aria-current": entry.id === tab.shown && "true" },
    el("span", {}, el("b", {}, dataName(summary)), " ", tag && el("small", {}, tag)),
    el("span", {}, progress),
    el("span", { class: "note" }, setUpText(summary)),
    el("time", { class: "note", datetime: new Date(at).toISOString() }, time),
  );
  return el("li", {}, button);
}

/** Those with work in them, and a lesson's once trained. Of the copies of one run, this tab's stands for all. @param {Entry[]} entries */
function distinctRuns(entries) {
  const listed = entries.filter((entry) => entry.listed || entry.summary.updates > 0);
  const mine = [tab.shown, tab.own, tab.displaced, ...tab.pins];
  const preferred = [...mine.flatMap((id) => listed.filter((each) => each.id === id)), ...listed];
  return listed.filter(
    (entry) => entry === preferred.find((each) => each.fingerprint === entry.fingerprint),
  );
}

/** @param {Lab} lab  @param {Autosave} autosave */
export async function openRecentList(lab, autosave) {
  lab.pause();
  autosave.flush();
  const rows = distinctRuns(await tidy()).map((entry) =>
    row(entry, () => {
      dialog.close();
      openRecent(lab, autosave, entry.id);
    }),
  );
  const dialog = openDialog(
    say("files.menu_recent"),
    el("p", { class: "note" }, say("files.recent_kept", { runs: MOST_RUNS, days: KEPT_DAYS })),
    rows.length ? el("ol", {}, ...rows) : el("p", {}, say("files.recent_none")),
  );
  dialog.classList.add("recent-runs");
}
