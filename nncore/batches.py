"""The order in which training meets the rows: a fresh shuffle each epoch, fixed by a seed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .arrays import Array, Indices
from .streams import stream

# Seeding costs as much as an update, so small data is shuffled for many epochs at a time.
# Saved runs depend on this number.
ROWS_SHUFFLED_AT_ONCE = 8192


@dataclass
class Progress:
    """How far a run has come: `step` updates, and `position` rows into epoch `epoch`."""

    step: int = 0
    epoch: int = 0
    position: int = 0


@lru_cache(maxsize=16)
def shuffles(seed: int, rows: int, epochs: int, block: int) -> Indices:
    in_order = np.broadcast_to(np.arange(rows), (epochs, rows))
    return stream(seed, "order", block).permuted(in_order, axis=1)


def epoch_order(seed: int, rows: int, epoch: int) -> Indices:
    epochs = max(1, ROWS_SHUFFLED_AT_ONCE // rows)
    block, index = divmod(epoch, epochs)
    order: Indices = shuffles(seed, rows, epochs, block)[index]
    return order


class Batches:
    """Mini-batches of `x` and `t`. The last of an epoch may be smaller than the rest."""

    def __init__(self, x: Array, t: Array, size: int, seed: int) -> None:
        # From any other array, `take` would first copy the whole, for each batch.
        self.x, self.t = np.ascontiguousarray(x, float), np.ascontiguousarray(t, float)
        self.seed = seed
        self.size = min(size, len(x))

    def rows(self, progress: Progress, batches: int = 1) -> Indices:
        """The row numbers of the next batches, as far as the end of the epoch."""
        count = len(self.x)
        # One batch of everything gains nothing from a shuffle, and is easier to read without.
        whole = self.size == count
        order = np.arange(count) if whole else epoch_order(self.seed, count, progress.epoch)
        return order[progress.position : progress.position + batches * self.size]

    def take(self, progress: Progress, count: int) -> Iterator[Indices]:
        """The rows of the next `count` batches. `progress` moves past each once it is used."""
        size, last = self.size, progress.step + count
        while progress.step < last:
            rows = self.rows(progress, last - progress.step)
            for start in range(0, len(rows), size):
                yield rows[start : start + size]
                progress.step += 1
                progress.position += size
            if progress.position >= len(self.x):
                progress.epoch, progress.position = progress.epoch + 1, 0
