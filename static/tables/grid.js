/** The preview's table: each column's name, role and shape, above the file's first, last and outlying rows. */
/** @import {Draft} from "./draft.js" */
/** @import {ColumnSummary, TablePreview} from "../core/replies.js" */
import { el } from "../core/dom.js";
import { selectField } from "../core/fields.js";
import { precise } from "../core/format.js";
import { say } from "../core/messages.js";

const COLUMNS_AT_ONCE = 40;
const ROLES = ["feature", "target", "ignored"];

/** @param {number[]} counts */
function histogram(counts) {
  const most = Math.max(...counts);
  const bars = counts.map((count) => {
    const bar = el("i");
    bar.style.height = `${count ? Math.max(6, (100 * count) / most) : 0}%`;
    return bar;
  });
  return el("span", { class: "bars", "aria-hidden": "true" }, ...bars);
}

/** @param {ColumnSummary} column  @param {TablePreview} preview */
function summaryOf({ kind, mean, distinct, reason, role }, { classes }) {
  if (reason) return reason;
  if (role === "target" && classes) return say("tables.column_classes", { count: classes.length });
  if (mean !== null) return say("tables.column_mean", { mean: precise(mean) });
  if (kind === "text") return say("tables.column_categories", { count: distinct });
  return kind === "date" ? say("tables.column_dates") : say("tables.column_empty");
}

/** @param {Draft} draft  @param {TablePreview} preview  @param {number} index */
function heading(draft, preview, index) {
  const column = preview.columns[index];
  const isTarget = column.role === "target";
  const label = say("tables.role_of_column", { name: column.name });
  const tip = isTarget ? say("tables.role_of_target_tip") : say("tables.role_tip");
  const options = ROLES.map((name) => ({ name, label: say(`tables.role_is_${name}`) }));
  const role = selectField({ label, tip, options }, (name) =>
    draft.setRole(index, /** @type {ColumnSummary["role"]} */ (name)),
  );
  role.show(column.role);
  for (const option of role.node.options) option.disabled = isTarget && option.value !== "target";
  return el(
    "th",
    { scope: "col", class: `is-${column.role}` },
    el("b", { title: column.name }, column.name),
    role.node,
    histogram(column.bars),
    el("span", { class: "note" }, summaryOf(column, preview)),
    el(
      "span",
      { class: "note" },
      column.missing ? say("tables.column_missing", { missing: column.missing }) : "",
    ),
  );
}

/** @param {Draft} draft  @param {number} row  @param {boolean} dropped  @param {boolean} outlying */
function rowHeading(draft, row, dropped, outlying) {
  const toggle = {
    "aria-label": say("tables.drop_row", { row }),
    "aria-pressed": String(dropped),
    "data-tip": say("tables.drop_tip"),
    onclick: () => draft.setDropped(row, !dropped),
  };
  const mark =
    outlying && el("em", { "data-tip": say("tables.outlying_tip") }, say("tables.outlying"));
  return el("th", { scope: "row" }, mark, row, el("button", toggle, say("tables.drop")));
}

/** @param {Draft} draft  @param {TablePreview} preview  @param {number} from The first column shown. */
export function grid(draft, preview, from) {
  const columns = preview.columns.slice(from, from + COLUMNS_AT_ONCE);
  const rows = preview.row_numbers.map((number, r) => {
    const dropped = !!preview.table.dropped?.includes(number);
    const outlying = preview.outlying.includes(number);
    const cells = columns.map(({ role, kind }, i) =>
      el("td", { class: `is-${role} is-${kind}` }, preview.cells[r][from + i]),
    );
    const skips = r > 0 && number > preview.row_numbers[r - 1] + 1;
    const row = el("tr", {}, rowHeading(draft, number, dropped, outlying), ...cells);
    row.classList.toggle("dropped", dropped);
    row.classList.toggle("outlying", outlying);
    row.classList.toggle("after-gap", skips);
    return row;
  });
  const headings = columns.map((_, i) => heading(draft, preview, from + i));
  const top = el(
    "tr",
    {},
    el("th", { scope: "col", class: "corner" }, say("tables.row_heading")),
    ...headings,
  );
  return el("table", {}, el("thead", {}, top), el("tbody", {}, ...rows));
}

/** @param {number} count  @param {number} from  @param {(from: number) => void} show */
export function pager(count, from, show) {
  if (count <= COLUMNS_AT_ONCE) return null;
  const options = [];
  for (let first = 0; first < count; first += COLUMNS_AT_ONCE) {
    const last = Math.min(count, first + COLUMNS_AT_ONCE);
    const label = say("tables.columns_range", { first: first + 1, last, total: count });
    options.push({ name: String(first), label });
  }
  const tip = say("tables.columns_shown_tip");
  const field = selectField({ label: say("tables.columns_shown"), tip, options }, (name) =>
    show(Number(name)),
  );
  field.show(String(from));
  return field.node;
}
