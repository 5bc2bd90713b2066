/** Which run an address leads to, in a tab that has a past or a link that has a moment. */
/** @import {Lab, Moment} from "../core/types.js" */
/** @import {Autosave} from "./autosave.js" */
/** @import {Note} from "./tab.js" */
import { pageKeys } from "../core/address.js";
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { say } from "../core/messages.js";
import { replayRequest } from "../core/replay.js";
import { attempt } from "./attempt.js";
import { storeRun, storedRun, tableFile } from "./database.js";
import { mergedHistory } from "./merge-history.js";
import { FORMAT } from "./moments.js";
import { openLink, show } from "./open.js";
import { entry, readSession, wasReloaded } from "./tab.js";

/** @param {string} slot  @returns {Note | null} */
function noteFor(slot) {
  const note = readSession("note");
  return note?.slot === slot && note.format === FORMAT ? note : null;
}

/** The later of the database's record and the closing page's note. @param {string} slot */
async function latestMoment(slot) {
  const note = noteFor(slot);
  const stored = await storedRun(slot).catch(() => undefined); // The note may do without it.
  if (stored && stored.format > FORMAT) throw new Error(say("files.autosave_too_new"));
  if (!note || (stored && stored.at > note.at)) return stored?.moment;
  const noted = note.moment.history;
  const history = stored ? mergedHistory(noted, stored.moment.history, note.last) : noted;
  return history.checkpoints.length ? { ...note.moment, history } : undefined;
}

/** This page's note will replace the last one, so that goes into the database. @param {string} slot */
async function storeNote(slot) {
  const moment = noteFor(slot) && (await latestMoment(slot));
  if (moment) await storeRun(slot, { moment });
}

/** Gives true if the slot had a run. @param {Lab} lab  @param {string} slot */
async function restore(lab, slot) {
  const moment = await latestMoment(slot);
  if (!moment) return false;
  const { table } = moment.history.spec.data;
  if (table) await tableFile(table.hash); // Cached now, in case another tab empties the database.
  // The server may have lower limits now, or another model. If it is only away, the lab waits.
  const request = replayRequest(moment.history, moment.step);
  await call("replay", {
    ...request,
    step: request.checkpoint.step,
    views: { sample: true },
  }).catch((error) => {
    if (!(error instanceof CallError && error.passing)) throw error;
  });
  show(lab, moment);
  return true;
}

/** Once the link's run is on screen, offer the one that it displaced. @param {Lab} lab  @param {Moment | undefined} before  @param {() => void} run */
function offerEarlierRun(lab, before, run) {
  const text = before?.step
    ? say("files.link_opened_own_kept_at", { update: before.step })
    : say("files.link_opened_own_kept");
  const stop = lab.store.watch(
    (state) => state.history?.spec,
    (spec, { notice }) => {
      if (spec === before?.history.spec || !spec) return;
      queueMicrotask(stop);
      if (!notice)
        lab.store.set({ notice: { text, action: { label: say("files.return_to_own_run"), run } } });
    },
  );
  // A link to the same set-up replaces nothing, and a run that the user then starts isn't its.
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, stop, { once: true });
}

/** A reload, or the browser's Back. @param {Lab} lab  @param {import("./tab.js").Entry} known  @param {boolean} first */
async function resume(lab, { slot, worked }, first) {
  if (worked && (await attempt(lab, say("files.autosave_not_opened"), () => restore(lab, slot))))
    return true;
  const setUp = first && readSession("set-up");
  if (setUp?.slot !== slot || lab.state.notice) return false;
  lab.start(setUp.asked); // The address may not have caught up with it.
  return true;
}

/** Gives true if it opened a run. @param {Lab} lab  @param {boolean} first  @param {Autosave} [autosave] */
export async function openFromAddress(lab, first, autosave) {
  const [before, last] = [autosave?.moment, autosave && first && readSession("slot")];
  const bare = last && !location.hash && { slot: last, worked: true };
  const linked = pageKeys().has("moment") || pageKeys().has("lesson");
  const known = autosave && !linked && (entry() || bare);
  // A duplicated tab has its twin's entries, and must not write to its twin's slot.
  autosave?.moveTo(known && (!first || wasReloaded()) ? known.slot : undefined);
  if (known) return resume(lab, known, first);

  const recover = async () => {
    if (!(await restore(lab, last))) throw new Error(say("files.autosave_gone"));
  };
  if (last) {
    attempt(lab, say("files.earlier_run_not_stored"), () => storeNote(last));
    offerEarlierRun(lab, undefined, () => attempt(lab, say("files.autosave_not_opened"), recover));
  }
  if (before && !pageKeys().has("lesson")) offerEarlierRun(lab, before, () => lab.open(before));
  if (!pageKeys().has("moment")) return false;
  const failure = say("files.link_not_opened");
  const worked = await attempt(lab, failure, () => openLink(lab).then(() => true));
  return worked === true || !first;
}
