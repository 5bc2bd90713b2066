/** Drawing a column's neurons. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Reading} from "../core/stages.js" */
/** @import {Numbers} from "../core/tensors.js" */
/** @import {Placed} from "./layout.js" */
import { drawHeatMap, numbersImage } from "../core/heatmaps.js";
import { palette, signColour } from "../core/palette.js";
import { flat, largest, rows } from "../core/tensors.js";

const SMALLEST_MAP = 9;

/** @param {CanvasRenderingContext2D} context  @param {Box[]} boxes  @param {string | null} fill  @param {string} stroke */
export function drawBoxes(context, boxes, fill, stroke, lineWidth = 1, radius = 7) {
  context.beginPath();
  for (const { x, y, width, height } of boxes) context.roundRect(x, y, width, height, radius);
  Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth });
  if (fill) context.fill();
  context.stroke();
}

/**
 * A function that draws a neuron's square: its heat map, or its weights as an image where the
 * inputs are one. Null if there is neither.
 * @param {Placed} placed  @param {Reading["state"]} state
 * @returns {((context: CanvasRenderingContext2D, index: number, box: Box) => void) | null}
 */
export function mapPainter({ column }, { scene, run, picture }) {
  if (scene?.image && run && column.weights && column.cells[0].layer === 0) {
    const [weights, across] = [rows(run.params[column.weights]), scene.image[1]];
    return (context, index, { x, y, width, height }) => {
      const pixels = weights.map((row) => row[index]);
      context.imageSmoothingEnabled = false;
      context.drawImage(numbersImage(pixels, across, largest(pixels)), x, y, width, height);
      context.imageSmoothingEnabled = true;
    };
  }
  const maps = picture?.neurons?.[column.cells[column.cells.length - 1].layer];
  return maps ? (context, index, box) => drawHeatMap(context, maps, index, box) : null;
}

/** @param {CanvasRenderingContext2D} context  @param {Placed} placed  @param {Reading} reading  @param {string | null} accent The colour of the stage, if it is this column's. */
export function drawColumn(context, placed, reading, accent) {
  const { card, edge } = palette();
  const { form, neurons, column } = placed;
  const carded = form === "wide" || form === "tall";
  if (carded)
    drawBoxes(
      context,
      neurons.map((each) => each.box),
      card,
      edge,
    );

  const values = column.cells.map(({ layer }) => reading.values(layer)).findLast(Boolean) ?? null;
  const gradients = column.cells.map(({ layer }) => reading.gradients(layer)).find(Boolean) ?? null;
  const paint = mapPainter(placed, reading.state);
  const stepping =
    !!reading.state.trace && !!values && (!!accent || neurons[0].map.width < SMALLEST_MAP);
  if (paint && !(form === "grid" && stepping)) {
    neurons.forEach(({ map }, i) => paint(context, i, map));
  } else {
    const backward = accent === palette().gradient;
    drawFills(context, placed, (backward && gradients) || values);
  }

  if (form === "tile") {
    drawBoxes(
      context,
      neurons.map((each) => each.box),
      null,
      accent ?? edge,
      accent ? 1.5 : 1,
      2,
    );
    drawBars(context, placed, values, 2, 1);
    drawBars(context, placed, gradients, 5, 0);
    drawBiasDots(context, placed, reading);
  } else if (form === "grid") {
    const { x, y, width, height } = placed.box;
    const frame = { x: x - 2, y: y - 2, width: width + 3, height: height + 3 };
    drawBoxes(context, [frame], null, accent ?? edge, accent ? 1.5 : 1, 3);
  }
}

/** Each square in the colour of its number. @param {CanvasRenderingContext2D} context  @param {Placed} placed  @param {Numbers | null} numbers */
function drawFills(context, { neurons }, numbers) {
  const shown = numbers ?? neurons.map(() => 0);
  const image = numbersImage(shown, shown.length, largest(shown));
  context.imageSmoothingEnabled = false;
  neurons.forEach(({ map }, i) =>
    context.drawImage(image, i, 0, 1, 1, map.x, map.y, map.width, map.height),
  );
  context.imageSmoothingEnabled = true;
}

/** A bar under each tile, from its middle. @param {CanvasRenderingContext2D} context  @param {Placed} placed  @param {Numbers | null} numbers  @param {number} below  @param {number} leastScale */
function drawBars(context, { neurons }, numbers, below, leastScale) {
  if (!numbers) return;
  const scale = Math.max(largest(numbers), leastScale) || 1;
  neurons.forEach(({ box }, i) => {
    context.fillStyle = signColour(numbers[i]);
    context.fillRect(
      box.x + box.width / 2,
      box.y + box.height + below - 0.5,
      (box.width / 2) * (numbers[i] / scale),
      2,
    );
  });
}

/** Where a tile's bias is. @param {Box} box  @returns {Box} */
export const biasDot = ({ x, y }) => ({ x: x - 3.5, y: y - 3.5, width: 7, height: 7 });

/** @param {CanvasRenderingContext2D} context  @param {Placed} placed  @param {Reading} reading */
function drawBiasDots(context, { neurons, column }, { state }) {
  if (!column.bias || !state.run) return;
  const biases = flat(state.run.params[column.bias]);
  const { positive, negative, edge, card } = palette();
  for (const [sign, colour] of /** @type {const} */ ([
    [1, positive],
    [-1, negative],
    [0, edge],
  ])) {
    const dots = neurons
      .filter((_, i) => Math.sign(biases[i]) === sign)
      .map(({ box }) => biasDot(box));
    drawBoxes(context, dots, colour, card, 1, 4);
  }
}
