/** The Matrices tab: a stage for the whole batch, and which cells make each cell of its result. */
/** @import {Operand} from "./operands.js" */
/** @import {View} from "./types.js" */
/** @import {Working} from "./working.js" */
import { byId, el, rem } from "../core/dom.js";
import { paragraph, say } from "../core/messages.js";
import { indexOf } from "../core/tensors.js";
import { tiling } from "../core/tiles.js";
import { probedStage, wayToPick } from "./explain.js";
import { cellWorkings, isByCell } from "./layer-cells.js";
import { isOfMaps, mapsNode } from "./map-matrices.js";
import { note } from "./nodes.js";
import { operand, partsOf } from "./operands.js";
import { NUMBER_CELL_REM, Picture, sign } from "./picture.js";
import { batchWorking, cellWorking, matrixWorkings } from "./selection.js";
import { tokensNode } from "./sequences.js";
import { typeset } from "./typeset.js";
import { labelOf, traced } from "./variables.js";
import { lineNode } from "./worked-line.js";
import { namesIn } from "./working.js";

const SIGN_REM = 1.8;
const WORKING_REM = 17;
const THINNEST_ROW_REM = 0.6;

/** The result that the user chose, where a stage has several. */
let chosenTarget = "";
/** @type {View["pick"]} */
let lastPick = null;

/**
 * The size of a cell: large enough for a number if there is room.
 * @param {(Operand | string)[]} parts  @param {number} width  @param {number} height
 */
function cellSize(parts, width, height) {
  const matrices = parts.flatMap((part) => (typeof part === "string" ? [] : [part.matrix]));
  const room = width - (parts.length - matrices.length) * SIGN_REM * rem() - 2 * rem();
  const columns = matrices.reduce((sum, matrix) => sum + matrix.columns, 0);
  const rows = Math.max(...matrices.map((matrix) => matrix.rows));
  const [across, down] = [NUMBER_CELL_REM.width * rem(), NUMBER_CELL_REM.height * rem()];
  if (columns * across <= room && rows * down <= height)
    return [across, Math.min(1.5 * down, height / rows)];
  const narrowed = width > 40 * rem() ? room - WORKING_REM * rem() : room;
  return [Math.min(1.6 * rem(), narrowed / columns), Math.min(1.6 * rem(), height / rows)];
}

/** @param {number[]} shape */
const shapeText = (shape) => `(${shape.join("×")})`;

/** The matrices in a row. @param {(Operand | string)[]} parts */
function laidOut(parts) {
  const body = byId("explain-body");
  const stacked = getComputedStyle(byId("explanation")).flexDirection === "column";
  const below = byId("bench").classList.contains("enlarged") ? 9 : 1.7;
  const height = stacked ? 12 * rem() : Math.max(5 * rem(), body.clientHeight - below * rem());
  const [across, down] = cellSize(parts, body.clientWidth, height);
  /** @type {[Operand, Picture][]} */
  const grids = [];
  const nodes = parts.map((part) => {
    if (typeof part === "string") return sign(part);
    const { matrix, label, shape } = part;
    const side = (/** @type {number} */ pixels) => Math.max(8, Math.round(pixels));
    const { rows, columns, numbers, repeated } = matrix;
    const tall = Math.min(height, rows * Math.max(down, THINNEST_ROW_REM * rem()));
    const size = tiling([rows, columns], 1, side(columns * across), side(tall));
    const grid = new Picture(size, numbers, { repeated });
    grids.push([part, grid]);
    const name = el("b", { class: label[0] === "∂" ? "gradient" : null }, label);
    return el("figure", {}, el("figcaption", {}, name, ` ${shapeText(shape)}`), grid.node);
  });
  return { grids, node: el("div", { class: "row" }, ...nodes) };
}

/**
 * Let the pointer and the keys choose a cell of `grid`.
 * @param {Picture} grid  @param {number[]} cell  @param {(cell: number[]) => void} choose
 */
function listen(grid, cell, choose) {
  const { rows, columns } = grid.tiles;
  const go = (/** @type {number[]} */ [row, column]) => {
    const inside = row >= 0 && row < rows && column >= 0 && column < columns;
    if (inside && (row !== cell[0] || column !== cell[1])) choose((cell = [row, column]));
  };
  for (const type of /** @type {const} */ (["pointermove", "pointerdown"]))
    grid.onPick((at) => go(indexOf([rows, columns], at)), type);
  grid.onKeys(say("inspect.matrix_result_label"), ([down, across]) =>
    go([cell[0] + down, cell[1] + across]),
  );
  choose(cell);
}

/**
 * Frame one row, one column or one cell; null means all of them.
 * @param {Picture} grid  @param {number | null} row  @param {number | null} column
 */
function frame(grid, row, column) {
  const { rows, columns } = grid.tiles;
  const first = (row ?? 0) * columns + (column ?? 0);
  grid.mark([first, (row ?? rows - 1) * columns + (column ?? columns - 1)]);
}

/**
 * What is special about this picture, if anything is.
 * @param {Working} working  @param {Operand[]} operands
 */
function remarks(working, operands) {
  const [shown, all] = [working.size("n"), working.samples];
  return [
    operands.some(({ matrix }) => matrix.repeated) && say("inspect.matrix_repeated_bias"),
    working.topic.matrices[0] === "Σ" && say("inspect.matrix_row_sum"),
    !!shown && shown < all && say("inspect.matrix_first_samples", { count: shown, size: all }),
  ];
}

/** @param {Working} working */
const resultOf = ({ topic, variables }) => variables[topic.formulas[0].target];

/** @param {Working[]} workings  @param {Working} chosen  @param {View} view */
function chooser(workings, chosen, view) {
  const chips = workings.map((working) => {
    const label = labelOf(resultOf(working));
    const onclick = () => {
      chosenTarget = label;
      view.redraw();
    };
    const attributes = {
      class: "chip",
      id: `matrix-${working.topic.formulas[0].target.replace(/^t\d+_/, "")}`,
      "aria-pressed": String(working === chosen),
      "data-tip": working.topic.sentence,
      onclick,
    };
    return el("button", attributes, label);
  });
  return el("div", { class: "choices" }, ...chips);
}

/**
 * The batch itself: its inputs and its targets.
 * @param {View} view  @param {import("../core/types.js").Stage} stage
 */
function batchNodes(view, stage) {
  const { snapshot, sample } = view;
  if (snapshot.scene.text) return [el("div", { class: "matrices" }, tokensNode(view))];
  const working = batchWorking(view, stage);
  const words = snapshot.trace ? ["x", ",", "t"] : ["x"];
  const { node, grids } = laidOut(words.map((word) => operand(word, working, false)));
  for (const [, grid] of grids) frame(grid, sample, null);
  const text = note(paragraph(say("inspect.matrix_batch"), ...remarks(working, [])));
  return [
    el("div", { class: "matrices" }, node, el("div", { class: "beside" }, wayToPick(view), text)),
  ];
}

/**
 * Frame the cells that the result's cell at `working.place` is made from.
 * @param {[Operand, Picture][]} grids  @param {Working} working
 */
function markSources(grids, working) {
  const operations = namesIn(working.topic.formulas[0].tree);
  const known = !operations.includes("f");
  for (const [k, [{ axes }, grid]] of grids.entries()) {
    if (!known && k < grids.length - 1) continue;
    const summed = (/** @type {string} */ axis) =>
      k < grids.length - 1 && operations.includes(`sum_${axis}`);
    const [row, column] = axes.map((axis) => (axis && !summed(axis) ? working.place[axis] : null));
    frame(grid, row, column);
  }
}

/** @param {View} view  @param {import("../core/types.js").Stage} stage  @param {Working[]} workings
 * @param {Working} working */
function mapNodes(view, stage, workings, working) {
  const single = stage.phase === "update" ? cellWorking(view, stage, working) : working;
  const own = view.snapshot.explanations.layers[stage.layer]?.own;
  const lines = single.lines(single.topic.formulas[0]).map((line) => lineNode(line, view, own));
  const aside = el(
    "div",
    { class: "beside" },
    wayToPick(view),
    workings.length > 1 && chooser(workings, working, view),
    el("div", { class: "working", "aria-live": "polite" }, ...lines),
    note(say("inspect.maps_hint")),
  );
  return [el("div", { class: "matrices" }, mapsNode(working, view), aside)];
}

/** @param {View} view */
export function draw(view) {
  const stage = view.snapshot.trace ? view.stage : probedStage(view.snapshot.scene, view.pick);
  if (stage.phase === "batch") return batchNodes(view, stage);
  const taped = isByCell(view, stage) && traced(view.snapshot, stage.phase, stage.layer);
  const all = taped
    ? cellWorkings({ ...view, inner: undefined }, stage)
    : matrixWorkings(view, stage);
  if (!Array.isArray(all)) return [all];
  const workings = all.filter(
    (each) => each.has(each.topic.formulas[0]) && (!taped || resultOf(each).whole),
  );
  if (view.pick !== lastPick) chosenTarget = "";
  lastPick = view.pick;
  const working = workings.find((each) => labelOf(resultOf(each)) === chosenTarget) ?? workings[0];
  if (!working) return [note(view.snapshot.trace?.stopped?.message ?? say("inspect.no_matrices"))];
  if (isOfMaps(working)) return mapNodes(view, stage, workings, working);
  const parts = partsOf(working);
  const { grids, node } = laidOut(parts);
  const [result, resultGrid] = grids[grids.length - 1];
  const worked = el("div", { class: "working", "aria-live": "polite" });
  const own = view.snapshot.explanations.layers[stage.layer]?.own;

  listen(
    resultGrid,
    result.axes.map((axis) => (axis ? working.place[axis] : 0)),
    (cell) => {
      result.axes.forEach(
        (axis, k) => axis && (working.place = { ...working.place, [axis]: cell[k] }),
      );
      markSources(grids, working);
      const single = cellWorking(view, stage, working);
      single.overSamples = "factors";
      const { formulas, sentence } = single.topic;
      const line = single.lines(formulas[0]).at(-1);
      const special = formulas === working.topic.formulas ? [] : [note(sentence)];
      if (line) worked.replaceChildren(lineNode(line, view, own), ...special);
    },
  );
  const shapes = parts.map((part) =>
    typeof part === "string" ? part.replace(/ =.*/, "") : shapeText(part.shape),
  );
  const aside = el(
    "div",
    { class: "beside" },
    wayToPick(view),
    workings.length > 1 && chooser(workings, working, view),
    el("p", { class: "shapes" }, shapes.join(" ").replaceAll(" · ", "·").replaceAll(" ,", ",")),
    !working.topic.matrices.length &&
      el("div", { class: "formula" }, typeset(working.topic.formulas[0], working.variables)),
    worked,
    note(
      paragraph(
        ...remarks(
          working,
          grids.map(([part]) => part),
        ),
        say("inspect.matrix_hint"),
      ),
    ),
  );
  return [el("div", { class: "matrices" }, node, aside)];
}
