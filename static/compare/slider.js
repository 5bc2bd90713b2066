/** The rates that the slider offers, and where each lies along it. */
import { byId } from "../core/dom.js";
import { rateAt } from "../transport/index.js";

const slider = byId("rate-slider", HTMLInputElement);
const [min, max, step] = [slider.min, slider.max, slider.step].map(Number);

export const NOTCHES = Array.from({ length: Math.round((max - min) / step) + 1 }, (_, i) =>
  rateAt(Number((min + i * step).toFixed(6))),
);

/** @param {number} share */
const clamp = (share) => Math.min(1, Math.max(0, share));

/** From 0 at the slider's left end to 1 at its right. @param {number} rate */
export const placeOf = (rate) => clamp((Math.log10(rate) - min) / (max - min));

/** The notch nearest to a place. @param {number} place */
export const notchAt = (place) => NOTCHES[Math.round(clamp(place) * (NOTCHES.length - 1))];

/** So many notches, evenly spread from end to end. @param {number} count */
export const spacedRates = (count) =>
  Array.from({ length: count }, (_, i) => notchAt(i / (count - 1)));

/** The rates that an axis names: every other power of ten. */
export const AXIS_RATES = spacedRates(max - min + 1).filter((_, i) => i % 2);
