/** Everything that the user can do to a run. Views call these, and draw from `store`. */
/** @import {Call, Change, History, Moment, Run, Screen, Settings, State} from "./types.js" */
/** @import {UndoLists} from "./undo.js" */
import { Driver } from "./driver.js";
import { Engine } from "./engine.js";
import {
  askedAt,
  firstStep,
  isUnchanged,
  lastStep,
  nextChange,
  rewound,
  withChange,
} from "./history.js";
import { say } from "./messages.js";
import { STAGE_MS } from "./pace.js";
import { flattened, keepsRun, merged, sameJson, withSettings } from "./settings.js";
import { lastCursor } from "./stages.js";
import { FIRST_STATE, drawnRun } from "./state.js";
import { Store } from "./store.js";
import { withValue } from "./tensors.js";
import { Undo } from "./undo.js";

/** @typedef {{history: History, run: Run, cursor: number, sample: number}} Shown */

const MOST_MOVES = 200;

/** The run on the screen, with the user's change made at once. @param {Run} run  @param {Change} change */
function changed(run, { settings, suggested, edit }) {
  if (!edit) return { ...run, spec: withSettings(run.spec, { ...suggested, ...settings }) };
  const { name, index, value } = edit;
  return { ...run, params: { ...run.params, [name]: withValue(run.params[name], index, value) } };
}

export class Lab {
  store = new Store(FIRST_STATE);
  #undo = new Undo();
  #engine;
  #driver;
  #screen;
  /** What was on the screen when a journey in time began. @type {Shown | null} */
  #departed = null;
  /** Moves between stages that wait for the server's answer. @type {(() => void)[]} */
  #moves = [];
  /** @type {((state: State) => void)[]} */
  #awaitingRest = [];
  /** While a run is expected: the settings that were chosen for it. @type {Settings | null} */
  #early = {};
  /** @type {number | undefined} */
  #gesture;
  #stageTimer = 0;
  /** The history that `blankPlane` last hid. @type {History | null} */
  #hidden = null;

  /** @param {Call} call  @param {Screen} screen */
  constructor(call, screen) {
    this.#screen = screen;
    this.#engine = new Engine(this.store, call, screen, () => this.#remember());
    const nextTask = () => this.#nextTask();
    this.#driver = new Driver(this.store, screen, nextTask, ({ message }) =>
      this.#refused(message),
    );
  }

  get state() {
    return this.store.state;
  }

  /** The settings that the user has chosen, as opposed to defaults. @returns {Settings} */
  get asked() {
    const { moment } = this;
    return this.state.starting ?? (moment ? askedAt(moment.history, moment.step) : {});
  }

  /** All that `open` needs to come back here. @returns {Moment | null} */
  get moment() {
    const [{ history, travelling }, run] = [this.state, drawnRun(this.state)];
    const { arrival } = this.#engine;
    const [cursor, sample] = [(arrival ?? this.state).cursor, arrival?.sample ?? this.state.sample];
    return history && { history, step: travelling ?? run?.step ?? 0, cursor, sample };
  }

  /** The run on the screen, with the history that leads to it. @returns {Shown | null} */
  get shown() {
    const { history, run, travelling, cursor, sample } = this.state;
    if (travelling !== null) return this.#departed;
    return history && run && { history, run, cursor, sample };
  }

  /** Another run may be coming, so keep what the user does until `start`, `open` or `goOn`. */
  expectRun() {
    this.#early ??= {};
    this.#overtake({});
  }

  /** Carry out what was kept since `expectRun`, on the run that there is. */
  goOn() {
    const early = this.#early;
    this.#early = null;
    if (early && Object.keys(early).length) this.set(early);
    this.#driver.wake();
  }

  /** Start a new run from these settings and the defaults. @param {Settings} asked */
  start(asked) {
    this.#engine.advising = null;
    this.#restart(asked);
  }

  /**
   * Start with other data or another shape, and with whatever else must change for that to learn.
   * @param {Settings} change  @param {import("./requests.js").Ends} ends Of the present data.
   * @param {import("./requests.js").Wishes} [wishes] What to put in every hidden layer.
   */
  reshape(change, ends, wishes) {
    const advising = (this.#engine.advising ??= { before: this.asked, ends });
    advising.wishes = { ...advising.wishes, ...wishes };
    this.#restart(merged(this.asked, change));
  }

  /** @param {Settings} asked */
  #restart(asked) {
    if (!this.#early && !this.state.starting) this.#moves = [];
    this.#overtake({ starting: asked, stopped: null });
    this.goOn();
  }

  /** Go back to the first weights, with the settings as they are now. */
  reset() {
    this.pause();
    const { history, run, starting } = this.state;
    const waits = this.#early || (this.#awaitsRun && !starting);
    this.#moves = waits ? [() => this.reset()] : [];
    if (waits) return;
    const { asked } = this;
    if (!history || !run || starting) return this.#restart(asked);
    const { spec } = run;
    // The first weights may have been given, by a lesson or a file, so they are kept where known.
    if (firstStep(history) > 0 || !sameJson(history.spec.data, spec.data)) return this.start(asked);
    if (!history.changes.length && !lastStep(history)) return this.travel(0);
    this.open({ history: rewound(history, spec, asked), step: 0, cursor: 0 });
  }

  /**
   * Change settings. Those that can, keep the run; the others start it again.
   * @param {Settings} settings
   * @param {number} [gesture] Changes that share it, such as one drag's, are undone together.
   */
  set(settings, gesture) {
    if (this.#early) return void Object.assign(this.#early, settings);
    const { moment, asked } = this;
    const { scene, starting, run } = this.state;
    const paths = Object.keys(settings);
    if (starting || !moment || !paths.every(keepsRun))
      return this.#restart(merged(asked, settings));
    const now = flattened((!this.#awaitsChange(moment) && run?.spec) || {});
    if (paths.every((path) => sameJson(settings[path], now[path]))) return;
    const rate = scene?.rates[settings["train.optimizer"]];
    const chosen = "train.lr" in asked || "train.lr" in settings;
    const suggested = rate && !chosen ? { "train.lr": rate } : undefined;
    if (paths.some((path) => !path.startsWith("train."))) this.#engine.outdate();
    this.#change(moment, { step: moment.step, settings, suggested, gesture });
  }

  /**
   * Set one weight or bias of the network on the screen, unless that is being replaced.
   * @param {string} name  @param {number[]} index  @param {number} value
   * @param {number} [gesture]
   */
  edit(name, index, value, gesture) {
    const { moment, shown } = this;
    const sameRun = shown?.history.checkpoints[0] === moment?.history.checkpoints[0];
    if (!moment || this.state.starting || !sameRun) return;
    this.#engine.stale.look = true;
    this.#change(moment, { step: moment.step, edit: { name, index, value }, gesture });
  }

  /** One stage on. Leaving Update adopts the new run. */
  step() {
    this.#move(() => this.#advance());
  }

  back() {
    this.#move(() => {
      const { cursor, run, history } = this.state;
      if (cursor > 0) return this.#show(cursor - 1);
      if (!run || !history || run.step === firstStep(history)) return;
      const before = this.#engine.reentered();
      if (before) this.#overtake(before);
      else this.travel(run.step - 1, Infinity);
    });
  }

  /** @param {number} cursor */
  goToStage(cursor) {
    this.#move(() => this.#show(Math.min(cursor, lastCursor(this.state))));
  }

  /** The rest of this update, at once. */
  finishUpdate() {
    this.goToStage(Infinity);
    this.step();
  }

  /** Replay to a step. Past the end of the history, that trains on to it. @param {number} step */
  travel(step, cursor = 0) {
    const { history } = this.state;
    if (!history) return;
    this.pause();
    this.#journey(history, Math.max(step, firstStep(history)), cursor);
  }

  /** Replace the run by another, in a way that can be undone. @param {Moment} moment */
  open(moment) {
    this.#remember();
    this.#return(moment);
    this.goOn();
  }

  /** Hide the run for painting. Nothing replaces it before the first point. */
  blankPlane() {
    this.pause();
    if (!this.state.blank) this.#hidden = this.state.history;
    this.store.set({ blank: true });
  }

  undo() {
    const { moment } = this;
    const { blank, history } = this.state;
    if (blank && isUnchanged(history, this.#hidden)) return this.store.set({ blank: false });
    // A run that is still starting has replaced nothing yet, so it is only called off.
    if (moment) this.#return(this.state.starting ? moment : this.#undo.undo(moment));
  }

  redo() {
    this.#return(this.moment && this.#undo.redo(this.moment));
  }

  /** Give Undo and Redo other moments, or none. It returns those that they had. @param {UndoLists} lists */
  swapUndo(lists = { past: [], future: [] }) {
    const { past, future } = this.#undo;
    Object.assign(this.#undo, lists);
    this.store.set(this.#undo.offers);
    return { past, future };
  }

  play() {
    if (this.#refusesBlank()) return;
    clearInterval(this.#stageTimer);
    this.#moves = [];
    this.#engine.beginPlay();
    this.#overtake({ playing: true, stopped: null });
    if (this.#engine.training) return;
    this.#stageTimer = setInterval(() => this.#playStage(), STAGE_MS);
    this.#playStage();
  }

  pause() {
    clearInterval(this.#stageTimer);
    if (this.state.playing) this.#overtake({ playing: false });
  }

  /** @param {string} speed */
  setSpeed(speed) {
    this.store.set({ speed });
    if (this.state.playing) this.play();
  }

  /** Have these extra views sent with every picture, into `state.extra`. @param {string[]} names */
  want(names) {
    this.#engine.extra = names;
    this.#engine.outdate();
    this.#overtake({});
  }

  /** Resolves once the lab is at rest, with every intent carried out. @returns {Promise<State>} */
  settled() {
    this.#driver.wake();
    return new Promise((resolve) => this.#awaitingRest.push(resolve));
  }

  #playStage() {
    if (this.#screen.isHidden() || !this.state.playing || !this.#engine.ready) return;
    const { until, cursor } = this.state;
    if (!until || cursor < lastCursor(this.state)) return this.#advance();
    // Only the server can tell whether the breakpoint holds after this update.
    this.#engine.oneUpdate = true;
    this.#overtake({});
  }

  #advance() {
    const { cursor, trace, history, run } = this.state;
    if (cursor < lastCursor(this.state)) return this.#show(cursor + 1);
    if (!trace || !history || !run) return;
    if (trace.stopped) return this.#show(cursor);
    const { step } = trace.run;
    // A change that was once made there has to be made again.
    if (nextChange(history, run.step) === step) this.#journey(history, step, 0);
    else this.#overtake(this.#engine.left(trace));
  }

  /** @param {History} history  @param {number} step  @param {number} cursor  @param {number} [sample] */
  #journey(history, step, cursor, sample) {
    this.#departed = this.shown;
    this.#engine.arrival = { cursor, sample };
    this.#overtake({ history, travelling: step, stopped: null });
  }

  /** @param {number} cursor */
  #show(cursor) {
    const stopped = (cursor === lastCursor(this.state) && this.state.trace?.stopped) || null;
    if (stopped) this.pause();
    this.store.set({ cursor, stopped });
  }

  /** @param {Moment} moment  @param {Change} change */
  #change(moment, change) {
    if (change.gesture === undefined || change.gesture !== this.#gesture) this.#remember();
    this.#gesture = change.gesture;
    const history = withChange(moment.history, change);
    // The screen keeps a run that is of another step, and the change is met on arrival.
    const { run: shown } = this.state;
    const run = shown && !this.#awaitsRun ? changed(shown, change) : shown;
    this.#engine.stale.trace = true;
    this.#engine.stale.look ||= change.step === 0;
    this.#overtake({ history, run, stopped: null });
  }

  #remember() {
    if (this.moment) this.#undo.remember(this.moment);
    this.store.setQuietly(this.#undo.offers);
  }

  /** @param {Moment | null | undefined} moment */
  #return(moment) {
    if (!moment) return;
    const { history, step, cursor, sample } = moment;
    this.#gesture = undefined;
    this.#engine.advising = null;
    this.store.setQuietly({ starting: null, ...this.#undo.offers });
    this.pause();
    this.#journey(history, Math.max(step, firstStep(history)), cursor, sample);
  }

  /** @param {Partial<State>} patch */
  #overtake(patch) {
    this.#driver.overtake();
    this.store.set({ ...patch, settled: false });
  }

  /** The run under a blank plane is out of sight, so it must not train. */
  #refusesBlank() {
    const holds = (/** @type {State} */ state) => state.blank;
    if (this.state.blank) this.store.set({ notice: { text: say("core.nothing_painted"), holds } });
    return this.state.blank;
  }

  /** Whether the present step's run has yet to come: on a journey, or where Play is ahead of it. */
  get #awaitsRun() {
    return this.state.travelling !== null || !!this.state.ahead;
  }

  /** Whether the run on the screen may lack a change that has been made. @param {Moment} moment */
  #awaitsChange({ history, step }) {
    const { run, travelling } = this.state;
    return !run || travelling !== null || nextChange(history, run.step) <= step;
  }

  get #free() {
    return this.#engine.ready && !this.#early;
  }

  /** @param {() => void} move */
  #move(move) {
    if (this.#refusesBlank()) return;
    this.pause();
    if (this.#free && !this.#moves.length) move();
    else if (this.#moves.length < MOST_MOVES) this.#moves.push(move);
  }

  #nextTask() {
    const engine = this.#engine;
    if (this.moment && (engine.ready || engine.vouched)) this.#undo.accept(this.moment);
    engine.vouched = false;
    while (this.#free && this.#moves.length) {
      // A move may lead to others, which come before the rest.
      const [move, ...rest] = this.#moves.splice(0);
      move();
      this.#moves.push(...rest);
    }
    const settled = this.#free && !engine.stale.look && !this.state.playing;
    if (settled !== this.state.settled) this.store.set({ settled });
    if (engine.ready) for (const resolve of this.#awaitingRest.splice(0)) resolve(this.state);
    return engine.nextTask();
  }

  /** The server wouldn't take the last change, so the run goes back. @param {string} text */
  #refused(text) {
    const { starting, run, history } = this.state;
    this.#engine.advising = null;
    this.store.set({ notice: { text, tone: "error" }, starting: null });
    if (starting && history) return;
    this.pause();
    const accepted = history && this.#undo.backOut(history);
    if (accepted) return this.#return(accepted);
    const defaults = starting && !Object.keys(starting).length;
    if (run || defaults) return this.#engine.giveUp();
    this.store.set({ history: null, travelling: null });
    this.start({});
  }
}
