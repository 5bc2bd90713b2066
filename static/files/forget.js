/**
 * Forget my data. Its time goes into local storage, which every tab hears of and checks before it
 * writes. Each then loads afresh, so that nothing in its memory can bring the data back.
 */
/** @import {Lab} from "../core/types.js" */
import { el } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { language, usualLanguage } from "../core/language.js";
import { say } from "../core/messages.js";
import { attempt } from "./attempt.js";
import { clearDatabase, tidy } from "./database.js";
import { CODE_DATABASE, SINCE, announceForget, isForgotten } from "./local-storage.js";
import { missedForget, writeSession } from "./tab.js";

/** The language is none of the user's data, and the notice must be readable. @param {object | null} state */
function clearAddress(state) {
  const kept = language === usualLanguage() ? "" : `#lang=${language}`;
  history.replaceState(state, "", location.pathname + location.search + kept);
}

function loadAfresh() {
  writeSession("tab", null);
  clearAddress({ forgotten: true });
  location.reload();
}

/** @param {Lab} lab */
async function forget(lab) {
  lab.pause();
  announceForget();
  indexedDB.deleteDatabase(CODE_DATABASE); // It is carried out once every tab has let go of it.
  await clearDatabase();
  loadAfresh();
}

/** It can't be undone, so it is asked for twice. @param {Lab} lab */
export function askToForget(lab) {
  const confirm = () => {
    dialog.close();
    attempt(lab, say("files.menu_forget_failed"), () => forget(lab));
  };
  const dialog = openDialog(
    say("files.menu_forget"),
    el("p", {}, say("files.forget_about")),
    el(
      "footer",
      {},
      el("button", { autofocus: true, onclick: () => dialog.close() }, say("files.forget_cancel")),
      el("button", { class: "primary", onclick: confirm }, say("files.menu_forget")),
    ),
  );
  dialog.classList.add("files");
}

/** Obey a Forget from any tab, and say so afterwards. @param {Lab} lab */
export function watchForget(lab) {
  // Tidying drops whatever this tab wrote in the instant before it heard.
  const check = () => isForgotten() && tidy().then(loadAfresh, loadAfresh);
  addEventListener("storage", check);
  document.addEventListener("visibilitychange", check);
  if (missedForget) writeSession("tab", null);
  // The address of a run that the tab comes back to may hold its data. A new link is left alone.
  const clearForgottenAddress = () => {
    const { forgotten, run, since = 0 } = history.state ?? {};
    if (!forgotten && !(run && since < SINCE)) return;
    clearAddress(null);
    lab.store.set({ notice: { text: say("files.forgotten") } });
  };
  addEventListener("hashchange", clearForgottenAddress);
  clearForgottenAddress();
}
