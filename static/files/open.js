/** Putting a saved run on screen. The server checks a file before it replaces the run. */
/** @import {Lab, LessonStep, Moment, Replies} from "../core/types.js" */
import { call } from "../core/call.js";
import { choices } from "../core/choices.js";
import { say } from "../core/messages.js";
import { whileRunStays } from "../core/notices.js";
import { leaveLesson, openLesson } from "../lessons/index.js";
import { attempt } from "./attempt.js";
import { blobOf } from "./save.js";
import { megabytes } from "./sizes.js";
import { cacheFile } from "./table-files.js";

/** Show a run, in its lesson or else outside any. @param {Lab} lab  @param {Moment} moment  @param {LessonStep} [lesson] */
export async function show(lab, moment, lesson) {
  if (!lesson) leaveLesson(lab);
  // This server may not have the lesson, and the run is worth seeing without it.
  else if (await openLesson(lab, lesson, () => moment)) return;
  lab.open(moment);
}

/** @param {Replies["open"]} opened  @returns {Moment} */
export const momentIn = ({ history, step, cursor, sample = 0 }) => ({
  history,
  step,
  cursor,
  sample,
});

/** @param {Lab} lab  @param {File} file */
async function readFile(lab, file) {
  const { name, size } = file;
  const limit = choices.limits.saved_bytes;
  // The browser would send it all before it read the server's refusal.
  if (size > limit) {
    const sizes = { size: megabytes(size), limit: megabytes(limit) };
    throw new Error(say("files.open_too_large", { name, ...sizes }));
  }
  lab.store.set({ notice: { text: say("files.opening", { name }) } });
  const opened = await call("open", { name, file });
  const { table } = opened.spec.data;
  if (table) cacheFile(table.hash, blobOf(JSON.parse(await file.text()).file));
  const undoable = lab.moment && !opened.lesson;
  await show(lab, momentIn(opened), opened.lesson);
  const values = { name, update: opened.step };
  const text = undoable ? say("files.opened_over_run", values) : say("files.opened", values);
  lab.store.set({ notice: { text, holds: whileRunStays(lab) } });
}

/** @param {Lab} lab  @param {File} file */
export const openFile = (lab, file) => attempt(lab, "", () => readFile(lab, file));
