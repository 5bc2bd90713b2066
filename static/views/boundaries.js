/** The lines between regions, by marching squares. It has no DOM. */

/**
 * A piece of line across one cell, with x and y from 0 to 1. Along a line, `odd` alternates.
 * @typedef {{from: number[], to: number[], odd: boolean}} Piece
 */

/**
 * Where the region with the highest score changes, on a grid of size × size points.
 * @param {number} size  @param {number} count How many regions there are.
 * @param {(region: number, point: number) => number} score  @returns {Piece[]}
 */
export function boundaries(size, count, score) {
  const winners = Array.from({ length: size * size }, (_, point) => {
    let best = 0;
    for (let k = 1; k < count; k++) if (score(k, point) > score(best, point)) best = k;
    return best;
  });
  /**
   * Where the two winners tie, between neighbouring points.
   * @param {number} p  @param {number} q
   */
  const crossing = (p, q) => {
    const lead = (/** @type {number} */ at) => score(winners[p], at) - score(winners[q], at);
    const share = lead(p) / (lead(p) - lead(q));
    const x = (p % size) + share * ((q % size) - (p % size));
    const y = Math.floor(p / size) + share * (Math.floor(q / size) - Math.floor(p / size));
    return [x / (size - 1), y / (size - 1)];
  };
  const pieces = [];
  for (let y = 0; y < size - 1; y++) {
    for (let x = 0; x < size - 1; x++) {
      const first = y * size + x;
      const corners = [first, first + 1, first + size + 1, first + size];
      const ends = [];
      for (const [i, p] of corners.entries()) {
        const q = corners[(i + 1) % 4];
        if (winners[p] !== winners[q]) ends.push(crossing(p, q));
      }
      for (const to of ends.slice(1)) pieces.push({ from: ends[0], to, odd: (x + y) % 2 === 1 });
    }
  }
  return pieces;
}
