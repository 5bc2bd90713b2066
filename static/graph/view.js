/** The graph above the working of one cell. A layer and a program both show this. */
/** @import {Child} from "../core/dom.js" */
/** @import {Cell, GraphStep} from "../core/replies.js" */
/** @import {Stepper} from "./stepper.js" */
import { el, loadStyle, oncePerFrame, rem, setText, withCode } from "../core/dom.js";
import { say } from "../core/messages.js";
import { onThemeChange } from "../core/palette.js";
import { iconButton } from "../inspect/param-editor.js";
import { GraphDrawing } from "./drawing.js";
import { arrayChips, numbersAround, workedLines } from "./working.js";

await loadStyle(new URL("./graph.css", import.meta.url));

const ZOOM = 1.25;
/** Of the window's height. */
const REM_A_LANE = 19;

function legend() {
  /** @param {string} name  @param {string} mark */
  const key = (name, mark) =>
    el(
      "li",
      { "data-tip": say(`graph.key_${name}_tip`) },
      el("i", { class: mark }),
      say(`graph.key_${name}`),
    );
  return el(
    "ul",
    { class: "legend" },
    key("values", "stroke"),
    key("gradients", "stroke gradient"),
    key("positive", "swatch positive"),
    key("negative", "swatch negative"),
  );
}

export class GraphView {
  #title = el("h2");
  #body = el("div", { class: "working-body", tabindex: 0, role: "group" });
  #count = el("span", { class: "note" });
  #spoken = el("p", { class: "for-screen-readers", role: "status" });
  #slider = el("input", { type: "range", min: 0, "aria-label": say("graph.slider") });

  /**
   * @param {Stepper} stepper  @param {Element} heading
   * @param {(step: GraphStep) => Child[]} more What to add under a step's working.
   */
  constructor(stepper, heading, more = () => []) {
    this.stepper = stepper;
    this.more = more;
    const pick = (/** @type {Cell} */ cell) => stepper.pick(cell);
    this.intents = {
      pick,
      follow: (/** @type {Cell} */ cell) => stepper.follow(cell),
      unfold: () => stepper.ask({ unfolded: true }),
    };
    this.drawing = new GraphDrawing({
      pick,
      open: (scopes) => stepper.open(scopes),
      goTo: (step) => stepper.goTo(step),
    });
    const lanes = Math.max(2, Math.min(4, Math.floor(innerHeight / rem() / REM_A_LANE)));
    stepper.store.setQuietly({ look: { ...stepper.look, lanes } });
    this.node = el("div", { class: "graph-view" }, this.#graphCard(heading), this.#workingCard());
    stepper.store.watch(
      ({ shown, problem }) => [shown, problem],
      () => this.#draw(),
    );
    stepper.store.watch(
      ({ busy }) => busy,
      (busy) => (this.node.ariaBusy = String(busy)),
    );
    const redraw = oncePerFrame(() => this.node.offsetWidth && this.drawing.redraw());
    new ResizeObserver(redraw).observe(this.drawing.node, { box: "border-box" });
    onThemeChange(() => requestAnimationFrame(() => this.#draw()));
  }

  /** @param {Element} heading */
  #graphCard(heading) {
    const { stepper, drawing } = this;
    const onclick = () => {
      stepper.ask({ opened: [] });
      drawing.node.focus();
    };
    const fold = el(
      "button",
      { class: "chip", "data-tip": say("graph.fold_tip"), onclick },
      say("graph.fold"),
    );
    stepper.store.watch(
      ({ look }) => !look.opened.length,
      (folded) => (fold.hidden = folded),
    );
    const zooms = [
      iconButton("−", say("graph.zoom_out"), say("graph.zoom_out_tip"), () =>
        drawing.zoom(1 / ZOOM),
      ),
      iconButton("+", say("graph.zoom_in"), say("graph.zoom_in_tip"), () => drawing.zoom(ZOOM)),
    ];
    const header = el(
      "header",
      {},
      heading,
      legend(),
      fold,
      el("span", { class: "zoom" }, ...zooms),
    );
    return el("section", { class: "graph-card" }, header, drawing.node);
  }

  #workingCard() {
    const { stepper } = this;
    const retrace = iconButton("↩", say("inspect.return_label"), say("inspect.return_tip"), () => {
      stepper.retrace();
      this.#body.focus();
    });
    stepper.store.watch(
      ({ trail }) => !trail.length,
      (atStart) => (retrace.hidden = atStart),
    );
    this.#slider.addEventListener("input", () => stepper.goTo(this.#slider.valueAsNumber));
    this.#body.ariaLabel = say("graph.working");
    const header = el(
      "header",
      {},
      this.#title,
      retrace,
      el("label", {}, this.#count, this.#slider),
    );
    return el("section", { class: "working-card" }, header, this.#body, this.#spoken);
  }

  #draw() {
    const { shown, problem } = this.stepper.store.state;
    const focused = this.node.contains(document.activeElement) ? document.activeElement : null;
    this.node.classList.toggle("empty", !shown);
    if (shown) this.#drawStep(shown);
    else this.#body.replaceChildren(el("p", {}, ...withCode(problem || say("graph.loading"))));
    if (focused && !focused.isConnected) {
      (document.getElementById(focused.id) ?? this.#body).focus({ preventScroll: true });
    }
  }

  /** @param {GraphStep} step */
  #drawStep(step) {
    const { title, sentence, note, lines } = step;
    this.node.dataset.phase = step.phase;
    setText(this.#title, title);
    setText(this.#count, say("graph.count", { step: step.step + 1, steps: step.steps }));
    Object.assign(this.#slider, { max: step.steps - 1, value: step.step });
    const words = el(
      "div",
      { class: "working-words" },
      el("p", { class: "sentence" }, sentence),
      arrayChips(step, this.intents),
      ...workedLines(step, this.intents),
      note && el("p", { class: "note" }, note),
      ...this.more(step),
    );
    this.#body.replaceChildren(words, numbersAround(step, this.intents) ?? "");
    this.#body.scrollTop = 0;
    this.drawing.draw(
      step.drawing,
      lines.map((line) => line.cell),
    );
    setText(this.#spoken, say("inspect.spoken_stage", { title, sentence }));
  }
}
