/** The Graph tab: the present layer, an operation at a time. */
/** @import {Lab, Run} from "../core/types.js" */
/** @import {View} from "../inspect/types.js" */
import { pageKeys, setPageKey } from "../core/address.js";
import { call } from "../core/call.js";
import { el, setText, throttled } from "../core/dom.js";
import { CallError } from "../core/errors.js";
import { say } from "../core/messages.js";
import { patiently } from "../core/retry.js";
import { currentStage, cursorOf } from "../core/stages.js";
import { note } from "../inspect/nodes.js";
import { Stepper, stepIn } from "./stepper.js";
import { GraphView } from "./view.js";

class LayerGraph {
  /** The run, and the name that the server has for it. @type {{run: Run, name?: string} | null} */
  #subject = null;
  #layer = -1;
  #phase = "";
  #sample = 0;
  /** Whether the next request is for the first step back, whose number only the server knows. */
  #backward = false;
  /** The step that the address had when the page was loaded. */
  #resumed = stepIn(pageKeys().get("graph"));

  /** @param {Lab} lab  @param {() => void} leave */
  constructor(lab, leave) {
    this.lab = lab;
    this.stepper = new Stepper({
      ask: (look, signal) => patiently(lab.store, signal, () => this.#ask(look, signal)),
      speed: () => lab.state.speed,
      leave,
      reset() {
        leave();
        lab.reset();
      },
    });
    const statement = el("code", { class: "statement" });
    this.view = new GraphView(this.stepper, statement);
    const remember = throttled(() => {
      setPageKey("graph", this.#isOpen ? String(this.stepper.look.step) : null);
    }, 350);
    const publish = () => {
      const open = this.#isOpen;
      if (!open) this.#close();
      document.body.classList.toggle("in-layer", open);
      if (!lab.state.program) lab.store.set({ inner: open ? this.stepper.controls : null });
      if (this.#subject || lab.state.tab !== "graph") remember();
    };
    lab.store.watch(() => [this.#isOpen, lab.state.tab], publish);
    this.stepper.store.watch(({ playing, look }) => [playing, look.step], publish);
    this.stepper.store.watch(
      ({ shown }) => shown,
      (shown) => {
        setText(statement, shown?.code ?? "");
        if (shown && this.#isOpen) this.#followPhase(shown.phase);
      },
    );
  }

  get #isOpen() {
    const { tab, page, program, playing, probe } = this.lab.state;
    const inLayer = (currentStage(this.lab.state)?.layer ?? -1) >= 0;
    return tab === "graph" && page !== "compare" && inLayer && !program && !playing && !probe;
  }

  #close() {
    this.stepper.pause();
    this.#layer = -1;
  }

  /** @param {import("./stepper.js").Look} look  @param {AbortSignal} signal */
  async #ask(look, signal) {
    const subject = /** @type {{run: Run, name?: string}} */ (this.#subject);
    const request = { ...look, layer: this.#layer, sample: this.#sample, backward: this.#backward };
    let reply;
    try {
      if (subject.name) reply = await call("graph", { ...request, name: subject.name }, { signal });
    } catch (error) {
      if (!(error instanceof CallError && error.code === "run_missing")) throw error;
    }
    reply ??= await call("graph", { ...request, run: subject.run }, { signal });
    subject.name = reply.name;
    if (!signal.aborted) this.#backward = false;
    return reply;
  }

  /** The strip of stages follows the graph as it turns back. @param {string} phase */
  #followPhase(phase) {
    const { scene } = this.lab.state;
    if (!scene || phase === this.#phase || (phase !== "forward" && phase !== "backward")) return;
    this.#phase = phase;
    this.lab.goToStage(cursorOf(scene, phase, this.#layer));
  }

  /** @param {View} view */
  follow({ stage, snapshot: { run }, sample }) {
    if (!this.#isOpen) return;
    const moved = stage.layer !== this.#layer || stage.phase !== this.#phase;
    const changed = run !== this.#subject?.run || sample !== this.#sample;
    if (run !== this.#subject?.run) this.#subject = { run };
    [this.#layer, this.#phase, this.#sample] = [stage.layer, stage.phase, sample];
    if (moved) {
      this.#backward = stage.phase === "backward" && !this.#resumed;
      this.stepper.begin(this.#resumed ?? 0);
      this.#resumed = undefined;
    } else if (changed) this.stepper.pick(null);
    // The panel takes the view out and puts it back, which loses its scrolling.
    queueMicrotask(() => this.view.drawing.redraw());
  }
}

/** @type {LayerGraph | undefined} */
let graph;

/** @param {View} view */
export function draw(view) {
  graph ??= new LayerGraph(view.lab, () => view.openTab("explain"));
  if (!view.snapshot.trace) return [note(say("inspect.needs_batch"))];
  if (view.stage.layer < 0) return [note(say("graph.no_layer"))];
  graph.follow(view);
  return [graph.view.node];
}
