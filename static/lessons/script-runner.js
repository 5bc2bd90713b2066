/** Takes a script through one step. The network stays where it is, out of sight. */
/** @import {Lab, LessonStep, Moment} from "../core/types.js" */
/** @import {OpenedStep, ScriptSteps} from "../core/replies.js" */
/** @import {ProgramView} from "../graph/program.js" */
import { call } from "../core/call.js";
import { byId } from "../core/dom.js";
import { patiently } from "../core/retry.js";
import { bringIntoView } from "../core/scroll.js";
import { attempt } from "../files/attempt.js";
import { carried } from "../files/carried.js";
import { StepRunner } from "./runner.js";

/** By name. One that is kept is shown at once, with no glimpse of the network. @type {Map<string, ProgramView>} */
const opened = new Map();

export class ScriptRunner extends StepRunner {
  /** @type {ProgramView | undefined} */
  #program;
  #ended = new AbortController();
  #stopWatching = () => {};
  /** The script's step to show once it has come. */
  #wanted;

  /** @param {Lab} lab  @param {OpenedStep} step  @param {ScriptSteps} script */
  constructor(lab, step, script) {
    super(lab, step);
    this.script = script;
    this.#wanted = script.start;
  }

  /** @param {LessonStep} address  @param {() => void} moved  @param {Moment} [resumed] */
  begin(address, moved, resumed) {
    super.begin(address, moved, resumed);
    const reached = () => (this.#ended.signal.aborted ? null : this.#program?.stepper.look.step);
    this.#wanted = carried("script", reached) ?? this.#wanted;
    this.lab.store.set({ program: true });
    const known = opened.get(this.script.name);
    if (known) this.#show(known, moved);
    else attempt(this.lab, "", () => this.#fetch(moved));
  }

  /** @param {() => void} moved */
  async #fetch(moved) {
    const [{ lab }, { name }] = [this, this.script];
    const ask = () => call("program", { script: name });
    const [{ ProgramView }, { listing }] = await Promise.all([
      import("../graph/program.js"),
      patiently(lab.store, new AbortController().signal, ask),
    ]);
    const program = new ProgramView(lab, name);
    if (listing) program.open(listing, this.#wanted);
    opened.set(name, program);
    if (!this.#ended.signal.aborted) this.#show(program, moved);
  }

  /** @param {ProgramView} program  @param {() => void} moved */
  #show(program, moved) {
    this.#program = program;
    program.show();
    bringIntoView(byId("program"));
    this.#goTo(this.#wanted);
    this.#stopWatching = program.stepper.store.watch(({ look }) => look.step, moved);
  }

  /** @param {number} step */
  #goTo(step) {
    this.#wanted = step;
    this.#program?.stepper.goTo(step);
  }

  end() {
    this.#ended.abort();
    this.#stopWatching();
    this.#program?.hide();
    this.lab.store.set({ program: false });
    super.end();
  }

  run() {
    this.#goTo(this.script.goal);
  }

  get updateAtGoal() {
    const step = this.#program?.stepper.look.step ?? -1;
    return step >= this.script.goal ? super.updateAtGoal : null;
  }
}
