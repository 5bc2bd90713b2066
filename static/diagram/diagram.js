/** The live diagram: a canvas, with its numbers in elements on top. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Pick, Scene, Store} from "../core/types.js" */
/** @import {Hover, HoverCard} from "./hover-card.js" */
import { byId, freshContext, oncePerFrame, rem } from "../core/dom.js";
import { fitsNeurons } from "../core/shapes.js";
import { Reading, currentStage } from "../core/stages.js";
import { around } from "./boxes.js";
import { NeuronDrawing } from "./neuron-drawing.js";
import { Overlay } from "./overlay.js";

/**
 * @typedef {CanvasRenderingContext2D} Context
 *
 * @typedef {object} Drawing A network laid out for one size. Its boxes are in the layout's units.
 * @property {Scene} scene
 * @property {{unit: number, width: number, height: number}} layout
 * @property {string[]} keys The parts of the legend that it needs.
 * @property {(overlay: Overlay<any>) => void} label
 * @property {(layer: number) => boolean} flows Whether a stage of that layer is animated.
 * @property {(layer: number) => Box} boxOf
 * @property {(context: Context, reading: Reading, flow: number, painted: number[],
 *   seen: number[]) => void} paint
 * @property {(context: Context, reading: Reading, hover: Hover | null) => void} mark What stands out.
 * @property {(x: number, y: number, reach: number, reading: Reading) => Pick | null} pickAt
 * @property {(pick: Pick, reading: Reading) => ((context: Context, box: Box) => void) | null}
 *   enlarged What draws a pick's picture in the hover card, if it has one.
 */

const FLOW_MS = 700;
const UNITS_PER_REM = 14;
/** Painted on each side of what is seen, since scrolling is a frame ahead of painting. */
const MARGIN = 80;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {HTMLCanvasElement} canvas  @param {Drawing["layout"]} layout */
function contextInUnits(canvas, { width, height, unit }) {
  const context = freshContext(canvas, width * unit, height * unit);
  context.scale(unit, unit);
  return context;
}

export class Diagram {
  root = byId("diagram");
  sheet = byId("diagram-sheet");
  /** @type {Drawing | null} */
  drawing = null;
  /** @type {Overlay<any> | null} */
  overlay = null;
  repaint = oncePerFrame(() => this.#paint());
  #canvas = byId("diagram-canvas", HTMLCanvasElement);
  /** What stands out has a canvas of its own, so that pointing doesn't paint every map again. */
  #marks = byId("diagram-marks", HTMLCanvasElement);
  #repaintMarks = oncePerFrame(() => this.#paintMarks());
  /** Fetched when first needed, or else after the first update. @type {HoverCard | null} */
  #card = null;
  /** @type {typeof import("./block-drawing.js").BlockDrawing | null} */
  #BlockDrawing = null;
  /** @type {Hover | null} */
  #hover = null;
  #stageBegan = -Infinity;
  /** A deep network is several screens wide, and only this part of it is seen. In CSS pixels. */
  #seen = [0, Infinity];
  /** The width of the tokens that stay at the left as it scrolls. */
  #covered = 0;
  /** While the diagram is hidden, it can't follow the stage. */
  #scrolled = false;

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.root.addEventListener("scroll", () => this.#noteSeen());
  }

  /** Lay everything out, for a new network or a new size. */
  arrange() {
    const { scene } = this.store.state;
    const { clientWidth: width, clientHeight: height } = this.root;
    if (!width || !height) this.#scrolled = false;
    if (!scene || !width || !height) return;
    if (!fitsNeurons(scene) && !this.#BlockDrawing) return void this.#loadBlocks();
    const Chosen = (!fitsNeurons(scene) && this.#BlockDrawing) || NeuronDrawing;
    const drawing = new Chosen(scene, width, height, rem() / UNITS_PER_REM, this.#repaintMarks);
    const { layout } = drawing;
    const focused = document.activeElement?.getAttribute("data-pick");
    /** @type {Overlay<any>} */
    const overlay = new Overlay(scene, layout);
    drawing.label(overlay);
    [this.drawing, this.overlay, this.#hover] = [drawing, overlay, null];
    this.root.dataset.keys = drawing.keys.join(" ");
    byId("scale-key").hidden = !drawing.keys.includes("scale");
    byId("shortcut-key").hidden = !drawing.keys.includes("shortcut");
    this.sheet.style.width = `${Math.floor(layout.width * layout.unit)}px`;
    this.sheet.style.fontSize = `${11 * layout.unit}px`;
    byId("diagram-labels").replaceChildren(...overlay.nodes);
    const labels = this.root.querySelector(".tokens > div");
    this.#covered = labels ? labels.clientWidth + parseFloat(getComputedStyle(labels).left) : 0;
    if (!this.#scrolled) this.#scrollToStage();
    this.#scrolled = true;
    this.#noteSeen();
    this.write();
    overlay.find(focused)?.focus({ preventScroll: true });
  }

  /** Bring the numbers up to date. */
  write() {
    if (this.overlay?.scene !== this.store.state.scene) return;
    const reading = new Reading(this.store.state);
    this.overlay.update(reading);
    this.root.classList.toggle(
      "returning",
      !!reading.stage("backward", this.overlay.scene.layers.length),
    );
    this.root.classList.toggle("updating", reading.current?.phase === "update");
    this.repaint();
  }

  /** @param {Hover | null} hover */
  setHover(hover) {
    if (hover || this.#hover) this.#repaintMarks();
    this.#hover = hover;
  }

  /** Play the stage's flow, and bring its column into view. */
  beginStage() {
    const [stage, { drawing }] = [currentStage(this.store.state), this];
    const flows = stage && drawing?.flows(stage.layer) && !reducedMotion.matches;
    this.#stageBegan = flows ? performance.now() : -Infinity;
    this.#scrollToStage();
  }

  #scrollToStage() {
    const [stage, { drawing }] = [currentStage(this.store.state), this];
    if (!stage || !drawing || this.root.scrollWidth <= this.root.clientWidth) return;
    const { unit } = drawing.layout;
    const covered = this.#covered;
    const own = drawing.boxOf(stage.layer);
    // Going back, a layer fills in its parameters' gradients, and those of the layer before it.
    const before = stage.phase === "backward" ? drawing.boxOf(stage.layer - 1) : own;
    const both = around([before, own]);
    const fits = both.width * unit <= this.root.clientWidth - covered;
    const { x, width } = fits
      ? both
      : drawing.scene.layers[stage.layer]?.params.length
        ? own
        : before;
    this.root.scrollTo({ left: (x + width / 2) * unit - (this.root.clientWidth + covered) / 2 });
  }

  /** At rest, and in CSS pixels. @param {Context} context */
  paintInto(context) {
    if (this.drawing?.scene !== this.store.state.scene) return;
    const [reading, { unit }] = [new Reading(this.store.state), this.drawing.layout];
    context.scale(unit, unit);
    this.drawing.paint(context, reading, 1, [0, Infinity], [0, Infinity]);
    this.drawing.mark(context, reading, null);
  }

  #noteSeen() {
    const { scrollLeft, clientWidth } = this.root;
    this.#seen = [scrollLeft + this.#covered, scrollLeft + clientWidth];
    this.repaint();
  }

  #paint() {
    const { state } = this.store;
    if (this.drawing?.scene !== state.scene) return;
    const { layout } = this.drawing;
    const flow = Math.min(1, (performance.now() - this.#stageBegan) / FLOW_MS);
    const seen = this.#seen.map((x) => x / layout.unit);
    const painted = [seen[0] - MARGIN / layout.unit, seen[1] + MARGIN / layout.unit];
    const context = contextInUnits(this.#canvas, layout);
    this.drawing.paint(context, new Reading(state), flow, painted, seen);
    this.#paintMarks();
    if (flow < 1) this.repaint();
  }

  #paintMarks() {
    const { state } = this.store;
    if (this.drawing?.scene !== state.scene) return;
    const reading = new Reading(state);
    this.#marks.hidden = !this.#hover && !state.pick && !state.lit.length;
    if (!this.#marks.hidden) {
      this.drawing.mark(contextInUnits(this.#marks, this.drawing.layout), reading, this.#hover);
    }
    if ((this.#hover || state.run?.step) && !this.#card) this.#loadCard();
    this.#card?.show(this.drawing, reading, this.#hover);
  }

  async #loadCard() {
    // If the server is away, the notice says so, and the numbers are still in the diagram.
    const loaded = await import("./hover-card.js").catch(() => null);
    if (!loaded) return;
    this.#card ??= new loaded.HoverCard();
    this.repaint();
  }

  async #loadBlocks() {
    this.#BlockDrawing = (await import("./block-drawing.js")).BlockDrawing;
    this.arrange();
  }
}
