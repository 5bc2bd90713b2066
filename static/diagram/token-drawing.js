/** What text adds to the blocks: look-ups, keys, targets and steps in time. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Tiles} from "../core/tiles.js" */
/** @import {Sentence} from "../core/tokens.js" */
/** @import {Scene} from "../core/types.js" */
/** @import {Block, BlockLayout} from "./block-layout.js" */
import { say } from "../core/messages.js";
import { palette } from "../core/palette.js";
import { flat, largest, row } from "../core/tensors.js";
import { boxesAround, drawFrames, tileBox } from "../core/tiles.js";
import { axesOf, isLookedUp, isRecurrent, shownSentence } from "../core/tokens.js";
import { bottom, drawBoxes, right } from "./boxes.js";
import { isMasked, labelWidth, namesFitColumns } from "./token-layout.js";
import { traceCurve } from "./weight-lines.js";

const PADDING_VEIL = 0.72;
const LEAST_LETTER = 7.5;
/** On lower rows, frames would hide what they are drawn on. */
const LOWEST_FRAMED = 3;
const LONGEST_BAR = 38;
const LIKELY = 0.05;

/** The height of a row's middle. @param {Tiles} tiles  @param {number} k */
const rowAt = ({ y, tileHeight, rows }, k) => y + ((k + 0.5) * tileHeight) / rows;

export class TokenMarks {
  /** @param {CanvasRenderingContext2D} context  @param {Scene} scene  @param {BlockLayout} layout
   * @param {Reading} reading */
  constructor(context, scene, layout, reading) {
    this.context = context;
    this.scene = scene;
    this.layout = layout;
    this.reading = reading;
    /** @type {Sentence} */
    this.sentence = shownSentence(reading);
    /** The height between the values and the gradients, where a label serves both. */
    this.between = (bottom(layout.rows[0]) + layout.rows[1].y) / 2;
  }

  /** @param {Block} block */
  draw(block) {
    const [{ scene }, [layer]] = [this, block.layers];
    if (isLookedUp(scene, block.param)) this.#lookUps(block);
    if (block.param || layer < 0) return;
    if (block.byToken) this.#veilPadding(block);
    const axes = axesOf(scene, layer);
    if (axes.includes("key")) this.#keys(block.values, layer);
    else if (axes.includes("role")) this.#roles(block.values);
    if (isRecurrent(scene.layers[layer])) this.#throughTime(block, layer);
    if (layer < scene.layers.length || block.listed) return;
    this.#targets(block.values);
    if (!block.byToken) this.#likeliest(block.values);
  }

  /** @param {string} text  @param {number} x  @param {number} y */
  #write(text, x, y, { size = 9, align = "center", colour = palette().muted, most = 999 } = {}) {
    const font = `${size}px ${palette().font}`;
    const style = { font, textAlign: align, textBaseline: "middle", fillStyle: colour };
    Object.assign(this.context, style).fillText(text, x, y, most);
  }

  /** @param {string} colour */
  #stroke(colour, lineWidth = 0.9) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth }).stroke();
  }

  /** A line from each token to its row, and a tick beside each row that has a gradient.
   * @param {Block} block */
  #lookUps({ param = "", values, gradients }) {
    const { context, reading } = this;
    const [input, wire] = [this.layout.blocks[0], reading.paramGradient(param)];
    /** @param {Tiles} from  @param {Tiles} to  @param {string} colour */
    const join = (from, to, colour) => {
      context.beginPath();
      this.sentence.tokens.forEach((token, k) => {
        const ends = { x0: right(from), y0: rowAt(from, k), x1: to.x, y1: rowAt(to, token) };
        traceCurve(context, ends);
      });
      this.#stroke(colour, Math.min(0.9, from.height / from.rows / 4));
    };
    join(input.values, values, palette().muted);
    if (!wire || !reading.pass) return;
    join(input.gradients, gradients, palette().gradient);
    if (!reading.trace) return; // A glance is rounded, so a small gradient looks like none.
    const moved = Array.from({ length: values.rows }, (_, k) => largest(row(wire, k)) > 0);
    const pitch = gradients.height / gradients.rows;
    context.fillStyle = palette().gradient;
    moved.forEach(
      (is, k) => is && context.fillRect(right(gradients) + 1, gradients.y + k * pitch, 2, pitch),
    );
    const counts = { count: moved.filter(Boolean).length, rows: values.rows };
    const style = { colour: palette().gradient };
    this.#write(say("text.rows_moved", counts), values.x + values.width / 2, this.between, style);
  }

  /** @param {Block} block */
  #veilPadding({ values, gradients }) {
    const { context } = this;
    const share = this.sentence.tokens.length / values.rows;
    if (!share) return;
    context.save();
    Object.assign(context, { fillStyle: palette().card, globalAlpha: PADDING_VEIL });
    for (const { x, y, width, height } of [values, gradients]) {
      context.fillRect(x, y + share * height, width, (1 - share) * height);
    }
    context.restore();
  }

  /**
   * The token of each column: under it, or else beside its cell on the diagonal, where it is the
   * row's token too.
   * @param {Tiles} tiles  @param {number} layer
   */
  #keys(tiles, layer) {
    const { scene, between } = this;
    const pitch = tiles.tileWidth / tiles.columns;
    const names = this.sentence.tokens.map((token) => scene.output_names[token]);
    const [fit, every] = [namesFitColumns(scene, pitch), Math.ceil(LEAST_LETTER / pitch)];
    const size = Math.max(LEAST_LETTER + 0.5, Math.min(10, pitch));
    for (let head = 0; head < tiles.count; head++) {
      const { x, width } = tileBox(tiles, head);
      if (!fit) this.#write(say("text.head", { head }), x + width / 2, between);
      names.forEach((name, k) => {
        if (fit) return this.#write(name, x + (k + 0.5) * pitch, between, { most: pitch });
        if (!isMasked(scene, layer) || k % every) return;
        const left = x + (k + 0.5) * pitch + Math.max(size, pitch) / 2 + 2;
        const style = { size, align: "left", most: x + width + tiles.gap - left };
        this.#write(name, left, rowAt(tiles, k), style);
      });
    }
  }

  /** @param {Tiles} tiles */
  #roles({ x, width }) {
    [..."QKV"].forEach((role, k) => this.#write(role, x + ((k + 0.5) * width) / 3, this.between));
  }

  /** Each row's right answer is framed, and named beside it. @param {Tiles} tiles */
  #targets(tiles) {
    const [{ targets }, { output_names: names }] = [this.sentence, this.scene];
    const isList = tiles.columns === 1;
    const pitch = isList ? Infinity : tiles.height / tiles.rows;
    const size = Math.max(LEAST_LETTER, Math.min(11, pitch));
    targets.forEach((token, k) => {
      if (token < 0) return;
      const cell = boxesAround(tiles, [isList ? token : k * tiles.columns + token]);
      if (pitch >= LOWEST_FRAMED) drawFrames(this.context, cell, palette().ink, 0.8);
      else drawBoxes(this.context, cell, { stroke: palette().ink, radius: 0 });
      if (k % Math.ceil(6 / pitch || 1)) return;
      const style = { size, align: "left", colour: palette().ink, most: labelWidth(this.scene) };
      this.#write(names[token], right(tiles) + 6, rowAt(tiles, isList ? token : k), style);
    });
  }

  /** Beside one column of chances, the names of the best that have room. @param {Tiles} tiles */
  #likeliest(tiles) {
    const { scene, reading, sentence } = this;
    const chances = reading.values(scene.layers.length) ?? [];
    const likely = [...chances.keys()].filter((token) => chances[token] >= LIKELY);
    const taken = sentence.targets.map((token) => rowAt(tiles, token));
    for (const token of likely.sort((a, b) => chances[b] - chances[a])) {
      const y = rowAt(tiles, token);
      if (taken.some((other) => Math.abs(other - y) < 10)) continue;
      taken.push(y);
      const style = { align: "left", most: labelWidth(scene) };
      this.#write(scene.output_names[token], right(tiles) + 6, y, style);
    }
  }

  /** One step leads to the next, and the last token's gradient comes back through them all.
   * @param {Block} block  @param {number} layer */
  #throughTime({ values, gradients }, layer) {
    const { context, reading } = this;
    const { muted, gradient } = palette();
    const [steps, x] = [this.sentence.tokens.length, right(values) + 7];
    this.#chain(values, x, steps, muted, 1);
    const wire = reading.stage("backward", layer)?.fading;
    if (!wire) return;
    this.#chain(gradients, x, steps, gradient, -1);
    const sizes = flat(wire)
      .slice(reading.sample * values.rows)
      .slice(0, steps);
    const [most, pitch] = [largest(sizes) || 1, gradients.height / gradients.rows];
    context.fillStyle = gradient;
    sizes.forEach((size, k) => {
      const length = Math.max(0.5, (LONGEST_BAR * size) / most);
      context.fillRect(x + 6, rowAt(gradients, k) - 0.35 * pitch, length, 0.7 * pitch);
    });
    const style = { align: "left", colour: gradient, most: 72 };
    this.#write(say("text.from_last_token"), x + 5, this.between, style);
    if (steps < 2 || !sizes[steps - 1]) return;
    const left = `×${(sizes[0] / sizes[steps - 1]).toPrecision(2)}`;
    const end = x + 9 + (LONGEST_BAR * sizes[0]) / most;
    this.#write(left, end, rowAt(gradients, 0), { ...style, most: x + 74 - end });
  }

  /** A dot for each step, joined by arrows that point down, or up if `way` is −1.
   * @param {Tiles} tiles  @param {number} x  @param {number} steps  @param {string} colour
   * @param {number} way */
  #chain(tiles, x, steps, colour, way) {
    const { context } = this;
    if (!steps) return;
    const [first, last] = [rowAt(tiles, 0), rowAt(tiles, steps - 1)];
    const [tail, tip] = way > 0 ? [first, last + 7] : [last, first - 7];
    context.beginPath();
    context.moveTo(x, tail);
    context.lineTo(x, tip);
    context.moveTo(x - 2.5, tip - 3.5 * way);
    context.lineTo(x, tip);
    context.lineTo(x + 2.5, tip - 3.5 * way);
    this.#stroke(colour);
    context.beginPath();
    for (let k = 0; k < steps; k++) context.roundRect(x - 1.8, rowAt(tiles, k) - 1.8, 3.6, 3.6, 2);
    Object.assign(context, { fillStyle: colour }).fill();
  }
}
