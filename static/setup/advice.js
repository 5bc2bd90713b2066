/** What follows from a change to the data or the network, so that the new run can learn. No DOM. */
/** @import {Settings} from "../core/types.js" */
/** @import {Catalog} from "../core/catalog.js" */
/** @typedef {{inputs: number, outputs: number, power?: number}} Ends */
import { merged } from "../core/settings.js";

const MOST_GROWTH = 48;
const SHAPE = ["net.hidden", "net.activation"];

/** Whether two set-ups have different networks. @param {Settings} a  @param {Settings} b */
const differ = (a, b) => SHAPE.some((path) => String(a[path]) !== String(b[path]));

/** @param {number[]} sizes */
export const parameterCount = (sizes) =>
  sizes.slice(1).reduce((sum, outputs, i) => sum + (sizes[i] + 1) * outputs, 0);

/** One name for each hidden layer. @param {Settings} settings  @returns {string[]} */
export function activationsOf({ "net.hidden": hidden, "net.activation": activation }) {
  const names = [activation].flat();
  return Array.from(hidden, (_, i) => names[i] ?? names.at(-1));
}

/** The widest layers are narrowed until it fits. @param {number[]} hidden  @param {Ends} ends  @param {number} limit */
export function fitted(hidden, { inputs, outputs }, limit) {
  let narrowed = hidden;
  for (let most = Math.max(...hidden) - 1; most > 0; most--) {
    if (parameterCount([inputs, ...narrowed, outputs]) <= limit) break;
    narrowed = hidden.map((width) => Math.min(width, most));
  }
  return narrowed;
}

/**
 * With the article's N(0, 1) weights, each layer multiplies a signal's variance by about its
 * width × its activation's gain. Once that has grown too far, He's scaled weights learn better.
 * @param {Catalog} catalog  @param {Settings} settings  @param {Ends} ends
 */
export function suitedInit(catalog, settings, { inputs, power = 0 }) {
  const chosen = activationsOf(settings).flatMap((name) =>
    catalog.activations.filter((each) => each.name === name),
  );
  let growth = Math.max(inputs, power);
  chosen.forEach(({ gain }, i) => (growth *= Math.max(1, gain * settings["net.hidden"][i])));
  return growth > MOST_GROWTH ? "he" : "normal";
}

/** The inputs and outputs of a built-in set. @param {Catalog} catalog  @param {Settings} settings */
export function endsOf(catalog, settings) {
  const set = catalog.datasets.find(({ name }) => name === settings["data.name"]);
  if (!set) return null;
  const inputs = set.inputs + settings["data.features"].length;
  return { inputs, outputs: settings["data.classes"] ?? set.classes ?? 1, power: set.power };
}

/** The network that comes with a set, unless the present one is the user's. @param {Catalog} catalog  @param {Settings} now  @param {string} name */
function networkFor({ datasets, defaults }, now, name) {
  const [from, to] = [now["data.name"], name].map((x) => datasets.find((set) => set.name === x));
  const brought = { ...defaults, ...from?.network };
  if (from && differ(now, brought)) return {};
  return Object.fromEntries(SHAPE.map((path) => [path, to?.network[path]]));
}

/**
 * The whole set-up once `change` is made, and sentences about whatever else had to change.
 * @param {Catalog} catalog  @param {Settings} asked  @param {Settings} change
 * @param {Ends} present The ends of the run on the screen, for data that isn't built in.
 */
export function advised(catalog, asked, change, present) {
  const before = { ...catalog.defaults, ...asked };
  const picked = change["data.name"];
  const network = picked ? networkFor(catalog, before, picked) : {};
  let settings = merged(asked, { ...network, ...change });
  const after = () => ({ ...catalog.defaults, ...settings });
  const ends = endsOf(catalog, after()) ?? present;
  const notes = [];
  if (network["net.hidden"] && differ(before, after())) {
    notes.push("This data comes with a network that can learn it.");
  }

  const hidden = fitted(after()["net.hidden"], ends, catalog.limits.parameters);
  if (hidden !== after()["net.hidden"]) {
    settings["net.hidden"] = hidden;
    const limit = catalog.limits.parameters.toLocaleString("en-US");
    notes.push(`Layers are held to ${Math.max(...hidden)} neurons, to fit in ${limit} parameters.`);
  }

  // First weights that suited the old network weren't chosen against the advice, so they follow.
  const old = endsOf(catalog, before);
  const follows =
    before["net.init"] === suitedInit(catalog, before, old ?? present) || (picked && !old);
  const init = suitedInit(catalog, after(), ends);
  if (follows && init !== after()["net.init"]) {
    settings = merged(settings, { "net.init": init === "normal" ? undefined : init });
    const label = catalog.inits.find(({ name }) => name === init)?.label;
    if (init !== "normal")
      notes.push(`First weights are now ${label}, since N(0, 1) would be too large.`);
  }
  return { settings, notes };
}
