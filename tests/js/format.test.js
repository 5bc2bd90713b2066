import assert from "node:assert/strict";
import "./english.js";
import { test } from "node:test";

import { parseNumber, short } from "../../static/core/format.js";
import { at, toBase64, withValue } from "../../static/core/tensors.js";

test("a number fits a neuron at any size", () => {
  const numbers = [0, -0.04621, 0.5, 9.9996, -123.456, 0.00012, -3e-15, 2.5e7];
  const expected = ["0", "-0.0462", "0.500", "10.00", "-123.5", "1.2e-4", "-3e-15", "2.5e7"];
  assert.deepEqual(numbers.map(short), expected);
});

test("people's ways of typing a number are all read", () => {
  const read = (text, range) => parseNumber(text, range).value;
  assert.deepEqual(
    ["0,5", " .5 ", "−2", "1E-3"].map((text) => read(text)),
    [0.5, 0.5, -2, 0.001],
  );
  assert.equal(read("1,000", { integer: true }), 1000);
  assert.deepEqual([read("0。5"), read("－１．５"), read("10²")], [0.5, -1.5, undefined]);
});

test("a mark before three digits is thousands, decimals, or else asked about", () => {
  const counts = { "1,000": 1000, "12,345,678": 12345678, "1 000": 1000, "1e3": 1000 };
  for (const [text, value] of Object.entries(counts)) {
    assert.deepEqual(parseNumber(text, { integer: true }), { value });
  }
  const numbers = { "0,001": 0.001, "1,25": 1.25, "1.000": 1, "1,000.5": 1000.5, "1,000,000": 1e6 };
  for (const [text, value] of Object.entries(numbers)) {
    assert.deepEqual(parseNumber(text), { value });
  }
  assert.match(parseNumber("-1,250").problem, /Type -1250 or -1\.25\./);
  assert.match(parseNumber("1.000", { integer: true }).problem, /two ways.*1000/);
  assert.match(parseNumber("0,100", { integer: true }).problem, /whole/);
});

test("a bad entry gets its cause", () => {
  const causes = { "": /empty/, abc: /isn't/, "1e999": /too large/, "-1": /too small/ };
  for (const [text, cause] of Object.entries({ ...causes, "0x10": /isn't/, "1,2,3": /isn't/ })) {
    assert.match(parseNumber(text, { min: 0 }).problem, cause);
  }
  assert.match(parseNumber("2,5", { integer: true }).problem, /whole/);
});

test("a packed array is read and edited like a plain one", () => {
  const bytes = new Uint8Array(Float64Array.of(1, 2, 3, 4, 5, 6).buffer);
  const packed = { shape: [2, 3], float64: toBase64(bytes) };
  const edited = withValue(packed, [1, 0], 0.1);
  assert.deepEqual([at(packed, [1, 0]), at(edited, [1, 0]), at(edited, [0, 2])], [4, 0.1, 3]);
});
