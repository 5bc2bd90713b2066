"""Random shapes, strides and padding for the layers that slide a window."""

import numpy as np
from hypothesis import strategies as st

sides, counts, strides = st.integers(1, 4), st.integers(1, 3), st.integers(1, 3)
generators = st.integers(0, 1000).map(np.random.default_rng)


def shape_for(draw, height, width, pad):
    least = (max(1, side - 2 * pad) for side in (height, width))
    return draw(counts), draw(counts), *(draw(st.integers(side, 8)) for side in least)


@st.composite
def convolutions(draw):
    height, width, pad, rng = draw(sides), draw(sides), draw(st.integers(0, 3)), draw(generators)
    x = rng.standard_normal(shape_for(draw, height, width, pad))
    W = rng.standard_normal((draw(counts), x.shape[1], height, width))
    return x, W, rng.standard_normal(len(W)), draw(strides), pad, rng


@st.composite
def poolings(draw):
    """The values are few and mostly negative, so cells tie, and a border of zeros would win."""
    height, width, rng = draw(sides), draw(sides), draw(generators)
    pad = draw(st.integers(0, min(height, width) // 2))
    x = rng.integers(-3, 2, shape_for(draw, height, width, pad)).astype(float)
    return x, height, width, draw(strides), pad, rng
