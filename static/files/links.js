/** The links that Share gives. Each throws a CallError if what it should hold doesn't fit. */
/** @import {Shown} from "../core/lab.js" */
/** @import {Lab, OpenLesson} from "../core/types.js" */
import { fragmentFor, lessonKeys, setUpFragment } from "../core/address.js";
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { say } from "../core/messages.js";
import { flattened } from "../core/settings.js";
import { sameRun } from "../lessons/position.js";

/** @param {ReturnType<typeof fragmentFor>} address */
function linkTo({ fragment, omitted }) {
  if (omitted.length) {
    const isTable = omitted.includes("data.table");
    const message = isTable
      ? say("files.share_table_too_large")
      : say("files.share_data_too_large");
    throw new CallError("too_large", message, false);
  }
  // An address with no fragment would bring back a tab's own run.
  return new URL(`#${fragment || "data.name=spiral"}`, location.href).href;
}

/** @param {Lab} lab */
export const setUpLink = (lab) => linkTo(setUpFragment(lab));

/** @param {Shown} shown  @param {OpenLesson | null} lesson */
export async function momentLink({ history, run, cursor, sample }, lesson) {
  const keys = lessonKeys(lesson);
  // The lesson's file fixes its own run, and the reader's copy must be that run to be marked.
  if (lesson && sameRun(history, lesson.history)) {
    return linkTo(fragmentFor({}, [...keys, ["at", [run.step, cursor, sample].join(".")]]));
  }
  // Every setting is spelled out, so that the link outlasts a change of defaults.
  const spelled = Object.entries(flattened(run.spec)).filter(
    ([path, value]) => value.length !== 0 || ["net.hidden", "net.layers"].includes(path),
  );
  const settings = Object.fromEntries(spelled);
  linkTo(fragmentFor(settings));
  const { moment } = await call("share", { run, cursor, sample });
  return linkTo(fragmentFor(settings, [...keys, ["moment", moment]]));
}

/** The place in a lesson's run that a link's `at` names. @param {string} [text] */
export function readPlace(text = "") {
  if (!/^\d{1,9}(\.\d{1,9}){2}$/.test(text)) return undefined;
  const [step, cursor, sample] = text.split(".").map(Number);
  return { step, cursor, sample };
}
