/** What several seeds of a set-up have in common, and how far apart they end. */

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * A curve's points are denser at its start. These are its latest values at even intervals.
 * @param {{x: number[], y: number[]}} line
 */
export function atEvenIntervals({ x, y }, count = 40) {
  const steps = Array.from(
    { length: x.length && count },
    (_, i) => ((i + 1) * x[x.length - 1]) / count,
  );
  return steps.map(
    (step) =>
      y[
        Math.max(
          0,
          x.findLastIndex((each) => each <= step),
        )
      ],
  );
}

/**
 * The lowest, middle and highest value at each step, among the lines that have one there.
 * @param {{x: number[], y: number[]}[]} lines
 */
export function band(lines) {
  const longest = lines.reduce((a, b) => (b.x.length > a.x.length ? b : a));
  const columns = longest.x.map((step, i) =>
    lines.filter(({ x }) => x[i] === step).map(({ y }) => y[i]),
  );
  return {
    x: longest.x,
    low: columns.map((values) => Math.min(...values)),
    middle: columns.map(median),
    high: columns.map((values) => Math.max(...values)),
  };
}

/**
 * The two set-ups with the lowest median, and on how many seeds the first beat the second.
 * @param {number[][]} finals Each set-up's final losses, by seed.
 */
export function leaders(finals) {
  const medians = finals.map(median);
  const [first, second] = [...finals.keys()].sort((a, b) => medians[a] - medians[b]);
  const wins = finals[first].filter((loss, seed) => loss < finals[second][seed]).length;
  return { first, second, wins, chance: chanceOfSplit(wins, finals[first].length) };
}

/**
 * The sign test: how often fair coins split at least as unevenly as `wins` out of `count`.
 * @param {number} wins  @param {number} count
 */
export function chanceOfSplit(wins, count) {
  let [ways, total] = [1, 0];
  for (let k = 0; k <= Math.min(wins, count - wins); k++) {
    total += ways;
    ways *= (count - k) / (k + 1);
  }
  return Math.min(1, (2 * total) / 2 ** count);
}
