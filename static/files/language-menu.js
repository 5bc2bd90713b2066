/** Changing the language, by the menu or the address. The page loads again, and brings back its run. */
/** @import {Lab} from "../core/types.js" */
/** @import {Autosave} from "./autosave.js" */
import { pageKeys, setPageKey } from "../core/address.js";
import { byId } from "../core/dom.js";
import { language } from "../core/language.js";
import { say } from "../core/messages.js";
import { hasWork } from "./entries.js";
import { writeStored } from "./local-storage.js";

const menu = byId("language", HTMLSelectElement);

/** @param {Lab} lab  @param {Autosave | undefined} autosave  @param {string} code */
export async function changeLanguage(lab, autosave, code) {
  const reload = () => {
    setPageKey("lang", code);
    location.reload();
  };
  lab.pause();
  if ((await autosave?.isStored()) || !lab.moment || !hasWork(lab.moment)) return reload();
  menu.value = language;
  if (pageKeys().has("lang")) setPageKey("lang", language);
  const action = { label: say("files.language_change_anyway"), run: reload };
  lab.store.set({ notice: { text: say("files.language_would_lose_run"), action } });
}

/** @param {Lab} lab  @param {Autosave | undefined} autosave */
export function mountLanguageMenu(lab, autosave) {
  menu.addEventListener("change", () => {
    writeStored("language", menu.value);
    changeLanguage(lab, autosave, menu.value);
  });
}
