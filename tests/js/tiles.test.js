import assert from "node:assert/strict";
import { test } from "node:test";
import { at, indexOf, offsetOf, row, shapeOf, withValue } from "../../static/core/tensors.js";

// The palette asks the window about its theme as it loads.
Object.assign(globalThis, { matchMedia: () => new EventTarget() });
const { boxesAround, cellAt, fitted, movedCell, tilings } =
  await import("../../static/core/tiles.js");

const SHAPES = [[7], [256, 10], [1, 28, 28], [5, 3, 9], [16, 8, 5, 5], [32, 32, 3, 3], [64, 1, 1]];

test("a list of any rank is read and changed by its index", () => {
  const maps = [0, 1].map((n) => [0, 1, 2].map((r) => [0, 1].map((c) => 100 * n + 10 * r + c)));
  assert.deepEqual(shapeOf(maps), [2, 3, 2]);
  assert.deepEqual(row(maps, 1), [100, 101, 110, 111, 120, 121]);
  assert.equal(at(maps, [1, 2, 0]), 120);
  assert.equal(at(maps, [1, 3]), 111);
  assert.equal(withValue(maps, [0, 1, 1], -1)[0][1][1], -1);
  assert.equal(maps[0][1][1], 11);
  assert.deepEqual(indexOf([2, 3, 2], offsetOf([2, 3, 2], [1, 0, 1])), [1, 0, 1]);
});

test("tiles keep within their room, and a point in a cell's box is that cell", () => {
  for (const shape of SHAPES) {
    for (const { height } of tilings(shape, 110, 11)) assert.ok(height <= 110 + 1e-9, `${shape}`);
    const tiles = { ...fitted(shape, 90, 110, 11), x: 5, y: 7 };
    assert.ok(tiles.width <= 90 + 1e-9 && tiles.height <= 110 + 1e-9, `${shape}`);
    for (let cell = 0; cell < tiles.count * tiles.rows * tiles.columns; cell += 3) {
      const [{ x, y, width, height }] = boxesAround(tiles, [cell]);
      assert.equal(cellAt(tiles, x + width / 2, y + height / 2), cell);
    }
    assert.equal(cellAt(tiles, 0, 0), -1);
  }
});

test("the keys go round within a map, and on to the next", () => {
  const moved = (index, by) =>
    indexOf([3, 4, 5], movedCell([3, 4, 5], offsetOf([3, 4, 5], index), by));
  assert.deepEqual(moved([1, 0, 2], [-1, 0]), [1, 3, 2]);
  assert.deepEqual(moved([1, 0, 4], [0, 1]), [1, 0, 0]);
  assert.deepEqual(moved([2, 1, 1], [0, 0, 1]), [0, 1, 1]);
});
