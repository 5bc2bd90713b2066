/** Whether what was worked out for one run still holds for another. */
/** @import {Run} from "../core/types.js" */

/** @param {unknown} a  @param {unknown} b */
export const equal = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/**
 * The same weights, optimiser state, next batch and settings, apart from the rate.
 * @param {Run} a  @param {Run | null} b
 */
export function sameButForRate(a, b) {
  return (
    a.step === b?.step &&
    a.epoch === b.epoch &&
    a.position === b.position &&
    equal({ ...a.spec.train, lr: 0 }, { ...b.spec.train, lr: 0 }) &&
    equal(a.spec.net, b.spec.net) &&
    equal(a.spec.data, b.spec.data) &&
    Object.keys(a.params).every((name) => equal(a.params[name], b.params[name])) &&
    equal(a.optimizer, b.optimizer)
  );
}
