import assert from "node:assert/strict";
import { test } from "node:test";
import { slimmed } from "../../static/files/moments.js";
import { mergedHistory } from "../../static/files/merge-history.js";

const checkpoint = (step, w = step) => ({ step, params: { b1: [w] }, optimizer: { state: {} } });
const history = (steps, changes = [], spec = {}) => ({
  spec,
  changes,
  checkpoints: steps.map((step) => checkpoint(step)),
});
const stepsOf = ({ checkpoints }) => checkpoints.map(({ step }) => step);
const rate = (step, lr) => ({ step, settings: { "train.lr": lr } });

test("a stored moment keeps the first, the present and the last checkpoint", () => {
  const whole = history([...Array(2000).keys()]);
  assert.deepEqual(stepsOf(slimmed({ history: whole, step: 777 }, 0).history), [0, 777, 1999]);
  assert.equal(slimmed({ history: whole, step: 777 }, 1e9).history.checkpoints.length, 64);
});

test("checkpoints from after two histories part are not carried over", () => {
  const earlier = history([0, 10, 20, 30], [rate(5, 1), rate(20, 2)]);
  const carried = (changes, last = 99) =>
    stepsOf(mergedHistory(history([], changes), earlier, last));
  assert.deepEqual(carried([rate(5, 1), rate(20, 2)]), [0, 10, 20, 30]);
  assert.deepEqual(carried([rate(5, 1), rate(20, 2)], 25), [0, 10, 20]);
  assert.deepEqual(carried([rate(5, 1)]), [0, 10, 20]);
  assert.deepEqual(carried([rate(5, 1), rate(12, 3)]), [0, 10]);
  assert.deepEqual(carried([rate(5, 7)]), [0]);
});

test("nothing is carried over from another set-up or other first weights", () => {
  const earlier = history([0, 10]);
  assert.deepEqual(stepsOf(mergedHistory(history([0], [], { net: 1 }), earlier, 99)), [0]);
  const edited = { ...earlier, checkpoints: [checkpoint(0, 5)] };
  assert.deepEqual(stepsOf(mergedHistory(edited, earlier, 99)), [0]);
});
