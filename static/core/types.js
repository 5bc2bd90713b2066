/**
 * The shapes that the page works with. This file holds no code. Those of requests and replies are
 * generated from Python's, and the commonest have short names here.
 *
 * @typedef {import("./requests.js").Requests} Requests
 * @typedef {import("./replies.js").Replies} Replies
 * @typedef {{signal?: AbortSignal, progress?: (share: number) => void}} CallOptions `progress` is
 *   told how much of a file has been sent.
 * @typedef {<Name extends keyof Replies>(name: Name, request: Requests[Name],
 *   options?: CallOptions) => Promise<Replies[Name]>} Call It throws a CallError for a refusal, or
 *   when there is no answer.
 * @typedef {{name: string, json: string, file?: Blob, data?: string}} Message A call on its way.
 *   `file` is the request's own, or else the table that `data` describes.
 * @typedef {{status: number, body: Uint8Array}} Answer As HTTP has them.
 * @typedef {{send: (message: Message, options: CallOptions) => Promise<Answer>}} Door
 *
 * @typedef {import("./replies.js").WireArray} Wire
 * @typedef {import("./replies.js").ByteArray} Bytes
 * @typedef {import("./replies.js").Spec} Spec
 * @typedef {import("./replies.js").TableSpec} TableSpec
 * @typedef {import("./replies.js").Checkpoint} Checkpoint
 * @typedef {import("./replies.js").Run} Run
 * @typedef {import("./replies.js").Metrics} Metrics
 * @typedef {import("./replies.js").CurveColumns} Curves
 * @typedef {import("./replies.js").Layer} Layer
 * @typedef {import("./replies.js").Stage} Stage
 * @typedef {import("./replies.js").DrawnPoints} Drawn
 * @typedef {import("./replies.js").Scene} Scene
 * @typedef {import("./replies.js").Picture} Picture
 * @typedef {import("./replies.js").Stopped} Stopped
 * @typedef {import("./replies.js").TracedStage} TracedStage
 * @typedef {import("./replies.js").Report} Report
 * @typedef {import("./replies.js").NamedTrace} Trace
 * @typedef {import("./requests.js").Breakpoint} Breakpoint
 * @typedef {Exclude<Wire, any[]>} Packed
 * @typedef {Run["params"]} Params
 * @typedef {Record<string, any>} Settings Keys of the spec, by path: {"net.hidden": [8, 8]}.
 *
 * @typedef {import("./replies.js").Pass} BatchPass
 * @typedef {Omit<BatchPass, "batch"> & {batch: Replies["probe"]["batch"] & Partial<BatchPass["batch"]>,
 *   grads?: Record<string, Wire | Rounded>}}
 *   Pass A batch or a probe, through the network. A probe has no targets.
 * @typedef {Pass & {layers: Replies["probe"]["layers"]}} ProbePass
 *
 * @typedef {import("./replies.js").Change & {gesture?: number}} Change Those of one drag share a
 *   `gesture`.
 * @typedef {Omit<import("./replies.js").History, "changes"> & {changes: Change[]}} History
 * @typedef {import("./replies.js").Played} Played
 * @typedef {import("./replies.js").Rounded} Rounded
 * @typedef {{step: number, epoch: number, params: Record<string, Wire | Rounded>}} Ahead
 * @typedef {{history: History, step: number, cursor: number, sample?: number}} Moment One with no
 *   sample leaves that as it is.
 *
 * @typedef {import("./replies.js").LessonStep} LessonStep
 * @typedef {{address: LessonStep, history: History, goal: import("./replies.js").LessonPoint}}
 *   OpenLesson The step on screen, and the run that it gives.
 *
 * @typedef {{gradient: boolean, cursor?: number}} Side Where a value and its gradient are drawn
 *   apart: which was picked, and at which stage. At any other, the stage chooses.
 * @typedef {(import("./replies.js").PickedValue | import("./replies.js").PickedParam
 *   | {kind: "loss"}) & {side?: Side}} Pick Layer −1 is the input, and the one past the last is the
 *   prediction. A value's index is in its flattened sample.
 *
 * @typedef {{pick: Pick, label?: string}} Lit
 * @typedef {{text: string, tone?: "info" | "error", action?: {label: string, run: () => void},
 *   holds?: (state: State) => boolean, lasting?: boolean}} Notice It goes as soon as `holds` gives
 *   false. One that is `lasting` doesn't go with time.
 *
 * @typedef {object} State
 * @property {History | null} history
 * @property {Run | null} run The run before the update being stepped through.
 * @property {Ahead | null} ahead Where Play has got to since `run`, which for a large network comes
 *   only about once a second. The metrics and the picture are from there.
 * @property {Metrics | null} metrics
 * @property {Scene | null} scene
 * @property {Picture | null} picture
 * @property {import("./replies.js").ExtraViews} extra
 * @property {Trace | null} trace
 * @property {Pass | null} glance Stands in for the trace during Play.
 * @property {number} cursor The stage: 0 is the batch, and i is `trace.stages[i − 1]`.
 * @property {number} sample
 * @property {Pick | null} pick
 * @property {Lit[]} lit What the diagram lights, such as the paths from a weight to the loss.
 * @property {{point?: number[], x?: number[], length?: number, pass?: ProbePass} | null} probe A
 *   point of the plane, or a whole input, that stands in for the batch's sample once its pass has
 *   arrived. A prompt is padded after `length` tokens.
 * @property {boolean} painting Whether a click on the plane adds a point instead of probing.
 * @property {boolean} blank The plane is cleared for painting, so there is nothing to train on.
 * @property {Settings | null} starting The set-up of a run that has been asked for.
 * @property {number | null} travelling The step that is being replayed to.
 * @property {boolean} settled Paused, with everything on the screen up to date.
 * @property {boolean} playing
 * @property {string} speed
 * @property {Breakpoint | null} until
 * @property {Stopped | null} stopped
 * @property {boolean} loading Whether calls are waiting for the site's Python to load.
 * @property {string | null} trouble Why the server isn't answering.
 * @property {Notice | null} notice
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {OpenLesson | null} lesson
 * @property {Moment | null} aside The user's own run, while a lesson has the screen.
 * @property {"network" | "compare" | "lessons" | "program"} page
 * @property {string} tab The explanation's.
 * @property {boolean} program Whether a program has the network's place: the user's, or a lesson's.
 * @property {Inner | null} inner
 *
 * @typedef {object} Inner A graph that is open, which the transport moves in place of the run.
 * @property {() => void} step
 * @property {() => void} back
 * @property {() => void} reset
 * @property {() => void} toggle Plays, or pauses.
 * @property {boolean} playing
 * @property {boolean} canGoBack
 *
 * @typedef {object} Screen What the engine needs of a browser's window.
 * @property {() => boolean} isHidden
 * @property {(act: () => void) => void} onShown
 * @property {(draw: () => void) => () => void} oncePerFrame
 *
 * @typedef {import("./store.js").Store<State>} Store
 * @typedef {import("./lab.js").Lab} Lab
 */
export {};
