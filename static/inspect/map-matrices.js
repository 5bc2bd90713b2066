/** The Matrices tab where arrays have more than two axes: each whole, for the chosen sample. */
/** @import {Variable, View} from "./types.js" */
/** @import {Working} from "./working.js" */
import { byId, el, rem } from "../core/dom.js";
import { say } from "../core/messages.js";
import { flat, indexOf, offsetOf, row } from "../core/tensors.js";
import { fitted, movedCell } from "../core/tiles.js";
import { Picture, sign } from "./picture.js";
import { labelOf } from "./variables.js";
import { namesIn } from "./working.js";

const BESIDE_REM = 17;

/** The arrays of the trace that a working reads, and then its result, each with the cells used.
 * @param {Working} working  @returns {{whole: Variable, cells: number[]}[]} */
function arraysOf({ topic, variables, place }) {
  const [{ target, tree }] = topic.formulas;
  const names = [...topic.steps.flatMap((step) => namesIn(step.tree)), ...namesIn(tree), target];
  /** @type {Map<string, {whole: Variable, cells: number[]}>} */
  const found = new Map();
  for (const variable of names.flatMap((name) => variables[name] ?? [])) {
    const whole = variable.cells ? variable.whole : variable;
    if (!whole?.shape || typeof whole.data !== "object") continue;
    const cells = variable.cells ?? [offsetOf(whole.shape, whole.position?.(place) ?? [])];
    const before = found.get(labelOf(whole))?.cells ?? [];
    found.set(labelOf(whole), { whole, cells: [...before, ...cells.filter((cell) => cell >= 0)] });
  }
  return [...found.values()];
}

/** Whether a working's result has more axes than a matrix, or comes from a tape. @param {Working} working */
export function isOfMaps({ topic, variables }) {
  const { shape = [], axes, cells } = variables[topic.formulas[0].target];
  return (
    !!cells ||
    (axes.length > 0 &&
      shape.length > (axes.includes("n") ? 1 : 2) &&
      !variables.x?.axes.includes("i"))
  );
}

/** @param {Working} working  @param {View} view */
export function mapsNode(working, view) {
  const arrays = arraysOf(working);
  const { clientWidth, clientHeight } = byId("explain-body");
  const wide = clientWidth > 40 * rem();
  const maps = arrays.filter(({ whole }) => (whole.shape?.length ?? 0) > 1).length || 1;
  const room = clientWidth - ((wide ? BESIDE_REM : 0) + 2.2 * arrays.length) * rem();
  const height = wide ? Math.max(5 * rem(), clientHeight - 2.2 * rem()) : 8 * rem();
  const pictures = arrays.map(({ whole: { shape = [], data, axes, image, of }, cells }) => {
    const wire = /** @type {import("./types.js").Wire} */ (data);
    const numbers = axes.includes("n") ? row(wire, view.sample) : flat(wire);
    const picture = new Picture(fitted(shape, room / maps, height, 1.2 * rem()), numbers, {
      ink: image && !of,
    });
    picture.mark(cells);
    return picture;
  });
  listen(pictures[pictures.length - 1], arrays[arrays.length - 1], view);
  const nodes = arrays.flatMap(({ whole }, k) => [
    sign(k === arrays.length - 1 ? "→" : ","),
    pictures[k].figure(`${labelOf(whole)} (${whole.shape?.join("×")})`, !!whole.of),
  ]);
  return el("div", { class: "products" }, ...nodes.slice(1));
}

/** A click or a key picks another cell of the result.
 * @param {Picture} picture  @param {{whole: Variable, cells: number[]}} result  @param {View} view */
function listen(picture, { whole, cells }, { lab, sample }) {
  let cell = cells[cells.length - 1];
  const go = (/** @type {number} */ next) => {
    cell = next;
    const [i, j] = whole.axes.join("") === "ij" ? indexOf(whole.shape ?? [], cell) : [cell, cell];
    const { pick } = whole.source?.({ n: sample, i, j, p: cell }) ?? {};
    if (pick) lab.store.set({ pick });
  };
  picture.onPick(go);
  picture.onKeys(say("inspect.maps_result_label"), (by) =>
    go(movedCell(whole.shape ?? [], cell, by)),
  );
}
