/**
 * Works out what the server must be asked to bring the screen up to date, and takes the answers in.
 */
/** @import {Task} from "./driver.js" */
/** @import {History, Report, Run, Settings, State, Store, Trace} from "./types.js" */
import { post } from "./api.js";
import { sleep } from "./driver.js";
import { begin, checkpointOf, nextChange, runNear, withProgress } from "./history.js";
import { Pace, SPEEDS } from "./pace.js";
import { nested, sameJson } from "./settings.js";
import { currentStage, lastCursor, stagesOf } from "./stages.js";

const GRID = { still: 49, moving: 37 };
const REPLAY = { steps: 1e6, seconds: 0.25 };
const ALL_STALE = { scene: true, look: true, trace: true };

export class Engine {
  /** What on the screen is out of date. */
  stale = { scene: false, look: false, trace: false };
  /** The names of the extra views that are open. @type {string[]} */
  extra = [];
  /** The stage to show at the end of a journey in time. @type {number | null} */
  arrivalCursor = null;
  /** Whether the server has started or trained the run since this was last cleared. */
  vouched = false;
  /** Whether Play, going stage by stage, wants the next update taken as training is. */
  oneUpdate = false;
  #pace = new Pace();
  /** The screen at the last Update, and the run that it led to.
   * @type {{screen: Partial<State>, next: Run | null | undefined} | null} */
  #left = null;
  /** Past a limit the server samples even when asked not to. @type {object | null} */
  #bestMetrics = null;
  #frame = 0;

  /** @param {Store} store  @param {() => void} beforeNewRun */
  constructor(store, beforeNewRun) {
    this.store = store;
    this.beforeNewRun = beforeNewRun;
  }

  /** Whether the trace is that of the run on the screen, so that stepping needs no wait. */
  get ready() {
    const { run, starting, travelling } = this.store.state;
    return !!run && !starting && travelling === null && !this.stale.trace && !this.training;
  }

  get training() {
    const { playing, speed } = this.store.state;
    return playing && (SPEEDS[speed] > 0 || this.oneUpdate);
  }

  beginPlay() {
    this.oneUpdate = false;
    this.#pace.restart(performance.now());
  }

  /** Everything about the present step must be asked for again. */
  outdate() {
    this.stale = { ...ALL_STALE };
    this.#left = null;
  }

  /** @returns {Task | null} */
  nextTask() {
    const { starting, history, run, travelling, metrics, trouble } = this.store.state;
    if (starting) return () => this.#start(starting);
    if (history && travelling !== null) return () => this.#replay(history, travelling);
    if (!history || !run) return null;
    if (this.training) return (signal) => this.#train(history, run, signal);
    // Only an answer shows that the server is back.
    if (trouble) this.stale.look = true;
    if (this.stale.trace || this.stale.look) return () => this.#refresh(run, this.stale);
    const improvable = metrics?.sampled && metrics !== this.#bestMetrics;
    return improvable ? (signal) => this.#measureExactly(run, signal) : null;
  }

  /** Stop asking for a run that the server refuses, until the user does something else. */
  giveUp() {
    this.stale = { scene: false, look: false, trace: false };
    this.#bestMetrics = this.store.state.metrics;
    this.arrivalCursor = null;
    this.store.set({ trace: null, cursor: 0, travelling: null });
  }

  /** The state on stepping out of the Update stage. @param {Trace} trace */
  left(trace) {
    const { run, cursor, metrics, picture, extra, scene } = this.store.state;
    const screen = { run, trace, cursor, metrics, picture, extra, scene, stopped: null };
    const current = !this.stale.look;
    const after = this.#adopted(trace);
    this.#left = current ? { screen, next: after.run } : null;
    return { ...after, picture: trace.picture ?? picture, stopped: null };
  }

  /** The state at the Update that led here, if it was just left, so that Back needs no wait. */
  reentered() {
    if (!this.#left || this.#left.next !== this.store.state.run) return null;
    this.stale = { scene: false, look: false, trace: false };
    return this.#left.screen;
  }

  /** @param {number} picture */
  #views(picture) {
    return { picture, health: true, sample: true, extra: this.extra };
  }

  /** @param {Settings} asked */
  async #start(asked) {
    const views = { ...this.#views(GRID.still), scene: true };
    // A null rate asks for the one that suits the set-up.
    const spec = nested({ "train.lr": null, ...asked });
    /** @type {Report} */
    const reply = await post("start", { spec, views });
    return () => {
      this.beforeNewRun();
      this.vouched = true;
      this.arrivalCursor = null;
      this.stale = { scene: false, look: false, trace: true };
      const history = begin(reply.run, asked, reply.curves);
      const fresh = { trace: null, glance: null, cursor: 0, sample: 0, travelling: null };
      this.store.set({ ...this.#looks(reply), ...fresh, history, run: reply.run, starting: null });
    };
  }

  /**
   * Replay toward step `target`, as far as the next change on the way.
   * @param {History} history  @param {number} target
   */
  async #replay(history, target) {
    const run = runNear(history, target);
    if (run.step >= target) return this.#refresh(run, ALL_STALE);
    const end = Math.min(target, nextChange(history, run.step), run.step + REPLAY.steps);
    const views = { health: true, sample: true };
    /** @type {Report} */
    const reply = await post("train", { run, ...REPLAY, steps: end - run.step, views });
    return () => {
      const longer = withProgress(history, checkpointOf(reply.run), reply.curves);
      this.store.set({ history: longer, travelling: reply.stopped ? reply.run.step : target });
    };
  }

  /** @param {History} history  @param {Run} run  @param {AbortSignal} signal */
  async #train(history, run, signal) {
    const { speed, until } = this.store.state;
    const rate = SPEEDS[speed] || SPEEDS.slow;
    const wait = this.#pace.waitMs(rate, performance.now());
    if (wait > 0) await sleep(wait, signal);
    signal.throwIfAborted();
    const pace = this.#pace.ask(rate, performance.now());
    const { seconds } = pace;
    const { scene } = this.stale;
    const glance = !this.oneUpdate && (pace.glance || scene);
    const most = this.oneUpdate ? 1 : nextChange(history, run.step) - run.step;
    const views = { ...this.#views(GRID.moving), glance, scene };
    const steps = Math.min(pace.steps, most);
    /** @type {Report} */
    const reply = await post("train", { run, steps, seconds, until, views });
    return () => {
      this.#pace.delivered(rate, reply.run.step - run.step, seconds, performance.now());
      this.oneUpdate = false;
      this.store.setQuietly({ ...this.#adopted(reply), ...(glance && { glance: reply.glance }) });
      this.vouched = !this.stale.scene; // A change made at this step has yet to be sent.
      this.stale.look = true;
      if (reply.stopped) {
        const spent = reply.stopped.reason === "breakpoint" && { until: null };
        this.store.set({ playing: false, glance: null, stopped: reply.stopped, ...spent });
      }
      // Drawing waits for the next frame, so that the next request leaves first.
      cancelAnimationFrame(this.#frame);
      this.#frame = requestAnimationFrame(() => this.store.announce());
    };
  }

  /**
   * The state once the run in `reply` has become the present one.
   * @param {Report} reply  @returns {Partial<State>}
   */
  #adopted(reply) {
    const checkpoint = checkpointOf(reply.run);
    const before = /** @type {History} */ (this.store.state.history);
    const history = withProgress(before, checkpoint, reply.curves);
    const run = runNear(history, checkpoint.step);
    const changed = history.changes.some((change) => change.step === run.step);
    this.stale = { scene: changed, look: changed || !reply.picture, trace: true };
    return { ...this.#looks(reply), history, run, trace: null, cursor: 0 };
  }

  /**
   * Show `run`, once everything that is stale has been fetched for it.
   * @param {Run} run  @param {typeof ALL_STALE} stale
   */
  async #refresh(run, { scene, look, trace }) {
    const views = this.#views(GRID.still);
    // A trace brings the picture that follows its update, but the first load is spared that.
    const picture = run.step ? GRID.still : 0;
    /** @type {[Report | false, Trace | false]} */
    const [seen, traced] = await Promise.all([
      look && post("train", { run, steps: 0, views: { ...views, scene } }),
      trace && post("step", { run, views: { ...views, picture, explain: true } }),
    ]);
    return () => {
      const stage = currentStage(this.store.state);
      this.stale = { scene: false, look: false, trace: false };
      if (seen) this.store.setQuietly(this.#looks(seen));
      if (traced) this.#takeTrace(traced, stage?.title);
      this.arrivalCursor = null;
      this.store.set({ run, travelling: null });
    };
  }

  /**
   * Dropout adds stages, so the one on screen is found again by its title.
   * @param {Trace} trace  @param {string} [title]
   */
  #takeTrace(trace, title) {
    const { state } = this.store;
    const kept = state.scene ? stagesOf(state.scene).findIndex((each) => each.title === title) : -1;
    const wanted = this.arrivalCursor ?? (kept < 0 ? state.cursor : kept);
    const cursor = Math.min(wanted, lastCursor({ ...state, trace }));
    const sample = Math.min(state.sample, trace.batch.size - 1);
    this.store.setQuietly({ trace, glance: null, cursor, sample });
  }

  /** @param {Run} run  @param {AbortSignal} signal */
  async #measureExactly(run, signal) {
    /** @type {Report} */
    const { metrics } = await post("train", { run, steps: 0 }, signal);
    return () => {
      this.#bestMetrics = metrics;
      this.store.set({ metrics });
    };
  }

  /**
   * The parts of a reply that go straight to the screen.
   * @param {Report} reply  @returns {Partial<State>}
   */
  #looks({ metrics, picture, scene, extra }) {
    const looks = { metrics, picture: picture ?? null, extra: extra ?? {} };
    const old = this.store.state.scene;
    if (!scene || sameJson(scene, old)) return looks;
    const alike = sameJson([scene.layers, scene.input_names], [old?.layers, old?.input_names]);
    return alike ? { ...looks, scene } : { ...looks, scene, pick: null, lit: [], probe: null };
  }
}
