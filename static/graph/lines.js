/** How a program's lines stand at one of its steps. No DOM. */
/** @import {Listing, ListedStep} from "../core/replies.js" */
import { say } from "../core/messages.js";

/**
 * What each line shows once `step` has run. A line that was ever wrong stays so.
 * @param {(ListedStep | null)[]} steps  @param {number} step  @param {number | null} culprit
 */
function marksAt(steps, step, culprit) {
  /** @type {Map<number, string>} */
  const marks = new Map();
  steps.forEach((each, k) => {
    if (!each) return;
    const before = marks.get(each.line);
    if (k > step) marks.set(each.line, before ?? "ahead");
    else if (k === culprit) marks.set(each.line, "first");
    else if (before !== "first" && before !== "wrong")
      marks.set(each.line, each.mark ?? before ?? "");
  });
  return marks;
}

/** @param {string} mark */
export const markLabel = (mark) => (mark && mark !== "ahead" ? say(`graph.mark_${mark}`) : "");

/**
 * `focus` is the line to keep in view.
 * @param {Listing} listing  @param {number} step  @param {number} [asked] Else the step's own file.
 */
export function linesAt({ steps, culprit, findings }, step, asked) {
  // With no step to stand on, the line that was found wrong is still pointed at.
  const stray = culprit === null ? findings[0] : undefined;
  const place = steps[step] ?? stray ?? steps[1];
  const file = asked ?? place?.file ?? 0;
  const here = steps.map((each) => (each?.file === file ? each : null));
  const [marks, now] = [marksAt(here, step, culprit), here[step]];
  const stepped = new Set(marks.keys());
  if (stray?.file === file) marks.set(stray.line, "first");
  const isCurrent = (/** @type {number} */ line) =>
    !!now && now.line <= line && line <= now.last_line;
  return { file, marks, stepped, isCurrent, focus: place?.file === file ? place.line : undefined };
}

/**
 * The next time that a line runs, or else the first.
 * @param {Listing} listing  @param {number} after  @param {number} file  @param {number} line
 * @returns {number | undefined}
 */
export function stepOfLine({ steps }, after, file, line) {
  const runs = steps.flatMap((each, k) => (each?.file === file && each.line === line ? [k] : []));
  return runs.find((step) => step > after) ?? runs[0];
}
