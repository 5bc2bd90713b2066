import assert from "node:assert/strict";
import { test } from "node:test";
import { overlap } from "../../static/diagram/boxes.js";
import { MapLabels } from "../../static/views/map-labels.js";

test("names of one spot are all placed, on the map and apart", () => {
  const dot = [10, 50];
  const labels = new MapLabels(200, 100, [dot]);
  const places = Array.from({ length: 8 }, () => labels.place(dot, 30, 10, 100));
  for (const [k, place] of places.entries()) {
    assert.ok(place && place.x >= 0 && place.y >= 0 && place.y + 10 <= 100);
    assert.ok(!overlap(place, { x: 10, y: 50, width: 0, height: 0 }));
    assert.ok(places.slice(0, k).every((other) => other && !overlap(place, other)));
  }
});
