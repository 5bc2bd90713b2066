/** A sum's terms as pictures: each factor's, their products, and what they add up to. */
/** @import {Place, Tree, Variable, View} from "./types.js" */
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
 * The terms take the places that one factor has in its maps, a factor that is never padding.
 * @param {(number[] | null)[][]} factors
 */
function gridOf(factors) {
  const lead = factors.find((positions) => positions.every((each) => each && each.length > 1));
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
  const across = narrow ? clientWidth - 3.2 * count * rem() : 0.6 * clientWidth - 10 * rem();
  const height = Math.max(4.4 * rem(), Math.min(clientHeight - 8.4 * rem(), 11 * rem()));
  return [Math.min(across / count, 2.2 * height), height];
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
  if (!names.some((name) => (working.variables[name].shape?.length ?? 0) > 1)) return null;
  /** @type {Place[]} */
  const places = Array.from({ length: working.size(axis) }, (_, k) => ({
    ...working.place,
    [axis]: k,
  }));
  const factors = names
    .map((name) => ({ name, variable: working.variables[name] }))
    .filter(({ variable: { cells } }) => !cells || cells.some((cell) => cell !== cells[0]))
    .map((each) => ({
      ...each,
      positions: places.map((at) => each.variable.position?.(at) ?? null),
    }));
  const weightsLast = factors.toSorted(
    (a, b) =>
      Number(!!(a.variable.whole ?? a.variable).param) -
      Number(!!(b.variable.whole ?? b.variable).param),
  );
  const grid = gridOf(weightsLast.map(({ positions }) => positions));
  if (!grid) return null;

  const terms = places.map((place) => calculate(working.fill(body, place)));
  const single = typeof body === "string";
  const [width, height] = roomFor(factors.length + Number(!single));
  const size = fitted(grid.shape, width, height, LARGEST_CELL_REM * rem());
  /** @param {(k: number) => number} valueOf  @param {boolean} [ink] */
  const pictureOf = (valueOf, ink) => {
    const numbers = new Float64Array(sizeOf(grid.shape));
    grid.cells.forEach((cell, k) => (numbers[cell] = valueOf(k)));
    return new Picture(size, numbers, { ink });
  };
  const pictures = factors.map(({ name, variable }) =>
    pictureOf((k) => working.term(name, places[k]).value, variable.image && !variable.of),
  );
  const figures = factors.map(({ variable, positions }, k) =>
    pictures[k].figure(captionOf(variable, positions), !!variable.of),
  );
  const multiplied = !single && body[0] === "*" && factors.length === 2;
  const parts = figures.flatMap((figure) => [sign(multiplied ? "×" : ","), figure]).slice(1);
  if (!single) {
    pictures.push(pictureOf((k) => terms[k]));
    const caption = say(multiplied ? "inspect.products" : "inspect.terms", { count: terms.length });
    parts.push(sign(multiplied ? "=" : "→"), pictures[pictures.length - 1].figure(caption, false));
  }
  const total = calculate([kind === "sum" ? "+" : kind, ...terms.slice(0, 1), ...terms.slice(1)]);
  const winner = kind === "sum" ? -1 : terms.indexOf(total);
  const won =
    winner < 0
      ? ""
      : say("inspect.winner", { name: working.term(factors[0].name, places[winner]).name });
  const readout = el("span", { class: "note" }, won);
  const point = (/** @type {number} */ k) => {
    for (const picture of pictures) picture.draw(k < 0 ? [] : [grid.cells[k]]);
    const each = factors.map(({ name }) => working.term(name, places[Math.max(k, 0)]));
    setText(
      readout,
      k === winner ? won : each.map(({ name, value }) => `${name} = ${printed(value)}`).join("\n"),
    );
  };
  point(winner);
  pictures.forEach((picture, f) => {
    const termAt = (/** @type {MouseEvent} */ event) => grid.cells.indexOf(picture.cellAt(event));
    picture.canvas.addEventListener(
      "pointermove",
      (event) => termAt(event) >= 0 && point(termAt(event)),
    );
    picture.canvas.addEventListener("pointerleave", () => point(winner));
    picture.onPick((cell) => {
      const place = places[grid.cells.indexOf(cell)];
      const source = factors[f] && place && working.term(factors[f].name, place).source;
      if (source) view.follow(source);
    });
  });
  const result = el(
    "span",
    { class: "gathered" },
    sign(kind === "sum" ? "Σ" : kind),
    el("b", {}, printed(total)),
    readout,
  );
  return el("div", { class: "products" }, ...parts, result);
}
