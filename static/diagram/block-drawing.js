/** The diagram of a network whose values have several axes: each array as a block of tiles. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Scene} from "../core/types.js" */
/** @import {Block, BlockLayout} from "./block-layout.js" */
/** @import {Drawing} from "./diagram.js" */
/** @import {Overlay} from "./overlay.js" */
import { say } from "../core/messages.js";
import { palette } from "../core/palette.js";
import { cellOf } from "../core/shapes.js";
import { showsGradient } from "../core/stages.js";
import { boxesAround, cellAt, drawFrames, drawTiles, fitted, scaleOf } from "../core/tiles.js";
import { contentsOf, filledNow, pickIn, shownLayer, sidesOf } from "./block-contents.js";
import { addBlockLabels, lossBox } from "./block-labels.js";
import { blockOf, blockWith, layOutBlocks } from "./block-layout.js";
import { framePick, lightReach } from "./block-marks.js";
import { around, box, drawBoxes, grown, middle, right } from "./boxes.js";
import { ReachOfPick } from "./reach.js";
import { drawArc } from "./shortcuts.js";
import { TokenMarks } from "./token-drawing.js";

/** Two lines, broken at the first space past the middle, if there is one. @param {string} text */
function halves(text) {
  const half = Math.ceil(text.length / 2);
  const at = Math.max(half, text.indexOf(" ", half));
  return [text.slice(0, at), text.slice(at).trim()];
}

/** @implements {Drawing} */
export class BlockDrawing {
  keys = ["blocks"];
  #reach;

  /**
   * @param {Scene} scene  @param {number} width  @param {number} height  @param {number} unit
   * @param {() => void} repaint
   */
  constructor(scene, width, height, unit, repaint) {
    this.scene = scene;
    this.layout = layOutBlocks(scene, width, height, unit);
    if (this.layout.arcs.length) this.keys.push("shortcut");
    this.#reach = new ReachOfPick(scene, repaint);
  }

  /** @param {Overlay<BlockLayout>} overlay */
  label(overlay) {
    addBlockLabels(overlay);
  }

  /** @param {number} layer */
  flows(layer) {
    return !!this.scene.layers[layer]?.shortcut;
  }

  /** @param {number} layer */
  boxOf(layer) {
    const { groups } = this.layout;
    return (groups.find(({ blocks }) => blockWith({ blocks }, layer)) ?? groups[0]).box;
  }

  /** @type {Drawing["paint"]} */
  paint(context, reading, flow, [from, to], seen) {
    const { edge, card } = palette();
    const { blocks, arcs } = this.layout;
    this.#drawRowNames(context);
    this.#drawStage(context, reading);
    for (const arc of arcs) drawArc(context, arc, reading, flow);
    const marks = this.scene.text && new TokenMarks(context, this.scene, this.layout, reading);
    for (const block of blocks.filter(({ slot }) => right(slot) >= from && slot.x <= to)) {
      const contents = contentsOf(block, reading);
      if (block.listed) this.#drawList(context, block, reading);
      else if (!marks || block !== blocks[0]) {
        drawTiles(context, block.values, contents.values, {
          ink: contents.ink,
          quiet: !!block.param,
        });
        if (!block.isPrediction) drawTiles(context, block.gradients, contents.gradients);
      }
      marks?.draw(block);
    }
    drawBoxes(context, [lossBox(this.layout)], { fill: card, stroke: edge });
    if (!reading.stage("backward", this.scene.layers.length))
      this.#drawWaiting(context, reading, seen);
  }

  /** One frame in each group around what the stage fills in.
   * @param {CanvasRenderingContext2D} context  @param {Reading} reading */
  #drawStage(context, reading) {
    const { ink, gradient, good } = palette();
    const strokes = {
      values: reading.current?.phase === "update" ? good : ink,
      gradients: gradient,
    };
    for (const { blocks } of this.layout.groups) {
      for (const side of /** @type {const} */ (["values", "gradients"])) {
        const filled = blocks.filter((block) => filledNow(block, this.scene, reading)[side]);
        const frame = filled.length ? [grown(around(filled.map((block) => block[side])), 3.5)] : [];
        drawBoxes(context, frame, { stroke: strokes[side], radius: 6 });
      }
    }
  }

  /** Why the lower row is blank.
   * @param {CanvasRenderingContext2D} context  @param {Reading} reading  @param {number[]} seen */
  #drawWaiting(context, { state }, seen) {
    const { card, line, muted, font } = palette();
    const text = say(state.probe ? "diagram.gradients_of_probe" : "diagram.gradients_waiting");
    Object.assign(context, { font: `11px ${font}`, textAlign: "center", textBaseline: "middle" });
    const from = Math.max(seen[0], right(this.layout.blocks[0].values));
    const to = Math.min(lossBox(this.layout).x, seen[1]);
    const widthOf = (/** @type {string} */ each) => context.measureText(each).width + 18;
    const lines = widthOf(text) + 8 <= to - from ? [text] : halves(text);
    const [width, height] = [Math.max(...lines.map(widthOf)), 9 + 13 * lines.length];
    if (width > to - from) return;
    const [x, top] = [(from + to) / 2, middle(this.layout.rows[1]) - height / 2];
    drawBoxes(context, [box(x - width / 2, top, width, height)], { fill: card, stroke: line });
    context.fillStyle = muted;
    lines.forEach((each, k) => context.fillText(each, x, top + 11.5 + 13 * k));
  }

  /** @param {CanvasRenderingContext2D} context */
  #drawRowNames(context) {
    const { muted, gradient, font } = palette();
    const x = this.layout.groups[0].box.x - 13;
    [say("diagram.row_values"), say("diagram.row_gradients")].forEach((name, k) => {
      context.save();
      context.translate(x, middle(this.layout.rows[k]));
      context.rotate(-Math.PI / 2);
      Object.assign(context, { font: `11px ${font}`, textAlign: "center", textBaseline: "middle" });
      context.fillStyle = k ? gradient : muted;
      context.fillText(name, 0, 0);
      context.restore();
    });
  }

  /** Blank until its numbers come. A probability has a bar.
   * @param {CanvasRenderingContext2D} context  @param {Block} block  @param {Reading} reading */
  #drawList(context, block, reading) {
    const { values, gradients } = contentsOf(block, reading);
    const { isPrediction } = block;
    if (!isPrediction && !values) drawTiles(context, block.values, null);
    if (!isPrediction && !gradients) drawTiles(context, block.gradients, null);
    if (!isPrediction || this.scene.task !== "classification") return;
    const longest = Math.max(...this.scene.output_names.map((name) => name.length));
    const inset = Math.min(42, 10 + 6 * longest);
    for (let k = 0; k < block.shape[0]; k++) {
      const [row] = boxesAround(block.values, [k]);
      const length = row.width - inset - 30;
      for (const [share, colour] of /** @type {const} */ ([
        [1, "sunken"],
        [values?.[k] ?? 0, "ink"],
      ])) {
        context.beginPath();
        context.roundRect(row.x + inset, middle(row) - 2.5, share * length, 5, 2.5);
        context.fillStyle = palette()[colour];
        context.fill();
      }
    }
  }

  /** @type {Drawing["mark"]} */
  mark(context, { state }, hover) {
    const reach = this.#reach.of(state);
    if (reach) lightReach(context, this.layout, state, reach);
    for (const { pick } of state.lit)
      framePick(context, this, pick, { colour: palette().gradient });
    if (state.pick)
      framePick(context, this, state.pick, { gradient: showsGradient(state), strong: true });
    if (hover) framePick(context, this, hover.pick, { gradient: hover.pick.side?.gradient });
  }

  /** @type {Drawing["pickAt"]} */
  pickAt(x, y, reach, reading) {
    for (const within of [0, reach / 2]) {
      for (const block of this.layout.blocks) {
        for (const gradient of sidesOf(block)) {
          const cell = cellAt(gradient ? block.gradients : block.values, x, y, within);
          if (cell >= 0)
            return { ...pickIn(block, shownLayer(block, reading), cell), side: { gradient } };
        }
      }
    }
    return null;
  }

  /** The pick's own tile, with its cell framed. @type {Drawing["enlarged"]} */
  enlarged(pick, reading) {
    const block = blockOf(this.layout, pick);
    if (!block || pick.kind === "loss" || block.shape.length < 3) return null;
    const contents = contentsOf(block, reading);
    const all = pick.side?.gradient ? contents.gradients : contents.values;
    if (!all) return null;
    const [{ rows, columns }, { cell }] = [block.values, cellOf(this.scene, pick)];
    const first = cell - (cell % (rows * columns));
    const colouring = { ink: contents.ink && !pick.side?.gradient, scale: scaleOf(all) };
    return (context, { width, height }) => {
      const size = fitted([rows, columns], width, height, Infinity);
      const tiles = { ...size, x: (width - size.width) / 2, y: (height - size.height) / 2 };
      drawTiles(context, tiles, all.slice(first, first + rows * columns), colouring);
      drawFrames(context, boxesAround(tiles, [cell - first]), palette().ink);
    };
  }
}
