/**
 * Edits to a list of layers. A layer's place counts `everyLayer`. Each edit gives a new list, and
 * the place of the layer to go on with. No DOM.
 */
/** @import {Listed} from "../core/layers.js" */
import { everyLayer } from "../core/layers.js";

/** @typedef {{layers: Listed[], place: number}} Edited */

/** The list that holds a layer, and its index there. @param {Listed[]} layers  @param {Listed} layer */
function homeOf(layers, layer) {
  const holder = everyLayer(layers).find((each) => each.layers?.includes(layer));
  const list = holder?.layers ?? layers;
  return { holder, list, index: list.indexOf(layer) };
}

/**
 * @param {Listed[]} original  @param {number} place
 * @param {(layer: Listed, home: ReturnType<typeof homeOf>, layers: Listed[]) => Listed | undefined} change
 * @returns {Edited}
 */
function edited(original, place, change) {
  const layers = structuredClone(original);
  const layer = everyLayer(layers)[place];
  const next = change(layer, homeOf(layers, layer), layers);
  return { layers, place: next ? everyLayer(layers).indexOf(next) : -1 };
}

/** After the layer at `place`, or inside it if it holds others, or else at the end.
 * @param {Listed[]} layers  @param {number} place  @param {Listed} added */
export const withAdded = (layers, place, added) =>
  edited(layers, place, (layer, { list, index }, all) => {
    if (layer && !layer.layers) list.splice(index + 1, 0, added);
    else (layer?.layers ?? all).push(added);
    return added;
  });

/** @param {Listed[]} layers  @param {number} place */
export const withRemoved = (layers, place) =>
  edited(layers, place, (_, { holder, list, index }) => {
    list.splice(index, 1);
    return list[index] ?? list.at(-1) ?? holder;
  });

/** @param {Listed[]} layers  @param {number} place  @param {object} options */
export const withOptions = (layers, place, options) =>
  edited(layers, place, (layer) => Object.assign(layer, options));

/** A single layer steps into a Residual that it meets, and any layer out at its end.
 * @param {Listed[]} layers  @param {number} place  @param {-1 | 1} by */
export const withMoved = (layers, place, by) =>
  edited(layers, place, (layer, { holder, list, index }, all) => {
    const met = list[index + by];
    if (!met && !holder) return layer;
    list.splice(index, 1);
    if (!met && holder) {
      const outer = homeOf(all, holder);
      outer.list.splice(outer.index + Number(by > 0), 0, layer);
    } else if (met.layers && !layer.layers) met.layers[by > 0 ? "unshift" : "push"](layer);
    else list.splice(index + by, 0, layer);
    return layer;
  });

/** The layer, with those that follow it up to the next that has a size, inside one of this kind.
 * @param {Listed[]} layers  @param {number} place  @param {string} kind */
export const withWrapped = (layers, place, kind) =>
  edited(layers, place, (_, { list, index }) => {
    const end = list.findIndex((each, i) => i > index && (each.size || each.layers));
    const holder = { kind, layers: list.slice(index, end < 0 ? undefined : end) };
    list.splice(index, holder.layers.length, holder);
    return holder;
  });

/** @param {Listed[]} layers  @param {number} place */
export const withUnwrapped = (layers, place) =>
  edited(layers, place, ({ layers: inner = [] }, { list, index }) => {
    list.splice(index, 1, ...inner);
    return inner[0];
  });
