/** The settings in which runs differ, in words. */
/** @import {Spec} from "../core/types.js" */
import { precise } from "../core/format.js";
import { flattened, sameJson } from "../core/settings.js";

const MOST_LISTED = 12;
/** A setting that isn't here goes by its key. @type {Record<string, string>} */
const NAMES = {
  ...{ "data.name": "Data", "data.size": "Points", "data.seed": "Data seed" },
  ...{ "data.features": "Extra inputs", "data.points": "Painted points" },
  ...{ "net.hidden": "Hidden layers", "net.init": "First weights", "net.loss": "Loss function" },
  ...{ "train.optimizer": "Optimiser", "train.lr": "Rate" },
};

/** @param {string} path */
function nameOf(path) {
  const key = path.split(".")[1].replaceAll("_", " ");
  return NAMES[path] ?? key[0].toUpperCase() + key.slice(1);
}

/**
 * A table goes by its file's name, unless another has that name too.
 * @param {{name?: string}} value  @param {any[]} all
 */
function objectName(value, all) {
  const namesakes = all.filter((each) => each?.name === value.name);
  if (value.name && namesakes.every((each) => sameJson(each, value))) return value.name;
  const version = `version ${all.findIndex((each) => sameJson(each, value)) + 1}`;
  return value.name ? `${value.name}, ${version}` : version;
}

/** @param {unknown} value  @param {unknown[]} all  @returns {string} */
function shown(value, all) {
  if (value === undefined || value === null) return "none";
  if (typeof value === "number") return Number.isInteger(value) ? String(value) : precise(value);
  if (typeof value !== "object") return String(value).replaceAll("_", " ");
  if (!Array.isArray(value)) return objectName(value, all);
  if (value.length > MOST_LISTED || Array.isArray(value[0])) return `${value.length} of them`;
  return value.join(", ") || "none";
}

/** @param {Spec[]} specs  @returns {{path: string, name: string, values: string[]}[]} */
export function differences(specs) {
  const all = specs.map(flattened);
  const paths = new Set(all.flatMap((settings) => Object.keys(settings)));
  return [...paths].flatMap((path) => {
    const values = all.map((settings) => settings[path]);
    if (values.every((value) => sameJson(value, values[0]))) return [];
    return { path, name: nameOf(path), values: values.map((value) => shown(value, values)) };
  });
}
