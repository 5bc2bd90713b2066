/** A program and the files beside it, and how more files join them. No DOM. */
import { isNotebook, notebookOf } from "./notebook.js";

/**
 * @typedef {{name: string, text: string, key?: string}} CodeFile A notebook's original is under `key`.
 * @typedef {{name: string, key: string, size: number}} DataFile Its bytes are stored under `key`.
 * @typedef {{main: string, files: (CodeFile | DataFile)[]}} Files `main` is the one that runs.
 */

/** @param {string} name  @param {string} text  @returns {Files} */
export const oneFile = (name, text) => ({ main: name, files: [{ name, text }] });

/** @param {string} text */
export const pastedFile = (text) => oneFile("program.py", text.replace(/\r\n?/g, "\n"));

/** @param {Files} program  @param {string | null} name */
export function textIn({ files }, name) {
  const file = files.find((each) => each.name === name);
  return file && "text" in file ? file.text : undefined;
}

/** As it would be on disk. @param {CodeFile} file  @param {string} [original] */
export const blobOfCode = ({ name, text }, original) =>
  new Blob([isNotebook(name) ? notebookOf(text, original) : text]);

/** @param {Files} a  @param {Files} b */
export const sameFiles = (a, b) =>
  JSON.stringify([a.main, a.files]) === JSON.stringify([b.main, b.files]);

/** @param {Files["files"]} files  @param {string} name */
function isImported(files, name) {
  const module = /(\w+)(?:\/__init__)?\.py$/.exec(name)?.[1];
  const statement = new RegExp(String.raw`^\s*(from|import)\s[\w\s.,]*?\b${module}\b`);
  const imports = (/** @type {string} */ text) => text.split("\n").some((x) => statement.test(x));
  return !!module && files.some((x) => x.name !== name && "text" in x && imports(x.text));
}

/** Of those that no other imports: a notebook, or one named as such, or the longest. @param {Files["files"]} files */
function mainOf(files) {
  const rank = (/** @type {CodeFile} */ { name }) =>
    isImported(files, name) ? 0 : isNotebook(name) || /main|train/i.test(name) ? 2 : 1;
  const code = files.filter((file) => "text" in file);
  return code.sort((a, b) => rank(b) - rank(a) || b.text.length - a.text.length)[0].name;
}

/**
 * Data, and modules that it imports, join the open program. Any other code is a program of its own,
 * and so is the result of replacing a file, so that nothing is ever written over.
 * @param {Files} open  @param {Files["files"]} added  @returns {{program: Files, isNew: boolean}}
 */
export function joined(open, added) {
  const isReplaced = (/** @type {{name: string}} */ file) =>
    added.some((x) => x.name === file.name);
  const files = [...open.files.filter((file) => !isReplaced(file)), ...added];
  /** @param {string} name */
  const belongs = (name) => textIn(open, name) !== undefined || isImported(files, name);
  const code = added.filter((file) => "text" in file);
  if (code.length && !textIn(open, open.main)?.trim()) {
    const rest = files.filter((file) => file.name !== open.main || added.includes(file));
    return { program: { main: mainOf(rest), files: rest }, isNew: open.files.some(isReplaced) };
  }
  if (code.every(({ name }) => belongs(name))) {
    return { program: { main: open.main, files }, isNew: open.files.some(isReplaced) };
  }
  return { program: { main: mainOf(added), files: added }, isNew: true };
}
