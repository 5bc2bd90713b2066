"""What a network on text has to beat: counting the tokens, or counting what follows each one."""

import numpy as np

from nncore.arrays import Array, Indices
from nncore.targets import UNSCORED

from ..data.dataset import Split


def token_shares(split: Split, tokens: int, unseen: float = 0) -> Array:
    """Each token's share of the scored targets. One that is never there counts `unseen` times."""
    counts = np.bincount(split.t[split.t != UNSCORED].astype(int), minlength=tokens).clip(unseen)
    shares: Array = counts / counts.sum()
    return shares


def pairs_in(split: Split) -> tuple[Indices, Indices]:
    scored = split.t != UNSCORED
    return split.x[scored].astype(int), split.t[scored].astype(int)


def pair_chances(train: Split, tokens: int) -> Array:
    """Row a holds each token's chance of following a.

    So that no pair is impossible, a row also gets one count for each kind of token that it has
    met, shared out by how common the tokens are (Witten and Bell's smoothing).
    """
    first, second = pairs_in(train)
    counts = np.bincount(first * tokens + second, minlength=tokens**2).reshape(tokens, tokens)
    overall = token_shares(train, tokens, unseen=0.5)
    smoothed = counts + np.count_nonzero(counts, axis=1, keepdims=True).clip(1) * overall
    chances: Array = smoothed / smoothed.sum(axis=1, keepdims=True)
    return chances


def score_of_pairs(chances: Array, split: Split) -> tuple[Array, Array]:
    """The loss and the accuracy."""
    first, second = pairs_in(split)
    return -np.log(chances[first, second]).mean(), np.mean(chances.argmax(axis=1)[first] == second)
