/** The preview's controls: what to predict, and how the file is read. */
/** @import {Draft} from "./draft.js" */
/** @import {Preview, Reading} from "./types.js" */
import { el } from "../core/dom.js";
import { selectField } from "../core/fields.js";
import { short, whole } from "../core/format.js";
import { classColour } from "../core/palette.js";

const MOST_CLASSES_SHOWN = 10;
const TASKS = { classification: "Classification", regression: "Regression" };
const SEPARATORS = {
  ...{ comma: "Comma", semicolon: "Semicolon", tab: "Tab", bar: "Bar |" },
  ...{ spaces: "Spaces", aligned: "By position" },
};
const MARKS = { ".": "Point: 1.5", ",": "Comma: 1,5" };
const ENCODINGS = {
  ...{ "utf-8": "UTF-8", "utf-16": "UTF-16", cp1252: "Western", "mac-roman": "Western (Mac)" },
  ...{ cp850: "Western (DOS)", cp1250: "Central European", cp1257: "Baltic", cp1251: "Cyrillic" },
  ...{ "koi8-r": "Cyrillic (KOI8)", cp1253: "Greek", cp1254: "Turkish", cp1255: "Hebrew" },
  ...{ cp1256: "Arabic", cp874: "Thai", cp1258: "Vietnamese", gb18030: "Chinese (GBK)" },
  ...{ cp950: "Chinese (Big5)", cp932: "Japanese", euc_jp: "Japanese (EUC)", cp949: "Korean" },
};

/**
 * A select under its caption. A value that isn't among the options is added to them.
 * @param {string} label  @param {string} tip  @param {string[][]} pairs Each is a value and its text.
 * @param {string} value  @param {(value: string) => void} commit
 */
function choice(label, tip, pairs, value, commit) {
  const options = pairs.map(([name, text]) => ({ name, label: text }));
  if (!options.some(({ name }) => name === value)) {
    options.unshift({ name: value, label: value.toUpperCase() || "Guess" });
  }
  const field = selectField({ label, tip, options }, commit);
  field.show(value);
  return el("label", { class: "choice" }, el("span", { class: "note" }, label), field.node);
}

/** @param {Preview} preview */
function targetSummary({ classes, class_counts: counts, columns }) {
  if (!classes || !counts) {
    const mean = columns.find(({ role }) => role === "target")?.mean;
    if (typeof mean !== "number") return null;
    const tip =
      "The network learns the target as standard deviations from its mean, and the loss is in " +
      "those units. Exports give the file's own.";
    return el("p", { class: "note", "data-tip": tip }, `Mean ${short(mean)}. Learnt standardised.`);
  }
  const items = classes.slice(0, MOST_CLASSES_SHOWN).map((name, k) => {
    const swatch = el("span", { class: "swatch" });
    swatch.style.background = classColour(k);
    return el("li", {}, swatch, el("b", {}, name), `(${whole(counts[k])})`);
  });
  const more = classes.length - items.length;
  const attributes = {
    class: "legend",
    "aria-label": "Classes",
    "data-tip": "Each class, and its rows.",
  };
  return el("ul", attributes, ...items, more > 0 && el("li", {}, `and ${whole(more)} more`));
}

/** @param {Draft} draft  @param {Preview} preview */
export function targetChoices(draft, preview) {
  const names = preview.columns.map(({ name }, i) => [String(i), name]);
  const target = String(preview.columns.findIndex(({ role }) => role === "target"));
  const targetTip = "The column that the network learns to predict from the features.";
  const taskTip = "Classification picks one of the target's values; regression predicts a number.";
  return el(
    "div",
    { class: "choices goal" },
    choice("Target", targetTip, names, target, (i) => draft.setRole(Number(i), "target")),
    choice("Task", taskTip, Object.entries(TASKS), preview.task, (task) => draft.setTask(task)),
    targetSummary(preview),
  );
}

/** @param {Preview | null} preview */
function headerRows(preview) {
  const rows = preview?.top ?? Array.from({ length: 20 }, () => null);
  const listed = rows.flatMap((cells, i) => {
    const text = cells ? `: ${cells.join(", ").slice(0, 40)}` : "";
    return cells?.length === 0 ? [] : [[String(i + 1), `Row ${i + 1}${text}`]];
  });
  return [["0", "No header"], ...listed];
}

/** After a failed reading the controls stay, since one of them may be the cure. @param {Draft} draft */
export function readingChoices(draft) {
  const { preview } = draft;
  const reading = { ...preview?.table.reading, ...draft.reading };
  /** @param {keyof Reading} key  @param {string} label  @param {string} tip  @param {string[][]} pairs */
  const control = (key, label, tip, pairs) =>
    choice(label, tip, pairs, String(reading[key] ?? ""), (text) => {
      const value = key === "header_row" ? Number(text) : text;
      draft.setReading({ [key]: text === "" ? undefined : value });
    });
  const sheets = (preview?.sheets ?? []).map((name) => [name, name]);
  const isText = !sheets.length;
  const tips = {
    sheet: "The sheet that holds the table.",
    header: "The row that names the columns. Rows above it are left out.",
    separator: "What stands between the cells of a row.",
    decimal: "Settles whether 1,234 is about a thousand or about one.",
    encoding: "How the file stores letters. Change it if names look garbled.",
  };
  return el(
    "div",
    { class: "choices reading" },
    sheets.length > 1 && control("sheet", "Sheet", tips.sheet, sheets),
    control("header_row", "Header row", tips.header, headerRows(preview)),
    isText && control("separator", "Separator", tips.separator, Object.entries(SEPARATORS)),
    control("decimal", "Decimal mark", tips.decimal, Object.entries(MARKS)),
    isText && control("encoding", "Encoding", tips.encoding, Object.entries(ENCODINGS)),
  );
}
