/** The file menu, and which run a page opens with: its tab's autosave, or a link's. */
/** @import {Lab} from "../core/types.js" */
import { pageKeys } from "../core/address.js";
import { byId, el } from "../core/dom.js";
import { attempt } from "./attempt.js";
import { Autosave } from "./autosave.js";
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
  const text =
    "Stored runs and tables are deleted from this browser. " +
    "The run on screen is stored again only if you change it.";
  lab.store.set({ notice: { text } });
}

/** @param {Lab} lab  @param {HTMLElement} mark */
function startAutosave(lab, mark) {
  autosave = new Autosave(lab, (error) => {
    if (error && mark.hidden) {
      const cause = error.name === "QuotaExceededError" ? "is full" : "can't be used";
      const text = `Autosave failed: this browser's storage ${cause}. Save a file to keep the run.`;
      const action = { label: "Save a file", run: () => saveFile(lab) };
      lab.store.set({ notice: { text, tone: "error", action } });
    }
    mark.hidden = !error;
  });
  autosave.start();
}

/** @param {Lab} lab */
export function mountFiles(lab) {
  const chooser = el("input", { type: "file", accept: ".json,application/json" });
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) openFile(lab, chooser.files[0]);
    chooser.value = "";
  });
  /** @param {string} name  @param {string} tip  @param {() => Promise<unknown>} act */
  const button = (name, tip, act) => {
    const onclick = () => attempt(lab, `${name} failed.`, act);
    return el("button", { class: "quiet", "data-tip": tip, onclick }, name);
  };
  const tip = "The last autosave failed, so this run may not outlast the tab. Save it as a file.";
  const mark = el("span", { style: "color: var(--danger)", hidden: true, "data-tip": tip });
  mark.append("Not autosaved");
  byId("file-menu").append(
    mark,
    button("Open", "Go on with a run from a saved file.", async () => chooser.click()),
    button("Save", "Download this run, its history and its data, as one file.", () => save(lab)),
    button("Export", "Download the model as code, or its numbers and pictures.", async () =>
      (await import("./export.js")).openExport(lab),
    ),
    button("Share", "Get a link to this set-up, or to this very moment.", async () =>
      (await import("./share.js")).openShare(lab),
    ),
  );
  if (!STORING) return;
  const forgetting =
    "For a shared computer: delete every run and table that this browser autosaved.";
  byId("file-menu").append(button("Forget my data", forgetting, () => forget(lab)));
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
