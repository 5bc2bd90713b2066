/** Settings: keys of the spec by path, such as {"net.hidden": [8, 8]}. */
/** @import {Settings, Spec, State} from "./types.js" */
import { SHAPE } from "./layers.js";
import { say } from "./messages.js";
import { toJson } from "./wire.js";

const LIVE = ["net.frozen", "net.dropout", "data.points"];
const FOLLOW_THE_DATA = [
  ...["noise", "classes", "size", "features", "points", "x", "t", "table"],
  ...["text", "by", "context", "window"],
];

/** Whether a setting can change without starting the run again. @param {string} path */
export const keepsRun = (path) => path.startsWith("train.") || LIVE.includes(path);

/** What the page calls a setting. @param {string} path */
export const settingName = (path) => say(`core.setting_${path.replace(".", "_")}`);

/** @param {unknown} a  @param {unknown} b */
export const sameJson = (a, b) => a === b || toJson(a) === toJson(b);

/** @param {Settings} settings  @returns {Record<string, Record<string, any>>} */
export function nested(settings) {
  /** @type {Record<string, Record<string, any>>} */
  const sections = {};
  for (const [path, value] of Object.entries(settings)) {
    const [section, key] = path.split(".");
    sections[section] = { ...sections[section], [key]: value };
  }
  return sections;
}

/** @param {object} spec  @returns {Settings} */
export function flattened(spec) {
  const pairs = Object.entries(spec).flatMap(([section, keys]) =>
    Object.entries(keys).map(([key, value]) => [`${section}.${key}`, value]),
  );
  return Object.fromEntries(pairs);
}

/** @param {Spec} spec  @param {Settings} settings  @returns {Spec} */
export function withSettings(spec, settings) {
  const sections = Object.entries(nested(settings)).map(([section, keys]) => [
    section,
    { ...Reflect.get(spec, section), ...keys },
  ]);
  return { ...spec, ...Object.fromEntries(sections) };
}

/**
 * The set-up of a new run: `asked` with `changed` on top, less what the change makes meaningless.
 * A value of null or undefined goes back to the default.
 * @param {Settings} asked  @param {Settings} changed  @returns {Settings}
 */
export function merged(asked, changed) {
  /** @type {string[]} */
  const stale = [];
  if ("data.name" in changed) stale.push("net.loss", ...FOLLOW_THE_DATA.map((k) => `data.${k}`));
  if ("net.layers" in changed) stale.push(...SHAPE);
  const reshaping = ["data.name", "data.classes", "data.features", "net.hidden", "net.layers"];
  if (reshaping.some((path) => path in changed)) stale.push("net.frozen");
  const kept = Object.entries(asked).filter(([path]) => !stale.includes(path));
  const all = Object.entries({ ...Object.fromEntries(kept), ...changed });
  return Object.fromEntries(all.filter(([, value]) => value !== undefined && value !== null));
}

/**
 * A setting as a control should show it, even while its run is starting.
 * @param {State} state  @param {string} path  @returns {any}
 */
export function setting({ starting, run }, path) {
  const [section, key] = path.split(".");
  return starting?.[path] ?? /** @type {any} */ (run?.spec)?.[section][key];
}
