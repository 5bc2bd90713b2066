/** The list of lessons, and how far this browser's learner has come in each. */
/** @import {ListedLesson} from "../core/replies.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { readStored, writeStored } from "../files/local-storage.js";

/** The steps that are finished, by lesson. @returns {Map<string, number[]>} */
function progress() {
  /** @type {[string, number[] | number][]} */
  const stored = Object.entries(readStored("lessons") ?? {});
  // Format 1 kept only the last one.
  return new Map(stored.map(([name, done]) => [name, Array.isArray(done) ? done : upTo(done)]));
}

/** @param {number} last */
const upTo = (last) => Array.from({ length: last }, (_, i) => i + 1);

/** @param {string} name  @param {number} step */
export function noteProgress(name, step) {
  const all = progress();
  all.set(name, [...new Set(all.get(name)).add(step)]);
  writeStored("lessons", Object.fromEntries(all));
}

/** @param {ListedLesson} lesson  @param {number} number  @param {(name: string, step: number) => void} open */
function entry({ name, title, summary, steps = 1, problem }, number, open) {
  if (problem) return el("li", { class: "fault" }, problem);
  const taken = new Set(progress().get(name));
  const left = upTo(steps).filter((step) => !taken.has(step));
  const [finished, done] = [steps - left.length, !left.length];
  const onclick = () => open(name, left[0] ?? 1);
  const badge = el("i", { class: done && "done", "aria-hidden": "true" }, done ? "✓" : number);
  const standing = done
    ? say("lessons.progress_done")
    : finished > 0 && say("lessons.progress", { finished, steps });
  const heading = el("span", {}, el("b", {}, title), standing && el("small", {}, ` ${standing}`));
  const about = el("span", { class: "note" }, summary);
  return el("li", {}, el("button", { "data-lesson": name, onclick }, badge, heading, about));
}

/** @param {ListedLesson[]} lessons  @param {(name: string, step: number) => void} open */
export function listOf(lessons, open) {
  /** @param {string} title  @param {ListedLesson[]} some */
  const group = (title, some) =>
    some.length
      ? [
          el("h2", { tabindex: -1 }, title),
          el("ol", { class: "lesson-list" }, ...some.map((each, i) => entry(each, i + 1, open))),
        ]
      : [];
  const [own, builtIn] = [true, false].map((is) => lessons.filter((each) => each.own === is));
  const onclick = async () => (await import("./tour.js")).startTour();
  const tip = say("lessons.tour_start_tip");
  return [
    ...group(say("lessons.list_from_teacher"), own),
    ...group(say("lessons.list_built_in"), builtIn),
    el("p", { class: "note" }, say("lessons.list_note")),
    el("button", { class: "chip", "data-tip": tip, onclick }, say("lessons.tour_start")),
  ];
}
