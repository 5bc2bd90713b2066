/** The paths from one neuron to the loss. Each hop's derivative is a number from the trace. */

/**
 * One layer on the way. A dense one links every input to every output; the others link each to its own.
 * @typedef {{width: number, dense: boolean, local: (from: number, to: number) => number}} PathLayer
 * @typedef {{neurons: number[], product: number}} Path `neurons` has the start, then one for each layer.
 */

/**
 * The `most` paths with the largest products, in the diagram's order, and how many there are in all.
 * @param {number} start  @param {PathLayer[]} layers
 * @param {ArrayLike<number>} ends The loss's derivative for each neuron of the last layer.
 * @param {number} most
 */
export function strongestPaths(start, layers, ends, most) {
  const reach = bestOnward(layers, ends);
  /** @type {Path[]} */
  let paths = [{ neurons: [start], product: 1 }];
  let count = 1;
  layers.forEach(({ width, dense, local }, k) => {
    const longer = paths.flatMap(({ neurons, product }) => {
      const from = neurons[k];
      const onward = dense ? [...Array(width).keys()] : [from];
      return onward.map((to) => ({
        neurons: [...neurons, to],
        product: product * local(from, to),
      }));
    });
    const bestProduct = (/** @type {Path} */ path) =>
      Math.abs(path.product) * reach[k + 1](path.neurons[k + 1]);
    const kept = new Set(longer.toSorted((a, b) => bestProduct(b) - bestProduct(a)).slice(0, most));
    paths = longer.filter((path) => kept.has(path));
    count *= dense ? width : 1;
  });
  return { paths: paths.map(({ neurons }) => neurons), count };
}

/**
 * For each layer and neuron, the size of the largest product from there on.
 * @param {PathLayer[]} layers  @param {ArrayLike<number>} ends
 */
function bestOnward(layers, ends) {
  const reach = [(/** @type {number} */ neuron) => Math.abs(ends[neuron])];
  for (const { width, dense, local } of layers.toReversed()) {
    const [next, known] = [reach[0], /** @type {number[]} */ ([])];
    /** @param {number} from */
    const best = (from) => {
      if (!dense) return Math.abs(local(from, from)) * next(from);
      let size = 0;
      for (let to = 0; to < width; to++)
        size = Math.max(size, Math.abs(local(from, to)) * next(to));
      return size;
    };
    reach.unshift((from) => (known[from] ??= best(from)));
  }
  return reach;
}
