import assert from "node:assert/strict";
import { test } from "node:test";

import { isFrozen, withFreed, withFrozen } from "../../static/core/frozen.js";

const W1 = (...index) => ({ name: "W1", index });

test("freeing one number of a frozen matrix leaves every other frozen, and can be reversed", () => {
  const shape = [64, 16];
  const frozen = withFreed(["W10", "W1"], W1(1, 1), shape);
  const cells = Array.from({ length: 64 * 16 }, (_, k) => [Math.floor(k / 16), k % 16]);
  assert.deepEqual(
    cells.filter((cell) => !isFrozen(frozen, W1(...cell))),
    [[1, 1]],
  );
  assert.equal(frozen.length, 1 + 63 + 15);
  assert.deepEqual(withFrozen(frozen, W1(1, 1), shape), ["W10", "W1"]);
});

test("freezing or freeing a whole array takes in its single numbers", () => {
  assert.deepEqual(withFrozen(["W1.0.1", "b1"], W1(), [2, 4]), ["b1", "W1"]);
  assert.deepEqual(withFreed(["W1.0.1", "W1", "b1"], W1(), [2, 4]), ["b1"]);
});
