/** Files that are picked, dropped or pasted on the Your code page. */
/** @import {Found} from "../tables/folder.js" */
/** @import {Drafts} from "./drafts.js" */
/** @import {Files} from "./files.js" */
import { say } from "../core/messages.js";
import { filesBelow, isCode } from "../tables/folder.js";
import { joined } from "./files.js";
import { isNotebook, textOfNotebook } from "./notebook.js";

const [MOST_FILES, MOST_MEGABYTES] = [300, 100];
const LITTER = /(^|\/)(\.|(__pycache__|__MACOSX|venv|node_modules)\/)/;

/** Files in folders keep their paths. @param {DataTransfer} dropped */
export async function droppedFiles({ items, files }) {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return pickedFiles(files);
  const found = [];
  for (const entry of entries) {
    for await (const each of filesBelow(entry)) {
      if (!LITTER.test(each.path)) found.push(each);
      if (found.length > MOST_FILES) return found;
    }
  }
  return found;
}

/** @param {FileList | File[] | null} files  @returns {Found[]} */
export const pickedFiles = (files) => [...(files ?? [])].map((file) => ({ path: file.name, file }));

/** @param {Found} found  @param {(file: File) => Promise<string>} decode */
async function codeOf({ path, file }, decode) {
  const read = await file.text();
  if (!isNotebook(path)) {
    const text = /[\ufffd\0]/.test(read) ? await decode(file) : read;
    return text.replace(/\r\n?/g, "\n");
  }
  try {
    return textOfNotebook(read);
  } catch {
    throw new Error(say("editor.not_a_notebook", { name: path }));
  }
}

/**
 * It gives what to tell the user.
 * @param {Drafts} drafts  @param {Found[]} found
 * @param {(file: File) => Promise<string>} decode For code that isn't UTF-8.
 */
export async function addFiles(drafts, found, decode) {
  const megabytes = found.reduce((sum, { file }) => sum + file.size, 0) / 1e6;
  if (found.length > MOST_FILES || megabytes > MOST_MEGABYTES) {
    throw new Error(say("editor.too_much", { files: MOST_FILES, megabytes: MOST_MEGABYTES }));
  }
  // Code is read first, so that a bad notebook is refused before anything is stored.
  const texts = await Promise.all(found.map((x) => (isCode(x.path) ? codeOf(x, decode) : null)));
  /** @type {Files["files"]} */
  const added = [];
  for (const [k, { path: name, file }] of found.entries()) {
    const text = texts[k];
    if (text === null) added.push({ name, key: await drafts.keepData(file), size: file.size });
    else if (isNotebook(name)) added.push({ name, text, key: await drafts.keepData(file) });
    else added.push({ name, text });
  }
  const { program, isNew } = joined(drafts.draft, added);
  if (isNew) drafts.begin(program);
  else drafts.change(program);
  const values = { name: program.main, count: added.length };
  const opened = added.some(({ name }) => name === program.main);
  return opened ? say("editor.opened", values) : say("editor.added", values);
}
