/** A network as a list of layers, however its settings give it. */
/** @import {Settings} from "./types.js" */

/** @typedef {{kind: string, layers?: Listed[], [option: string]: any}} Listed */

/** The settings that say which layers there are. With the last, the others only sum it up. */
export const SHAPE = ["net.hidden", "net.activation", "net.layers"];

/** One name for each hidden layer. @param {Settings} settings  @returns {string[]} */
export function activationsOf({ "net.hidden": hidden, "net.activation": activation }) {
  const names = [activation].flat();
  return Array.from(hidden, (_, i) => names[i] ?? names.at(-1));
}

/** Those before the last Affine. @param {Settings} settings  @returns {Listed[]} */
export function layersOf(settings) {
  if (settings["net.layers"]) return settings["net.layers"];
  const sizes = settings["net.hidden"];
  return activationsOf(settings).flatMap((kind, i) => [
    { kind: "affine", size: sizes[i] },
    { kind },
  ]);
}

/** With those that others hold, in the order in which they run.
 * @param {Listed[]} layers  @returns {Listed[]} */
export const everyLayer = (layers) =>
  layers.flatMap((layer) => [layer, ...everyLayer(layer.layers ?? [])]);

/** @param {Listed[]} layers  @returns {number[]} */
export const widthsOf = (layers) =>
  everyLayer(layers).flatMap(({ kind, size }) => (kind === "affine" ? size : []));

/**
 * Such as "Affine 8, Residual (Affine 8, ReLU)".
 * @param {Listed[]} layers  @param {(kind: string) => string} labelOf  @returns {string}
 */
export const inALine = (layers, labelOf) =>
  layers
    .map(({ kind, layers: inner, ...options }) =>
      [
        labelOf(kind),
        ...Object.values(options),
        ...(inner ? [`(${inALine(inner, labelOf)})`] : []),
      ].join("\u00a0"),
    )
    .join(", ");
