/** The stages of one update, and which numbers are known at each. */
/** @import {Pass, Scene, Stage, State, TracedStage, Wire} from "./types.js" */
import { holderOf } from "./shapes.js";
import { flat, row, shapeOf } from "./tensors.js";

/** @param {State} state  @returns {Stage | null} */
export const currentStage = ({ scene, cursor }) => scene?.stages[cursor] ?? null;

/**
 * The cursor of a layer's stage.
 * @param {Scene} scene  @param {Stage["phase"]} phase  @param {number} [layer]
 */
export function cursorOf(scene, phase, layer = -1) {
  return scene.stages.findIndex((stage) => stage.phase === phase && stage.layer === layer);
}

/**
 * The furthest stage that can be shown: Update, or else the one that failed.
 * @param {State} state
 */
export function lastCursor({ scene, trace }) {
  if (!scene || !trace) return 0;
  return Math.min(trace.stages.length + 1, scene.stages.length - 1);
}

/** How many of a batch's samples a pass has in every one of its arrays. @param {Pass} pass */
export function samplesSent({ batch, stages }) {
  const arrays = [batch.x, ...stages.flatMap(({ output }) => (output ? [output] : []))];
  return Math.min(...arrays.map((wire) => shapeOf(wire)[0]));
}

/** Whether it is the pick's gradient that is being looked at, and not its value. @param {State} state */
export function showsGradient(state) {
  const { pick, cursor, scene, probe, trace } = state;
  if (!pick || !scene || probe || pick.kind === "loss") return false;
  if (pick.side?.cursor === cursor || !trace) return !!pick.side?.gradient;
  const layer = pick.kind === "param" ? holderOf(scene, pick.name) : pick.layer + 1;
  const stage = scene.stages[cursor];
  return stage.phase === "backward"
    ? stage.layer <= layer
    : stage.phase === "update" && pick.kind === "value";
}

/**
 * The numbers on the screen: the trace's as far as the cursor, or a probe's or glance's whole pass.
 */
export class Reading {
  /** @param {State} state  @param {number} [cursor] */
  constructor(state, cursor = state.cursor) {
    this.state = state;
    /** The trace, if it is what the screen shows. */
    this.trace = state.probe?.pass ? null : state.trace;
    /** @type {Pass | null} */
    this.pass = state.probe?.pass ?? state.trace ?? state.glance;
    this.sample = this.trace ? state.sample : 0;
    /** @type {TracedStage[]} */
    this.reached = this.trace?.stages.slice(0, cursor) ?? this.pass?.stages ?? [];
    /** The stage being stepped through, if one is. */
    this.current = this.trace && currentStage({ ...state, cursor });
  }

  /** @param {TracedStage["phase"]} phase  @param {number} [layer] */
  stage(phase, layer) {
    return this.reached.find((stage) => stage.phase === phase && stage.index === layer);
  }

  /** @param {Wire | undefined} wire */
  #sampleOf(wire) {
    return wire ? row(wire, this.sample) : null;
  }

  /** What a layer gave for this sample; layer −1 gives the input. @param {number} layer */
  values(layer) {
    return this.#sampleOf(layer < 0 ? this.pass?.batch.x : this.stage("forward", layer)?.output);
  }

  /** The gradient of L with respect to `values(layer)`. @param {number} layer */
  gradients(layer) {
    return this.#sampleOf(this.stage("backward", layer + 1)?.dx);
  }

  targets() {
    return this.#sampleOf(this.pass?.batch.targets);
  }

  /** This sample's loss, and the batch's mean. */
  losses() {
    const losses = this.stage("forward", this.state.scene?.layers.length)?.losses;
    if (!losses) return null;
    const [t, mean] = [this.pass?.batch.t, Number(this.pass?.loss)];
    if (!t || shapeOf(losses).length === 1) return { sample: flat(losses)[this.sample], mean };
    // A sequence has a loss for each token that is scored.
    const scored = Array.from(row(losses, this.sample)).filter(
      (_, k) => row(t, this.sample)[k] >= 0,
    );
    return { sample: scored.reduce((sum, each) => sum + each, 0) / scored.length, mean };
  }

  /** A parameter's gradient over the whole batch. @param {string} name */
  paramGradient(name) {
    const { scene } = this.state;
    return (
      (scene && this.stage("backward", holderOf(scene, name)) && this.pass?.grads?.[name]) ?? null
    );
  }

  /** A parameter as the update will leave it. @param {string} name */
  updated(name) {
    const { trace } = this;
    return trace && !trace.stopped && this.stage("update") ? trace.run.params[name] : null;
  }
}
