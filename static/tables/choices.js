/** The preview's controls: what to predict, and how the file is read. */
/** @import {Draft} from "./draft.js" */
/** @import {TablePreview, Reading} from "../core/replies.js" */
import { el } from "../core/dom.js";
import { selectField } from "../core/fields.js";
import { precise, whole } from "../core/format.js";
import { listed, say } from "../core/messages.js";
import { classColour } from "../core/palette.js";

const MOST_CLASSES_SHOWN = 10;
const TASKS = ["classification", "regression"];
const SEPARATORS = ["comma", "semicolon", "tab", "bar", "spaces", "aligned"];
const ENCODINGS = [
  "utf-8", "utf-16", "cp1252", "mac-roman", "cp850", "cp1250", "cp1257", "cp1251", "koi8-r", "cp1253",
  "cp1254", "cp1255", "cp1256", "cp874", "cp1258", "gb18030", "cp950", "cp932", "euc_jp", "cp949",
]; // prettier-ignore

/**
 * A select under its caption. A value that isn't among the options is added to them.
 * @param {string} label  @param {string | undefined} tip
 * @param {string[][]} pairs Each is a value and its text.
 * @param {string} value  @param {(value: string) => void} commit
 */
function choice(label, tip, pairs, value, commit) {
  const options = pairs.map(([name, text]) => ({ name, label: text }));
  if (!options.some(({ name }) => name === value)) {
    options.unshift({ name: value, label: value.toUpperCase() || say("tables.guess") });
  }
  const field = selectField({ label, tip, options }, commit);
  field.show(value);
  return el("label", { class: "choice" }, el("span", { class: "note" }, label), field.node);
}

/** @param {TablePreview} preview */
function targetSummary({ classes, class_counts: counts, columns }) {
  if (!classes || !counts) {
    const mean = columns.find(({ role }) => role === "target")?.mean;
    if (typeof mean !== "number") return null;
    const text = say("tables.target_mean", { mean: precise(mean) });
    return el("p", { class: "note", "data-tip": say("tables.target_mean_tip") }, text);
  }
  const items = classes.slice(0, MOST_CLASSES_SHOWN).map((name, k) => {
    const swatch = el("span", { class: "swatch" });
    swatch.style.background = classColour(k);
    return el("li", {}, swatch, el("b", {}, name), `(${whole(counts[k])})`);
  });
  const more = classes.length - items.length;
  const attributes = {
    class: "legend",
    "aria-label": say("tables.classes"),
    "data-tip": say("tables.classes_tip"),
  };
  return el(
    "ul",
    attributes,
    ...items,
    more > 0 && el("li", {}, say("tables.more_classes", { more })),
  );
}

/** @param {Draft} draft  @param {string} name The column that is the target now. */
function targetQuestion(draft, name) {
  const note = draft.targetIsGuess
    ? say("tables.target_is_guess", { name })
    : say("tables.target_is_chosen", { name });
  const question = el("h3", {}, say("tables.which_target"));
  return el("div", { class: "question" }, question, el("p", { class: "note" }, note));
}

/** @param {Draft} draft  @param {TablePreview} preview */
export function targetChoices(draft, preview) {
  const names = preview.columns.map(({ name }, i) => [String(i), name]);
  const target = String(preview.columns.findIndex(({ role }) => role === "target"));
  const tasks = TASKS.map((name) => [name, say(`tables.task_is_${name}`)]);
  // A question gives this field the focus, and its tip would then cover the controls under it.
  const targetTip = draft.asksForTarget ? undefined : say("tables.target_tip");
  const taskTip = say("tables.task_tip");
  return el(
    "div",
    { class: draft.asksForTarget ? "choices goal asking" : "choices goal" },
    draft.asksForTarget && targetQuestion(draft, preview.columns[Number(target)].name),
    choice(say("tables.target"), targetTip, names, target, (i) =>
      draft.setRole(Number(i), "target"),
    ),
    choice(say("tables.task"), taskTip, tasks, preview.task ?? "", (task) =>
      draft.setTask(/** @type {TablePreview["table"]["task"]} */ (task)),
    ),
    targetSummary(preview),
  );
}

/** @param {TablePreview | null} preview */
function headerRows(preview) {
  const rows = preview?.top ?? Array.from({ length: 20 }, () => null);
  const choices = rows.flatMap((cells, i) => {
    if (cells?.length === 0) return [];
    const row = i + 1;
    const text = cells
      ? say("tables.header_row_with_cells", { row, cells: listed(cells).slice(0, 40) })
      : say("tables.header_row_number", { row });
    return [[String(row), text]];
  });
  return [["0", say("tables.no_header")], ...choices];
}

/** After a failed reading the controls stay, since one of them may be the cure. @param {Draft} draft */
export function readingChoices(draft) {
  const { preview } = draft;
  const reading = { ...preview?.table.reading, ...draft.reading };
  /** @param {keyof Reading} key  @param {string[][]} pairs */
  const control = (key, pairs) =>
    choice(
      say(`tables.reading_${key}`),
      say(`tables.reading_${key}_tip`),
      pairs,
      String(reading[key] ?? ""),
      (text) => {
        const value = key === "header_row" ? Number(text) : text;
        draft.setReading({ [key]: text === "" ? undefined : value });
      },
    );
  const sheets = draft.sheets.map((name) => [name, name]);
  const isText = !sheets.length;
  const separators = SEPARATORS.map((name) => [name, say(`tables.separator_is_${name}`)]);
  const marks = [
    [".", say("tables.decimal_point")],
    [",", say("tables.decimal_comma")],
  ];
  const encodings = ENCODINGS.map((name) => [
    name,
    say(`tables.encoding_is_${name.replace("-", "_")}`),
  ]);
  return el(
    "div",
    { class: "choices reading" },
    !isText && control("sheet", sheets),
    control("header_row", headerRows(preview)),
    isText && control("separator", separators),
    control("decimal", marks),
    isText && control("encoding", encodings),
  );
}
