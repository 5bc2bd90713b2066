"""The states that `np.random.default_rng([*key, index])` begins in, for many indices at once.

Dropout has a stream for each update, and NumPy takes as long to seed one as a small network takes
for the update. This is the arithmetic of its `SeedSequence` and `PCG64`, which it keeps stable.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import permutations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

Words = NDArray[Any]
"""Of 32 bits each, so that products wrap around."""

SEEDED_AT_ONCE = 2048
"""A power of two, so that the indices of a block differ only in their lowest word."""
POOL = 4
PCG_MULTIPLIER, PCG_MASK = 0x2360ED051FC65DA44385DF649FCCF645, 2**128 - 1


def words_of(number: int) -> list[Words]:
    shifts = range(0, max(1, number.bit_length()), 32)
    return [np.full(SEEDED_AT_ONCE, number >> shift & 0xFFFFFFFF, np.uint32) for shift in shifts]


def folded(words: Words) -> Words:
    words ^= words >> 16
    return words


def hasher(constant: int, multiplier: int) -> Callable[[Words], Words]:
    def hashed(words: Words) -> Words:
        nonlocal constant
        before, constant = constant, constant * multiplier & 0xFFFFFFFF
        return folded((words ^ np.uint32(before)) * np.uint32(constant))

    return hashed


def mixed(x: Words, y: Words) -> Words:
    return folded(np.uint32(0xCA01F9DD) * x - np.uint32(0x4973F715) * y)


@lru_cache(maxsize=64)
def seeds_of(key: tuple[int, ...], block: int) -> bytes:
    """For each index, 16 bytes for a place in a sequence, and 16 for the sequence."""
    lowest, *higher = words_of(int(block) * SEEDED_AT_ONCE)
    lowest += np.arange(SEEDED_AT_ONCE, dtype=np.uint32)
    entropy = [*(words for number in key for words in words_of(int(number))), lowest, *higher]
    entropy += words_of(0) * (POOL - len(entropy))

    hashed = hasher(0x43B0D7E5, 0x931E8875)
    pool = [hashed(words) for words in entropy[:POOL]]
    for source, target in permutations(range(POOL), 2):
        pool[target] = mixed(pool[target], hashed(pool[source]))
    for words, target in product(entropy[POOL:], range(POOL)):
        pool[target] = mixed(pool[target], hashed(words))

    hashed = hasher(0x8B51F9DD, 0x58F38DED)
    words = np.stack([hashed(words) for words in pool * 2], axis=1)
    return words[:, [2, 3, 0, 1, 6, 7, 4, 5]].astype("<u4").tobytes()


def first_state(key: tuple[int, ...], index: int) -> dict[str, object]:
    start = 32 * (index % SEEDED_AT_ONCE)
    seed = int.from_bytes(seeds_of(key, index // SEEDED_AT_ONCE)[start : start + 32], "little")
    increment = (seed >> 127 | 1) & PCG_MASK
    state = ((seed & PCG_MASK) + increment) * PCG_MULTIPLIER + increment & PCG_MASK
    return {
        "bit_generator": "PCG64",
        "state": {"state": state, "inc": increment},
        "has_uint32": 0,
        "uinteger": 0,
    }
