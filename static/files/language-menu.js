/** Changing the language, by the menu or the address. The page loads again, and brings back its run. */
/** @import {Lab, State} from "../core/types.js" */
/** @import {Autosave} from "./autosave.js" */
import { pageKeys, setPageKey } from "../core/address.js";
import { byId } from "../core/dom.js";
import { language, usualLanguage } from "../core/language.js";
import { say } from "../core/messages.js";
import { openTab } from "../inspect/index.js";
import { carried, carryToNextPage } from "./carried.js";
import { hasWork } from "./entries.js";
import { writeStored } from "./local-storage.js";

const menu = byId("language", HTMLSelectElement);
const folds = () => byId("settings").querySelectorAll("details");

/** @param {Lab} lab  @param {Autosave | undefined} autosave  @param {string} code */
export async function changeLanguage(lab, autosave, code) {
  const reload = () => {
    setPageKey("lang", code === usualLanguage() ? null : code);
    carryToNextPage();
    location.reload();
  };
  lab.pause();
  if ((await autosave?.isStored()) || !lab.moment || !hasWork(lab.moment)) return reload();
  menu.value = language;
  if (pageKeys().has("lang")) setPageKey("lang", language);
  const action = { label: say("files.language_change_anyway"), run: reload };
  lab.store.set({ notice: { text: say("files.language_would_lose_run"), action } });
}

/** @param {State} state */
function viewOf({ page, tab, pick, probe, speed, until, lesson }) {
  // A lesson sets its own breakpoint, and a probe's pass is worked out again.
  const probed = probe && { ...probe, pass: undefined };
  const rest = { pick, probe: probed, ...(!lesson && { until }) };
  const unfolded = [...folds()].map(({ open }) => open);
  return { page, tab, speed, rest, unfolded, focused: document.activeElement === menu };
}

/** Once the run is back, show it as it was in the last language. @param {Lab} lab */
export async function restoreView(lab) {
  const view = carried("view", () => viewOf(lab.state));
  if (!view) return;
  if (view.focused) menu.focus({ preventScroll: true });
  lab.setSpeed(view.speed);
  lab.store.set({ page: view.page });
  await lab.settled();
  lab.store.set(view.rest);
  openTab(view.tab);
  folds().forEach((fold, i) => (fold.open = view.unfolded[i]));
}

/** @param {Lab} lab  @param {Autosave | undefined} autosave */
export function mountLanguageMenu(lab, autosave) {
  menu.addEventListener("change", () => {
    writeStored("language", menu.value);
    changeLanguage(lab, autosave, menu.value);
  });
}
