/** An array as a shaded grid, any cell of which can be picked. */
/** @import {Cell, ArrayWindow} from "../core/replies.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { flat, indexOf, largest, offsetOf, shapeOf } from "../core/tensors.js";
import { tiling } from "../core/tiles.js";
import { Picture } from "../inspect/picture.js";
import { printed } from "../inspect/worked-line.js";

/** @param {ArrayWindow} array */
export const isOneNumber = ({ shape }) => shape.every((size) => size === 1);

/** Its name and its shape. @param {ArrayWindow} array */
export const caption = (array) =>
  el(
    "span",
    { class: "caption" },
    el("b", { class: array.is_gradient && "gradient" }, array.label),
    !isOneNumber(array) && !array.corner.gradient && el("small", {}, array.shape.join("×")),
  );

/** @param {ArrayWindow} array */
export function verdictNode({ verdict }) {
  const text = verdict && `${verdict.right ? "✓" : "✗"} ${verdict.text}`;
  return verdict && el("span", { class: verdict.right ? "verdict right" : "verdict wrong" }, text);
}

/** @param {Cell} one  @param {Cell} other */
export const isSameArray = (one, other) =>
  one.array === other.array && !one.gradient === !other.gradient;

/** The last two of a list, with `fill` for those that it lacks. @param {number[]} list  @param {number} fill */
const lastTwo = (list, fill) => [fill, fill, ...list].slice(-2);

/** The row and column of a cell in the window, if it lies there. @param {ArrayWindow} array  @param {Cell} cell  @param {number[]} size */
function placeOf({ corner }, cell, size) {
  const [from, at] = [corner.index ?? [], cell.index ?? []];
  if (!isSameArray(corner, cell) || `${from.slice(0, -2)}` !== `${at.slice(0, -2)}`) return null;
  const place = lastTwo(at, 0).map((each, k) => each - lastTwo(from, 0)[k]);
  return place.every((each, k) => each >= 0 && each < size[k]) ? place : null;
}

/**
 * @param {ArrayWindow} array  @param {number} width  @param {number} height
 * @param {Cell[]} picked  @param {(cell: Cell) => void} pick  @param {string} id
 * @param {number[]} [scale] The numbers that set the strongest colour, if not its own.
 */
export function arrayButton(array, width, height, picked, pick, id, scale) {
  const { values, corner, label, shape } = array;
  const style = `${isOneNumber(array) ? "" : `width: ${width}px;`} height: ${height}px`;
  if (!values) return el("span", { class: "cells waiting", style });
  const [numbers, [rows, columns]] = [flat(values), shapeOf(values)];
  const name = say("graph.array", { name: label, shape: shape.join("×") });
  const button = el("button", { class: "cells", style, id, "aria-label": name });
  const isPicked = picked.some((cell) => isSameArray(cell, corner));
  if (isOneNumber(array)) {
    button.append(array.overflows ? say("graph.overflowed") : printed(numbers[0]));
    button.ariaLabel = `${label} ${button.textContent}`;
    button.classList.add("single");
    button.classList.toggle("picked", isPicked);
    button.addEventListener("click", () => pick(corner));
    return button;
  }
  const size = [rows, columns];
  const look = { scale: largest(scale ?? numbers) || 1 };
  const grid = new Picture(tiling(size, 1, width, height), numbers, look);
  const place = picked.map((cell) => placeOf(array, cell, size)).findLast(Boolean);
  if (place) grid.mark([offsetOf(size, place)]);
  const [allRows, allColumns] = lastTwo(shape, 1);
  button.classList.toggle("picked", isPicked && !place);
  button.classList.toggle("overflows", array.overflows);
  button.classList.toggle("more-rows", rows < allRows);
  button.classList.toggle("more-columns", columns < allColumns);
  button.classList.toggle(
    "stacked",
    shape.slice(0, -2).some((size) => size > 1),
  );
  button.append(grid.node);
  button.addEventListener("click", (event) => {
    const from = corner.index ?? [];
    const moves = [...from.map(() => 0), ...indexOf(size, Math.max(0, grid.cellAt(event)))].slice(
      -from.length,
    );
    // A key's click has no place, and leaves the choice to the server.
    pick({ ...corner, index: event.detail ? from.map((each, k) => each + moves[k]) : undefined });
  });
  return button;
}
