/** What a parameter shows at each stage. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Wire} from "../core/types.js" */

/**
 * Its value; its gradient while that is being worked out; its new value at the update.
 * @param {Reading} reading  @param {string} name
 * @returns {{role: "value" | "gradient" | "updated", wire: Wire, active: boolean}}
 */
export function shownParam(reading, name) {
  const { scene, run } = reading.state;
  const stage = reading.current;
  const active = !!stage && !!scene?.layers[stage.layer]?.params.includes(name);
  const gradient = active && stage.phase === "backward" && reading.paramGradient(name);
  if (gradient) return { role: "gradient", wire: gradient, active };
  const updated = reading.updated(name);
  if (updated) return { role: "updated", wire: updated, active: false };
  return { role: "value", wire: run?.params[name] ?? [], active };
}
