"""Strategies that damage a JSON value in one place."""

import copy

from hypothesis import strategies as st

scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.integers(-2, 50)
scalars |= st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=2)
    ),
    max_leaves=5,
)


def places(value, path=()):
    """The path of everything inside `value`, with only the ends of a list."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else {0, len(value) - 1} if value else ():
            yield (*path, key)
            yield from places(value[key], (*path, key))


@st.composite
def damaged(draw, original):
    value = parent = copy.deepcopy(original)
    *way, last = draw(st.sampled_from(list(places(original))))
    for key in way:
        parent = parent[key]
    if draw(st.integers(0, 4)):
        parent[last] = draw(values)
    else:
        del parent[last]
    return value
