/** Numbers as text, and text as numbers. */
import { say } from "./messages.js";

/** At most seven characters for ordinary sizes, so that it fits a neuron. @param {number} value */
export function short(value) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-3 || size >= 99999.5) {
    const long = size < 1e-9 || size >= 1e10;
    return value.toExponential(long ? 0 : 1).replace("e+", "e");
  }
  const decimals = [0.09995, 9.9995, 99.995, 999.95].filter((limit) => size < limit).length;
  return value.toFixed(decimals);
}

/** With a sign either way, as gradients are shown. @param {number} value */
export const signed = (value) => (value > 0 ? "+" : "") + short(value);

/** To so many significant digits, with no trailing zeros. @param {number} value */
export const precise = (value, digits = 6) =>
  String(Number(value.toPrecision(digits))).replace("e+", "e");

/** @param {number} value */
export const whole = (value) => value.toLocaleString("en-US");

/** @param {number} share */
export const percent = (share) => `${Number((100 * share).toFixed(1))}%`;

/** 12 gives ₁₂. @param {number} number */
export const subscript = (number) => String(number).replace(/\d/g, (d) => "₀₁₂₃₄₅₆₇₈₉"[Number(d)]);

/** @typedef {{min?: number, max?: number, integer?: boolean}} Range */

/** Thousands in groups, by commas or spaces. */
const GROUPED = /^[+-]?[1-9]\d{0,2}([,\s])\d{3}(\1\d{3})*(\.\d*)?$/;
/** With one mark before three digits, people in some countries mean thousands, and in others not. */
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}([,.])\d{3}$/;

/**
 * Read what a user typed, with a point or a comma for decimals. In a count, commas group thousands.
 * @param {string} text  @param {Range} range
 * @returns {{value: number} | {problem: string}}
 */
export function parseNumber(text, { min = -Infinity, max = Infinity, integer = false } = {}) {
  // A Chinese keyboard types wide digits and marks. Normalising all of it would read 10² as 102.
  const narrow = text.replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).replace("。", ".");
  const typed = narrow.trim().replace("−", "-");
  const bounds = [
    ["any", "to"],
    ["from", "between"],
  ][Number(min > -Infinity)][Number(max < Infinity)];
  const cure = say(`core.type_${integer ? "whole" : "number"}_${bounds}`, { min, max });
  if (!typed) return { problem: say("core.number_empty", { cure }) };
  if (EITHER_WAY.exec(typed)?.[1] === (integer ? "." : ",")) {
    const [large, small] = ["", "."].map((mark) => Number(typed.replace(/[,.]/, mark)));
    const id = integer ? "core.count_ambiguous" : "core.number_ambiguous";
    return { problem: say(id, { text: typed, large, small }) };
  }
  const decimal = integer ? typed : typed.replace(",", ".");
  const plain = GROUPED.test(typed) ? typed.replace(/[,\s]/g, "") : decimal;
  const value = Number(plain);
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) || (integer && value % 1)) {
    const id = integer ? "core.number_not_whole" : "core.number_not_a_number";
    return { problem: say(id, { text: typed.slice(0, 20), cure }) };
  }
  if (!Number.isFinite(value) || value > max)
    return { problem: say("core.number_too_large", { cure }) };
  return value < min ? { problem: say("core.number_too_small", { cure }) } : { value };
}
