/** The address carries the set-up. Keys with a dot are the spec's, and the page has the others. */
/** @import {Lab, Settings} from "./types.js" */
import { call } from "./call.js";
import { throttled } from "./dom.js";
import { RETRY_MS } from "./driver.js";
import { CallError } from "./errors.js";
import { say } from "./messages.js";
import { flattened } from "./settings.js";

const LONGEST_VALUE = 8000;

/** @param {string} text */
const encode = (text) => encodeURIComponent(text).replaceAll("%2C", ",").replaceAll("%3B", ";");

/** @param {unknown} value  @returns {string} */
function written(value) {
  if (!Array.isArray(value)) return typeof value === "object" ? JSON.stringify(value) : `${value}`;
  return Array.isArray(value[0])
    ? value.map((row) => `${row.join(",")};`).join("")
    : value.join(",");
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

/** The keys of the address that aren't the spec's. */
export const pageKeys = () => new Map(allKeys().filter(([key]) => !key.includes(".")));

/** A new address is announced a little later, and must not be written over meanwhile. */
let knownHash = "";

/** @param {string} fragment */
function replaceFragment(fragment) {
  const address = location.pathname + location.search + (fragment && `#${fragment}`);
  history.replaceState(history.state, "", address);
  knownHash = location.hash;
}

/** @param {string} key  @param {string | null} value */
export function setPageKey(key, value) {
  const others = allKeys().filter(([each]) => each !== key);
  replaceFragment(fragmentFor({}, value === null ? others : [...others, [key, value]]).fragment);
}

/**
 * The settings in the address. If it is wrong, this says why and gives null.
 * @param {Lab} lab  @returns {Promise<Settings | null>}
 */
async function readAddress(lab) {
  while (allKeys().length > pageKeys().size) {
    try {
      return flattened((await call("link", { fragment: location.hash })).spec);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      if (!error.passing) {
        const text = say("core.address_unusable", { reason: error.message });
        lab.store.set({ notice: { text, tone: "error" } });
        return null;
      }
      lab.store.set({ trouble: error.message });
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
  return {};
}

/**
 * Open what the address says, now and when it changes, and keep it up to date.
 * @param {Lab} lab
 * @param {(first: boolean) => Promise<boolean>} openStored Gives true if it opened a run itself.
 */
export async function followAddress(lab, openStored) {
  let visits = 0;
  let reading = false;
  /** @param {boolean} first */
  const visit = async (first) => {
    const mine = ++visits;
    reading = true;
    knownHash = location.hash;
    lab.expectRun();
    const opened = await openStored(first).catch(reportError);
    const asked = opened ? null : await readAddress(lab);
    if (mine !== visits) return;
    reading = false;
    const empty = !lab.moment && !lab.state.starting;
    const other = asked && fragmentFor(asked).fragment !== fragmentFor(lab.asked).fragment;
    if (other || (empty && !opened)) lab.start(asked ?? {});
    lab.goOn();
  };
  addEventListener("hashchange", () => visit(false));
  await visit(true);
  // Browsers limit how often the address may be rewritten.
  const write = throttled(() => {
    const { run, starting } = lab.state;
    if (reading || location.hash !== knownHash || !run || starting) return;
    const keys = pageKeys(); // A lesson fixes the set-up, so its address needs no more.
    replaceFragment(fragmentFor(keys.has("lesson") ? {} : lab.asked, keys).fragment);
  }, 350);
  lab.store.watch((state) => [state.run?.spec, state.starting], write);
}
