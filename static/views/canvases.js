/** The square picture of the prediction: three canvases, each redrawn only when it must be. */
/** @import {Lab, Scene, State} from "../core/types.js" */
import { el, freshContext } from "../core/dom.js";
import { drawPoints, drawRegions, scaleOf } from "../core/plot.js";
import { drawAxes, drawBatch, drawBoundaries, drawCross, nextPicture } from "./overlays.js";

/**
 * @typedef {object} Display How the plane is shown.
 * @property {number} side
 * @property {object} colours
 * @property {boolean} hard
 * @property {boolean} test
 * @property {number[][]} pending Painted points that the scene doesn't have yet.
 * @property {number[] | null} cursor Where the keyboard points.
 *
 * @typedef {import("../core/store.js").Store<Display>} DisplayStore
 * @typedef {(context: CanvasRenderingContext2D, scene: Scene, options: Display) => void} Draw
 */

/** @param {Lab} lab  @param {DisplayStore} display */
export function planeCanvases(lab, display) {
  /**
   * @param {string} name  @param {(state: State, options: Display) => unknown[]} inputs
   * @param {Draw} draw
   */
  const layer = (name, inputs, draw) => {
    const canvas = el("canvas", { class: name });
    /** @type {unknown[]} */
    let drawn = [];
    const redraw = () => {
      const [{ scene }, options] = [lab.state, display.state];
      const now = [
        scene,
        options.side,
        options.colours,
        lab.state.blank,
        ...inputs(lab.state, options),
      ];
      if (!scene || scene.text || !options.side || now.every((input, i) => input === drawn[i]))
        return;
      drawn = now;
      draw(freshContext(canvas, options.side, options.side), scene, options);
    };
    lab.store.watch((state) => state, redraw);
    display.watch((options) => options, redraw);
    return canvas;
  };

  const regions = layer(
    "regions",
    (state, options) => [state.picture, options.hard],
    (context, scene, { side, hard }) => {
      const { picture, blank } = lab.state;
      if (picture && !blank) drawRegions(context, scene, picture, side, hard);
    },
  );
  const points = layer(
    "points",
    (_, options) => [options.test],
    (context, scene, { side, test }) => {
      const { blank } = lab.state;
      if (!blank) drawPoints(context, scene, scene.train, side);
      if (!blank && test) drawPoints(context, scene, scene.test, side, true);
      drawAxes(context, scene, side);
    },
  );
  const marks = layer(
    "marks",
    (state, { pending, cursor }) => {
      const { trace, sample, probe, painting } = state;
      return [trace, sample, probe, painting, trace && nextPicture(state), pending, cursor];
    },
    (context, scene, options) => drawMarks(context, scene, lab.state, options),
  );
  return [regions, points, marks];
}

/**
 * @param {CanvasRenderingContext2D} context  @param {Scene} scene  @param {State} state
 * @param {Display} options
 */
function drawMarks(context, scene, state, { side, pending, cursor }) {
  const { toPixel } = scaleOf(scene, side);
  const next = nextPicture(state);
  if (next && state.picture && !state.blank) {
    drawBoundaries(context, scene, state.picture, side, false);
    drawBoundaries(context, scene, next, side, true);
  }
  if (!state.painting) drawBatch(context, scene, state, side);
  const labels = pending.map((point) => point[point.length - 1]);
  drawPoints(context, scene, { rows: pending.length, points: pending, labels }, side);
  if (state.probe?.point) drawCross(context, toPixel(state.probe.point), 2.4);
  if (cursor) drawCross(context, toPixel(cursor), 1);
}
