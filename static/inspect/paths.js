/** The paths from one neuron to the loss. Each hop's derivative is a number from the server. */

/**
 * One layer on the way. A dense one links every input to every output; the others link each to its own.
 * @typedef {object} PathLayer
 * @property {number} width
 * @property {boolean} dense
 * @property {(from: number, to: number) => number} local
 * @property {number} [around] How many layers, with this one, a shortcut from here goes around.
 *
 * @typedef {{layer: number, from: number, to: number, shortcut: boolean}} Hop
 * @typedef {{hops: Hop[], next: number, neuron: number, product: number}} Path It has come as far
 *   as the input `neuron` of the layer `next`.
 */

/**
 * Each way to make a path one hop longer.
 * @param {Path} path  @param {PathLayer[]} layers  @returns {Path[]}
 */
function longer({ hops, next: layer, neuron: from, product }, layers) {
  const { width, dense, local, around } = layers[layer];
  const through = (dense ? [...Array(width).keys()] : [from]).map((to) => ({
    hops: [...hops, { layer, from, to, shortcut: false }],
    ...{ next: layer + 1, neuron: to, product: product * local(from, to) },
  }));
  if (!around) return through;
  const shortcut = { layer, from, to: from, shortcut: true };
  return [...through, { hops: [...hops, shortcut], next: layer + around, neuron: from, product }];
}

/**
 * The `most` paths with the largest products, in the diagram's order; how many there are in all;
 * and the sum of all their products.
 * @param {number} start  @param {PathLayer[]} layers
 * @param {ArrayLike<number>} ends The loss's derivative for each neuron of the last layer.
 * @param {number} most
 */
export function strongestPaths(start, layers, ends, most) {
  const reach = onward(layers, ends, (a, b) => Math.max(a, Math.abs(b)));
  const best = (/** @type {Path} */ path) => Math.abs(path.product * reach[path.next](path.neuron));
  /** @type {Path[]} */
  let paths = [{ hops: [], next: 0, neuron: start, product: 1 }];
  for (const layer of layers.keys()) {
    const all = paths.flatMap((path) => (path.next === layer ? longer(path, layers) : [path]));
    const kept = new Set(all.toSorted((a, b) => best(b) - best(a)).slice(0, most));
    paths = all.filter((path) => kept.has(path));
  }
  const counts = [1];
  for (const { width, dense, around } of layers.toReversed())
    counts.unshift((dense ? width : 1) * counts[0] + (around ? counts[around - 1] : 0));
  return { paths, count: counts[0], sum: onward(layers, ends, (a, b) => a + b)[0](start) };
}

/**
 * For each layer and input neuron, the products of all paths from there on, gathered into one.
 * @param {PathLayer[]} layers  @param {ArrayLike<number>} ends
 * @param {(soFar: number, product: number) => number} gather
 */
function onward(layers, ends, gather) {
  const reach = [(/** @type {number} */ neuron) => ends[neuron]];
  for (const { width, dense, local, around } of layers.toReversed()) {
    const [next, past] = [reach[0], around ? reach[around - 1] : () => 0];
    /** @param {number} from */
    const gathered = (from) => {
      let soFar = gather(0, past(from));
      for (let to = dense ? 0 : from; to < (dense ? width : from + 1); to++)
        soFar = gather(soFar, local(from, to) * next(to));
      return soFar;
    };
    const known = /** @type {number[]} */ ([]);
    reach.unshift((from) => (known[from] ??= gathered(from)));
  }
  return reach;
}
