/** What a parameter shows at each stage. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Rounded, Wire} from "../core/types.js" */
import { drawnRun } from "../core/state.js";

/**
 * Its value; its gradient while that is being worked out; its new value at the update.
 * @param {Reading} reading  @param {string} name
 * @returns {{role: "value" | "gradient" | "updated", wire: Wire | Rounded, active: boolean}}
 */
export function shownParam(reading, name) {
  const { scene } = reading.state;
  const stage = reading.current;
  const active = !!stage && !!scene?.layers[stage.layer]?.params.includes(name);
  const gradient = active && stage.phase === "backward" && reading.paramGradient(name);
  if (gradient) return { role: "gradient", wire: gradient, active };
  const updated = reading.updated(name);
  if (updated) return { role: "updated", wire: updated, active: false };
  return { role: "value", wire: drawnRun(reading.state)?.params[name] ?? [], active };
}
