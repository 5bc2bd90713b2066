/** A notebook is edited as one text, with `# %%` above each cell, as other editors do. No DOM. */
import { newId } from "../files/entries.js";

/** @typedef {{cell_type: string, source: string | string[]}} Cell */

const MARKER = /^# %%(?: \[(markdown|raw)\])?\s*$/;

const BLANK = JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 4 });
const FIRST_MINOR_WITH_IDS = 5;

/** @param {string} kind */
const markerOf = (kind) => (kind === "code" ? "# %%" : `# %% [${kind}]`);

/** @param {string} name */
export const isNotebook = (name) => name.endsWith(".ipynb");

/** @param {Cell} cell */
function textOfCell({ cell_type: kind, source }) {
  const own = [source]
    .flat()
    .join("")
    .split(/\r\n?|\n/);
  const body = kind === "code" ? own : own.map((line) => `# ${line}`.trimEnd());
  // A line of its own that looks like a marker would shift every later cell's number.
  const safe = body.map((line) => (MARKER.test(line) ? `#${line}` : line));
  return [markerOf(kind), ...safe].join("\n");
}

/** It throws if this is no notebook. @param {string} json  @returns {string} */
export const textOfNotebook = (json) => JSON.parse(json).cells.map(textOfCell).join("\n");

/** `after` is how many lines of the text come before the cell's first. @param {string} text */
function cellsOf(text) {
  /** @type {{kind: string, after: number, lines: string[]}[]} */
  const cells = [];
  text.split("\n").forEach((line, k) => {
    const marker = MARKER.exec(line);
    if (marker) cells.push({ kind: marker[1] ?? "code", after: k + 1, lines: [] });
    else if (cells.length) cells[cells.length - 1].lines.push(line);
    else cells.push({ kind: "code", after: 0, lines: [line] });
  });
  return cells;
}

/**
 * A cell that hasn't been edited is the original's, with its outputs and attachments.
 * @param {string} text  @param {string} original The notebook that the text came from.
 */
export function notebookOf(text, original = BLANK) {
  const notebook = JSON.parse(original);
  /** Those that aren't yet used. @type {string[]} */
  const texts = notebook.cells.map(textOfCell);
  const cells = cellsOf(text).map(({ kind, lines }) => {
    const same = texts.indexOf([markerOf(kind), ...lines].join("\n"));
    if (same >= 0) {
      texts[same] = "";
      return notebook.cells[same];
    }
    const source = lines.map((line) => (kind === "code" ? line : line.replace(/^# ?/, "")));
    return {
      cell_type: kind,
      ...(notebook.nbformat_minor >= FIRST_MINOR_WITH_IDS && { id: newId() }),
      metadata: {},
      source: source.join("\n"),
      ...(kind === "code" && { execution_count: null, outputs: [] }),
    };
  });
  return JSON.stringify({ ...notebook, cells }, null, 1);
}

/** The text's line, for one that counts within a cell. @param {string} text */
export function linesOfCells(text) {
  const cells = cellsOf(text);
  return (/** @type {number | null} */ cell, /** @type {number} */ line) =>
    line + (cell ? cells[cell - 1].after : 0);
}
