/** The list of lessons, and how far this browser's learner has come in each. */
/** @import {ListedLesson} from "../core/replies.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { writeStored, readStored } from "./storage.js";

/** The last step finished, by lesson. @returns {Map<string, number>} */
const progress = () => new Map(Object.entries(readStored("lessons") ?? {}));

/** @param {string} name  @param {number} step */
export function noteProgress(name, step) {
  const all = progress();
  all.set(name, Math.max(step, all.get(name) ?? 0));
  writeStored("lessons", Object.fromEntries(all));
}

/** @param {ListedLesson} lesson  @param {number} number  @param {(name: string, step: number) => void} open */
function entry({ name, title, summary, steps = 1, problem }, number, open) {
  if (problem) return el("li", { class: "fault" }, problem);
  const finished = progress().get(name) ?? 0;
  const done = finished >= steps;
  const onclick = () => open(name, done ? 1 : finished + 1);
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
