/** The ways in which a table arrives: chosen, dropped or pasted. The preview loads on first use. */
/** @import {Lab} from "../core/types.js" */
import { el, loadStyle } from "../core/dom.js";
import { say } from "../core/messages.js";
import { attempt } from "../files/attempt.js";
import { openFile } from "../files/open.js";
import { picker } from "./picker.js";

const style = () => loadStyle(new URL("./tables.css", import.meta.url));

/** @param {Lab} lab  @param {File} [file] Without one, the run's own table. */
function open(lab, file) {
  if (file && /\.json$/i.test(file.name)) return openFile(lab, file);
  return attempt(lab, say("tables.file_not_opened"), async () => {
    const [{ openPreview }] = await Promise.all([import("./dialog.js"), style()]);
    openPreview(lab, file);
  });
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
      if (type === "drop" && event.dataTransfer.files[0])
        void open(lab, event.dataTransfer.files[0]);
    });
  }
}

/** @param {Lab} lab */
export function mountTables(lab) {
  document.body.append(picker);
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
    if (target instanceof Element && target.closest("input, textarea")) return;
    // A spreadsheet also offers a picture of the cells, so their text comes first.
    const text = clipboardData?.getData("text/plain") ?? "";
    const cells = /[\r\n]/.test(text.trim()) && new File([text], say("tables.pasted_cells"));
    const file = cells || clipboardData?.files[0];
    if (file && !file.type.startsWith("image/")) void open(lab, file);
  });
}
