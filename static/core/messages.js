/** The page's sentences, by id. nncore/messages holds them, and describes their format. */
import { language, written } from "./language.js";

const PLACEHOLDER = /\{\{(\w+(?:, number)?)\}\}/;
const plurals = new Intl.PluralRules(language);
const numbers = new Intl.NumberFormat(language);
const lists = new Intl.ListFormat(language, { style: "narrow" });

/** @type {Record<string, string>} */
let catalogue = written("messages");

/** For code that runs with no page. @param {typeof catalogue} sentences */
export function useCatalogue(sentences) {
  catalogue = sentences;
}

/**
 * A sentence whose values may be elements, such as a link in its middle, as children to append.
 * @template {string | number | Node} V
 * @param {string} id  @param {Record<string, V>} [values]  @returns {(string | Exclude<V, number>)[]}
 */
export function sayInParts(id, values = {}) {
  const sentence =
    catalogue[id] ??
    catalogue[`${id}_${plurals.select(Number(values.count))}`] ??
    catalogue[`${id}_other`];
  if (sentence === undefined) throw new Error(`The catalogue has no ${id}.`);
  // Splitting on a pattern with a group leaves the placeholders at the odd places.
  return sentence.split(PLACEHOLDER).map((part, place) => {
    if (place % 2 === 0) return part;
    const [name, format] = part.split(", ");
    const value = values[name];
    if (value === undefined) throw new Error(`${id} needs ${name}.`);
    if (typeof value !== "number") return /** @type {Exclude<V, number>} */ (value);
    return format ? numbers.format(value) : String(value);
  });
}

/** @param {string} id  @param {Record<string, string | number>} [values] */
export const say = (id, values) => sayInParts(id, values).join("");

/** A sentence that another follows. A full-width stop brings its own space. @param {string} sentence */
export const spaced = (sentence) => (sentence.endsWith("。") ? sentence : `${sentence} `);

/**
 * Those sentences that aren't empty, in a row.
 * @param {(string | false | null | undefined)[]} sentences
 */
export function paragraph(...sentences) {
  return sentences
    .flatMap((each) => (each ? spaced(each) : []))
    .join("")
    .trimEnd();
}

/** Names, with the language's comma between them. @param {string[]} names */
export const listed = (names) => lists.format(names);
