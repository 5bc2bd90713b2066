"""Ways to feed a part's `forward`, the likeliest first. Most won't run, and are passed over."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product
from typing import Any

import numpy as np

from .arguments import (
    PREDICTION,
    WEIGHTS,
    Layout,
    described,
    labels,
    layouts,
    probabilities,
    role_of,
    setting,
    spread_values,
    target_forms,
)
from .building import built, first_parameters
from .holdings import is_float
from .parts import Part, positional
from .passes import Crash, Pass, Setup


def roles_in(forward: Any) -> dict[str, str]:
    """What each of its arguments is for. `other` is a second input, or else the targets."""
    names = [
        each.name
        for each in positional(forward)
        if each.default is each.empty
        or setting(each.name) is True
        or (each.default is None and role_of(each.name) == "target")
    ] or [each.name for each in positional(forward)[:1]]
    roles = {name: role_of(name) or ("setting" if setting(name) else "other") for name in names}
    first, *rest = names or ["x"]
    if first == "a" and rest == ["b"]:
        roles["b"] = "other"
    targets_first = role_of(first) == "target" and rest and PREDICTION.fullmatch(rest[0])
    weights_first = (
        roles.get(first) in (*WEIGHTS, "parameters") and rest and roles[rest[-1]] == "other"
    )
    return roles | {rest[0] if targets_first else rest[-1] if weights_first else first: "x"}


def fed(setup: Setup, layout: Layout, classes: int, reach: float) -> Iterator[Setup]:
    """One for each form that the targets may have."""
    roles, axis = setup.roles, 0 if layout.samples != 0 else -1
    shape = list(layout.x + (3,) * layout.tokens)
    if classes:
        shape = [*shape[:-1], classes] if axis else [classes, *shape[1:]]
        shape = [shape[0], classes] if len(shape) == 4 else shape
    inputs = {}
    for seed, (name, role) in enumerate(roles.items()):
        if role == "x":
            inputs[name] = labels(layout.x, 3) if layout.tokens else spread_values(layout.x, reach)
        elif name in setup.inputs:
            inputs[name] = setup.inputs[name]
        elif role in (*WEIGHTS, "state"):
            inputs[name] = spread_values(getattr(layout, role), 1, seed + 2)
        else:
            inputs[name] = setting(name, setup.part.pools)
    others = [name for name, value in inputs.items() if value is None]
    forms = target_forms(tuple(shape), axis)
    if classes and "labels" in forms:
        forms["labels"] %= 2
    if layout.tokens:
        forms["last_label"] = labels(layout.x[:1], 2)
    for form, value in forms.items() if others else [("", None)]:
        more = {name: spread_values(layout.x, 1, seed + 9) for seed, name in enumerate(others)}
        more |= dict.fromkeys(others[-1:], value)
        yield replace(setup, inputs=inputs | more, form=form, samples=layout.samples)


def setups_for(
    part: Part, layer: Any, given: tuple[Any, ...], crashes: list[Crash], doubting: bool
) -> Iterator[Setup]:
    """`layer` is None if it is to be built. `given` are the user's arguments for `forward`."""
    made = built(part, crashes, doubting) if layer is None else [(layer, None, None)]
    for layer, arguments, places in made:
        forward = getattr(layer, part.forward)
        setup = Setup(part, layer, roles_in(forward), built_from=arguments)
        if given:
            known = chain((each.name for each in positional(forward)), map("x{}".format, range(9)))
            arrays = (np.array(each) if isinstance(each, list) else each for each in given)
            inputs = dict(zip(known, arrays, strict=False))
            roles = dict.fromkeys(inputs, "other") | setup.roles
            yield replace(setup, roles=roles, inputs=inputs, form="given")
        elif names := [name for name, role in setup.roles.items() if role == "parameters"]:
            for parameters in first_parameters(forward):
                yield from with_inputs(replace(setup, inputs={names[0]: parameters}), places)
        else:
            yield from with_inputs(setup, places)


def with_inputs(setup: Setup, places: list[int] | None) -> Iterator[Setup]:
    """The widths to try are the lengths of the arrays that it has so far."""
    arrays = [each for each in setup.numbers.values() if is_float(each)]
    lengths = list(dict.fromkeys(length for each in arrays for length in each.shape))
    widths = sorted(dict.fromkeys([*lengths[:3], 3]), key=lambda width: width == 1)
    small, large = [rows for rows in (5, 7, 9, 11, 13, 17) if rows not in lengths[:4]][:2]
    sizes = [4] if len(setup.roles) == 1 or not arrays else lengths[::-1][:5]
    seen = set()
    for place, _ in enumerate(layouts(0, 0, 0)):
        for D, M in product(widths, sizes) if places is None or place in places else ():
            first, later = (list(layouts(N, D, M))[place] for N in (small, large))
            classes = M if arrays else 0
            wide = 2 if arrays or len(setup.roles) > 1 else 8
            pairs = zip(
                fed(setup, first, classes, 2), fed(setup, later, classes, wide), strict=True
            )
            for one, other in pairs:
                if (
                    key := (described(one.inputs), one.form, first.tokens, first.samples)
                ) not in seen:
                    seen.add(key)
                    yield replace(one, later=other.inputs)


def on_probabilities(setup: Setup) -> Setup:
    """For a logarithm, or a loss that clips away whatever is negative."""
    axis, name = -1 if setup.samples == 0 else 0, setup.x_name
    inputs = setup.inputs | {name: probabilities(setup.x, axis)}
    later = setup.later and setup.later | {name: probabilities(setup.later[name], axis)}
    return replace(setup, inputs=inputs, later=later, bounded=True)


def needs_probabilities(setup: Setup, first: Pass) -> bool:
    if setup.form == "given" or not is_float(setup.x):
        return False
    if not first.is_finite:
        return True
    try:
        low, lower = (Pass(setup.with_x(-k * np.abs(setup.x) - 0.1)).forward() for k in (1, 2))
    except Crash:
        return True
    return bool(setup.form) and not setup.holds_floats and low.gives(lower.outputs)


def one_sample_of(setup: Setup) -> Iterator[Setup]:
    """The first sample alone: with its axis, without, and then with its label as a one-hot row."""
    axis, count = setup.samples or 0, np.shape(setup.x)[setup.samples or 0]
    batched = {
        name: value
        for name, value in setup.inputs.items()
        if np.shape(value)[axis : axis + 1] == (count,) and setup.roles[name] not in WEIGHTS
    }
    for first in ([0], 0):
        taken = {name: np.take(value, first, axis) for name, value in batched.items()}
        yield replace(setup, inputs=setup.inputs | taken, later=None)
    if setup.form == "labels" and np.ndim(setup.x) == 2 and not setup.holds_floats:
        row = np.eye(np.size(taken[setup.x_name]))[-1]
        marks = {name: row for name, role in setup.roles.items() if role == "target"}
        yield replace(setup, inputs=setup.inputs | taken | marks, form="one_hot", later=None)
