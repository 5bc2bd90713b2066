/** The names over the diagram's columns and links. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Column} from "./columns.js" */
/** @import {Link} from "./layout.js" */
/** @import {Overlay} from "./overlay.js" */
import { el, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { box, right } from "./boxes.js";
import { initials } from "./columns.js";
import { LINE } from "./neuron-layout.js";
import { shownParam } from "./shown-param.js";

/** @param {Box} under  @param {number} width  @param {number} line */
const centred = (under, width, line) =>
  box(under.x + (under.width - width) / 2, line * (LINE + 2), width, LINE + 2 - 2 * line);

/** @param {Overlay} overlay */
export function addHeadings(overlay) {
  const { columns, links, predictions, loss } = overlay.layout;
  columns.forEach((_, c) => addColumnHeading(overlay, c));
  for (const link of links) addFlow(overlay, link);
  for (const first of predictions.slice(0, 1)) {
    overlay.text(
      "title",
      first.width > 60 ? say("diagram.prediction") : "y",
      centred(first, first.width, 0),
    );
  }
  overlay.text("title", say("diagram.loss"), centred(loss, loss.width, 0));
}

/** Its name, and a shorter one for where that doesn't fit. @param {Column} column */
function namesOf({ role, number }) {
  if (!number) return [say(`diagram.column_${role}`), say(`diagram.column_short_${role}`)];
  return [say("diagram.hidden_layer", { number }), say("diagram.hidden_layer_short", { number })];
}

/** @param {Overlay} overlay  @param {number} c */
function addColumnHeading(overlay, c) {
  const { columns, predictions, loss } = overlay.layout;
  const { column, neurons, form, box: place } = columns[c];
  const before = c ? place.x - right(columns[c - 1].box) : 2 * place.x + 2;
  const tail = (predictions[0] ?? loss).x - right(place);
  const after = c + 1 < columns.length ? columns[c + 1].box.x - right(place) : 2 * tail;
  const room = place.width + Math.min(before, after) - 2;
  const [name, brief] = namesOf(column);
  const { kinds = [] } = column;
  const abridged = kinds.map(initials);
  const { cells } = neurons[0];
  const fuller = cells.length && room > 135 ? [kinds, abridged] : [];
  const titles = fuller.map((each) => [name, ...each].join(" · "));
  const title =
    titles.find((text) => room > 6.8 * text.length) ?? (room > 7.2 * name.length ? name : brief);
  overlay.text("title", title, centred(place, room, 0));
  if (!cells.length) {
    const detail = [...abridged, form === "grid" && `×${column.count}`].filter(Boolean).join(" ");
    overlay.text("caption", detail, centred(place, room, 1));
  }
}

/** The matrix's name, with an arrow while numbers flow through it.
 * @param {Overlay} overlay  @param {Link} link */
function addFlow(overlay, { from, to, matrix }) {
  const name = to.column.weights;
  if (!name) return;
  const width = to.box.x - right(from.box);
  const y = Math.max(LINE + 2, (matrix?.y ?? overlay.layout.top) - LINE - 2);
  const node = overlay.add(el("div"), box(right(from.box), y, width, LINE));
  overlay.follow((reading) => {
    const { role, active } = shownParam(reading, name);
    const longestFirst = {
      value: active
        ? [say("diagram.weights_active", { name }), `${name} →`, "→"]
        : [say("diagram.weights", { name }), name],
      gradient: [`← ∂L/∂${name}`, "←"],
      updated: [say("diagram.after_update", { name }), name],
    }[role];
    setText(node, longestFirst.find((text) => width > 6.5 * text.length + 4) ?? "");
    node.className = `flow ${role} ${active ? "active" : ""}`;
  });
}
