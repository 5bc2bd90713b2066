/** What follows from a change to the data or the network, so that the new run can learn. No DOM. */
/** @import {Settings} from "../core/types.js" */
/** @import {Choices} from "../core/choices.js" */
/** @typedef {{inputs: number, outputs: number, power?: number}} Ends */
import { merged } from "../core/settings.js";

const MOST_GROWTH = 48;
const FADING_DEPTH = 4;
const FAR_OFF = 4;
const NEW_INIT = {
  he: "First weights are now He's, since N(0, 1) would be too large.",
  normal: "First weights are N(0, 1) again.",
};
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
 * @param {Choices} choices  @param {Settings} settings  @param {Ends} ends
 */
export function suitedInit(choices, settings, { inputs, power = 0 }) {
  const chosen = activationsOf(settings).flatMap((name) =>
    choices.activations.filter((each) => each.name === name),
  );
  let growth = Math.max(inputs, power);
  chosen.forEach(({ gain }, i) => (growth *= Math.max(1, gain * settings["net.hidden"][i])));
  return growth > MOST_GROWTH ? "he" : "normal";
}

/**
 * Why a network is unlikely to learn, if it is.
 * @param {Choices} choices  @param {Settings} settings  @param {Ends} ends
 * @returns {{text: string, label: string, cure: Settings} | null}
 */
export function doubtAbout(choices, settings, ends) {
  const [init, names] = [settings["net.init"], activationsOf(settings)];
  /** @param {string} text */
  const useHe = (text) => ({ text, label: "Use He weights", cure: { "net.init": "he" } });
  if (settings["net.slip"]) {
    const text = "A mistake has been planted in this network's Affine layers.";
    return { text, label: "Remove it", cure: { "net.slip": undefined } };
  }
  if (!names.length) return null;
  if (init === "zeros") return useHe("From zeros, a layer's neurons stay alike.");
  if (init === "small" && names.length > 1) {
    return useHe("Small first weights shrink the signal at every layer.");
  }
  if (names.filter((name) => name === "sigmoid").length >= FADING_DEPTH) {
    const text = "Gradients fade through this many sigmoids.";
    return { text, label: "Use Tanh", cure: { "net.activation": "tanh" } };
  }
  const tooLarge = init === "normal" && suitedInit(choices, settings, ends) !== init;
  return tooLarge ? useHe("N(0, 1) first weights are large for this network.") : null;
}

/** The inputs and outputs of a built-in set. @param {Choices} choices  @param {Settings} settings */
export function endsOf(choices, settings) {
  const set = choices.datasets.find(({ name }) => name === settings["data.name"]);
  if (!set) return null;
  const inputs = set.inputs + settings["data.features"].length;
  return { inputs, outputs: settings["data.classes"] ?? set.classes ?? 1, power: set.power };
}

/** The network that comes with a set, unless the present one is the user's. @param {Choices} choices  @param {Settings} now  @param {string} name */
function networkFor({ datasets, defaults }, now, name) {
  const [from, to] = [now["data.name"], name].map((x) => datasets.find((set) => set.name === x));
  if (differ(now, { ...defaults, ...from?.network })) return {};
  return Object.fromEntries(SHAPE.map((path) => [path, to?.network[path]]));
}

/**
 * All that a built-in set keeps of other data's set-up: a rate that the user gave a table, with the
 * optimiser that it was meant for.
 * @param {Settings} asked
 */
function ownRate({ "data.name": name, "train.lr": lr, "train.optimizer": optimizer }) {
  return name === "table" && lr !== undefined
    ? { "train.lr": lr, "train.optimizer": optimizer }
    : {};
}

/**
 * The whole set-up once `change` is made, and sentences about whatever else had to change.
 * @param {Choices} choices  @param {Settings} asked  @param {Settings} change
 * @param {Ends} present The ends of the run on the screen, for data that isn't built in.
 * @returns {{settings: Settings, notes: string[]}}
 */
export function advised(choices, asked, change, present) {
  const before = { ...choices.defaults, ...asked };
  const picked = change["data.name"];
  const old = endsOf(choices, before);
  if (picked && !old) return advised(choices, ownRate(asked), change, present);
  const network = picked ? networkFor(choices, before, picked) : {};
  let settings = merged(asked, { ...network, ...change });
  const after = () => ({ ...choices.defaults, ...settings });
  const ends = endsOf(choices, after()) ?? present;
  const notes = [];
  if (network["net.hidden"] && differ(before, after())) {
    notes.push("This data comes with a network that can learn it.");
  }

  const hidden = fitted(after()["net.hidden"], ends, choices.limits.parameters);
  if (hidden !== after()["net.hidden"]) {
    settings["net.hidden"] = hidden;
    const limit = choices.limits.parameters.toLocaleString("en-US");
    notes.push(`Layers are held to ${Math.max(...hidden)} neurons, to fit in ${limit} parameters.`);
  }

  // First weights follow the network, unless the user has chosen some against the advice.
  const wasAdvised = asked["net.init"] === suitedInit(choices, before, old ?? present);
  const follows = !asked["net.init"] || (wasAdvised && asked["net.init"] === "he");
  const init = suitedInit(choices, after(), ends);
  if (follows && init !== after()["net.init"]) {
    settings = merged(settings, { "net.init": init === "he" ? init : undefined });
    notes.push(NEW_INIT[init]);
  }
  return { settings, notes };
}

/** Whether the user's own rate is unlikely to work. @param {number} own  @param {number} suited */
export const farOff = (own, suited) => own > suited * FAR_OFF || own < suited / FAR_OFF;
