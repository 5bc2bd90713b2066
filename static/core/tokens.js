/** The tokens of a network on text: which axes count them, and which the sample on screen has. */
/** @import {Reading} from "./stages.js" */
/** @import {Pick, Scene} from "./types.js" */
import { say } from "./messages.js";
import { holderOf, outputShape } from "./shapes.js";
import { flat, indexOf, row, shapeOf } from "./tensors.js";

/** @param {Scene} scene  @param {number} layer  @returns {string[]} */
export const axesOf = ({ layers, input_axes }, layer) =>
  layers[Math.min(layer, layers.length - 1)]?.axes ?? input_axes;

/** The axis that has a row for each token, or −1. @param {Scene} scene  @param {number} layer */
export const tokenAxis = (scene, layer) =>
  axesOf(scene, layer).findIndex((axis) => axis === "token" || axis === "query");

/** Whether a layer's output has a row for each token. @param {Scene} scene  @param {number} layer */
export const hasTokenRows = (scene, layer) => tokenAxis(scene, layer) >= 0;

/** Whether it has a column for each token too. @param {Scene} scene  @param {number} layer */
export const hasTokenPairs = (scene, layer) => axesOf(scene, layer).includes("key");

/** Whether a parameter has a row for each token of the vocabulary.
 * @param {Scene} scene  @param {string | undefined} name */
export const isLookedUp = (scene, name) => !!scene.text && !!name && holderOf(scene, name) === 0;

/** @param {import("./types.js").Layer | undefined} layer */
export const isRecurrent = (layer) => !!layer?.params.some((name) => name.startsWith("Wh"));

/** How many letters wide each token is. A Chinese character is as wide as two.
 * @param {Scene} scene */
export const tokenWidths = ({ output_names: names }) =>
  names.map((name) => name.replace(/[^\0-\u2e7f]/gu, "..").length);

/** @param {Scene} scene */
export const widestToken = (scene) => Math.max(...tokenWidths(scene));

/**
 * @typedef {object} Sentence
 * @property {number[]} tokens Without the padding at its end.
 * @property {number[]} targets One for each token, or one in all. −1 isn't scored, and a prompt has
 *   none.
 */

/** @param {{pass: Reading["pass"], sample: number}} reading  @param {number} [length] A prompt's.
 * @returns {Sentence} */
export function sentenceOf({ pass, sample }, length) {
  if (!pass) return { tokens: [], targets: [] };
  const { x, t } = pass.batch;
  const tokens = Array.from(row(x, sample));
  if (!t) return { tokens: tokens.slice(0, length), targets: [] };
  if (shapeOf(t).length === 1) return { tokens, targets: [flat(t)[sample]] };
  const targets = Array.from(row(t, sample));
  return { tokens: tokens.slice(0, targets.findLastIndex((each) => each >= 0) + 1), targets };
}

/** @param {Reading} reading */
export const shownSentence = (reading) => sentenceOf(reading, reading.state.probe?.length);

/** A picked value's index along each axis, by what the axis counts.
 * @param {Scene} scene  @param {Pick | null} pick  @returns {Record<string, number>} */
export function placesOfPick(scene, pick) {
  if (pick?.kind !== "value") return {};
  const index = indexOf(outputShape(scene, pick.layer), pick.index);
  return Object.fromEntries(axesOf(scene, pick.layer).map((axis, k) => [axis, index[k]]));
}

/** The tokens that a cell belongs to, in words. @param {Scene} scene  @param {Reading} reading
 * @param {Pick} pick  @returns {string | null} */
export function tokensOfPick(scene, reading, pick) {
  const names = scene.output_names;
  if (pick.kind === "param") return isLookedUp(scene, pick.name) ? names[pick.index[0]] : null;
  if (pick.kind === "loss") return null;
  const [axes, { tokens }] = [axesOf(scene, pick.layer), shownSentence(reading)];
  const places = placesOfPick(scene, pick);
  const at = (/** @type {string} */ axis) => names[tokens[places[axis]]] ?? say("inspect.padding");
  if (axes.includes("key")) return say("text.looks_at", { query: at("query"), key: at("key") });
  const predicted = pick.layer >= scene.layers.length - 1 && names[places.neuron];
  if (!axes.includes("token")) return predicted || null;
  return predicted ? say("text.after_token", { token: at("token"), predicted }) : at("token");
}
