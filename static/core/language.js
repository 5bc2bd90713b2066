/**
 * The page's language, and what Python wrote into the page in that language.
 * The page arrives in English. Every module that says something waits here for any other.
 */

/** Where the menu's choice is kept. local-storage.js can't be used before the language is known. */
const CHOICE = "backprop-lab.language";

/** The one of the menu's languages that a tag such as zh-CN asks for. @param {string | null} tag */
function offered(tag) {
  const menu = /** @type {HTMLSelectElement} */ (document.getElementById("language"));
  const codes = [...menu.options].map((option) => option.value);
  const asked = `${tag}-`.toLowerCase();
  return codes.findLast((code) => asked.startsWith(`${code.toLowerCase()}-`));
}

function chosenEarlier() {
  try {
    return JSON.parse(localStorage.getItem(CHOICE) ?? "null");
  } catch {
    return null;
  }
}

/** The language that the address names, if it is one of ours. */
export const linkedLanguage = () =>
  offered(new URLSearchParams(location.hash.slice(1)).get("lang"));

/** The one that an address with no language gets. */
export const usualLanguage = () =>
  [chosenEarlier(), ...navigator.languages].map(offered).find(Boolean) ?? "en";

/** @param {string} code */
async function pageIn(code) {
  if (code === document.documentElement.lang) return document;
  const address = new URL(`../../languages/${code}.html`, import.meta.url);
  // eslint-disable-next-line no-restricted-globals -- It is a file of the page, and no operation.
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) return document;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.documentElement.lang = code;
  document.body.replaceChildren(...page.body.children);
  return page;
}

/** Node, which tests the engine, has no page. */
const page = globalThis.document && (await pageIn(linkedLanguage() ?? usualLanguage()));

export const language = page?.documentElement.lang ?? "en";

/** The JSON of one of the page's data blocks. @param {string} id */
export const written = (id) => JSON.parse(page?.getElementById(id)?.textContent ?? "null");
