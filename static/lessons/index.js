/** Lessons and the tour. Only the tour's offer is loaded before one of them is opened. */
/** @import {Lab} from "../core/types.js" */
/** @import {LessonPanel} from "./panel.js" */
import { pageKeys } from "../core/address.js";
import { byId, el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { writeStored, readStored } from "./storage.js";

/** @type {LessonPanel | undefined} */
let panel;

/** @param {Lab} lab */
async function panelOf(lab) {
  const { LessonPanel } = await import("./panel.js");
  return (panel ??= new LessonPanel(lab));
}

/** @param {Lab} lab */
export function mountLessons(lab) {
  const failed = () =>
    lab.store.set({ page: "network", notice: { text: say("lessons.not_loaded"), tone: "error" } });
  lab.store.watch(
    (state) => state.page === "lessons",
    (open) => {
      if (!open) panel?.leave();
      else if (!pageKeys().has("lesson")) panelOf(lab).then((opened) => opened.showList(), failed);
    },
  );
  warnOfPlantedMistake(lab);
  if (!readStored("visited") && !pageKeys().has("embed")) offerTour();
}

/** Open the lesson that the address names. It gives false if it names none. @param {Lab} lab */
export async function openLinkedLesson(lab) {
  const keys = pageKeys();
  const name = keys.get("lesson");
  if (name === undefined) {
    if (panel?.inLesson) lab.store.set({ page: "network" });
    return false;
  }
  lab.store.set({ page: "lessons" });
  return (await panelOf(lab)).showStep(name, Math.trunc(Number(keys.get("step"))) || 1);
}

/** No control shows a planted slip, so away from its lesson it is said in words. @param {Lab} lab */
function warnOfPlantedMistake(lab) {
  const notice = {
    text: say("lessons.planted_mistake"),
    action: {
      label: say("lessons.mend_planted_mistake"),
      run: () => lab.set({ "net.slip": undefined }),
    },
  };
  lab.store.watch(
    ({ run, page, starting, travelling }) =>
      !!run?.spec.net.slip && page !== "lessons" && !starting && travelling === null,
    (planted) => {
      if (planted) lab.store.set({ notice });
      else if (lab.state.notice === notice) lab.store.set({ notice: null });
    },
  );
}

function offerTour() {
  writeStored("visited", true);
  const onclick = async () => (await import("./tour.js")).startTour();
  const tip = say("lessons.tour_offer_tip");
  const attributes = { id: "tour-offer", class: "chip", "data-tip": tip, onclick };
  byId("pages").after(el("button", attributes, say("lessons.tour_offer")));
}
