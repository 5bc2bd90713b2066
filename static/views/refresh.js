/** Two ways to keep a view up to date with the run. */
/** @import {Lab, Run, State} from "../core/types.js" */
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { throttled } from "../core/dom.js";
import { sleep } from "../core/driver.js";
import { yieldingMs } from "../core/history.js";

const PLAYING_MS = 300;
/** During Play, a follower waits this many times as long as its last answer took. */
const WAIT_FACTOR = 8;

/**
 * For a cheap view, which comes with every picture.
 * @param {Lab} lab  @param {keyof State["extra"]} name  @param {() => void} draw  @returns {() => void} Stops.
 */
export function drawWithPicture(lab, name, draw) {
  lab.want([name]);
  const drawSoon = throttled(draw, PLAYING_MS);
  const stop = lab.store.watch(
    (state) => [state.extra[name], state.scene],
    (_, { playing }) => (playing ? drawSoon() : draw()),
  );
  return () => {
    stop();
    lab.want([]);
  };
}

/**
 * For a costly one, which makes its own requests: when the lab comes to rest, and now and then
 * during Play. A request that an edit or a journey in time has overtaken is dropped.
 * @template T
 * @param {Lab} lab
 * @param {object} follower
 * @param {number} follower.everyMs
 * @param {(state: State & {run: Run}, signal: AbortSignal) => Promise<T>} follower.ask
 * @param {(answer: T | null) => void} follower.show It gets null if there is no answer.
 * @param {(state: State) => void} follower.outdated
 * @returns {() => void} Stops.
 */
export function poll(lab, { everyMs, ask, show, outdated }) {
  /** @type {Run | null} */
  let asked = null;
  /** @type {AbortController | null} */
  let pending = null;
  let due = 0;

  const drop = () => {
    pending?.abort();
    [pending, asked] = [null, null];
  };
  const check = async () => {
    const { run, settled, playing, starting, travelling, page, trouble } = lab.state;
    const wanted = settled || (playing && !pending && performance.now() >= due);
    const unseen = document.hidden || page === "compare";
    if (!run || run === asked || !wanted || unseen || trouble || starting || travelling !== null) {
      return;
    }
    drop();
    const [began, { signal }] = [performance.now(), (pending = new AbortController())];
    [asked, due] = [run, began + everyMs + WAIT_FACTOR * yieldingMs(run)];
    if (settled) await sleep(yieldingMs(run), signal);
    if (signal.aborted) return;
    if (settled && !lab.state.settled) return drop();
    const answer = await ask({ ...lab.state, run }, signal).catch((error) => {
      if (signal.aborted || error instanceof CallError) return null;
      throw error;
    });
    if (signal.aborted) return;
    pending = null;
    due = Math.max(due, began + WAIT_FACTOR * (performance.now() - began));
    show(answer);
  };
  const stops = [
    lab.store.watch(
      (s) => [s.history?.spec, s.history?.changes, s.starting, s.travelling !== null],
      (_, state) => {
        drop();
        outdated(state);
      },
    ),
    lab.store.watch((s) => [s.run, s.settled, s.page, s.trouble, s.starting], check),
    drop,
  ];
  return () => stops.forEach((stop) => stop());
}

/**
 * For one of the server's extra views that is too costly to come with every picture.
 * @template {keyof State["extra"]} Name
 * @param {Lab} lab  @param {Name} name  @param {number} everyMs
 * @param {HTMLElement} node It fades while it is out of date.
 * @param {(view: NonNullable<State["extra"][Name]> | null, step: number) => void} show
 */
export function pollView(lab, name, everyMs, node, show) {
  const views = { sample: true, extra: [name] };
  return poll(lab, {
    everyMs,
    ask: ({ run }, signal) => call("train", { run, steps: 0, views }, { signal }),
    show: (reply) => {
      node.classList.remove("outdated");
      show(reply?.extra?.[name] ?? null, reply?.run.step ?? 0);
    },
    outdated: () => node.classList.add("outdated"),
  });
}
