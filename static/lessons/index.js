/** Lessons and the tour. */
/** @import {Lab, LessonStep, State} from "../core/types.js" */
import { byId, el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { carried } from "../files/carried.js";
import { isEmbedded, readStored, writeStored } from "../files/local-storage.js";
import { LessonPanel } from "./panel.js";

/** @type {LessonPanel} */
let panel;
/** Whether the page is being turned to for a step, which needs no list. */
let forStep = false;

/** @param {Lab} lab */
export function mountLessons(lab) {
  panel = new LessonPanel(lab);
  let wasOpen = false;
  lab.store.watch(
    (state) => state.page === "lessons",
    (open) => {
      const left = wasOpen;
      wasOpen = open;
      if (left) panel.leave();
      else if (open && !forStep) panel.showList();
    },
  );
  warnOfPlantedMistake(lab);
  const stop = carried("tour", () => document.getElementById("tour")?.dataset.stop);
  const offered = carried("tour offer", () => !!document.getElementById("tour-offer"));
  if (stop) import("./tour.js").then(({ startTour }) => startTour(Number(stop)));
  else if (offered || (!readStored("visited") && !isEmbedded())) offerTour();
}

/**
 * Open a step. If there is none such, the list says why.
 * @param {Lab} lab  @param {LessonStep} address  @param {import("./panel.js").Resume} resume
 */
export function openLesson(lab, address, resume) {
  forStep = true;
  lab.store.set({ page: "lessons" });
  forStep = false;
  return panel.showStep(address, resume);
}

/** Leave the lessons for a run that is about to be shown. @param {Lab} lab */
export function leaveLesson({ store }) {
  if (store.state.page !== "lessons") return;
  store.set({ page: "network" });
  store.set({ notice: null });
}

/** No control shows a planted mistake, so away from its lesson it is said in words. @param {Lab} lab */
function warnOfPlantedMistake(lab) {
  /** @param {State} state */
  const holds = ({ run, page, starting, travelling }) =>
    !!run?.spec.net.slip && page !== "lessons" && !starting && travelling === null;
  const action = {
    label: say("lessons.mend_planted_mistake"),
    run: () => lab.set({ "net.slip": undefined }),
  };
  const notice = { text: say("lessons.planted_mistake"), action, holds };
  lab.store.watch(holds, (planted) => planted && lab.store.set({ notice }));
}

function offerTour() {
  writeStored("visited", true);
  const onclick = async () => (await import("./tour.js")).startTour();
  const tip = say("lessons.tour_offer_tip");
  const attributes = { id: "tour-offer", class: "chip", "data-tip": tip, onclick };
  byId("pages").after(el("button", attributes, say("lessons.tour_offer")));
}
