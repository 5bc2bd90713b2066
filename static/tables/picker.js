/** The hidden input through which a table's file is chosen. */
import { el } from "../core/dom.js";

export const picker = el("input", { type: "file", id: "table-file", hidden: true });
export const chooseFile = () => picker.click();

export const folderPicker = el("input", {
  type: "file",
  id: "picture-folder",
  webkitdirectory: true,
  hidden: true,
});
export const chooseFolder = () => folderPicker.click();
