import assert from "node:assert/strict";
import { test } from "node:test";

import * as past from "../../static/core/history.js";
import { replayRequest } from "../../static/core/replay.js";
import { merged } from "../../static/core/settings.js";
import { Undo } from "../../static/core/undo.js";

const spec = { data: {}, net: {}, train: { lr: 1 } };
const checkpoint = (step, params = { W1: [[1, 2]] }) => ({
  ...{ step, epoch: 0, position: 0, params },
  optimizer: { name: "sgd", count: step, state: {} },
});

function trained(steps, params) {
  let history = past.begin({ spec, ...checkpoint(0, params) }, {}, { step: [0] });
  for (const step of steps) {
    history = past.withProgress(history, checkpoint(step, params), { step: [step] });
  }
  return history;
}

test("training stops at the next change", () => {
  const history = past.withChange(trained([10]), { step: 10, settings: { "train.lr": 0.1 } });
  assert.equal(past.nextChange(history, 3), 10);
  assert.equal(past.nextChange(history, 10), Infinity);
});

test("a replay is sent only the changes that no later one overrides", () => {
  const rate = (step, lr) => ({ step, settings: { "train.lr": lr } });
  const edit = (step, value) => ({ step, edit: { name: "W1", index: [0, 1], value } });
  const changes = [rate(2, 0.2), edit(2, 5), rate(7, 0.7), edit(10, 6), edit(10, 7)];
  changes.push(rate(12, 1.2), rate(12, 1.3), rate(13, 1.4), rate(16, 1.6));
  const request = replayRequest({ ...trained([10, 20]), changes }, 15);
  assert.equal(request.checkpoint.step, 10);
  assert.deepEqual(JSON.parse(JSON.stringify(request.changes)), [
    rate(7, 0.7),
    edit(10, 7),
    rate(12, 1.3),
    rate(13, 1.4),
  ]);
});

test("a change in the past drops what came after it", () => {
  const history = past.withChange(trained([10, 20, 30]), { step: 10, settings: {} });
  assert.deepEqual(history.curves.step, [0, 10]);
  assert.equal(past.lastStep(history), 10);
});

test("replaying the past adds no second point to the curves", () => {
  const history = past.withProgress(trained([10, 20]), checkpoint(15), { step: [10] });
  assert.deepEqual(history.curves.step, [0, 10, 20]);
});

test("a long run of a large network stays within its bytes, evenly covered", () => {
  const large = { W1: { shape: [500, 100], float64: "" } };
  const steps = Array.from({ length: 3000 }, (_, i) => 10 * (i + 1));
  const kept = trained(steps, large).checkpoints.map(({ step }) => step);
  assert.ok(kept.length * 8 * 50_000 <= 32e6);
  assert.deepEqual([kept[0], ...kept.slice(-2)], [0, 29_990, 30_000]);
  assert.ok(kept.slice(1).every((step, i) => step - kept[i] < (3 * 30_000) / kept.length));
});

test("undo and redo go back and forth, and a new change ends redo", () => {
  const undo = new Undo();
  const moment = (step) => ({ history: trained([step]), step, cursor: 0 });
  undo.remember(moment(1));
  assert.equal(undo.undo(moment(2)).step, 1);
  assert.equal(undo.redo(moment(1)).step, 2);
  undo.undo(moment(2));
  undo.remember(moment(1));
  assert.equal(undo.redo(moment(3)), undefined);
});

test("another data set drops the settings that belonged to the old one", () => {
  const asked = { "data.classes": 5, "net.frozen": ["W1"], "train.lr": 0.2 };
  assert.deepEqual(merged(asked, { "data.name": "xor" }), { "train.lr": 0.2, "data.name": "xor" });
});
