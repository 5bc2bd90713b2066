/** The settings in which runs differ, in words. */
/** @import {Spec} from "../core/types.js" */
import { precise } from "../core/format.js";
import { SHAPE, inALine, layersOf } from "../core/layers.js";
import { say } from "../core/messages.js";
import { flattened, sameJson, settingName } from "../core/settings.js";

const MOST_LISTED = 12;

/**
 * A table goes by its file's name, unless another has that name too.
 * @param {{name?: string}} value  @param {any[]} all
 */
function objectName(value, all) {
  const namesakes = all.filter((each) => each?.name === value.name);
  if (value.name && namesakes.every((each) => sameJson(each, value))) return value.name;
  const version = all.findIndex((each) => sameJson(each, value)) + 1;
  if (!value.name) return say("compare.version", { version });
  return say("compare.named_version", { name: value.name, version });
}

/** @param {unknown} value  @param {unknown[]} all  @returns {string} */
function shown(value, all) {
  if (value === undefined || value === null) return say("compare.none");
  if (typeof value === "number") return Number.isInteger(value) ? String(value) : precise(value);
  if (typeof value !== "object") return String(value).replaceAll("_", " ");
  if (!Array.isArray(value)) return objectName(value, all);
  if (value.length > MOST_LISTED || Array.isArray(value[0]))
    return say("compare.long_list", { length: value.length });
  return value.join(", ") || say("compare.none");
}

/**
 * @param {Spec[]} specs
 * @param {(path: string, name: unknown) => string | undefined} [labelOf] The page's word for a value.
 * @returns {{path: string, name: string, values: string[]}[]}
 */
export function differences(specs, labelOf) {
  const listed = specs.some(({ net }) => net.layers);
  const all = specs.map(flattened).map((settings) => {
    if (!listed) return settings;
    const line = inALine(layersOf(settings), (kind) => labelOf?.("net.layers", kind) ?? kind);
    const others = Object.entries(settings).filter(([path]) => !SHAPE.includes(path));
    return { "net.layers": line || undefined, ...Object.fromEntries(others) };
  });
  const paths = new Set(all.flatMap((settings) => Object.keys(settings)));
  return [...paths].flatMap((path) => {
    const values = all.map((settings) => settings[path]);
    if (values.every((value) => sameJson(value, values[0]))) return [];
    const label = (/** @type {unknown} */ value) => labelOf?.(path, value) ?? value;
    const labels = values.map((value) => (Array.isArray(value) ? value.map(label) : label(value)));
    return { path, name: settingName(path), values: labels.map((value) => shown(value, values)) };
  });
}
