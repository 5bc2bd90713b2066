/** Works out what the server must be asked to bring the screen up to date, and takes the answers in. */
/** @import {Task} from "./driver.js" */
/** @import {History, Report, Run, Scene, Settings, State, Store, Trace} from "./types.js" */
import { post } from "./api.js";
import { sleep } from "./driver.js";
import { begin, checkpointBefore, checkpointOf, nextChange, runAt } from "./history.js";
import { withProgress } from "./history.js";
import { Pace, SPEEDS } from "./pace.js";
import { nested } from "./settings.js";
import { lastCursor } from "./stages.js";

const GRID = { still: 49, moving: 37 };
const ALL_STALE = { scene: true, look: true, trace: true };

export class Engine {
  pace = new Pace();
  /** What on the screen is out of date. */
  stale = { scene: false, look: false, trace: false };
  /** The names of the extra views that are open. @type {string[]} */
  extra = [];
  /** The stage to show at the end of a journey in time. @type {number | null} */
  arrivalCursor = null;
  /** Whether training has moved the run on since this was last cleared. */
  progressed = false;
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
    return this.store.state.playing && SPEEDS[this.store.state.speed] > 0;
  }

  /** @returns {Task | null} */
  nextTask() {
    const { starting, history, run, travelling, metrics } = this.store.state;
    if (starting) return () => this.#start(starting);
    if (history && travelling !== null) return () => this.#replay(history, travelling);
    if (!history || !run) return null;
    if (this.training) return (signal) => this.#train(history, run, signal);
    if (this.stale.trace || this.stale.look) return () => this.#refresh(run, this.stale);
    if (metrics?.sampled && metrics !== this.#bestMetrics)
      return (signal) => this.#measureExactly(run, signal);
    return null;
  }

  /** Stop asking for a run that the server refuses, until the user does something else. */
  giveUp() {
    this.stale = { scene: false, look: false, trace: false };
    const { metrics } = this.store.state;
    this.store.set({ trace: null, cursor: 0, metrics: metrics?.sampled ? null : metrics });
  }

  /** @param {number} picture */
  #views(picture) {
    return { picture, health: true, sample: true, extra: this.extra };
  }

  /** @param {Settings} asked */
  async #start(asked) {
    const views = { ...this.#views(GRID.still), scene: true };
    /** @type {Report} */
    const reply = await post("start", { spec: nested(asked), views });
    return () => {
      this.beforeNewRun();
      this.arrivalCursor = null;
      this.stale = { scene: false, look: false, trace: true };
      const history = begin(reply.run, asked, reply.curves);
      const fresh = { trace: null, glance: null, cursor: 0, sample: 0, travelling: null };
      this.store.set({ ...this.#looks(reply), ...fresh, history, run: reply.run, starting: null });
    };
  }

  /** Replay toward step `target`, as far as the next change on the way. @param {History} history  @param {number} target */
  async #replay(history, target) {
    const from = checkpointBefore(history, target);
    const run = runAt(history, from);
    if (from.step >= target) return this.#refresh(run, ALL_STALE);
    const steps = Math.min(Math.min(target, nextChange(history, from.step)) - from.step, 1e6);
    const views = { health: true, sample: true };
    /** @type {Report} */
    const reply = await post("train", { run, steps, seconds: 0.25, views });
    return () => {
      const longer = withProgress(history, checkpointOf(reply.run), reply.curves);
      this.store.set({ history: longer, travelling: reply.stopped ? reply.run.step : target });
    };
  }

  /** @param {History} history  @param {Run} run  @param {AbortSignal} signal */
  async #train(history, run, signal) {
    const { speed, until } = this.store.state;
    const rate = SPEEDS[speed];
    const wait = this.pace.waitMs(rate, performance.now());
    if (wait > 0) await sleep(wait, signal);
    signal.throwIfAborted();
    const { steps, seconds, glance } = this.pace.ask(rate, performance.now());
    const views = { ...this.#views(GRID.moving), glance, scene: this.stale.scene };
    const allowed = Math.min(steps, nextChange(history, run.step) - run.step);
    /** @type {Report} */
    const reply = await post("train", { run, steps: allowed, seconds, until, views });
    return () => {
      this.pace.delivered(rate, reply.run.step - run.step, seconds, performance.now());
      this.progressed = true;
      this.store.setQuietly({ ...this.adopted(reply), ...(glance && { glance: reply.glance }) });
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

  /** The state once the run in `reply` has become the present one. @param {Report} reply  @returns {Partial<State>} */
  adopted(reply) {
    const checkpoint = checkpointOf(reply.run);
    const before = /** @type {History} */ (this.store.state.history);
    const history = withProgress(before, checkpoint, reply.curves);
    const run = runAt(history, checkpointBefore(history, checkpoint.step));
    const changed =
      history.changes.findLast((change) => change.step <= run.step)?.step === run.step;
    this.stale = { scene: changed, look: changed, trace: true };
    return { ...this.#looks(reply), history, run, trace: null, cursor: 0 };
  }

  /** Show `run`, once everything that is stale has been fetched for it. @param {Run} run  @param {typeof ALL_STALE} stale */
  async #refresh(run, { scene, look, trace }) {
    const views = this.#views(GRID.still);
    /** @type {[Report | false, Trace | false]} */
    const [seen, traced] = await Promise.all([
      look && post("train", { run, steps: 0, views: { ...views, scene } }),
      trace && post("step", { run, views: { ...views, explain: true } }),
    ]);
    return () => {
      this.stale = { scene: false, look: false, trace: false };
      if (seen) this.store.setQuietly(this.#looks(seen));
      if (traced) {
        const { state } = this.store;
        const wanted = this.arrivalCursor ?? state.cursor;
        const cursor = Math.min(wanted, lastCursor({ ...state, trace: traced }));
        const sample = Math.min(state.sample, traced.batch.size - 1);
        this.store.setQuietly({ trace: traced, glance: null, cursor, sample });
      }
      this.arrivalCursor = null;
      this.store.set({ run, travelling: null });
    };
  }

  /** @param {Run} run  @param {AbortSignal} signal */
  async #measureExactly(run, signal) {
    /** @type {Report} */
    const { metrics } = await post("train", { run, steps: 0 }, signal);
    return () => this.store.set({ metrics: (this.#bestMetrics = metrics) });
  }

  /** The parts of a reply that go straight to the screen. @param {Report} reply  @returns {Partial<State>} */
  #looks({ metrics, picture, scene, extra }) {
    const looks = { metrics, picture: picture ?? null, extra: extra ?? {} };
    const old = this.store.state.scene;
    if (!scene || JSON.stringify(scene) === JSON.stringify(old)) return looks;
    const shape = (/** @type {Scene | null} */ each) =>
      JSON.stringify([each?.layers, each?.input_names]);
    return {
      ...looks,
      scene,
      ...(shape(scene) !== shape(old) && { pick: null, lit: [], probe: null }),
    };
  }
}
