/** Which run an address leads to: one that the tab had there before, a lesson's, or a link's. */
/** @import {Lab} from "../core/types.js" */
/** @import {Autosave} from "./autosave.js" */
import { linkedLesson, pageKeys, setPageKey } from "../core/address.js";
import { call } from "../core/call.js";
import { isUnchanged } from "../core/history.js";
import { say } from "../core/messages.js";
import { patiently } from "../core/retry.js";
import { sameJson } from "../core/settings.js";
import { leaveLesson, openLesson } from "../lessons/index.js";
import { attempt } from "./attempt.js";
import { convertTab } from "./format-1-tab.js";
import { readPlace } from "./links.js";
import { momentIn, show } from "./open.js";
import { openRecent } from "./recent.js";
import { changeTab, runAtAddress, tab } from "./tab.js";

/** Once the link's run is on screen, offer the one that it displaced. @param {Lab} lab  @param {Autosave} autosave  @param {string} id */
function offerEarlierRun(lab, autosave, id) {
  changeTab({ displaced: id });
  const before = lab.state.history?.spec;
  const action = {
    label: say("files.return_to_own_run"),
    run: () => openRecent(lab, autosave, id),
  };
  const stop = lab.store.watch(
    (state) => state.history?.spec,
    (spec, { notice, lesson, history }) => {
      if (spec === before) return;
      queueMicrotask(stop);
      if (notice || lesson || tab.shown === id) return;
      const holds = () => isUnchanged(lab.state.history, history);
      lab.store.set({ notice: { text: say("files.link_opened_own_kept"), action, holds } });
    },
  );
  // A link to the same set-up replaces nothing, and a run that the user then starts isn't its.
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, stop, { once: true });
}

/** The moment that the address holds. It stays there until the server has read it. @param {Lab} lab  @param {AbortSignal} signal */
async function linkedMoment(lab, signal) {
  const moment = pageKeys().get("moment");
  if (moment === undefined) return undefined;
  const others = location.hash.split("&").filter((pair) => !/^#?moment=/.test(pair));
  const request = { fragment: others.join("&"), moment };
  const reply = await attempt(lab, say("files.link_not_opened"), () =>
    patiently(lab.store, signal, () => call("moment", request, { signal })),
  );
  signal.throwIfAborted();
  setPageKey("moment", null);
  return reply ? momentIn(reply) : undefined;
}

/** A reload, or the browser's Back. @param {Lab} lab  @param {Autosave} autosave  @param {boolean} first  @param {AbortSignal} signal */
async function resume(lab, autosave, first, signal) {
  const lesson = linkedLesson();
  if (first) await convertTab();
  if (first && lesson && tab.own) {
    lab.store.set({ aside: (await autosave.recall(tab.own))?.moment ?? null });
  }
  const id = !pageKeys().has("moment") && !pageKeys().has("at") && runAtAddress(first);
  if (!id) return false;
  if (!first && id === tab.shown && sameJson(lesson, lab.state.lesson?.address)) return true;
  const stored = await autosave.recall(id);
  signal.throwIfAborted();
  if (!stored) lab.store.set({ notice: { text: say("files.run_gone") } });
  if (!stored || (lesson && !sameJson(lesson, stored.entry.lesson))) return false;
  await show(lab, stored.moment, lesson);
  return true;
}

/**
 * It gives true if the address's set-up needn't be started.
 * @param {Lab} lab  @param {Autosave | undefined} autosave
 * @param {boolean} first Whether the page has just loaded.  @param {AbortSignal} signal
 */
export async function visitAddress(lab, autosave, first, signal) {
  const failure = say("files.autosave_not_opened");
  if (autosave && (await attempt(lab, failure, () => resume(lab, autosave, first, signal))))
    return true;
  signal.throwIfAborted();
  const [lesson, linked] = [linkedLesson(), pageKeys().has("moment")];
  if (!lesson) leaveLesson(lab);
  if (!lesson && autosave && tab.worked) offerEarlierRun(lab, autosave, tab.worked);
  const moment = await linkedMoment(lab, signal);
  if (moment) await show(lab, moment, lesson);
  else if (lesson) {
    const place = readPlace(pageKeys().get("at"));
    await openLesson(lab, lesson, (history) => place && { history, ...place });
  }
  return (linked || !!lesson) && !!lab.moment;
}
