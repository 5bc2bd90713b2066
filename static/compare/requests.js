/** Long work, as a chain of short requests. Each reports its progress, and stops when cancelled. */
/**
 * @import {Curves, Moment, Replies, Requests, Run, Scene, Settings, Spec}
 *   from "../core/types.js"
 */
import { call, onSite } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { RETRY_MS, sleep } from "../core/driver.js";
import { begin, bytesIn } from "../core/history.js";
import { withSettings } from "../core/settings.js";

/**
 * @typedef {object} Work
 * @property {AbortSignal} signal
 * @property {(share: number) => void} progress
 * @property {(text: string) => void} waiting Says why nothing is happening, or clears that.
 *
 * @typedef {{spec: Spec, asked: Settings}} SetUp
 * @typedef {Replies["sweep/verdicts"]["verdicts"][number]} Verdict
 * @typedef {Omit<Replies["sweep"]["results"][number], "lr" | "run">} Ending How a run turned out.
 *
 * @typedef {Ending & {lr: number, verdict: Verdict}} Member
 * @typedef {Ending & SetUp & {label: string, scene: Scene, moment: Moment}} Result
 */

export const SECONDS = 0.4;
const BYTES_PER_REQUEST = 6e6;
/** On a costly network, measuring a point takes as long as ten updates. */
const CURVE_POINTS = { usual: 40, costly: 10 };

/** Whether a sample takes more work than in any dense network. @param {Scene} scene */
export const isCostly = (scene) => scene.work > 250_000;
export const GRID = 37;

/**
 * `call`, which waits while the tab is hidden or the server is busy or away.
 * @template {keyof Replies} Name
 * @param {Work} work  @param {Name} name  @param {Requests[Name]} request
 * @returns {Promise<Replies[Name]>}
 */
export async function ask({ signal, waiting }, name, request) {
  for (; ; await sleep(RETRY_MS, signal)) {
    signal.throwIfAborted();
    if (document.hidden) continue;
    try {
      const reply = await call(name, request, { signal });
      signal.throwIfAborted();
      waiting("");
      return reply;
    } catch (error) {
      if (!(error instanceof CallError && error.passing)) throw error;
      waiting(error.message);
    }
  }
}

/**
 * The `index`-th of `count` equal parts of a piece of work.
 * @param {Work} work  @param {number} index  @param {number} count  @returns {Work}
 */
export function subtask(work, index, count) {
  return { ...work, progress: (share) => work.progress((index + share) / count) };
}

/**
 * A set-up with other settings.
 * @param {SetUp} setUp  @param {Settings} settings  @returns {SetUp}
 */
export function withOverrides({ spec, asked }, settings) {
  return { spec: withSettings(spec, settings), asked: { ...asked, ...settings } };
}

/**
 * A new run at its first weights, with the history that the debugger would give it.
 * @param {Work} work  @param {SetUp} setUp
 */
export async function startRun(work, { spec, asked }) {
  const views = { health: true, sample: true, scene: true };
  const reply = await ask(work, "start", { spec, views });
  return {
    ...reply,
    scene: /** @type {Scene} */ (reply.scene),
    history: begin(reply.run, asked, reply.curves),
  };
}

/** @param {Curves} before  @param {Curves} after  @returns {Curves} */
function joinCurves(before, after) {
  const columns = Object.keys(after).map((name) => [name, [...before[name], ...after[name]]]);
  return Object.fromEntries(columns);
}

/**
 * Train these rates together. Only their endings are kept, since large runs would fill memory.
 * @param {Work} work  @param {Run} run  @param {number[]} rates  @param {number} steps
 * @param {Scene} scene
 */
async function sweepTogether(work, run, rates, steps, scene) {
  const every = Math.ceil(steps / CURVE_POINTS[isCostly(scene) ? "costly" : "usual"]);
  // Each trip sends and measures every network. Where either is slow, it trains for longer.
  const slow = bytesIn(run) > BYTES_PER_REQUEST / 10 || (onSite && isCostly(scene));
  const seconds = slow ? 2 : SECONDS;
  const options = { every, seconds, sample: true, picture: GRID };
  const last = run.step + steps;
  /** @type {Map<number, Ending>} */
  const endings = new Map();
  /** @type {Map<number, Run>} */
  const unfinished = new Map();
  let reply = await ask(work, "sweep", { run, rates, steps, ...options });
  for (;;) {
    for (const { lr, run: next, ...ending } of reply.results) {
      const before = endings.get(lr)?.curves;
      const curves = before ? joinCurves(before, ending.curves) : ending.curves;
      endings.set(lr, { ...ending, curves });
      if (ending.stopped || ending.step >= last) unfinished.delete(lr);
      else unfinished.set(lr, next);
    }
    if (!unfinished.size) return [...endings.values()];
    const step = Math.min(...[...unfinished.values()].map((each) => each.step));
    const runs = [...unfinished.values()].filter((each) => each.step === step);
    work.progress((step - run.step) / steps);
    reply = await ask(work, "sweep/on", { runs, steps: last - step, ...options });
  }
}

/**
 * Train each rate from `run`, and have the server judge them.
 * @param {Work} work  @param {Run} run  @param {number[]} rates  @param {number} steps
 * @param {Scene} scene
 */
export async function sweepRates(work, run, rates, steps, scene) {
  const bytes = bytesIn(run) + JSON.stringify(run.spec).length;
  const together = Math.max(1, Math.floor(BYTES_PER_REQUEST / bytes));
  const count = Math.ceil(rates.length / together);
  const endings = [];
  for (let i = 0; i < count; i++) {
    const some = rates.slice(i * together, (i + 1) * together);
    endings.push(...(await sweepTogether(subtask(work, i, count), run, some, steps, scene)));
    work.progress((i + 1) / count);
  }
  const outcomes = endings.map((ending, i) => {
    return { lr: rates[i], losses: lossLine(ending).y, overflowed: !!ending.stopped };
  });
  const judged = await ask(work, "sweep/verdicts", { run, outcomes });
  const { verdicts, best, first_loss: firstLoss, guessing } = judged;
  const origin = { step: [run.step], train_loss: [firstLoss] };
  /** @type {Member[]} */
  const members = endings.map((ending, i) => {
    const { step, train_loss } = ending.curves;
    const curves = joinCurves(origin, { step, train_loss });
    return { ...ending, curves, lr: rates[i], verdict: verdicts[i] };
  });
  return { members, firstLoss, guessing, best: members.find(({ lr }) => lr === best) };
}

/** The training loss by update, as far as the very end. @param {Ending} ending */
export function lossLine({ curves, step, metrics }) {
  const [x, y] = [[...curves.step], [...(curves.train_loss ?? [])]];
  if (metrics.train_loss !== null && step > (x.at(-1) ?? -1)) {
    x.push(step);
    y.push(metrics.train_loss);
  }
  return { x, y: /** @type {number[]} */ (y) };
}

/** Infinity for a run that overflowed. @param {Ending} ending */
export const finalLoss = ({ metrics, stopped }) =>
  stopped ? Infinity : (metrics.train_loss ?? Infinity);
