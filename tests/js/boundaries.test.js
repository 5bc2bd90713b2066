import assert from "node:assert/strict";
import { test } from "node:test";
import { boundaries } from "../../static/views/boundaries.js";

const SIZE = 11;
/** @param {number} point */
const place = (point) => [(point % SIZE) / (SIZE - 1), Math.floor(point / SIZE) / (SIZE - 1)];

test("a straight boundary is found between the grid's points, in alternating pieces", () => {
  const pieces = boundaries(SIZE, 2, (region, point) => region * (place(point)[0] - 0.33));
  assert.equal(pieces.length, SIZE - 1);
  for (const { from, to } of pieces) assert.ok(Math.hypot(from[0] - 0.33, to[0] - 0.33) < 1e-9);
  assert.equal(pieces.filter((piece) => piece.odd).length, 5);
});

test("a tie everywhere has no boundary", () => {
  assert.equal(boundaries(SIZE, 3, () => 1).length, 0);
});
