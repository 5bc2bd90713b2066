/**
 * Works out what the server must be asked to bring the screen up to date, and takes the answers in.
 */
/** @import {Task} from "./driver.js" */
/** @import {Call, Curves, History, Played, Report, Run, Screen, Settings, Spec, State, Store, Trace} from "./types.js" */
import { sleep } from "./driver.js";
import { isRefusal } from "./errors.js";
import {
  begin,
  checkpointOf,
  nextChange,
  parameterCount,
  withCurves,
  withFirstPoint,
  withProgress,
} from "./history.js";
import { paragraph, say } from "./messages.js";
import { NamedRuns } from "./named-runs.js";
import { Pace, SPEEDS } from "./pace.js";
import { afterReplay, beforeRefusedChanges, firstStopBefore, replayRequest } from "./replay.js";
import { nested, sameJson } from "./settings.js";
import { hasMaps } from "./shapes.js";
import { currentStage, lastCursor, samplesSent } from "./stages.js";

const GRID = { still: 49, moving: 37, heavy: 19 };
/** Whether the usual picture would take a good part of a frame. @param {Run} run */
const isHeavy = (run) => parameterCount(run.params) > 20_000;
const REPLAY_SECONDS = 0.25;

/**
 * `spec`, sharing with `old` every part that is the same, since views compare those by identity.
 * @param {Spec} spec  @param {Spec | undefined} old  @returns {Spec}
 */
function steadied(spec, old) {
  if (!old) return spec;
  /** @template T  @param {T} part  @param {T} before */
  const steady = (part, before) => (sameJson(part, before) ? before : part);
  const [data, net] = [steady(spec.data, old.data), steady(spec.net, old.net)];
  const train = steady(spec.train, old.train);
  return data === old.data && net === old.net && train === old.train ? old : { data, net, train };
}

/** @typedef {{step: number, pace: ReturnType<Pace["ask"]>, reply: Promise<Played>}} Trip */

export class Engine {
  /** What on the screen is out of date. */
  stale = { scene: false, look: false, trace: false };
  /** The names of the extra views that are open. @type {string[]} */
  extra = [];
  /** What to show at the end of a journey in time. @type {{cursor: number, sample?: number} | null} */
  arrival = null;
  /** Whether the server has started or trained the run since this was last cleared. */
  vouched = false;
  /** Whether Play, going stage by stage, wants the next update taken as training is. */
  oneUpdate = false;
  /** What to ask advice with, before the next start.
   * @type {Omit<import("./requests.js").AdviseRequest, "wanted"> | null} */
  advising = null;

  #pace = new Pace();
  /** The screen at the last Update, and the run that it led to.
   * @type {{screen: Partial<State>, next: Run | null | undefined} | null} */
  #left = null;
  /** Past a limit the server samples even when asked not to. @type {object | null} */
  #bestMetrics = null;
  #announce;
  #runs;
  /** The second request in flight, which holds until `signal` aborts.
   * @type {(Trip & {signal: AbortSignal}) | null} */
  #following = null;
  #queue = Math.random().toString(36);

  /** @param {Store} store  @param {Call} call  @param {Screen} screen  @param {() => void} beforeNewRun */
  constructor(store, call, screen, beforeNewRun) {
    this.store = store;
    this.call = call;
    this.#runs = new NamedRuns(call);
    this.#announce = screen.oncePerFrame(() => store.announce());
    this.beforeNewRun = beforeNewRun;
  }

  /** Whether the trace is that of the run on the screen, so that stepping needs no wait. */
  get ready() {
    const { run, ahead, starting, travelling } = this.store.state;
    const arrived = !!run && !ahead && !starting && travelling === null;
    return arrived && !this.stale.trace && !this.training;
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
    this.stale = { scene: true, look: true, trace: true };
    this.#left = null;
  }

  /** @returns {Task | null} */
  nextTask() {
    const { starting, history, run, ahead, travelling, metrics, trouble } = this.store.state;
    if (starting) return () => this.#start(starting);
    if (history && travelling !== null) {
      return (signal) =>
        this.#replay(history, travelling, signal).catch((error) =>
          this.#dropRefusedChanges(history, travelling, error),
        );
    }
    if (!history || !run) return null;
    // A change at update 0 moves the curves' first point, which is measured before training on.
    if (ahead || (this.training && (run.step || !this.stale.look)))
      return (signal) => this.#train(history, run, signal);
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
    this.arrival = null;
    this.store.set({ trace: null, cursor: 0, travelling: null, ahead: null });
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

  /** @param {Settings} wanted */
  async #start(wanted) {
    const advice = this.advising && (await this.call("advise", { ...this.advising, wanted }));
    const asked = advice?.settings ?? wanted;
    const views = { ...this.#views(GRID.still), scene: true };
    // A null rate asks for the one that suits the set-up.
    const spec = nested({ "train.lr": null, ...asked });
    const reply = await this.call("start", { spec, views });
    return () => {
      this.beforeNewRun();
      this.vouched = true;
      this.advising = null;
      if (advice?.notes.length)
        this.store.setQuietly({ notice: { text: paragraph(...advice.notes) } });
      this.arrival = null;
      this.stale = { scene: false, look: false, trace: true };
      const history = begin(reply.run, asked, reply.curves);
      const fresh = { trace: null, glance: null, cursor: 0, sample: 0, travelling: null };
      this.store.set({
        ...this.#looks(reply),
        ...fresh,
        history,
        run: reply.run,
        ahead: null,
        starting: null,
      });
    };
  }

  /**
   * Replay toward step `target`, and show the run once it is there.
   * @param {History} history  @param {number} target  @param {AbortSignal} signal
   */
  async #replay(history, target, signal) {
    const views = { ...this.#views(GRID.still), scene: true, first_point: true };
    const isBack = target + 1 === this.store.state.run?.step;
    const goal = isBack ? firstStopBefore(history, target) : target;
    const request = { ...replayRequest(history, goal), seconds: REPLAY_SECONDS, views };
    const reply = await this.call("replay", request);
    const longer = afterReplay(history, reply);
    if (!reply.stopped && reply.run.step < target) return () => this.store.set({ history: longer });
    signal.throwIfAborted();
    const run = { ...reply.run, spec: steadied(reply.run.spec, this.store.state.run?.spec) };
    const trace = await this.#trace(run);
    return () => {
      this.store.setQuietly({ history: longer });
      this.#show(run, reply, trace);
    };
  }

  /**
   * Go on toward `target` without the changes that `error` refuses, if that is what it does.
   * @param {History} history  @param {number} target  @param {unknown} error
   */
  async #dropRefusedChanges(history, target, error) {
    if (!isRefusal(error)) throw error;
    const sound = await beforeRefusedChanges(
      (request) => this.call("replay", { ...request, seconds: REPLAY_SECONDS }),
      history,
      target,
    );
    if (!sound) throw error;
    const text = say("core.change_taken_back", { reason: error.message });
    return () => this.store.set({ history: sound, notice: { text, tone: "error" } });
  }

  /**
   * Train on. Where Play has ended or met a change, it only fetches the run that is drawn.
   * @param {History} history  @param {Run} run  @param {AbortSignal} signal
   */
  async #train(history, run, signal) {
    const { speed, ahead } = this.store.state;
    const { step } = ahead ?? run;
    const changeAt = nextChange(history, run.step);
    const most = !this.training ? 0 : this.oneUpdate ? 1 : changeAt - step;
    const rate = SPEEDS[speed] || SPEEDS.slow;
    const wait = most && this.#pace.waitMs(rate, performance.now());
    if (wait > 0) await sleep(wait, signal);
    signal.throwIfAborted();
    const steady = most === Infinity && !this.store.state.until && !this.stale.scene;
    const sent = this.#following;
    const holds = steady && sent?.step === step && !sent.signal.aborted;
    const trip = holds ? sent : this.#send(run, step, rate, most);
    this.#following = null;
    if (steady && trip.pace.paired && this.#pace.isPaired) {
      this.#following = { ...this.#send(run, step + trip.pace.steps, rate, most), signal };
      this.#following.reply.catch(() => {}); // It fails again where it is awaited, if it ever is.
    }
    const reply = await trip.reply;
    const changed =
      reply.run && reply.step === changeAt && (await this.#withChanges(history, reply.run));
    return () => {
      // After a miss, a slow server may not have replayed all the way yet.
      if (reply.run && reply.step < step && !reply.stopped) {
        return this.store.set(this.#reached(reply.run, reply.name, reply.curves));
      }
      const taken = { steps: reply.step - step, replayed: reply.replayed };
      this.#pace.delivered(rate, trip.pace, taken, performance.now());
      this.oneUpdate = false;
      this.store.setQuietly({
        ...this.#adopted(reply, changed),
        ...(reply.glance && { glance: { ...reply.glance, grads: reply.glance_grads } }),
      });
      this.vouched = !this.stale.scene; // A change made at this step has yet to be sent.
      this.stale.look ||= this.training || reply.step > step;
      if (reply.stopped) {
        const spent = reply.stopped.reason === "breakpoint" && { until: null };
        this.store.set({ playing: false, glance: null, stopped: reply.stopped, ...spent });
      }
      this.#announce(); // Drawing waits for the next frame, so that the next request leaves first.
    };
  }

  /**
   * Ask for the next updates from `step`, up to `most`.
   * @param {Run} run  @param {number} step  @param {number} rate  @param {number} most
   * @returns {Trip}
   */
  #send(run, step, rate, most) {
    const drawn = this.store.state.scene;
    const pace = this.#pace.ask(rate, performance.now(), !!drawn && hasMaps(drawn));
    const { scene } = this.stale;
    const glance = !!most && !this.oneUpdate && (pace.glance || scene);
    const moving = isHeavy(run) ? GRID.heavy : GRID.moving;
    const views = { ...this.#views(this.training ? moving : GRID.still), glance, scene };
    const steps = Math.min(pace.steps, most);
    const reply = this.#runs.play(run, {
      step,
      steps,
      seconds: pace.seconds,
      until: steps ? this.store.state.until : null,
      views,
      whole: pace.whole || steps === most,
      queue: pace.paired ? this.#queue : null,
    });
    return { step, pace, reply };
  }

  /**
   * `run`, once the changes that the history has at its step are made.
   * @param {History} history  @param {Run} run
   */
  async #withChanges(history, run) {
    const request = replayRequest(withProgress(history, checkpointOf(run), { step: [] }), run.step);
    return (await this.call("replay", { ...request, views: { sample: true } })).run;
  }

  /**
   * The state once `reply` is the present, with `changed` in place of its run if there is one.
   * @param {Played | Trace} reply  @param {Run | false | undefined} changed  @returns {Partial<State>}
   */
  #adopted(reply, changed = false) {
    const before = /** @type {State & {history: History, run: Run}} */ (this.store.state);
    this.stale = { scene: !!changed, look: !!changed || !reply.picture, trace: true };
    const seen = { ...this.#looks(reply), trace: null, cursor: 0 };
    if (!reply.run) {
      const { step, epoch, params = {} } = /** @type {Played} */ (reply);
      const history = withCurves(before.history, reply.curves);
      return { ...seen, history, ahead: { step, epoch, params } };
    }
    const { history, run } = this.#reached(reply.run, reply.name, reply.curves);
    const next = changed ? { ...changed, spec: steadied(changed.spec, run.spec) } : run;
    return { ...seen, history, run: next, ahead: null };
  }

  /**
   * The history and the run, once training has led to `sent`.
   * @param {Run} sent  @param {string} name  @param {Curves} curves
   */
  #reached(sent, name, curves) {
    const { history, run } = /** @type {State & {history: History, run: Run}} */ (this.store.state);
    const next = sent.step === run.step ? run : { ...sent, spec: run.spec };
    this.#runs.name(next, name);
    return { history: withProgress(history, checkpointOf(sent), curves), run: next };
  }

  /**
   * Fetch whatever is stale for `run`.
   * @param {Run} run  @param {Engine["stale"]} stale
   */
  async #refresh(run, { scene, look, trace }) {
    const views = { ...this.#views(GRID.still), scene, first_point: true };
    const [seen, traced] = await Promise.all([
      look && this.#runs.play(run, { step: run.step, steps: 0, views }),
      trace && this.#trace(run),
    ]);
    return () => {
      // Whoever has just finished an update is likely to finish the next, and a large one is slow.
      if (traced && !traced.stopped && this.#left?.next === run && isHeavy(run)) {
        this.#runs.stepEarly(traced, this.#traceViews(traced.run));
      }
      this.#show(run, seen, traced);
    };
  }

  /** @param {Run} run */
  #trace(run) {
    return this.#runs.step(run, this.#traceViews(run));
  }

  /** A trace brings the picture that follows its update, but the first load is spared that.
   * @param {Run} run */
  #traceViews(run) {
    return { ...this.#views(run.step ? GRID.still : 0), explain: true };
  }

  /** @param {Run} run  @param {Report | Played | false} seen  @param {Trace | false} traced */
  #show(run, seen, traced) {
    const stage = currentStage(this.store.state);
    this.stale = { scene: false, look: false, trace: false };
    if (seen) this.store.setQuietly(this.#looks(seen));
    if (traced) this.#takeTrace(traced, stage?.id);
    this.arrival = null;
    const { history } = this.store.state;
    if (seen && history)
      this.store.setQuietly({ history: withFirstPoint(history, seen.first_point) });
    this.store.set({ run, ahead: null, travelling: null });
  }

  /**
   * Dropout adds stages, so the one on screen is found again by its id.
   * @param {Trace} trace  @param {string} [id]
   */
  #takeTrace(trace, id) {
    const { state } = this.store;
    const kept = state.scene?.stages.findIndex((each) => each.id === id) ?? -1;
    const wanted = this.arrival?.cursor ?? (kept < 0 ? state.cursor : kept);
    const cursor = Math.min(wanted, lastCursor({ ...state, trace }));
    const sample = Math.min(this.arrival?.sample ?? state.sample, samplesSent(trace) - 1);
    this.store.setQuietly({ trace, glance: null, cursor, sample });
  }

  /** @param {Run} run  @param {AbortSignal} signal */
  async #measureExactly(run, signal) {
    const { metrics } = await this.#runs.play(run, { step: run.step, steps: 0 }, { signal });
    return () => {
      this.#bestMetrics = metrics;
      this.store.set({ metrics });
    };
  }

  /**
   * The parts of a reply that go straight to the screen.
   * @param {Report | Played} reply  @returns {Partial<State>}
   */
  #looks({ metrics, picture, scene, extra }) {
    const looks = { metrics, picture: picture ?? null, extra: extra ?? {} };
    const old = this.store.state.scene;
    if (!scene || sameJson(scene, old)) return looks;
    const alike = sameJson([scene.layers, scene.input_names], [old?.layers, old?.input_names]);
    return alike ? { ...looks, scene } : { ...looks, scene, pick: null, lit: [], probe: null };
  }
}
