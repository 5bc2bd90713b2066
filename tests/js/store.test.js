import assert from "node:assert/strict";
import { test } from "node:test";
import { rewound, withChange, withProgress } from "../../static/core/history.js";
import { keptOf } from "../../static/files/entries.js";
import { Lineage } from "../../static/files/lineage.js";

const DAY = 24 * 3600 * 1000;
const NOW = 100 * DAY;

const checkpoint = (step) => ({ step, params: { b1: [step] }, optimizer: { state: {} } });
const begun = () => ({
  spec: {},
  asked: {},
  changes: [],
  checkpoints: [checkpoint(0)],
  curves: { step: [] },
});
const trained = (history, step) => withProgress(history, checkpoint(step), { step: [step] });
const rate = (history, step) => withChange(history, { step, settings: { "train.lr": 2 } });

test("a run keeps its record through training, a change at its end, and the undoing of that", () => {
  const lineage = new Lineage();
  const first = begun();
  const at40 = trained(first, 40);
  const histories = [first, at40, rate(at40, 40), at40, trained(rate(at40, 40), 90)];
  assert.equal(new Set(histories.map((each) => lineage.idOf(each))).size, 1);
});

test("whatever would lose an update gets another record, and Undo finds the first again", () => {
  const at40 = trained(begun(), 40);
  const at90 = trained(rate(at40, 40), 90);
  const others = [at40, trained(at40, 120), rate(at90, 20), rewound(at90, at90.spec, {}), begun()];
  for (const other of others) {
    const lineage = new Lineage();
    const id = lineage.idOf(at90);
    assert.notEqual(lineage.idOf(other), id);
    assert.equal(lineage.idOf(at90), id);
  }
});

const entries = (count, name, more) =>
  Array.from({ length: count }, (_, i) => {
    const id = `${name}${i}`;
    return { id, fingerprint: id, at: NOW - i, listed: true, ...more };
  });
const kept = (all, held = []) => keptOf(all, new Set(held), NOW).map(({ id }) => id);

test("the last 30 runs are kept for 7 days, and a held one for good", () => {
  const many = entries(33, "run");
  assert.deepEqual(kept(many, ["run32"]).slice(28), ["run28", "run29", "run32"]);
  const aged = [
    ...entries(1, "six", { at: NOW - 6.9 * DAY }),
    ...entries(2, "old", { at: NOW - 7.1 * DAY }),
  ];
  assert.deepEqual(kept(aged, ["old1"]), ["six0", "old1"]);
});

test("neither copies nor untrained set-ups push a run out", () => {
  const newer = [
    ...entries(40, "copy", { fingerprint: "same" }),
    ...entries(40, "idle", { listed: false }),
  ];
  assert.ok(kept([...newer, ...entries(1, "mine", { at: NOW - DAY })]).includes("mine0"));
});
