/** The square picture of the prediction: three canvases, each redrawn only when it must be. */
/** @import {Lab, Scene, State} from "../core/types.js" */
import { el, freshContext } from "../core/dom.js";
import { drawPoints, drawRegions, scaleOf } from "../core/plot.js";
import { drawAxes, drawBatch, drawBoundaries, drawCross, nextPicture } from "./marks.js";

/**
 * @typedef {object} Look How the plane is shown.
 * @property {number} side
 * @property {object} colours
 * @property {boolean} hard
 * @property {boolean} test
 * @property {boolean} blank Cleared for painting, until the first point starts a new run.
 * @property {number[][]} wet Painted points that the scene doesn't have yet.
 * @property {number[] | null} cursor Where the keyboard points.
 *
 * @typedef {import("../core/store.js").Store<Look>} Looks
 * @typedef {(context: CanvasRenderingContext2D, scene: Scene, look: Look) => void} Draw
 */

/** @param {Lab} lab  @param {Looks} looks */
export function planeCanvases(lab, looks) {
  /**
   * @param {string} name  @param {(state: State, look: Look) => unknown[]} inputs
   * @param {Draw} draw
   */
  const layer = (name, inputs, draw) => {
    const canvas = el("canvas", { class: name });
    /** @type {unknown[]} */
    let drawn = [];
    const redraw = () => {
      const [{ scene }, look] = [lab.state, looks.state];
      const now = [scene, look.side, look.colours, look.blank, ...inputs(lab.state, look)];
      if (!scene || !look.side || now.every((input, i) => input === drawn[i])) return;
      drawn = now;
      draw(freshContext(canvas, look.side, look.side), scene, look);
    };
    lab.store.watch((state) => state, redraw);
    looks.watch((look) => look, redraw);
    return canvas;
  };

  const regions = layer(
    "regions",
    (state, look) => [state.picture, look.hard],
    (context, scene, { side, hard, blank }) => {
      const { picture } = lab.state;
      if (picture && !blank) drawRegions(context, scene, picture, side, hard);
    },
  );
  const points = layer(
    "points",
    (_, look) => [look.test],
    (context, scene, { side, test, blank }) => {
      if (!blank) drawPoints(context, scene, scene.train, side);
      if (!blank && test) drawPoints(context, scene, scene.test, side, true);
      drawAxes(context, scene, side);
    },
  );
  const marks = layer(
    "marks",
    (state, { wet, cursor }) => {
      const { trace, sample, probe, painting } = state;
      return [trace, sample, probe, painting, trace && nextPicture(state), wet, cursor];
    },
    (context, scene, look) => drawMarks(context, scene, lab.state, look),
  );
  return [regions, points, marks];
}

/**
 * @param {CanvasRenderingContext2D} context  @param {Scene} scene  @param {State} state
 * @param {Look} look
 */
function drawMarks(context, scene, state, { side, wet, cursor, blank }) {
  const { toPixel } = scaleOf(scene, side);
  const next = nextPicture(state);
  if (next && state.picture && !blank) {
    drawBoundaries(context, scene, state.picture, side, false);
    drawBoundaries(context, scene, next, side, true);
  }
  if (!state.painting) drawBatch(context, scene, state, side);
  const labels = wet.map((point) => point[point.length - 1]);
  drawPoints(context, scene, { rows: wet.length, points: wet, labels }, side);
  if (state.probe) drawCross(context, toPixel(state.probe.point), 2.4);
  if (cursor) drawCross(context, toPixel(cursor), 1);
}
