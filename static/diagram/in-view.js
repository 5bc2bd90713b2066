/** Which of a column's values and parameters its cards show, where they have no room for all. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Column} from "./columns.js" */

/**
 * The layer that a column attends to: the stage's if it is one of its own, or else the pick's.
 * During Play it is the last.
 * @param {Column} column  @param {Reading} reading
 */
function attended({ cells, vectors }, { current, state: { pick } }) {
  const own = (/** @type {number | undefined} */ layer) =>
    cells.find((cell) => cell.layer === layer)?.layer;
  const vector = vectors.find(({ name }) => pick?.kind === "param" && name === pick.name);
  const picked = pick?.kind === "value" ? pick.layer : vector?.layer;
  return own(current?.layer) ?? own(picked) ?? current?.layer ?? Infinity;
}

/** @param {number} index  @param {number} most */
const clamped = (index, most) => Math.max(0, Math.min(index, most));

/** The first of `room` cells, so that they end with that layer's input and output.
 * @param {Column} column  @param {number} room  @param {Reading} reading */
export function firstCell(column, room, reading) {
  const last = attended(column, reading) - column.cells[0].layer;
  return clamped(last - room + 1, column.cells.length - room);
}

/** The first of `room` vectors: the picked one of that layer's, its first, or else the bias.
 * @param {Column} column  @param {number} room  @param {Reading} reading */
export function firstVector(column, room, reading) {
  const [layer, { pick }] = [attended(column, reading), reading.state];
  const first = column.vectors.findIndex((vector) => vector.layer === layer);
  const picked = column.vectors.findIndex(
    (vector) => vector.layer === layer && pick?.kind === "param" && vector.name === pick.name,
  );
  return clamped(Math.max(first, picked - room + 1), column.vectors.length - room);
}
