/** Keeps a probe's pass up to date with the run, and ends the probe when training moves on. */
/** @import {Lab, ProbePass, Run} from "../core/types.js" */
/** @import {Probed} from "./types.js" */
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { probes } from "./panel.js";

let following = false;

/** @param {Lab} lab */
export function followProbe({ store }) {
  if (following) return;
  following = true;
  let busy = false;
  /** The latest answer. @type {{input: Probed, pass: ProbePass} | null} */
  let last = null;
  const end = () => store.state.probe && store.set({ probe: null });

  /** One request at a time, so that a drag asks only about where it has got to. */
  const update = async () => {
    const { probe, run, playing } = store.state;
    if (!probe) last = null;
    // In a drag the last numbers stay until the next come, or the batch would flash between them.
    if (probe && last && !probe.pass) return store.set({ probe: { ...probe, pass: last.pass } });
    if (busy || !probe || !run || playing) return;
    const { point, x } = probe;
    if (
      last &&
      last.input.point === point &&
      last.input.x === x &&
      probes.get(last.pass)?.run === run
    )
      return;
    busy = true;
    try {
      await fetchPass({ point, x }, run);
    } finally {
      busy = false;
    }
    update();
  };

  /** @param {Probed} input  @param {Run} run */
  const fetchPass = async (input, run) => {
    const current = () => store.state.run === run && store.state.probe;
    try {
      const pass = await call("probe", { run, ...input });
      probes.set(pass, { run, input });
      const probe = current();
      if (!probe) return;
      last = { input, pass };
      store.set({ probe: { ...probe, pass } });
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      const holds = () => !store.state.probe;
      if (current())
        store.set({ probe: null, notice: { text: error.message, tone: "error", holds } });
    }
  };

  let before = store.state;
  store.watch(
    ({ cursor, sample, run, starting, playing }) => [cursor, sample, run?.step, starting, playing],
    (_, now) => {
      const moved = now !== before && !(before.playing && !now.playing);
      before = now;
      if (moved) end();
    },
  );
  store.watch(
    (state) => [state.probe, state.run, state.playing],
    () => update(),
  );
  addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape" && !(target instanceof Element && target.closest("dialog, input"))) end();
  });
}
