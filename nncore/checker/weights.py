"""Finds a part's weights, and gives them values that hide no mistake."""

import copy
import re
from dataclasses import replace

import numpy as np

from .arguments import WEIGHTS, role_of, spread_values
from .holdings import is_float
from .passes import Pass, Setup


def with_fresh_weights(setup: Setup) -> Setup:
    """Its weights are the arrays that move its output. Zeros, ones and tiny numbers, the usual
    first values, would hide a forgotten factor, so those are drawn afresh."""
    setup = replace(setup, layer=copy.deepcopy(setup.layer), inputs=copy.deepcopy(setup.inputs))
    used = Pass(setup).forward().world["self"]
    for name, value in list(getattr(used, "__dict__", {}).items()):
        if role_of(name) in WEIGHTS and not is_float(before := vars(setup.layer).get(name)):
            if type(before) is float or (type(before) is int and before < 2):
                setattr(setup.layer, name, np.array([float(before)]))
            elif is_float(value):  # It makes its weights when it first sees an input.
                setup = replace(setup, layer=used)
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
