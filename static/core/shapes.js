/** The shapes of a network's values, as it describes them. Layer −1 is the input. */
/** @import {Pick, Scene} from "./types.js" */
import { offsetOf, sizeOf } from "./tensors.js";

/** Of one sample. The predictions have the shape of the last layer's output.
 * @param {Scene} scene  @param {number} layer  @returns {number[]} */
export const outputShape = ({ layers, input_shape }, layer) =>
  layers[Math.min(layer, layers.length - 1)]?.shape ?? input_shape;

/** Whether it gives what it takes, as one row. @param {Scene} scene  @param {number} layer */
export function flattens(scene, layer) {
  const [before, after] = [outputShape(scene, layer - 1), outputShape(scene, layer)];
  const moves = after.length === 1 && before.length > 1 && sizeOf(after) === sizeOf(before);
  return moves && !scene.layers[layer].params.length;
}

/** Flattened maps are still drawn as maps. @param {Scene} scene  @param {number} layer */
export const drawnShape = (scene, layer) =>
  outputShape(scene, layer - Number(flattens(scene, layer)));

/** Whether a sample is anywhere more than a row of neurons. @param {Scene} scene */
export const hasMaps = ({ input_shape, layers }) =>
  input_shape.length > 1 || layers.some(({ shape }) => shape.length > 1);

/** Whether each matrix of weights is one layer's alone, and joins its inputs to its outputs.
 * @param {Scene} scene */
export function fitsNeurons(scene) {
  const names = scene.layers.flatMap(({ params }) => params);
  const joins = scene.layers.every(({ shapes, width }, place) => {
    const inputs = place ? scene.layers[place - 1].width : scene.input_shape[0];
    const matrices = Object.values(shapes).filter((shape) => shape.length > 1);
    return !matrices.length || String(matrices) === String([inputs, width]);
  });
  return joins && !hasMaps(scene) && new Set(names).size === names.length;
}

/** Whether a layer's output is a picture. @param {Scene} scene  @param {number} layer */
export const isImage = (scene, layer) =>
  !!scene.image && (layer < 0 || (layer === 0 && flattens(scene, 0)));

/** The place of the layer that holds a parameter. @param {Scene} scene  @param {string} name */
export const holderOf = ({ layers }, name) =>
  layers.findIndex(({ params }) => params.includes(name));

/** @param {Scene} scene  @param {string} name */
export const paramShape = (scene, name) => scene.layers[holderOf(scene, name)].shapes[name];

/** The drawn shape of a pick's array, and the pick's cell in it.
 * @param {Scene} scene  @param {Exclude<Pick, {kind: "loss"}>} pick */
export function cellOf(scene, pick) {
  if (pick.kind === "value") return { shape: drawnShape(scene, pick.layer), cell: pick.index };
  const shape = paramShape(scene, pick.name);
  return { shape, cell: offsetOf(shape, pick.index) };
}
