/** The network's shape, as the sidebar reads it. */
/** @import {Settings} from "../core/types.js" */
import { choices } from "../core/choices.js";
import { everyLayer, layersOf } from "../core/layers.js";

/** @param {unknown[]} items */
export const allAlike = (items) => new Set(items).size <= 1;

/** The kind of each layer that is one of these.
 * @param {Settings} settings  @param {{name: string}[]} among */
export const kindsIn = (settings, among) =>
  everyLayer(layersOf(settings))
    .map(({ kind }) => kind)
    .filter((kind) => among.some(({ name }) => name === kind));

/** One name beside a list of layers is about to replace those in it.
 * @param {Settings} settings  @returns {string[]} */
export function activationsIn(settings) {
  const [chosen, names] = [settings["net.activation"], kindsIn(settings, choices.activations)];
  return Array.isArray(chosen) ? names : names.map(() => chosen);
}
