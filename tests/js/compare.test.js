import "./english.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { differences } from "../../static/compare/differences.js";
import { sameButForRate } from "../../static/compare/same-run.js";
import { atEvenIntervals, band, chanceOfSplit, leaders } from "../../static/compare/statistics.js";
import { withSettings } from "../../static/core/settings.js";

const spec = { data: { name: "spiral" }, net: { hidden: [4] }, train: { lr: 1, l2: 0 } };
const run = { spec, step: 3, epoch: 0, position: 30, params: { b1: [1, 2] }, optimizer: {} };
const set = (settings) => ({ ...structuredClone(run), spec: withSettings(spec, settings) });

test("a sweep outlives a change of rate, and nothing else", () => {
  assert.ok(sameButForRate(run, set({ "train.lr": 5 })));
  const edited = { ...run, params: { b1: [1, 3] } };
  for (const other of [set({ "train.l2": 1 }), { ...run, step: 4 }, edited, null]) {
    assert.ok(!sameButForRate(run, other));
  }
});

test("only the settings that differ are listed", () => {
  assert.deepEqual(differences([spec, set({ "net.hidden": [] }).spec]), [
    { path: "net.hidden", name: "Hidden layers", values: ["4", "none"] },
  ]);
});

test("tables go by their files' names, and namesakes are told apart", () => {
  const tables = ["a.csv", "b.csv", "b.csv"].map((name, hash) => ({ name, hash }));
  const specs = [...tables.map((table) => set({ "data.table": table }).spec), spec];
  const names = ["a.csv", "b.csv, version 2", "b.csv, version 3", "none"];
  assert.deepEqual(differences(specs)[0].values, names);
});

test("a band leaves a run out once it has stopped", () => {
  const lines = [[1], [2, 4], [9, 6]].map((y) => ({ x: [0, 10].slice(0, y.length), y }));
  assert.deepEqual(band(lines), { x: [0, 10], low: [1, 4], middle: [2, 5], high: [9, 6] });
});

test("the sign test gives the binomial tails", () => {
  assert.deepEqual(
    [8, 7, 4].map((wins) => chanceOfSplit(wins, 8)),
    [2 / 256, 18 / 256, 1],
  );
});

test("the leaders are compared seed by seed", () => {
  const finals = [
    [9, 9, 9],
    [1, 2, 8],
    [3, 4, 5],
  ];
  assert.deepEqual(leaders(finals), { first: 1, second: 2, wins: 2, chance: 1 });
});

test("a curve's dense start counts for no more than its share of the updates", () => {
  const line = { x: [0, 1, 2, 3, 10, 20, 30], y: [9, 8, 7, 6, 3, 2, 1] };
  assert.deepEqual(atEvenIntervals(line, 3), [3, 2, 1]);
  assert.deepEqual(atEvenIntervals({ x: [], y: [] }), []);
});
