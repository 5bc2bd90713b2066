"""Finds a part's weights, and gives them values that hide no mistake."""

import copy
import re
from dataclasses import replace

import numpy as np

from .arguments import RATE, WEIGHTS, role_of, spread_values
from .holdings import is_float, numbers_in
from .passes import Pass, Setup, equal


def with_fresh_weights(setup: Setup) -> Setup:
    """Its weights are the arrays that move its output. Zeros, ones and tiny numbers, the usual
    first values, would hide a forgotten factor, so those are drawn afresh."""
    setup = replace(setup, layer=copy.deepcopy(setup.layer), inputs=copy.deepcopy(setup.inputs))
    setup = once_used(setup)
    for name, value in list(getattr(setup.layer, "__dict__", {}).items()):
        if role_of(name) == "rate" and type(value) is float and 0 < value < RATE:
            setattr(setup.layer, name, RATE)  # A tiny step would hide a weight that moves too soon.
        elif role_of(name) in WEIGHTS and (
            type(value) is float or (type(value) is int and value < 2)
        ):
            setattr(setup.layer, name, np.array([float(value)]))
    arrays = {id(a): (path, a) for path, a in reversed(setup.numbers.items()) if is_float(a)}
    own = {path: a for path, a in reversed(arrays.values()) if path not in setup.inputs}
    rng = np.random.default_rng(2)
    noise = {path: rng.uniform(0.01, 0.1, array.shape) for path, array in own.items()}
    stirred = Pass(setup, nudges=noise).forward().outputs
    weights = [
        path
        for path in own
        if re.search(r"\.params\[", path)
        or not Pass(setup, nudges=noise | {path: 2 * noise[path]}).forward().gives(stirred)
    ]
    for array in map(own.__getitem__, weights):
        if array.std() < 0.05 and array.flags.writeable:
            inputs = array.size / min(array.shape) if np.squeeze(array).ndim > 1 else 6
            array += spread_values(array.shape, 1.2 / inputs**0.5, seed=len(weights)) + 0.1 / inputs
    inputs = [name for name, value in setup.inputs.items() if is_float(value)]
    return unsaturated(replace(setup, watched=inputs + weights), weights)


def once_used(setup: Setup) -> Setup:
    """Some layers make their weights when they first see an input. Unlike what is saved for the way
    back, those don't depend on its values, and are kept for the next."""
    used, before = replace(setup, layer=Pass(setup).forward().world["self"]), setup.numbers
    new = [p for p, each in used.numbers.items() if is_float(each) and not is_float(before.get(p))]
    if not new:
        return setup
    other = numbers_in(Pass(setup.with_x(np.flip(setup.x))).forward().world)
    again = Pass(used)
    after = numbers_in(again.forward().world)
    kept = (
        again.arrays[p]
        for p in new
        if after.get(p) is again.arrays[p] and equal(after[p], other.get(p))
    )
    return used if any(each.shape != np.shape(setup.x) for each in kept) else setup


def unsaturated(setup: Setup, weights: list[str]) -> Setup:
    """Where a loss is large, the small number that many add inside their logarithm isn't small."""
    while weights and np.ndim(loss := Pass(setup).forward().outputs[0]) == 0 and loss > 2:
        numbers = setup.numbers
        halved = Pass(setup, nudges={path: -numbers[path] / 2 for path in weights})
        layer = copy.deepcopy(halved.world["self"])
        if not halved.forward().outputs[0] < 0.85 * loss:
            break
        setup = replace(setup, layer=layer)
    return setup
