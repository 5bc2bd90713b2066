/** The address carries the set-up. Keys with a dot are the spec's, and the page has the others. */
/** @import {Lab, LessonStep, OpenLesson, Settings} from "./types.js" */
import { call } from "./call.js";
import { choices } from "./choices.js";
import { throttled } from "./dom.js";
import { CallError } from "./errors.js";
import { differsFrom, exampleNamed } from "./examples.js";
import { language, linkedLanguage, usualLanguage } from "./language.js";
import { listed, say } from "./messages.js";
import { patiently } from "./retry.js";
import { flattened, merged } from "./settings.js";

const LONGEST_VALUE = 8000;

/** @param {string} text */
const encode = (text) => encodeURIComponent(text).replaceAll("%2C", ",").replaceAll("%3B", ";");

/** @param {unknown} value  @returns {string} */
function written(value) {
  if (!Array.isArray(value)) return typeof value === "object" ? JSON.stringify(value) : `${value}`;
  if (Array.isArray(value[0])) return value.map((row) => `${row.join(",")};`).join("");
  return typeof value[0] === "object" ? JSON.stringify(value) : value.join(",");
}

/**
 * The fragment for a set-up. `omitted` names the settings that no address can carry.
 * @param {Settings} settings  @param {Iterable<[string, string]>} [others]
 */
export function fragmentFor(settings, others = []) {
  const pairs = Object.entries(settings).map(([path, value]) => [path, written(value)]);
  const fits = (/** @type {string[]} */ [path, text]) =>
    path !== "data.table" && text.length <= LONGEST_VALUE;
  const kept = [...pairs.filter(fits), ...others];
  return {
    fragment: kept.map((pair) => pair.map(encode).join("=")).join("&"),
    omitted: pairs.filter((pair) => !fits(pair)).map(([path]) => path),
  };
}

const allKeys = () => [...new URLSearchParams(location.hash.slice(1))];

/** A language alone says nothing of which run to open. @param {string} [hash] */
export function withoutLanguage(hash = location.hash) {
  const keys = new URLSearchParams(hash.slice(1));
  keys.delete("lang");
  return fragmentFor({}, keys).fragment;
}

/** The keys of the address that aren't the spec's. */
export const pageKeys = () => new Map(allKeys().filter(([key]) => !key.includes(".")));

/** The step that the address names, if it names one. @returns {LessonStep | undefined} */
export function linkedLesson() {
  const [name, step] = ["lesson", "step"].map((key) => pageKeys().get(key));
  return name === undefined ? undefined : { name, step: Math.trunc(Number(step)) || 1 };
}

/** @param {OpenLesson | null} lesson  @returns {[string, string][]} */
export function lessonKeys(lesson) {
  if (!lesson) return [];
  return Object.entries({ lesson: lesson.address.name, step: String(lesson.address.step) });
}

/**
 * The fragment that starts what is on screen again. A lesson fixes the set-up, so it needs no more,
 * and nor does an example among `others`, until it is changed.
 * @param {Lab} lab  @param {Iterable<[string, string]>} [others]
 */
export function setUpFragment({ state: { lesson }, asked }, others = []) {
  const keys = new Map([...lessonKeys(lesson), ...others]);
  const example = exampleNamed(keys.get("example"));
  const named = !lesson && example && !differsFrom(example, asked).length;
  if (!named) keys.delete("example");
  return fragmentFor(lesson || named ? {} : asked, keys);
}

let knownHash = "";
let reading = true;
/** What the fragment was, before the page last changed it. @type {string | undefined} */
export let formerHash;

/** Whether the screen has yet to catch up with the address, which is announced a little late. */
export const isFollowingAddress = () => reading || location.hash !== knownHash;

/** @param {string} fragment */
function replaceFragment(fragment) {
  const address = location.pathname + location.search + (fragment && `#${fragment}`);
  if (location.hash.slice(1) !== fragment) formerHash = location.hash;
  history.replaceState(history.state, "", address);
  knownHash = location.hash;
}

/** @param {string} key  @param {string | null} value */
export function setPageKey(key, value) {
  const others = allKeys().filter(([each]) => each !== key);
  replaceFragment(fragmentFor({}, value === null ? others : [...others, [key, value]]).fragment);
}

/**
 * The settings in the address, over those of its example. If it is wrong, this says why and gives null.
 * @param {Lab} lab  @param {AbortSignal} signal  @returns {Promise<Settings | null>}
 */
async function readAddress({ store }, signal) {
  /** @param {string} reason */
  const refuse = (reason) => {
    store.set({ notice: { text: say("core.address_unusable", { reason }), tone: "error" } });
    return null;
  };
  const name = pageKeys().get("example");
  const example = name === undefined ? {} : exampleNamed(name)?.settings;
  if (!example) {
    const known = listed(choices.examples.map((each) => each.name));
    return refuse(say("core.unknown_example", { name: `${name}`.slice(0, 40), known }));
  }
  if (allKeys().length === pageKeys().size) return example;
  try {
    const ask = () => call("link", { fragment: location.hash });
    const given = flattened((await patiently(store, signal, ask)).spec);
    // A list of layers would silence the counts that are given with it.
    const counted = "net.hidden" in given && "net.layers" in example && { "net.layers": null };
    return merged(example, { ...counted, ...given });
  } catch (error) {
    if (signal.aborted) return null;
    if (!(error instanceof CallError)) throw error;
    return refuse(error.message);
  }
}

/**
 * Open what the address says, now and when it changes, and keep it up to date.
 * @param {Lab} lab
 * @param {(first: boolean, signal: AbortSignal) => Promise<boolean>} openRun Gives true if it saw
 *   to the run itself. The signal aborts when the address changes again.
 * @param {(code: string) => void} changeLanguage For an address that changes nothing else.
 */
export async function followAddress(lab, openRun, changeLanguage) {
  let latest = new AbortController();
  // Browsers limit how often the address may be rewritten.
  const write = throttled(() => {
    const { run, starting } = lab.state;
    if (isFollowingAddress() || !run || starting) return;
    replaceFragment(setUpFragment(lab, pageKeys()).fragment);
  }, 350);
  /** @param {boolean} first */
  const visit = async (first) => {
    latest.abort();
    const { signal } = (latest = new AbortController());
    reading = true;
    knownHash = location.hash;
    lab.expectRun();
    const opened = await openRun(first, signal).catch((error) => {
      if (!signal.aborted) reportError(error);
    });
    const asked = opened || signal.aborted ? null : await readAddress(lab, signal);
    if (signal.aborted) return;
    reading = false;
    const empty = !lab.moment && !lab.state.starting;
    const other = asked && fragmentFor(asked).fragment !== fragmentFor(lab.asked).fragment;
    if (other || empty) lab.start(asked ?? {});
    lab.goOn();
    write();
  };
  addEventListener("hashchange", () => {
    // The browser's Back leads to an earlier run, and not to the language that it was seen in.
    if (history.state?.run) setPageKey("lang", null);
    const [linked, rest] = [linkedLanguage(), withoutLanguage()];
    if (linked && !reading && ["", withoutLanguage(knownHash)].includes(rest)) {
      replaceFragment(knownHash.slice(1));
      if (linked !== language) changeLanguage(linked);
    } else if (linked && linked !== language) location.reload();
    else {
      // A link with no language keeps the one on screen, over a reload too.
      if (!linked && language !== usualLanguage()) setPageKey("lang", language);
      visit(false);
    }
  });
  lab.store.watch((state) => [state.run?.spec, state.starting, state.lesson], write);
  await visit(true);
}
