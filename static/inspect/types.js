/**
 * The shapes that the explanation works with. This file holds no code.
 *
 * @typedef {import("../core/replies.js").Equation} Equation
 * @typedef {import("../core/replies.js").ExplainedTopic} Topic
 * @typedef {import("../core/replies.js").ActivationCurve} Curve
 * @typedef {import("../core/replies.js").LayerExplanation} Row
 * @typedef {import("../core/replies.js").Explanations} Explanations
 * @typedef {Equation["tree"]} Tree A number, a variable, or an operation and its operands.
 *
 * @typedef {object} Snapshot Numbers that belong together: a pass, and the run that made it.
 * @property {import("../core/types.js").Scene} scene
 * @property {import("../core/types.js").Run} run
 * @property {Explanations} explanations
 * @property {import("../core/types.js").Pass} pass
 * @property {import("../core/types.js").Trace | null} trace Null for a probe.
 * @property {Probed} [probed]
 *
 * @typedef {{point?: number[], x?: number[]}} Probed
 *
 * @typedef {{n: number, i: number, j: number} & Record<string, number>} Place A sample, an input
 *   and an output; and p, a parameter's cell, or the place along any other sum.
 * @typedef {{array: string, index: number}} Inner A cell of an array that lies inside a layer.
 * @typedef {{pick?: Pick | null, cursor?: number, sample?: number, inner?: Inner}} Source Where a
 *   link leads.
 *
 * @typedef {object} Variable
 * @property {string} symbol
 * @property {string} [of] For a derivative, what is differentiated with respect to `symbol`.
 * @property {Wire | number} [data] Missing if the pass didn't get that far.
 * @property {string[]} axes
 * @property {(place: Place) => string} name
 * @property {string} [arrayName] What the whole array is called, where its symbol is only w.
 * @property {(place: Place) => Source | undefined} [source]
 * @property {string} [param] The parameter that it is, or is the gradient of.
 * @property {boolean} [inner] Whether it lies inside a layer, and so is not in the diagram.
 * @property {string} [tip] What it is, if it has no source.
 * @property {number[]} [shape] As it is drawn, without the samples.
 * @property {(place: Place) => number[] | null} [position] The index in `shape`. Padding has none.
 * @property {boolean} [image] Whether its values are pixels.
 * @property {number[]} [cells] From a tape: where in its array each of its numbers is.
 * @property {Variable} [whole] That array, if the trace has it.
 * @property {number} [total] For samples' shares: what all of the batch's add up to.
 *
 * @typedef {object} Term One number of a worked line.
 * @property {number} value
 * @property {string} name
 * @property {Source} [source]
 * @property {string} [tip]
 * @property {number} [scale] The size of the largest part of the sum that it is a part of.
 * @property {boolean} [gradient]
 * @property {boolean} [inner]
 * @property {boolean} [isSampleShare] Whether it is one sample's part in a sum over the batch.
 * @property {boolean} [folded] Whether it stands for terms that can be shown instead.
 * @property {{variable: string, place: Place}} [cell]
 *
 * @typedef {number | Term | [string, ...any[]]} Filled A tree with numbers for its variables.
 *
 * @typedef {object} View What a tab draws from.
 * @property {import("../core/types.js").Lab} lab
 * @property {Snapshot} snapshot
 * @property {import("../core/types.js").Stage} stage
 * @property {number} sample
 * @property {Pick | null} pick
 * @property {Inner} [inner] What the last link led to, if that is not in the diagram.
 * @property {boolean} justPicked Whether the pick is newer than the stage.
 * @property {boolean} unfolded Whether long sums show every term.
 * @property {(source: Source) => void} follow
 * @property {() => void} unfold
 * @property {() => void} redraw
 * @property {(name: string) => void} openTab
 *
 * @typedef {{draw: (view: View) => import("../core/dom.js").Child[]}} Tab
 * @typedef {import("../core/types.js").Pick} Pick
 * @typedef {import("../core/types.js").Wire} Wire
 */
export {};
