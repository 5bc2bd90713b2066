/** Drawing the prediction and the data on the plane. */
/** @import {Bytes, Drawn, Picture, Scene} from "./types.js" */
import { drawHeatMap, toCanvas } from "./heatmaps.js";
import { classColour, mix, palette, rgb, signColour } from "./palette.js";
import { bytesOf, flat, rows } from "./tensors.js";

const TINT = 0.36;

/** Between the plane and a square of `side` pixels. @param {Scene} scene  @param {number} side */
export function scaleOf({ plane }, side) {
  const [left, right, bottom, top] = plane.extent;
  return {
    /** @param {ArrayLike<number>} point  @returns {[number, number]} */
    toPixel: (point) => [
      (side * (point[0] - left)) / (right - left),
      (side * (top - point[1])) / (top - bottom),
    ],
    /** @param {number} x  @param {number} y  @returns {[number, number]} */
    toPlane: (x, y) => [left + (x / side) * (right - left), top - (y / side) * (top - bottom)],
  };
}

/**
 * Call `visit` with the likeliest class at each of side × side points, between those of the grid.
 * @param {Bytes} regions  @param {number} side  @param {(i: number, winner: number) => void} visit
 */
export function forEachWinner(regions, side, visit) {
  const [[classes, size], bytes] = [regions.shape, bytesOf(regions)];
  const step = (size - 1) / side;
  for (let y = 0; y < side; y++) {
    const [top, down] = [Math.floor((y + 0.5) * step), ((y + 0.5) * step) % 1];
    for (let x = 0; x < side; x++) {
      const across = ((x + 0.5) * step) % 1;
      let i = top * size + Math.floor((x + 0.5) * step);
      let winner = 0;
      let best = -1;
      for (let k = 0; k < classes; k++, i += size * size) {
        const upper = bytes[i] + (bytes[i + 1] - bytes[i]) * across;
        const lower = bytes[i + size] + (bytes[i + size + 1] - bytes[i + size]) * across;
        const level = upper + (lower - upper) * down;
        if (level > best) {
          best = level;
          winner = k;
        }
      }
      visit(y * side + x, winner);
    }
  }
}

/** @param {Bytes} regions  @param {boolean} hard */
function classImage(regions, hard) {
  const [[classes, size], bytes] = [regions.shape, bytesOf(regions)];
  const card = rgb(palette().card);
  const tints = Array.from({ length: classes }, (_, k) => mix(card, rgb(classColour(k)), TINT));
  const side = hard ? 4 * (size - 1) : size;
  const image = new ImageData(side, side);
  const pixels = image.data.fill(255);
  if (hard) {
    forEachWinner(regions, side, (i, winner) => pixels.set(tints[winner], 4 * i));
    return toCanvas(image);
  }
  for (let i = 0; i < size * size; i++) {
    for (let channel = 0; channel < 3; channel++) {
      let [sum, total] = [1e-3 * card[channel], 1e-3];
      for (let k = 0; k < classes; k++) {
        const weight = Math.max(0, bytes[k * size * size + i] - 128);
        sum += weight * tints[k][channel];
        total += weight;
      }
      pixels[4 * i + channel] = sum / total;
    }
  }
  return toCanvas(image);
}

/**
 * Classes blend by probability, unless `hard`.
 * @param {CanvasRenderingContext2D} context  @param {Scene} scene  @param {Picture} picture
 * @param {number} side
 */
export function drawRegions(context, scene, { regions, curve }, side, hard = false) {
  if (scene.task === "classification") {
    const image = classImage(regions, hard);
    const inset = hard ? 0 : 0.5;
    const span = image.width - 2 * inset;
    context.drawImage(image, inset, inset, span, span, 0, 0, side, side);
  } else if (curve) {
    context.fillStyle = palette().sunken;
    context.fillRect(0, 0, side, side);
    drawCurve(context, scene, flat(curve), side);
  } else {
    context.globalAlpha = 0.7;
    drawHeatMap(context, regions, 0, { x: 0, y: 0, width: side, height: side });
    context.globalAlpha = 1;
  }
}

/**
 * The prediction along a single input.
 * @param {CanvasRenderingContext2D} context  @param {Scene} scene
 * @param {ArrayLike<number>} heights  @param {number} side
 */
export function drawCurve(context, scene, heights, side) {
  const { toPixel } = scaleOf(scene, side);
  context.beginPath();
  for (let i = 0; i < heights.length; i++) {
    const y = Math.max(-side, Math.min(2 * side, toPixel([0, heights[i]])[1]));
    context.lineTo((side * i) / (heights.length - 1), y);
  }
  Object.assign(context, { strokeStyle: palette().ink, lineWidth: 2 });
  context.stroke();
}

/**
 * Classes differ in shape as well as colour.
 * @param {CanvasPath} path  @param {number} k  @param {number} x  @param {number} y
 * @param {number} radius
 */
export function traceMarker(path, k, x, y, radius) {
  const [corners, turn] = [
    [0, 0],
    [3, 0],
    [4, 0.5],
    [4, 0],
    [3, 0.5],
    [5, 0],
  ][k % 6];
  if (!corners) {
    path.moveTo(x + radius, y);
    return path.arc(x, y, radius, 0, 2 * Math.PI);
  }
  const reach = radius * (corners === 3 ? 1.4 : 1.22);
  for (let i = 0; i < corners; i++) {
    const angle = (2 * Math.PI * (i + turn)) / corners;
    path[i ? "lineTo" : "moveTo"](x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  path.closePath();
}

/**
 * Test points are drawn `hollow`.
 * @param {CanvasRenderingContext2D} context  @param {Scene} scene  @param {Drawn} drawn
 * @param {number} side
 */
export function drawPoints(context, scene, drawn, side, hollow = false) {
  const [{ toPixel }, labels, { card, ink }] = [
    scaleOf(scene, side),
    flat(drawn.labels),
    palette(),
  ];
  const radius = Math.max(2.5, side / 65) / (labels.length > 600 ? 2.3 : 1.6);
  const classified = scene.task === "classification";
  rows(drawn.points).forEach((point, i) => {
    const label = labels[i];
    const strength = Math.min(1, Math.abs(label) / scene.target_scale);
    const shade = () => `rgb(${mix(rgb(card), rgb(signColour(label)), strength)})`;
    const colour = classified ? classColour(label) : shade();
    const rim = classified ? card : `${ink}77`;
    context.beginPath();
    traceMarker(context, classified ? label : Number(hollow), ...toPixel(point), radius);
    context.fillStyle = hollow && classified ? card : colour;
    context.strokeStyle = hollow && classified ? colour : rim;
    context.lineWidth = hollow ? 1.2 : 0.7;
    context.fill();
    context.stroke();
  });
}
