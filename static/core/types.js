/**
 * The shapes of what the server sends, and of the page's state. This file holds no code.
 *
 * @typedef {{shape: number[], float64: string}} Packed
 * @typedef {{shape: number[], uint8: string}} Bytes
 * @typedef {number[] | number[][] | Packed} Wire An array as it travels; see tensors.js.
 * @typedef {Record<string, Wire>} Params
 * @typedef {Record<string, any>} Settings Keys of the spec, by path: {"net.hidden": [8, 8]}.
 *
 * @typedef {object} Spec
 * @property {{name: string, size: number, test_share: number, seed: number, noise?: number,
 *   classes?: number, features: string[], points: number[][], x?: Wire, t?: Wire,
 *   table?: any}} data
 * @property {{hidden: number[], activation: string | string[], loss: string, init: string,
 *   dropout: number, frozen: string[], seed: number, slip?: string}} net
 * @property {{optimizer: string, lr: number, batch_size: number, l1: number, l2: number,
 *   schedule: string, period: number}} train
 *
 * @typedef {object} Checkpoint A run without its spec.
 * @property {number} step
 * @property {number} epoch
 * @property {number} position
 * @property {Params} params
 * @property {{name: string, count: number, state: Record<string, Params>}} optimizer
 *
 * @typedef {Checkpoint & {format: number, spec: Spec}} Run
 *
 * @typedef {object} Metrics
 * @property {number | null} train_loss
 * @property {number | null} test_loss
 * @property {number | null} train_accuracy
 * @property {number | null} test_accuracy
 * @property {boolean} sampled
 *
 * @typedef {{step: number[]} & Record<string, any[]>} Curves
 * @typedef {{name: string, kind: string, params: string[], width: number}} Layer
 * @typedef {{rows: number, points: Wire, labels: Wire}} Drawn
 *
 * @typedef {object} Scene
 * @property {Layer[]} layers
 * @property {string} loss
 * @property {"classification" | "regression"} task
 * @property {string[]} input_names
 * @property {string[]} output_names
 * @property {[number, number] | null} image
 * @property {{kind: "inputs" | "line" | "components", names: string[], extent: number[],
 *   captured: number}} plane
 * @property {number} target_scale
 * @property {Drawn} train
 * @property {Drawn} test
 * @property {Record<string, number>} rates
 *
 * @typedef {{regions: Bytes, neurons?: Record<string, Bytes>, curve?: Wire}} Picture
 * @typedef {{reason: string, message: string}} Stopped
 *
 * @typedef {object} TracedStage
 * @property {"forward" | "backward" | "update"} phase
 * @property {string} layer
 * @property {number} [index]
 * @property {Wire} [output]
 * @property {Wire} [losses]
 * @property {Wire} [dx]
 * @property {Wire} [slope]
 * @property {number} [lr]
 * @property {number} [penalty]
 * @property {Params} [penalty_grads]
 * @property {Params} [direction]
 *
 * @typedef {object} Pass A batch, forward and backward.
 * @property {{x: Wire, t: Wire, targets: Wire, size: number, points: Wire}} batch
 * @property {number | null} loss
 * @property {TracedStage[]} stages
 *
 * @typedef {object} Report
 * @property {Run} run
 * @property {Metrics} metrics
 * @property {Curves} curves
 * @property {Stopped | null} stopped
 * @property {Scene} [scene]
 * @property {Picture} [picture]
 * @property {Pass} [glance]
 * @property {Record<string, any>} [extra]
 *
 * @typedef {Report & Pass & {grads: Params, explain?: any}} Trace Its `run` is the one after.
 *
 * @typedef {object} Change Something that the user did, just before update `step` + 1.
 * @property {number} step
 * @property {Settings} [settings]
 * @property {Settings} [suggested] Settings that followed, which the user didn't choose.
 * @property {{name: string, index: number[], value: number}} [edit]
 * @property {number} [gesture] Changes of one drag share it.
 *
 * @typedef {object} History
 * @property {Spec} spec As it was at the first checkpoint.
 * @property {Settings} asked The part of `spec` that the user chose.
 * @property {Change[]} changes
 * @property {Checkpoint[]} checkpoints Each is from before the changes of its step.
 * @property {Curves} curves
 *
 * @typedef {{history: History, step: number, cursor: number}} Moment
 *
 * @typedef {{kind: "value", layer: number, index: number}
 *   | {kind: "param", name: string, index: number[]}
 *   | {kind: "loss"}} Pick Layer −1 is the input, and the one past the last is the prediction.
 *
 * @typedef {{pick: Pick, label?: string}} Lit
 * @typedef {{kind: string, value: number}} Breakpoint
 * @typedef {{text: string, tone?: "info" | "error", action?: {label: string, run: () => void}}} Notice
 *
 * @typedef {object} State
 * @property {History | null} history
 * @property {Run | null} run The run before the update being stepped through.
 * @property {Metrics | null} metrics
 * @property {Scene | null} scene
 * @property {Picture | null} picture
 * @property {Record<string, any>} extra
 * @property {Trace | null} trace
 * @property {Pass | null} glance Stands in for the trace during Play.
 * @property {number} cursor The stage: 0 is the batch, and i is `trace.stages[i − 1]`.
 * @property {number} sample
 * @property {Pick | null} pick
 * @property {Lit[]} lit What the diagram lights, such as the paths from a weight to the loss.
 * @property {{point: number[], pass?: Pass} | null} probe A point of the plane that stands in for
 *   the batch's sample, once its pass has arrived.
 * @property {boolean} painting Whether a click on the plane adds a point instead of probing.
 * @property {Settings | null} starting The set-up of a run that has been asked for.
 * @property {number | null} travelling The step that is being replayed to.
 * @property {boolean} settled Paused, with everything on the screen up to date.
 * @property {boolean} playing
 * @property {string} speed
 * @property {Breakpoint | null} until
 * @property {Stopped | null} stopped
 * @property {string | null} trouble Why the server isn't answering.
 * @property {Notice | null} notice
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {"network" | "compare" | "lessons"} page
 *
 * @typedef {import("./store.js").Store<State>} Store
 * @typedef {import("./lab.js").Lab} Lab
 */
export {};
