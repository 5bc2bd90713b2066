/** What the clipping factor is worked out from. */
/** @import {Trace} from "../core/types.js" */
/** @import {Snapshot} from "./types.js" */
/** @import {Variables} from "./variables.js" */
import { isFrozen } from "../core/frozen.js";
import { say } from "../core/messages.js";
import { flat, indexOf, shapeOf } from "../core/tensors.js";

/** @type {WeakMap<Trace, number[]>} */
const known = new WeakMap();

/** Of each parameter's gradient. Frozen weights don't count.
 * @param {Trace} trace  @param {string[]} frozen */
function squaredLengths(trace, frozen) {
  const squares =
    known.get(trace) ??
    Object.entries(trace.grads).map(([name, wire]) => {
      const [shape, own] = [shapeOf(wire), frozen.filter((key) => key.split(".")[0] === name)];
      const counted = flat(wire).filter(
        (_, k) => !own.length || !isFrozen(own, { name, index: indexOf(shape, k) }),
      );
      return Array.from(counted).reduce((sum, each) => sum + each * each, 0);
    });
  known.set(trace, squares);
  return squares;
}

/** Nothing, unless the gradients are clipped.
 * @param {Snapshot} snapshot  @param {number} factor  @returns {Variables} */
export function clippingVariables({ trace, run: { spec } }, factor) {
  if (!trace || factor >= 1) return {};
  const [names, squares] = [Object.keys(trace.grads), squaredLengths(trace, spec.net.frozen)];
  /** @param {string} symbol  @param {number} data  @param {string} tip */
  const scalar = (symbol, data, tip) => ({ symbol, data, tip, axes: [], name: () => symbol });
  const length = Math.sqrt(squares.reduce((sum, each) => sum + each));
  return {
    clipping: scalar(say("inspect.clipping_symbol"), factor, say("inspect.clipping_tip")),
    longest: scalar(say("text.clip_limit"), spec.train.clip ?? 0, say("setup.clip_tip")),
    length: scalar(say("text.clip_length"), length, say("text.clip_length_tip")),
    squares: {
      symbol: "‖∂L/∂w‖²",
      data: squares,
      axes: ["k1"],
      name: ({ k1 }) => `‖∂L/∂${names[k1]}‖²`,
      tip: say("text.clip_square_tip"),
    },
  };
}
