/** The file menu, and which run a page opens with: its tab's autosave, or a link's. */
/** @import {Lab} from "../core/types.js" */
import { pageKeys } from "../core/address.js";
import { findTablesWith } from "../core/call.js";
import { byId, el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { attempt } from "./attempt.js";
import { Autosave } from "./autosave.js";
import { tableFile } from "./database.js";
import { save, saveFile } from "./save.js";
import { entry, readSession } from "./tab.js";

/** An embedded lab stores nothing: its tab is another page's. */
export const STORING = window === top && !pageKeys().has("embed");

/** @type {Autosave | undefined} */
let autosave;

/** @param {Lab} lab  @param {File} file */
export function openFile(lab, file) {
  return attempt(lab, "", async () => (await import("./open.js")).openFile(lab, file));
}

/** @param {Lab} lab */
async function forget(lab) {
  await autosave?.forget();
  lab.store.set({ notice: { text: say("files.forgotten") } });
}

/** @param {Lab} lab  @param {HTMLElement} mark */
function startAutosave(lab, mark) {
  autosave = new Autosave(lab, (error) => {
    if (error && mark.hidden) {
      const full = error.name === "QuotaExceededError";
      const text = full
        ? say("files.autosave_storage_full")
        : say("files.autosave_storage_unusable");
      const action = { label: say("files.save_a_file"), run: () => saveFile(lab) };
      lab.store.set({ notice: { text, tone: "error", action } });
    }
    mark.hidden = !error;
  });
  autosave.start();
}

/** @param {Lab} lab */
export function mountFiles(lab) {
  findTablesWith(tableFile);
  const chooser = el("input", { type: "file", accept: ".json,application/json" });
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) openFile(lab, chooser.files[0]);
    chooser.value = "";
  });
  /** @param {string} name  @param {() => Promise<unknown>} act */
  const button = (name, act) => {
    const onclick = () => attempt(lab, say(`files.menu_${name}_failed`), act);
    const tip = say(`files.menu_${name}_tip`);
    return el("button", { class: "quiet", "data-tip": tip, onclick }, say(`files.menu_${name}`));
  };
  const tip = say("files.not_autosaved_tip");
  const mark = el("span", { style: "color: var(--danger)", hidden: true, "data-tip": tip });
  mark.append(say("files.not_autosaved"));
  byId("file-menu").append(
    mark,
    button("open", async () => chooser.click()),
    button("save", () => save(lab)),
    button("export", async () => (await import("./export.js")).openExport(lab)),
    button("share", async () => (await import("./share.js")).openShare(lab)),
  );
  if (!STORING) return;
  byId("file-menu").append(button("forget", () => forget(lab)));
  startAutosave(lab, mark);
}

/** Gives true if it opened a run. @param {Lab} lab  @param {boolean} first Whether the page has just loaded. */
export async function openStored(lab, first) {
  const known = entry() || (first && readSession("slot"));
  const matters = pageKeys().has("moment") || (autosave && (known || autosave.moment));
  if (!matters) {
    autosave?.moveTo();
    return false;
  }
  const opening = async () => (await import("./restore.js")).openFromAddress(lab, first, autosave);
  return (await attempt(lab, "", opening)) === true;
}
