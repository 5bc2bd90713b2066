/** Everything that the user can do to a run. Views call these, and draw from `store`. */
/** @import {Change, Moment, Settings, State} from "./types.js" */
import { Driver } from "./driver.js";
import { Engine } from "./engine.js";
import { askedAt, checkpointBefore, firstStep, rewound, runAt, withChange } from "./history.js";
import { STAGE_MS } from "./pace.js";
import { keepsRun, merged, setting } from "./settings.js";
import { lastCursor } from "./stages.js";
import { Store } from "./store.js";
import { Undo } from "./undo.js";

const MOST_WAITING = 200;

/** @type {State} */
const FIRST_STATE = {
  ...{ history: null, run: null, metrics: null, scene: null, picture: null, extra: {} },
  ...{ trace: null, glance: null, cursor: 0, sample: 0, pick: null },
  ...{ lit: [], probe: null, painting: false },
  ...{ starting: null, travelling: null, settled: false },
  ...{ playing: false, speed: "normal", until: null },
  ...{ stopped: null, trouble: null, notice: null },
  ...{ canUndo: false, canRedo: false, page: "network" },
};

export class Lab {
  store = new Store(FIRST_STATE);
  #undo = new Undo();
  #engine = new Engine(this.store, () => this.#remember());
  #driver = new Driver(
    this.store,
    () => this.#nextTask(),
    (error) => this.#refused(error.message),
  );
  /** Intents that came before the server's answer, and wait for it. @type {(() => void)[]} */
  #waiting = [];
  /** The last moment that the server accepted. @type {Moment | null} */
  #accepted = null;
  /** @type {number | undefined} */
  #gesture;
  #stageTimer = 0;

  get state() {
    return this.store.state;
  }

  /** The settings that the user has chosen, as opposed to defaults. @returns {Settings} */
  get asked() {
    const { starting, history, run } = this.state;
    return starting ?? (history && run ? askedAt(history, run.step) : {});
  }

  /** All that `open` needs to come back here. @returns {Moment | null} */
  get moment() {
    const { history, run, travelling, cursor } = this.state;
    return history && { history, step: travelling ?? run?.step ?? 0, cursor };
  }

  /** Start a new run from these settings and the defaults. @param {Settings} asked */
  start(asked) {
    this.#waiting = this.state.run ? [] : this.#waiting;
    this.#overtake({ starting: asked, travelling: null, stopped: null });
  }

  /** Go back to the first weights, with the settings as they are now. */
  reset() {
    const { history, run, starting } = this.state;
    this.pause();
    // The first weights may have been given, by a lesson or a file, so they are kept where known.
    const known = history && firstStep(history) === 0 && history.spec.data === run?.spec.data;
    if (!known || starting) return this.start(this.asked);
    this.#waiting = [];
    this.open({ history: rewound(history, run.spec, this.asked), step: 0, cursor: 0 });
  }

  /**
   * Change settings. Those that can, keep the run; the others start it again. Changes that share
   * a `gesture`, such as one drag, are undone together.
   * @param {Settings} settings  @param {number} [gesture]
   */
  set(settings, gesture) {
    const { run, scene, starting, travelling } = this.state;
    const paths = Object.keys(settings);
    if (starting || (run && !paths.every(keepsRun)))
      return this.start(merged(this.asked, settings));
    if (!run || travelling !== null) return this.#whenReady(() => this.set(settings, gesture));
    const same = (/** @type {string} */ path) =>
      JSON.stringify(settings[path]) === JSON.stringify(setting(this.state, path));
    if (paths.every(same)) return;
    const optimizer = settings["train.optimizer"];
    const follows = optimizer && !("train.lr" in { ...this.asked, ...settings });
    const suggested = follows ? { "train.lr": scene?.rates[optimizer] } : undefined;
    const redrawn = paths.some((path) => !path.startsWith("train."));
    if (redrawn) Object.assign(this.#engine.stale, { scene: true, look: true });
    this.#change({ step: run.step, settings, suggested, gesture });
  }

  /** Set one weight or bias. @param {string} name  @param {number[]} index  @param {number} value  @param {number} [gesture] */
  edit(name, index, value, gesture) {
    const { run, starting, travelling } = this.state;
    if (!run || starting || travelling !== null) {
      return this.#whenReady(() => this.edit(name, index, value, gesture));
    }
    this.#engine.stale.look = true;
    this.#change({ step: run.step, edit: { name, index, value }, gesture });
  }

  /** One stage on. Leaving Update adopts the new run. */
  step() {
    this.pause();
    this.#whenReady(() => this.#advance());
  }

  back() {
    this.pause();
    this.#whenReady(() => {
      const { cursor, run, history } = this.state;
      if (cursor > 0) this.store.set({ cursor: cursor - 1, stopped: null });
      else if (run && history && run.step > firstStep(history)) this.travel(run.step - 1, Infinity);
    });
  }

  /** @param {number} cursor */
  goToStage(cursor) {
    this.pause();
    this.#whenReady(() => this.#show(Math.min(cursor, lastCursor(this.state))));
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
    this.#engine.arrivalCursor = cursor;
    this.#overtake({ travelling: Math.max(step, firstStep(history)), stopped: null });
  }

  /** Replace the run by another, in a way that can be undone. @param {Moment} moment */
  open(moment) {
    this.#remember();
    this.#return(moment);
  }

  undo() {
    this.#return(this.moment && this.#undo.undo(this.moment));
  }

  redo() {
    this.#return(this.moment && this.#undo.redo(this.moment));
  }

  play() {
    clearInterval(this.#stageTimer);
    this.#engine.pace.restart(performance.now());
    this.#overtake({ playing: true, stopped: null });
    if (this.#engine.training) {
      this.#waiting = [];
      return;
    }
    const tick = () => !document.hidden && this.#engine.ready && this.#advance();
    this.#stageTimer = setInterval(tick, STAGE_MS);
    tick();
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
    this.refresh();
  }

  /** Ask again for everything about the present step. */
  refresh() {
    this.#engine.stale = { scene: true, look: true, trace: true };
    this.#overtake({});
  }

  /** Resolves once the lab is paused with every intent carried out. @returns {Promise<State>} */
  settled() {
    return new Promise((resolve) => this.#whenReady(() => resolve(this.state)));
  }

  #advance() {
    const { cursor, trace } = this.state;
    if (cursor < lastCursor(this.state)) this.#show(cursor + 1);
    else if (trace?.stopped) this.#halt();
    else if (trace) this.#overtake({ ...this.#engine.adopted(trace), stopped: null });
  }

  /** @param {number} cursor */
  #show(cursor) {
    this.store.set({ cursor, stopped: null });
    if (this.state.trace?.stopped && cursor === lastCursor(this.state)) this.#halt();
  }

  #halt() {
    this.pause();
    this.store.set({ stopped: this.state.trace?.stopped });
  }

  /** @param {Change} change */
  #change(change) {
    const before = /** @type {import("./types.js").History} */ (this.state.history);
    if (change.gesture === undefined || change.gesture !== this.#gesture) this.#remember();
    this.#gesture = change.gesture;
    const history = withChange(before, change);
    const run = runAt(history, checkpointBefore(history, change.step));
    this.#engine.stale.trace = true;
    this.#overtake({ history, run, stopped: null });
  }

  #remember() {
    if (this.moment) this.#undo.remember(this.moment);
    this.store.setQuietly(this.#undoState());
  }

  #undoState() {
    return { canUndo: this.#undo.past.length > 0, canRedo: this.#undo.future.length > 0 };
  }

  /** @param {Moment | null | undefined} moment */
  #return(moment) {
    if (!moment) return;
    this.#gesture = undefined;
    this.store.setQuietly({ history: moment.history, starting: null, ...this.#undoState() });
    this.travel(moment.step, moment.cursor);
  }

  /** @param {Partial<State>} patch */
  #overtake(patch) {
    this.#driver.overtake();
    this.store.set({ ...patch, settled: false });
  }

  /** @param {() => void} intent */
  #whenReady(intent) {
    if (this.#engine.ready && !this.#waiting.length) intent();
    else if (this.#waiting.length < MOST_WAITING) this.#waiting.push(intent);
  }

  #nextTask() {
    if (this.#engine.ready || this.#engine.progressed) this.#accepted = this.moment;
    this.#engine.progressed = false;
    while (this.#engine.ready && this.#waiting.length) {
      // An intent may itself wait, and then it keeps its place at the front.
      const [intent, ...rest] = this.#waiting.splice(0);
      intent();
      this.#waiting.push(...rest);
    }
    const settled = this.#engine.ready && !this.#engine.stale.look && !this.state.playing;
    if (settled !== this.state.settled) this.store.set({ settled });
    return this.#engine.nextTask();
  }

  /** The server wouldn't take the last change, so the run goes back to what it was. @param {string} text */
  #refused(text) {
    const { starting, run } = this.state;
    const accepted = this.#accepted;
    this.store.set({ notice: { text, tone: "error" }, starting: null, travelling: null });
    if (starting && run) return;
    this.pause();
    this.#accepted = null;
    if (accepted) {
      if (accepted.history.changes !== this.state.history?.changes) this.#undo.past.pop();
      this.#return(accepted);
    } else if (!run && !(starting && !Object.keys(starting).length)) {
      this.store.set({ history: null });
      this.start({});
    } else {
      this.#engine.giveUp();
    }
  }
}
