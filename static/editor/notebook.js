/** A notebook is edited as one text, with `# %%` above each cell, as other editors do. No DOM. */

const MARKER = /^# %%(?: \[(markdown|raw)\])?\s*$/;

/** @param {string} name */
export const isNotebook = (name) => name.endsWith(".ipynb");

/** It throws if this is no notebook. @param {string} json */
export function textOfNotebook(json) {
  /** @type {{cell_type: string, source: string | string[]}[]} */
  const cells = JSON.parse(json).cells;
  const lines = cells.flatMap(({ cell_type: kind, source }) => {
    const own = [source]
      .flat()
      .join("")
      .split(/\r\n?|\n/);
    const body = kind === "code" ? own : own.map((line) => `# ${line}`.trimEnd());
    // A line of its own that looks like a marker would shift every later cell's number.
    const safe = body.map((line) => (MARKER.test(line) ? `#${line}` : line));
    return [kind === "code" ? "# %%" : `# %% [${kind}]`, ...safe];
  });
  return lines.join("\n");
}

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

/** @param {string} text */
export function notebookOf(text) {
  const cells = cellsOf(text).map(({ kind, lines }) => ({
    cell_type: kind,
    metadata: {},
    source: lines.map((line) => (kind === "code" ? line : line.replace(/^# ?/, ""))).join("\n"),
    ...(kind === "code" && { execution_count: null, outputs: [] }),
  }));
  return JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 }, null, 1);
}

/** The text's line, for one that counts within a cell. @param {string} text */
export function linesOfCells(text) {
  const cells = cellsOf(text);
  return (/** @type {number | null} */ cell, /** @type {number} */ line) =>
    line + (cell ? cells[cell - 1].after : 0);
}
