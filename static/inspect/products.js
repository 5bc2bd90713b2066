/** A sum's terms as pictures: each factor's, their products, and what they add up to. */
/** @import {Place, Term, Tree, Variable, View} from "./types.js" */
/** @import {Working} from "./working.js" */
import { el, rem, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { offsetOf, sizeOf } from "../core/tensors.js";
import { fitted } from "../core/tiles.js";
import { calculate } from "./calculator.js";
import { Picture, sign } from "./picture.js";
import { labelOf } from "./variables.js";
import { printed } from "./worked-line.js";
import { namesIn } from "./working.js";

const LARGEST_CELL_REM = 2.6;
const SMALLEST_PICTURE_REM = 2.5;

/** The first sum within one sample, or the first maximum. @param {Tree} tree  @returns {any[] | undefined} */
function gatheringIn(tree) {
  if (!Array.isArray(tree)) return undefined;
  if (/^(sum|max|min)_(?!n$)/.test(tree[0])) return tree;
  return tree.slice(1).map(gatheringIn).find(Boolean);
}

/** Along each axis, the indices that occur, in order. @param {(number[] | null)[]} positions */
function indicesIn(positions) {
  const real = positions.filter((each) => !!each);
  const along = (/** @type {number} */ k) => [...new Set(real.map((each) => each[k]))];
  return (real[0] ?? []).map((_, k) => along(k).sort((a, b) => a - b));
}

/** Such as x[0, 4:9, 2:7]. @param {Variable} variable  @param {(number[] | null)[]} positions */
function captionOf(variable, positions) {
  const slices = indicesIn(positions).map((indices, k) => {
    const [first, step] = [indices[0], indices[1] - indices[0]];
    if (indices.length === 1) return first;
    if (indices.length === variable.shape?.[k]) return ":";
    return `${first}:${indices[indices.length - 1] + 1}${step > 1 ? `:${step}` : ""}`;
  });
  const part =
    labelOf(variable) + (slices.every((each) => each === ":") ? "" : `[${slices.join(", ")}]`);
  return positions.includes(null) ? say("inspect.padded_part", { part }) : part;
}

/**
 * The terms take the places that one factor has in its maps, one that is never padding. A filter's
 * are taken last, since the way back meets it turned round.
 * @param {Factor[]} factors
 */
function gridOf(factors) {
  const placed = factors.filter(({ positions }) => positions.every((at) => at && at.length > 1));
  const lead = (placed.find(({ variable }) => !(variable.whole ?? variable).param) ?? placed[0])
    ?.positions;
  if (!lead) return null;
  const indices = indicesIn(lead);
  const shape = indices.map((each) => each.length);
  const ranks = indices.map((each) => new Map(each.map((index, rank) => [index, rank])));
  const cells = lead.map((position) =>
    offsetOf(
      shape,
      ranks.map((rank, k) => rank.get(position?.[k] ?? 0) ?? 0),
    ),
  );
  const isMap = shape[shape.length - 2] > 1 || shape.length > 2;
  const isDense = sizeOf(shape) <= 2 * cells.length;
  return isMap && isDense
    ? { shape: [sizeOf(shape.slice(0, -2)), ...shape.slice(-2)], cells }
    : null;
}

/** The height that the panel leaves for pictures, and the width of each of so many.
 * @param {number} count */
function roomFor(count) {
  const { clientWidth = 600, clientHeight = 200 } = document.getElementById("explain-body") ?? {};
  const narrow = clientWidth < 38 * rem();
  const across = narrow ? clientWidth - 3.5 * count * rem() : 0.6 * clientWidth - 10 * rem();
  const height = Math.max(
    4 * rem(),
    Math.min(clientHeight - 5.9 * rem(), narrow ? 6 * rem() : 11 * rem()),
  );
  return [Math.min(across / count, 2.2 * height), height];
}

/**
 * Shrink the first working's pictures, if that lets all of it be seen. How much room its sentences
 * and lines leave is known only once they are laid out.
 * @param {HTMLElement} panel
 */
export function fitPictures(panel) {
  const rule = panel.querySelector(".rule");
  const picture = rule?.querySelector(".products .grid:not(.numbered)");
  if (!(rule instanceof HTMLElement && picture)) return;
  const [{ bottom }, { height }] = [panel, picture].map((each) => each.getBoundingClientRect());
  for (let zoom = 1; zoom * height >= SMALLEST_PICTURE_REM * rem(); zoom *= 0.9) {
    rule.style.setProperty("--zoom", String(zoom));
    if (rule.getBoundingClientRect().bottom + panel.scrollTop <= bottom + 1) return;
  }
  rule.style.removeProperty("--zoom");
}

/** @typedef {{name: string, variable: Variable, positions: (number[] | null)[]}} Factor */

/** Those of a sum's variables that change from term to term.
 * @param {string[]} names  @param {Working} working  @param {Place[]} places  @returns {Factor[]} */
function factorsOf(names, { variables }, places) {
  return names.flatMap((name) => {
    const variable = variables[name];
    if (variable.cells?.every((cell, _, [first]) => cell === first)) return [];
    return { name, variable, positions: places.map((at) => variable.position?.(at) ?? null) };
  });
}

/**
 * Pointing at a term frames it in every picture, and a click follows a factor to its source.
 * @param {Picture[]} pictures  @param {number[]} cells Where each term is drawn.
 * @param {(k: number) => Term[]} factorsAt  @param {number} winner Or −1.  @param {View} view
 */
function pointable(pictures, cells, factorsAt, winner, view) {
  const readout = el("span", { class: "note" });
  const point = (/** @type {number} */ k) => {
    for (const picture of pictures) picture.mark(k < 0 ? [] : [cells[k]]);
    const lines = (k < 0 ? [] : factorsAt(k)).map(({ name, value }) =>
      k === winner ? say("inspect.winner", { name }) : `${name} = ${printed(value)}`,
    );
    setText(readout, lines.join("\n"));
  };
  point(winner);
  pictures.forEach((picture, f) => {
    picture.node.addEventListener("pointermove", (event) =>
      point(cells.indexOf(picture.cellAt(event))),
    );
    picture.node.addEventListener("pointerleave", () => point(winner));
    picture.onPick((cell) => {
      const source = cells.includes(cell) && factorsAt(cells.indexOf(cell))[f]?.source;
      if (source) view.follow(source);
    });
  });
  return readout;
}

/**
 * Null unless the formula gathers terms that lie in maps.
 * @param {Tree} tree  @param {Working} working  @param {View} view
 */
export function productsFigure(tree, working, view) {
  const [operation, body] = gatheringIn(tree) ?? [];
  if (!operation) return null;
  const [kind, axis] = operation.split("_");
  const names = namesIn(body).filter((name) => working.variables[name]?.axes.includes(axis));
  const isMap = (/** @type {string} */ name) =>
    (working.variables[name].shape?.length ?? 0) > 1 && !working.variables[name].param;
  if (!names.some(isMap)) return null;
  /** @type {Place[]} */
  const places = Array.from({ length: working.size(axis) }, (_, k) => ({
    ...working.place,
    [axis]: k,
  }));
  const factors = factorsOf(names, working, places);
  const grid = gridOf(factors);
  if (!grid) return null;

  const single = typeof body === "string";
  const [width, height] = roomFor(factors.length + Number(!single));
  const size = fitted(grid.shape, width, height, LARGEST_CELL_REM * rem());
  /** @param {number[]} values  @param {boolean} [ink] */
  const pictureOf = (values, ink) => {
    const numbers = new Float64Array(sizeOf(grid.shape));
    grid.cells.forEach((cell, k) => (numbers[cell] = values[k]));
    return new Picture(size, numbers, { ink });
  };
  const pictures = factors.map(({ name, variable: { image, of } }) =>
    pictureOf(
      places.map((place) => working.term(name, place).value),
      image && !of,
    ),
  );
  const multiplied = !single && body[0] === "*" && factors.length === 2;
  const parts = factors.flatMap(({ variable, positions }, k) => [
    k > 0 && sign(multiplied ? "×" : ","),
    pictures[k].figure(captionOf(variable, positions), !!variable.of),
  ]);
  const terms = places.map((place) => calculate(working.fill(body, place)));
  if (!single) {
    pictures.push(pictureOf(terms));
    const caption = say(multiplied ? "inspect.products" : "inspect.terms", { count: terms.length });
    parts.push(sign(multiplied ? "=" : "→"), pictures[pictures.length - 1].figure(caption, false));
  }
  const total = calculate([kind === "sum" ? "+" : kind, ...terms]);
  const factorsAt = (/** @type {number} */ k) =>
    factors.map(({ name }) => working.term(name, places[k]));
  const readout = pointable(
    pictures,
    grid.cells,
    factorsAt,
    kind === "sum" ? -1 : terms.indexOf(total),
    view,
  );
  const result = [sign(kind === "sum" ? "Σ" : kind), el("b", {}, printed(total)), readout];
  return el("div", { class: "products" }, ...parts, el("span", { class: "gathered" }, ...result));
}
