/** The diagram of a network whose values are rows: its neurons, and the weights between them. */
/** @import {Scene} from "../core/types.js" */
/** @import {Drawing} from "./diagram.js" */
/** @import {Layout} from "./layout.js" */
/** @import {Overlay} from "./overlay.js" */
import { palette } from "../core/palette.js";
import { box, overlap } from "./boxes.js";
import { addHeadings } from "./headings.js";
import { addLabels } from "./labels.js";
import { columnWith, layOut } from "./layout.js";
import { dotOf, hasDots } from "./neuron-layout.js";
import { mapPainter } from "./neurons.js";
import { drawLitLabels, outline } from "./outlines.js";
import { paint } from "./paint.js";
import { weightAt } from "./weight-lines.js";

/** @implements {Drawing} */
export class NeuronDrawing {
  /** @param {Scene} scene  @param {number} width  @param {number} height  @param {number} unit */
  constructor(scene, width, height, unit) {
    this.scene = scene;
    this.layout = layOut(scene, width, height, unit);
    const { columns, arcs } = this.layout;
    const scales = columns.some(({ column }) =>
      column.vectors.some(({ letter }) => letter === "γ"),
    );
    const needed = {
      neurons: true,
      dots: columns.some(hasDots),
      scale: scales,
      shortcut: arcs.length,
      plane: !scene.image,
    };
    this.keys = Object.entries(needed).flatMap(([key, isNeeded]) => (isNeeded ? key : []));
  }

  /** @param {Overlay} overlay */
  label(overlay) {
    addHeadings(overlay);
    addLabels(overlay);
  }

  /** @param {number} place */
  flows(place) {
    const layer = this.scene.layers[place];
    const link = this.layout.links.find(({ to }) => to.column.weights === layer?.weights);
    return !!(layer?.shortcut || (layer && link && !link.matrix));
  }

  /** @param {number} layer */
  boxOf(layer) {
    return columnWith(this.layout, layer)?.box ?? this.layout.loss;
  }

  /** @type {Drawing["paint"]} */
  paint(context, reading, flow, seen) {
    paint(context, this.layout, reading, flow, seen);
  }

  /** @type {Drawing["mark"]} */
  mark(context, { state: { lit, pick } }, hover) {
    const { ink, gradient } = palette();
    const paths = lit.map((each) => each.pick);
    const chosen = [hover?.pick, pick].filter((each) => !!each);
    outline(context, this.layout, paths, gradient);
    outline(context, this.layout, chosen, ink);
    if (lit.length) drawLitLabels(context, this.layout, lit);
  }

  /** @type {Drawing["pickAt"]} */
  pickAt(x, y, reach) {
    const point = box(x - 1, y - 1, 1, 1);
    for (const placed of this.layout.columns) {
      const { column, neurons } = placed;
      for (const [k, { name }] of hasDots(placed) ? column.vectors.entries() : []) {
        const dot = neurons.findIndex((neuron) => overlap(dotOf(column, neuron, k), point));
        if (dot >= 0) return { kind: "param", name, index: [dot] };
      }
      const index = neurons.findIndex((neuron) => overlap(neuron.box, point));
      const { layer } = column.cells[column.cells.length - 1];
      if (index >= 0) return { kind: "value", layer, index };
    }
    for (const link of this.layout.links) {
      const [name, index] = [link.to.column.weights, weightAt(link, x, y, reach)];
      if (name && index) return { kind: "param", name, index };
    }
    return null;
  }

  /** A neuron's square. @type {Drawing["enlarged"]} */
  enlarged(pick, { state }) {
    if (pick.kind !== "value") return null;
    const { columns } = this.layout;
    const placed = columns.find(({ column }) => column.cells.at(-1)?.layer === pick.layer);
    const painter = placed && mapPainter(placed, state);
    return painter ? (context, place) => painter(context, pick.index, place) : null;
  }
}
