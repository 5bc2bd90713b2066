/** The ways in which a table arrives: chosen, dropped or pasted. The preview loads on first use. */
/** @import {Lab} from "../core/types.js" */
import { el, loadStyle } from "../core/dom.js";
import { say } from "../core/messages.js";
import { openCode } from "../editor/index.js";
import { attempt } from "../files/attempt.js";
import { openFile } from "../files/open.js";
import { filesBelow, isCode } from "./folder.js";
import { folderPicker, picker } from "./picker.js";

const style = () => loadStyle(new URL("./tables.css", import.meta.url));

/** @param {Lab} lab  @param {File} [file] Without one, the run's own table.  @param {string[]} [notes] */
function open(lab, file, notes) {
  if (file && isCode(file.name)) return openCode(lab, [file]);
  if (file && /\.json$/i.test(file.name)) return openFile(lab, file);
  return attempt(lab, say("tables.file_not_opened"), async () => {
    const [{ openPreview }] = await Promise.all([import("./dialog.js"), style()]);
    openPreview(lab, file, notes);
  });
}

/**
 * @param {Lab} lab  @param {string} name
 * @param {AsyncIterable<import("./folder.js").Found> | import("./folder.js").Found[]} files
 */
function openFolder(lab, name, files) {
  return attempt(lab, say("tables.folder_not_opened"), async () => {
    const [{ readFolder }] = await Promise.all([import("./folder-dialog.js"), style()]);
    const table = await readFolder(name, files);
    if (table) await open(lab, table.file, table.notes);
  });
}

/** A file, or a folder, or the folders of several classes. @param {Lab} lab  @param {DataTransfer} dropped */
function openDropped(lab, { items, files }) {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const folders = entries.filter((entry) => entry.isDirectory);
  const hasCode = [...files].some(({ name }) => isCode(name));
  if (hasCode && !folders.length) return openCode(lab, [...files]);
  if (!folders.length) return files[0] && open(lab, files[0]);
  async function* everyFile() {
    for (const folder of folders) yield* filesBelow(folder);
  }
  const name = folders.length > 1 ? say("tables.dropped_folders") : folders[0].name;
  return openFolder(lab, name, everyFile());
}

/** Show again how the run's table is read. @param {Lab} lab */
export const editTable = (lab) => open(lab);

/** @param {Lab} lab */
function takeDrops(lab) {
  const text = say("tables.drop_here");
  const overlay = el(
    "div",
    { class: "drop-overlay", popover: "manual", "aria-hidden": "true" },
    text,
  );
  document.body.append(overlay);
  let depth = 0;
  for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      depth = { dragenter: depth + 1, dragover: depth, dragleave: depth - 1, drop: 0 }[type];
      void style().then(() => overlay.togglePopover(depth > 0));
      if (type === "drop") void openDropped(lab, event.dataTransfer);
    });
  }
}

/** @param {Lab} lab */
export function mountTables(lab) {
  document.body.append(picker, folderPicker);
  folderPicker.addEventListener("change", () => {
    const files = [...(folderPicker.files ?? [])];
    const found = files.map((file) => ({ path: file.webkitRelativePath, file }));
    if (found.length) void openFolder(lab, found[0].path.split("/")[0], found);
    folderPicker.value = "";
  });
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) void open(lab, picker.files[0]);
    picker.value = "";
  });
  takeDrops(lab);
  lab.store.watch(
    (state) => [state.scene?.note],
    ([text]) => text && lab.store.set({ notice: { text, tone: "error" } }),
  );
  addEventListener("paste", ({ target, clipboardData }) => {
    if (lab.state.page === "program") return;
    if (target instanceof Element && target.closest("input, textarea")) return;
    // A spreadsheet also offers a picture of the cells, so their text comes first.
    const text = clipboardData?.getData("text/plain") ?? "";
    const cells = /[\r\n]/.test(text.trim()) && new File([text], say("tables.pasted_cells"));
    const file = cells || clipboardData?.files[0];
    if (file && !file.type.startsWith("image/")) void open(lab, file);
  });
}
