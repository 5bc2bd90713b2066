import assert from "node:assert/strict";
import { test } from "node:test";

import "./english.js";
import { differences } from "../../static/compare/differences.js";
import { inALine } from "../../static/core/layers.js";
import { merged } from "../../static/core/settings.js";
import * as edits from "../../static/setup/layer-edits.js";

const affine = { kind: "affine", size: 4 };
const block = { kind: "residual", layers: [{ ...affine }, { kind: "tanh" }] };
const LIST = [affine, { kind: "relu" }, block];

const spaced = (text) => text.replaceAll("\u00a0", " ");
const shown = ({ layers, place }) => [spaced(inALine(layers, String)), place];

test("a layer moves into a shortcut, out of it, and no further than the ends", () => {
  const moved = (place, by) => shown(edits.withMoved(LIST, place, by));
  assert.deepEqual(moved(1, 1), ["affine 4, residual (relu, affine 4, tanh)", 2]);
  assert.deepEqual(moved(4, 1), ["affine 4, relu, residual (affine 4), tanh", 4]);
  assert.deepEqual(moved(2, -1), ["affine 4, residual (affine 4, tanh), relu", 1]);
  assert.deepEqual(moved(0, -1), ["affine 4, relu, residual (affine 4, tanh)", 0]);
});

test("layers are added, wrapped, unwrapped and removed where the chosen one is", () => {
  const results = [
    edits.withAdded(LIST, 3, { kind: "elu" }),
    edits.withAdded(LIST, -1, { kind: "elu" }),
    edits.withWrapped(LIST, 0, "residual"),
    edits.withUnwrapped(LIST, 2),
    edits.withRemoved(LIST, 2),
  ];
  assert.deepEqual(results.map(shown), [
    ["affine 4, relu, residual (affine 4, elu, tanh)", 4],
    ["affine 4, relu, residual (affine 4, tanh), elu", 5],
    ["residual (affine 4, relu), residual (affine 4, tanh)", 0],
    ["affine 4, relu, affine 4, tanh", 2],
    ["affine 4, relu", 1],
  ]);
});

test("a new list takes the place of the plain settings and of what was frozen", () => {
  const asked = { "net.hidden": [8], "net.activation": "elu", "net.frozen": ["W1"], "net.seed": 1 };
  assert.deepEqual(merged(asked, { "net.layers": LIST }), { "net.seed": 1, "net.layers": LIST });
});

test("Compare sets a plain network beside a listed one, layer by layer", () => {
  const net = { hidden: [4, 4], activation: ["relu", "tanh"] };
  const rows = differences([{ net }, { net: { ...net, layers: LIST } }]);
  assert.deepEqual(
    rows.map(({ values }) => values.map(spaced)),
    [["affine 4, relu, affine 4, tanh", "affine 4, relu, residual (affine 4, tanh)"]],
  );
});
