/** Whether what was worked out for one run still holds for another. */
/** @import {Run} from "../core/types.js" */
import { sameJson } from "../core/settings.js";

/**
 * The same weights, optimiser state, next batch and settings, apart from the rate.
 * @param {Run} a  @param {Run | null} b
 */
export function sameButForRate(a, b) {
  return (
    a.step === b?.step &&
    a.epoch === b.epoch &&
    a.position === b.position &&
    sameJson({ ...a.spec.train, lr: 0 }, { ...b.spec.train, lr: 0 }) &&
    sameJson(a.spec.net, b.spec.net) &&
    sameJson(a.spec.data, b.spec.data) &&
    Object.keys(a.params).every((name) => sameJson(a.params[name], b.params[name])) &&
    sameJson(a.optimizer, b.optimizer)
  );
}
