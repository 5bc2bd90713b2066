/** The File menu and Share, and the autosave behind them. */
/** @import {Lab} from "../core/types.js" */
import { followAddress } from "../core/address.js";
import { findTablesWith } from "../core/call.js";
import { byId, el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { reviewNotice } from "../core/notices.js";
import { attempt } from "./attempt.js";
import { Autosave } from "./autosave.js";
import { tableFile } from "./database.js";
import { openExport } from "./export.js";
import { askToForget, watchForget } from "./forget.js";
import { changeLanguage, mountLanguageMenu, restoreView } from "./language-menu.js";
import { isEmbedded } from "./local-storage.js";
import { dropMenu } from "./menu.js";
import { openFile } from "./open.js";
import { openRecentList } from "./recent.js";
import { save, saveFile } from "./save.js";
import { openShare } from "./share.js";
import { watchTab } from "./tab.js";
import { visitAddress } from "./visit.js";

/** @type {Autosave | undefined} */
let autosave;

/** @param {Lab} lab */
function startAutosave(lab) {
  const tip = say("files.not_autosaved_tip");
  const mark = el("span", { style: "color: var(--danger)", hidden: true, "data-tip": tip });
  mark.append(say("files.not_autosaved"));
  byId("file-menu").append(mark);
  autosave = new Autosave(lab, (error) => {
    if (mark.hidden === !error) return;
    mark.hidden = !error;
    if (!error) return reviewNotice(lab.store);
    const full = error.name === "QuotaExceededError";
    const text = full ? say("files.autosave_storage_full") : say("files.autosave_storage_unusable");
    const action = { label: say("files.save_a_file"), run: () => saveFile(lab) };
    lab.store.set({ notice: { text, tone: "error", action, holds: () => !mark.hidden } });
  });
  watchForget(lab);
  autosave.start();
  watchTab();
}

/** @param {Lab} lab  @param {Autosave | undefined} autosave */
function fileMenu(lab, autosave) {
  const chooser = el("input", { type: "file", accept: ".json,application/json" });
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) openFile(lab, chooser.files[0]);
    chooser.value = "";
  });
  /** @param {string} name  @param {() => Promise<unknown>} act */
  const item = (name, act) => ({
    name,
    label: say(`files.menu_${name}`),
    about: say(`files.menu_${name}_tip`),
    act: () => attempt(lab, say(`files.menu_${name}_failed`), act),
  });
  const items = [
    item("open", async () => chooser.click()),
    autosave && item("recent", () => openRecentList(lab, autosave)),
    item("save", () => save(lab)),
    item("export", () => openExport(lab)),
    autosave && item("forget", async () => askToForget(lab)),
  ].filter((each) => each !== undefined);
  return dropMenu("file-actions", say("files.menu"), say("files.menu_tip"), items);
}

/** @param {Lab} lab */
export function mountFiles(lab) {
  findTablesWith(tableFile);
  if (!isEmbedded()) startAutosave(lab);
  mountLanguageMenu(lab, autosave);
  const onclick = () => attempt(lab, say("files.menu_share_failed"), () => openShare(lab));
  const share = { class: "quiet", "data-tip": say("files.menu_share_tip"), onclick };
  byId("file-menu").append(fileMenu(lab, autosave), el("button", share, say("files.share")));
}

/** Open the run that the address leads to, now and whenever it changes. @param {Lab} lab */
export async function openAddresses(lab) {
  await followAddress(
    lab,
    (first, signal) => visitAddress(lab, autosave, first, signal),
    (code) => changeLanguage(lab, autosave, code),
  );
  restoreView(lab);
}
