import assert from "node:assert/strict";
import { test } from "node:test";
import { numeral, digitsOfChange } from "../../static/inspect/calculator.js";

test("a number under a thousandth has an exponent, as in the diagram", () => {
  const texts = [0.004364, 0.000021732, -3.516e-8, 0].map((value) => numeral({ value }, 4));
  assert.deepEqual(texts, ["0.004364", "2.173e-5", "-3.516e-8", "0"]);
});

test("the parts of a sum end at the same decimal as the largest", () => {
  const parts = (values) => values.map((value) => numeral({ value, scale: values[0] }, 4));
  assert.deepEqual(parts([0.04, -0.0037307, 1.6e-7]), ["0.04000", "-0.00373", "0.00000"]);
  assert.deepEqual(parts([2.5e-8, 3e-10]), ["2.500e-8", "0.030e-8"]);
});

test("a small step gets the digits that show it", () => {
  const step = (size) => digitsOfChange(["-", { value: 2 }, ["*", 0.1, size]], 2 - 0.1 * size);
  assert.deepEqual([1, 0.002, 0.0002, 0].map(step), [4, 5, 6, 4]);
});
