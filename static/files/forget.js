/**
 * Forget my data. Its time goes into local storage, which every tab hears of and checks before it
 * writes. Each then loads afresh, so that nothing in its memory can bring the data back.
 */
/** @import {Lab} from "../core/types.js" */
import { say } from "../core/messages.js";
import { clearDatabase, tidy } from "./database.js";
import { announceForget, isForgotten } from "./local-storage.js";
import { missedForget, writeSession } from "./tab.js";

function clearTab() {
  writeSession("tab", null);
  history.replaceState({ forgotten: true }, "", location.pathname + location.search);
}

function loadAfresh() {
  clearTab();
  location.reload();
}

/** @param {Lab} lab */
export async function forget(lab) {
  lab.pause();
  announceForget();
  await clearDatabase();
  loadAfresh();
}

/** Obey a Forget from any tab, and say so afterwards. @param {Lab} lab */
export function watchForget(lab) {
  // Tidying drops whatever this tab wrote in the instant before it heard.
  const check = () => isForgotten() && tidy().then(loadAfresh, loadAfresh);
  addEventListener("storage", check);
  document.addEventListener("visibilitychange", check);
  // The address of a run that the tab comes back to may hold its data. A new link is left alone.
  if (missedForget && history.state?.run) clearTab();
  else if (missedForget) writeSession("tab", null);
  if (!history.state?.forgotten) return;
  history.replaceState(null, "");
  lab.store.set({ notice: { text: say("files.forgotten") } });
}
