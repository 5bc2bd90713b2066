import assert from "node:assert/strict";
import { test } from "node:test";

import { joined, oneFile } from "../../static/editor/files.js";
import { linesOfCells, notebookOf, textOfNotebook } from "../../static/editor/notebook.js";

const cells = [
  { cell_type: "markdown", source: ["# XOR\n", "\n", "%%"] },
  { cell_type: "code", source: "" },
  { cell_type: "code", source: ["a = 1\n", "# %%\n", "b = 2"] },
];
const text = textOfNotebook(JSON.stringify({ cells }));

test("a notebook keeps its cells, whatever they hold", () => {
  const again = JSON.parse(notebookOf(text)).cells;
  assert.deepEqual(
    again.map((cell) => cell.cell_type),
    ["markdown", "code", "code"],
  );
  assert.ok(again[0].source.startsWith("# XOR\n\n"));
  assert.equal(text.split("\n")[linesOfCells(text)(3, 3) - 1], "b = 2");
});

test("a notebook keeps its kernel, and the outputs of the cells that weren't edited", () => {
  const ran = (source, id) => ({ cell_type: "code", id, source, outputs: [{ text: id }] });
  const notebook = {
    cells: [ran(["a = 1\n", "a"], "one"), ran("b", "two"), ran("b", "three")],
    metadata: { kernelspec: { name: "python3" } },
    nbformat_minor: 5,
  };
  const original = JSON.stringify(notebook);
  const edited = textOfNotebook(original).replace("a = 1", "a = 2");
  const again = JSON.parse(notebookOf(edited, original));
  const [first, ...rest] = again.cells;
  assert.deepEqual([first.source, first.outputs], ["a = 2\na", []]);
  assert.match(first.id, /^[\w-]{1,64}$/);
  assert.deepEqual(rest, notebook.cells.slice(1));
  assert.deepEqual(again.metadata, notebook.metadata);
});

const open = oneFile("net.py", "from layers import Affine");
const outcome = (before, ...added) => {
  const { program, isNew } = joined(before, added);
  return [program.main, program.files.map(({ name }) => name), isNew];
};

test("data and an imported module join the open program", () => {
  const added = [
    { name: "layers.py", text: "class Affine: pass" },
    { name: "x.csv", key: "1", size: 3 },
  ];
  assert.deepEqual(outcome(open, ...added), ["net.py", ["net.py", "layers.py", "x.csv"], false]);
});

test("another script, or another version of this one, is a new program", () => {
  assert.deepEqual(outcome(open, { name: "b.py", text: "1" }), ["b.py", ["b.py"], true]);
  assert.deepEqual(outcome(open, { name: "net.py", text: "1" }), ["net.py", ["net.py"], true]);
});

test("of several files, the one to run is one that no other imports", () => {
  const long = { name: "layers.py", text: "pass\n".repeat(99) };
  assert.equal(outcome(oneFile("program.py", ""), long, ...open.files)[0], "net.py");
});
