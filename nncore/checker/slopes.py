"""True gradients: read from the tape, or measured by nudging a number and going forward again."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..arrays import Array
from .passes import Pass, Setup

MOST_ENTRIES = 24
TOLERANCE = 5e-4
"""It forgives the small number that many add inside a logarithm or a root."""
DOUBLE, SINGLE = (1e-5, 2e-16), (4e-3, 1e-7)
"""For each precision, the size of a nudge and that of rounding."""


@dataclass(frozen=True)
class Slopes:
    """∂L/∂array at some of its entries, each with the uncertainty of its measurement."""

    shape: tuple[int, ...]
    entries: Any
    values: Array
    uncertainty: Any = 0.0

    @classmethod
    def exact(cls, gradient: Array) -> Self:
        return cls(gradient.shape, np.arange(gradient.size), gradient.ravel())

    @property
    def idle(self) -> bool:
        return bool((np.abs(self.values) <= self.uncertainty + 1e-11).all())

    def pick(self, gradient: Any) -> Any:
        return np.asarray(gradient, dtype=float).reshape(-1)[self.entries]

    def excess(self, picked: Array) -> Any:
        """By how much each number is further off than is forgiven."""
        size = np.abs(self.values)
        forgiven = self.uncertainty + TOLERANCE * (size + size.max() / 5) + 1e-7 * self.idle
        return np.nan_to_num(np.abs(picked - self.values) - forgiven, nan=np.inf)

    def factor_in(self, picked: Array) -> float | None:
        """How many times the true gradient these are, if they are a multiple of it."""
        if (self.excess(picked) <= 0).all():
            return 1.0
        factor = 0 if self.idle else picked @ self.values / (self.values @ self.values)
        return float(factor) if factor and (self.excess(picked / factor) <= 0).all() else None


def nudged(setup: Setup, path: str, seeds: list[Array], interest: Array) -> Slopes:
    """The slopes of Σ output·seed, at the entries of most `interest` and at some others."""
    first = Pass(setup).forward()
    array, size = first.start[path], np.size(first.start[path])
    some = np.random.default_rng(3).permutation(size)[: MOST_ENTRIES // 2]
    entries = np.union1d(some, np.argsort(interest, axis=None)[-MOST_ENTRIES // 2 :])

    def terms(done: Pass) -> Array:
        return np.concatenate([np.ravel(a * b) for a, b in zip(seeds, done.outputs, strict=False)])

    def loss(entry: int, step: float) -> float:
        nudge = np.zeros(size)
        nudge[entry] = step
        return float(terms(Pass(setup, nudges={path: nudge.reshape(array.shape)}).forward()).sum())

    def measure(step: float, rounding: float) -> Slopes:
        """Slopes to the left and right part at a kink, and where rounding drowns the nudge."""
        losses = [[loss(entry, k * step) for k in (-2, -1, 1, 2)] for entry in entries]
        around = np.diff(np.insert(losses, 2, terms(first).sum(), axis=1)) / step
        centred = (around[:, 1:] + around[:, :-1]) / 2
        noise = 2 * np.linalg.norm(terms(first)) * rounding / step
        return Slopes(array.shape, entries, centred[:, 1], np.ptp(centred, axis=1) + noise)

    single = any(np.asarray(each).dtype == np.float32 for each in (*first.outputs, array))
    fine = measure(*(SINGLE if single else DOUBLE))
    if single or (fine.values.any() and fine.uncertainty.sum() < 1e-3 * np.abs(fine.values).sum()):
        return fine
    coarse = measure(*SINGLE)  # It may work in float32 inside, whatever it returns.
    return coarse if fine.idle or coarse.uncertainty.sum() < fine.uncertainty.sum() / 2 else fine
