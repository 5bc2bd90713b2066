/** The live diagram: a canvas, with its numbers in elements on top. */
/** @import {Store} from "../core/types.js" */
/** @import {Highlight, Hover} from "./highlight.js" */
import { byId, freshContext, oncePerFrame, rem } from "../core/dom.js";
import { Reading, currentStage } from "../core/stages.js";
import { addHeadings } from "./headings.js";
import { addLabels } from "./labels.js";
import { columnWith, layOut } from "./layout.js";
import { hasDots } from "./neuron-layout.js";
import { Overlay } from "./overlay.js";
import { paint } from "./paint.js";

const FLOW_MS = 700;
const UNITS_PER_REM = 14;
/** Painted on each side of what is seen, since scrolling is a frame ahead of painting. */
const MARGIN = 80;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Diagram {
  root = byId("diagram");
  sheet = byId("diagram-sheet");
  /** @type {Overlay | null} */
  overlay = null;
  repaint = oncePerFrame(() => this.#paint());
  #canvas = byId("diagram-canvas", HTMLCanvasElement);
  /** Fetched when first needed, or else after the first update. @type {Highlight | null} */
  #highlight = null;
  /** @type {Hover | null} */
  #hover = null;
  #stageBegan = -Infinity;
  /** A deep network is several screens wide, and only this part is painted. In CSS pixels. */
  #seen = [0, Infinity];

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.root.addEventListener("scroll", () => this.#noteSeen());
  }

  /** Lay everything out, for a new network or a new size. */
  arrange() {
    const { scene } = this.store.state;
    const { clientWidth: width, clientHeight: height } = this.root;
    if (!scene || !width || !height) return;
    const layout = layOut(scene, width, height, rem() / UNITS_PER_REM);
    const focused = document.activeElement?.getAttribute("data-pick");
    const overlay = new Overlay(scene, layout);
    addHeadings(overlay);
    addLabels(overlay);
    this.overlay = overlay;
    this.#hover = null;
    this.root.classList.toggle("dotted", layout.columns.some(hasDots));
    const letters = layout.columns.flatMap(({ column }) => column.vectors.map((v) => v.letter));
    byId("scale-key").hidden = !letters.includes("γ");
    byId("shortcut-key").hidden = !layout.arcs.length;
    this.sheet.style.width = `${Math.floor(layout.width * layout.unit)}px`;
    this.sheet.style.fontSize = `${11 * layout.unit}px`;
    byId("diagram-labels").replaceChildren(...overlay.nodes);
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
    if (hover || this.#hover) this.repaint();
    this.#hover = hover;
  }

  /** Play the stage's flow, and bring its column into view. */
  beginStage() {
    const stage = currentStage(this.store.state);
    const layer = stage && this.store.state.scene?.layers[stage.layer];
    const link = this.overlay?.layout.links.find(({ to }) => to.column.weights === layer?.weights);
    const flows = (layer?.shortcut || (layer && link && !link.matrix)) && !reducedMotion.matches;
    this.#stageBegan = flows ? performance.now() : -Infinity;
    if (!stage || !this.overlay || this.root.scrollWidth <= this.root.clientWidth) return;
    const { layout } = this.overlay;
    const { x, width } = columnWith(layout, stage.layer)?.box ?? layout.loss;
    this.root.scrollTo({ left: (x + width / 2) * layout.unit - this.root.clientWidth / 2 });
  }

  /** At rest, and in CSS pixels. @param {CanvasRenderingContext2D} context */
  paintInto(context) {
    if (!this.overlay) return;
    const reading = new Reading(this.store.state);
    paint(context, this.overlay.layout, reading, 1);
    this.#highlight?.draw(context, this.overlay.layout, reading.state, null);
  }

  #noteSeen() {
    const { scrollLeft, clientWidth } = this.root;
    this.#seen = [scrollLeft - MARGIN, scrollLeft + clientWidth + MARGIN];
    this.repaint();
  }

  #paint() {
    const { state } = this.store;
    if (this.overlay?.scene !== state.scene) return;
    const { layout } = this.overlay;
    const { width, height, unit } = layout;
    const reading = new Reading(state);
    const flow = Math.min(1, (performance.now() - this.#stageBegan) / FLOW_MS);
    const context = freshContext(this.#canvas, width * unit, height * unit);
    paint(
      context,
      layout,
      reading,
      flow,
      this.#seen.map((x) => x / unit),
    );
    const wanted = this.#hover || state.pick || state.lit.length || state.run?.step;
    if (wanted && !this.#highlight) this.#loadHighlight();
    this.#highlight?.draw(context, layout, state, this.#hover);
    this.#highlight?.showCard(layout, reading, this.#hover);
    if (flow < 1) this.repaint();
  }

  async #loadHighlight() {
    // If the server is away, the notice says so, and the numbers are still in the diagram.
    const loaded = await import("./highlight.js").catch(() => null);
    if (!loaded) return;
    this.#highlight ??= new loaded.Highlight();
    this.repaint();
  }
}
