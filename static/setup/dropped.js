/** What a new run has left behind of the user's work, beyond what they asked to change. No DOM. */
/** @import {History, Run, Settings} from "../core/types.js" */
import { askedAt } from "../core/history.js";
import { SHAPE } from "../core/layers.js";
import { listed, say } from "../core/messages.js";
import { flattened, sameJson, settingName } from "../core/settings.js";

/** These are the data itself, or are counted rather than named. */
const UNLISTED = ["data.name", "data.table", "data.x", "data.t", "data.points"];

/**
 * A sentence for each kind of loss, and none if there is no loss.
 * @param {{history: History, run: Run}} before  @param {{history: History, run: Run}} after
 * @param {string[]} known The settings that the user changed, or has been told about.
 */
export function dropped(before, after, known) {
  const [old, now] = [before, after].map(({ run }) => flattened(run.spec));
  // A list of layers and the plain settings stand in for each other.
  const restated = now["net.layers"] || known.some((path) => SHAPE.includes(path)) ? SHAPE : [];
  const paths = Object.keys(askedAt(before.history, before.run.step)).filter(
    (path) =>
      ![...known, ...restated, ...UNLISTED].includes(path) &&
      !(path in after.history.asked) &&
      !sameJson(old[path], now[path]) &&
      // No generated points is what a blank plane means, and not a choice of their number.
      !(path === "data.size" && old[path] === 0),
  );
  const count = old["data.points"].length - now["data.points"].length;
  const edited = before.history.changes.some(({ edit, step }) => edit && step <= before.run.step);
  const sentences = [
    count > 0 && say("setup.dropped_points", { count }),
    paths.length > 0 && say("setup.dropped_settings", { names: listed(paths.map(settingName)) }),
    edited && say("setup.dropped_edits"),
  ].filter((each) => each !== false);
  return sentences.length ? [...sentences, say("setup.dropped_undo")] : [];
}
