/** Drawing a column's neurons. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Reading} from "../core/stages.js" */
/** @import {Numbers} from "../core/tensors.js" */
/** @import {State} from "../core/types.js" */
/** @import {Placed} from "./layout.js" */
import { drawHeatMap, numbersImage, onCanvas } from "../core/heatmaps.js";
import { palette, signColour } from "../core/palette.js";
import { drawnRun } from "../core/state.js";
import { flat, largest, rows } from "../core/tensors.js";
import { bottom, box, drawBoxes, drawDiamonds } from "./boxes.js";
import { dotOf, hasDots } from "./neuron-layout.js";

const SMALLEST_MAP = 9;

/**
 * A function that draws a neuron's square: its heat map, or its weights as an image where the
 * inputs are one. Null if there is neither.
 * @param {Placed} placed  @param {State} state
 * @returns {((context: CanvasRenderingContext2D, index: number, box: Box) => void) | null}
 */
export function mapPainter({ column }, state) {
  const [{ scene, picture }, run] = [state, drawnRun(state)];
  if (scene?.image && run && column.weights && column.cells[0].layer === 0) {
    const [weights, across] = [rows(run.params[column.weights]), scene.image[1]];
    return (context, index, { x, y, width, height }) => {
      const pixels = weights.map((row) => row[index]);
      context.imageSmoothingEnabled = width < across;
      context.drawImage(
        onCanvas(numbersImage(pixels, across, largest(pixels))),
        x,
        y,
        width,
        height,
      );
      context.imageSmoothingEnabled = true;
    };
  }
  const maps = picture?.neurons?.[column.cells[column.cells.length - 1].layer];
  return maps ? (context, index, place) => drawHeatMap(context, maps, index, place) : null;
}

/**
 * @param {CanvasRenderingContext2D} context  @param {Placed} placed  @param {Reading} reading
 * @param {string | null} accent The colour of the stage, if it is this column's.
 */
export function drawColumn(context, placed, reading, accent) {
  const { card, edge } = palette();
  const { form, neurons, column } = placed;
  const boxes = neurons.map((neuron) => neuron.box);
  if (neurons[0].cells.length) drawBoxes(context, boxes, { fill: card, stroke: edge });

  const values = column.cells.map(({ layer }) => reading.values(layer)).findLast(Boolean) ?? null;
  const gradients = column.cells.map(({ layer }) => reading.gradients(layer)).find(Boolean) ?? null;
  const paint = mapPainter(placed, reading.state);
  // A grid has no numbers, so at its own stage its colours are this sample's.
  const filled = form === "grid" && (accent || boxes[0].width < SMALLEST_MAP);
  if (paint && !filled) neurons.forEach(({ map }, i) => paint(context, i, map));
  else drawFills(context, placed, (accent === palette().gradient && gradients) || values);

  const outline = { stroke: accent ?? edge, line: accent ? 1.5 : 1, radius: 2 };
  if (form === "grid") {
    const { x, y, width, height } = placed.box;
    return drawBoxes(context, [box(x - 2, y - 2, width + 3, height + 3)], outline);
  }
  if (form === "tile") {
    if (accent) drawBoxes(context, boxes, outline);
    if (values) drawBars(context, boxes, values, 1.5, Math.max(1, largest(values)));
    if (gradients) drawBars(context, boxes, gradients, 4, largest(gradients) || 1);
  }
  if (hasDots(placed)) drawDots(context, placed, reading.state);
}

/** Each square in the colour of its number.
 * @param {CanvasRenderingContext2D} context  @param {Placed} placed  @param {Numbers | null} numbers */
function drawFills(context, { neurons }, numbers) {
  const shown = numbers ?? neurons.map(() => 0);
  const image = onCanvas(numbersImage(shown, shown.length, largest(shown)));
  context.imageSmoothingEnabled = false;
  neurons.forEach(({ map }, i) =>
    context.drawImage(image, i, 0, 1, 1, map.x, map.y, map.width, map.height),
  );
  context.imageSmoothingEnabled = true;
}

/**
 * A bar under each tile, from its middle.
 * @param {CanvasRenderingContext2D} context  @param {Box[]} tiles  @param {Numbers} numbers
 * @param {number} below  @param {number} scale
 */
function drawBars(context, tiles, numbers, below, scale) {
  tiles.forEach((tile, i) => {
    const half = tile.width / 2;
    context.fillStyle = signColour(numbers[i]);
    context.fillRect(tile.x + half, bottom(tile) + below, (half * numbers[i]) / scale, 2);
  });
}

/** A dot for what is added, and a diamond for γ, which multiplies.
 * @param {CanvasRenderingContext2D} context  @param {Placed} placed  @param {State} state */
function drawDots(context, { neurons, column }, state) {
  const run = drawnRun(state);
  if (!run) return;
  const { positive, negative, edge, card } = palette();
  column.vectors.forEach(({ name, letter }, k) => {
    const numbers = flat(run.params[name]);
    [negative, edge, positive].forEach((fill, sign) => {
      const alike = neurons.filter((_, i) => Math.sign(numbers[i]) === sign - 1);
      const dots = alike.map((neuron) => dotOf(column, neuron, k));
      (letter === "γ" ? drawDiamonds : drawBoxes)(context, dots, { fill, stroke: card });
    });
  });
}
