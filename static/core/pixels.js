/** Drawing the data's own images. */
/** @import {Bytes} from "./types.js" */
import { palette, rgb } from "./palette.js";
import { bytesOf } from "./tensors.js";

/**
 * Fill a canvas with one of `images`, which is (N, C, H, W). One channel is ink, and three are
 * red, green and blue.
 * @param {HTMLCanvasElement} canvas  @param {Bytes} images  @param {number} index
 */
export function drawImage(canvas, images, index) {
  const [, channels, height, width] = images.shape;
  const [size, ink] = [height * width, rgb(palette().ink)];
  const levels = bytesOf(images).subarray(index * channels * size);
  const image = new ImageData(width, height);
  for (let i = 0; i < size; i++) {
    const colour = [levels[i], levels[size + i], levels[2 * size + i], 255];
    image.data.set(channels === 3 ? colour : [...ink, levels[i]], 4 * i);
  }
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
