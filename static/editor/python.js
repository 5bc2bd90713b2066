/** A second Python, so that nothing that the user's code does can disturb the lab's. */
import { callThrough } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { PythonWorker } from "../core/worker-door.js";

/** @returns {import("./session.js").Python} */
export function startPython() {
  const worker = new PythonWorker(new URL("./worker.js", import.meta.url));
  worker.status.watch(
    ({ phase }) => phase,
    (phase, { cause }) =>
      phase === "failed" && worker.end(() => new CallError("crashed", cause, false)),
  );
  worker.start();
  return { call: callThrough(worker), stop: () => worker.end() };
}
