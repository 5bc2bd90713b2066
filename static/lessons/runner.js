/** Takes the lab through one step, whether by the lesson's button or by the lab's own controls. */
/** @import {Breakpoint, Lab, LessonStep, Moment} from "../core/types.js" */
/** @import {OpenedStep} from "../core/replies.js" */
import { lastStep } from "../core/history.js";
import { openTab } from "../inspect/index.js";
import {
  isRunReady,
  definingParts,
  historyFor,
  updateReached,
  sameRun,
  speedFor,
} from "./position.js";

const FEWEST_WATCHED = 10;

export class StepRunner {
  /** Whether the lab holds the step's run, at whatever update. */
  hasStepRun = false;
  /** The learner's speed, while the lesson plays at another. @type {string | null} */
  #speed = null;
  #picked = false;
  /** @type {(() => void)[]} */
  #watchers = [];

  /** @param {Lab} lab  @param {OpenedStep} step */
  constructor(lab, step) {
    this.lab = lab;
    this.step = step;
    this.history = historyFor(step);
    /** @type {Breakpoint} */
    this.breakpoint = { kind: "update", value: step.goal.update };
  }

  /**
   * Set the lab up, and call `moved` whenever it moves.
   * @param {LessonStep} address  @param {() => void} moved  @param {Moment} [resumed]
   */
  begin(address, moved, resumed) {
    const { store } = this.lab;
    const compareRuns = () => {
      const { history } = store.state;
      this.hasStepRun = !!history && sameRun(history, this.history);
    };
    compareRuns();
    store.setQuietly({ lesson: { address, history: this.history, goal: this.step.goal } });
    this.setUp(resumed);
    this.#watchers = [
      store.watch(({ history }) => history && definingParts(history), compareRuns),
      store.watch(
        (state) => [this.hasStepRun, isRunReady(state), state.run, state.cursor, state.playing],
        () => {
          this.#followLab();
          moved();
        },
      ),
      store.watch((state) => state.stopped, moved),
    ];
  }

  end() {
    for (const stop of this.#watchers) stop();
    this.lab.pause();
    this.#restoreSpeed();
    this.#setBreakpoint(false);
  }

  /** @param {Moment} [resumed] What to show instead of the step's start. */
  setUp(resumed) {
    const { lab, history } = this;
    const { update, cursor } = this.step.start;
    const present = lab.state.history;
    // A longer history would give the step's outcome away in the loss chart.
    const ready =
      this.hasStepRun && isRunReady(lab.state) && present && lastStep(present) === update;
    this.#picked = false;
    lab.store.setQuietly({ sample: 0, probe: null, painting: false });
    if (resumed) lab.open(resumed);
    else if (ready && lab.state.run?.step === update) lab.goToStage(cursor);
    else lab.open({ history, step: update, cursor });
    openTab(this.step.tab);
  }

  /** Take the lab to the end of the step: in view if it is a long way, or else at once. */
  run() {
    const { lab } = this;
    const { update, cursor } = this.step.goal;
    if (!this.hasStepRun) return lab.open({ history: this.history, step: update, cursor });
    const updates = isRunReady(lab.state) ? update - (lab.state.run?.step ?? 0) : -1;
    if (updates === 0) return lab.goToStage(cursor);
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (updates < FEWEST_WATCHED || still) return lab.travel(update, cursor);
    const { speed } = lab.state;
    lab.store.set({ until: this.breakpoint });
    lab.setSpeed(speedFor(updates, speed));
    lab.play();
    this.#speed ??= speed;
  }

  get updateAtGoal() {
    const { state } = this.lab;
    return this.hasStepRun && isRunReady(state) ? updateReached(state, this.step.goal) : null;
  }

  /** The update that a step within one update is about. */
  get updateAtStart() {
    return updateReached(this.lab.state, { update: this.step.start.update, cursor: 0 });
  }

  #followLab() {
    const { lab, step } = this;
    const { run, playing, stopped } = lab.state;
    if (!playing) this.#restoreSpeed();
    if (!run || !isRunReady(lab.state)) return;
    this.#setBreakpoint(this.hasStepRun && run.step < step.goal.update);
    if (!this.hasStepRun) return;
    if (!this.#picked) {
      this.#picked = true;
      lab.store.set({ pick: step.pick });
    }
    if (stopped?.reason === "breakpoint" && run.step === step.goal.update) {
      lab.store.set({ stopped: null });
      lab.goToStage(step.goal.cursor);
    }
  }

  /** Have Play stop at the goal, unless the learner has set a breakpoint. @param {boolean} wanted */
  #setBreakpoint(wanted) {
    const { store, state } = this.lab;
    if (wanted && !state.until) store.set({ until: this.breakpoint });
    if (!wanted && state.until === this.breakpoint) store.set({ until: null });
  }

  #restoreSpeed() {
    const speed = this.#speed;
    this.#speed = null;
    if (speed) this.lab.setSpeed(speed);
  }
}
