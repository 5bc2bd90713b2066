/** The live diagram: a canvas, with its numbers in elements on top. */
/** @import {Lab, Pick} from "../core/types.js" */
import { byId, freshContext, oncePerFrame, rem } from "../core/dom.js";
import { onThemeChange } from "../core/palette.js";
import { Reading, currentStage } from "../core/stages.js";
import { keyOf } from "./columns.js";
import { Labels } from "./labels.js";
import { layOut } from "./layout.js";
import { paint } from "./paint.js";
import { HoverCard, pickAt } from "./pointer.js";
import { mountSamples } from "./samples.js";
import { mountStrip } from "./strip.js";

const FLOW_MS = 700;
const UNITS_PER_REM = 14;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

class Diagram {
  root = byId("diagram");
  sheet = byId("diagram-sheet");
  canvas = byId("diagram-canvas", HTMLCanvasElement);
  card = new HoverCard();
  /** @type {Labels | null} */
  labels = null;
  /** @type {{pick: Pick, x: number, y: number} | null} */
  hover = null;
  stageBegan = -Infinity;
  repaint = oncePerFrame(() => this.paint());

  /** @param {Lab} lab */
  constructor(lab) {
    this.store = lab.store;
    document.body.append(this.card.node);
  }

  arrange() {
    const { scene } = this.store.state;
    const { clientWidth: width, clientHeight: height } = this.root;
    if (!scene || !width || !height) return;
    const layout = layOut(scene, width, height, rem() / UNITS_PER_REM);
    const focused = document.activeElement?.getAttribute("data-pick");
    [this.labels, this.hover] = [new Labels(scene, layout), null];
    this.sheet.style.width = `${Math.floor(layout.width * layout.unit)}px`;
    this.sheet.style.fontSize = `${11 * layout.unit}px`;
    byId("diagram-labels").replaceChildren(...this.labels.nodes);
    this.labels.nodes.find((node) => focused && node.dataset.pick === focused)?.focus();
    this.write();
  }

  write() {
    if (this.labels?.scene !== this.store.state.scene) return;
    this.labels.update(new Reading(this.store.state));
    this.repaint();
  }

  paint() {
    if (this.labels?.scene !== this.store.state.scene) return;
    const [{ layout }, reading] = [this.labels, new Reading(this.store.state)];
    const flow = calm.matches ? 1 : Math.min(1, (performance.now() - this.stageBegan) / FLOW_MS);
    const context = freshContext(
      this.canvas,
      layout.width * layout.unit,
      layout.height * layout.unit,
    );
    paint(context, layout, reading, flow, this.hover?.pick ?? null);
    this.card.show(layout, reading, this.hover);
    if (flow < 1) this.repaint();
  }

  /** Play the stage's flow, and bring its column into view. */
  beginStage() {
    const stage = currentStage(this.store.state);
    const weighted = stage && this.store.state.scene?.layers[stage.layer]?.params.length;
    this.stageBegan = weighted ? performance.now() : -Infinity;
    if (!stage || !this.labels || this.root.scrollWidth <= this.root.clientWidth) return;
    const { columns, loss, unit } = this.labels.layout;
    const placed = columns.find(({ column }) =>
      column.cells.some(({ layer }) => layer === stage.layer),
    );
    this.root.scrollTo({ left: (placed?.box ?? loss).x * unit - this.root.clientWidth / 2 });
  }

  /** @param {MouseEvent} event  @param {number} reach  @returns {Pick | null} */
  pickFor({ target, clientX, clientY }, reach) {
    if (!this.labels) return null;
    const button = target instanceof Element && target.closest("[data-pick]");
    if (button) return this.labels.picks.get(button) ?? null;
    const [{ left, top }, { layout }] = [this.sheet.getBoundingClientRect(), this.labels];
    return pickAt(layout, (clientX - left) / layout.unit, (clientY - top) / layout.unit, reach);
  }

  listen() {
    this.sheet.addEventListener("click", (event) => {
      const pick = this.pickFor(event, 10);
      this.store.set({ pick: keyOf(pick) === keyOf(this.store.state.pick) ? null : pick });
    });
    this.sheet.addEventListener("pointermove", (event) => {
      const pick = event.pointerType === "touch" ? null : this.pickFor(event, 6);
      if (!pick && !this.hover) return;
      this.hover = pick && { pick, x: event.clientX, y: event.clientY };
      this.sheet.style.cursor = pick ? "pointer" : "";
      this.repaint();
    });
    this.sheet.addEventListener("pointerleave", () => {
      this.hover = null;
      this.repaint();
    });
  }
}

/** @param {Lab} lab */
export function mountDiagram(lab) {
  const [diagram, { store }] = [new Diagram(lab), lab];
  mountStrip(lab);
  mountSamples(lab);
  diagram.listen();
  new ResizeObserver(() => diagram.arrange()).observe(diagram.root);
  onThemeChange(diagram.repaint);
  store.watch(
    (state) => state.scene,
    () => diagram.arrange(),
  );
  store.watch(
    (state) => state.cursor,
    () => diagram.beginStage(),
  );
  store.watch((state) => [state.run, state.picture], diagram.repaint);
  // During Play the numbers change with each glance, and so stay long enough to be read.
  store.watch(
    ({ trace, glance, cursor, sample, pick, run, playing }) => [
      trace,
      glance,
      cursor,
      sample,
      pick,
      !playing && run,
    ],
    () => diagram.write(),
  );
}
