"""Ways to build a part and to feed it, the likeliest first. Most won't run, and are passed over."""

import copy
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, product, repeat
from typing import Any

import numpy as np

from .arguments import (
    WEIGHTS,
    Layout,
    labels,
    layouts,
    probabilities,
    role_of,
    setting,
    spread_values,
    target_forms,
)
from .holdings import is_float, numbers_in
from .parts import Part, positional, required
from .passes import Crash, Pass, Setup, call
from .randomness import seeded

PREDICTION = re.compile(r"\w*(pred|hat|out|prob)\w*|p|al?", re.IGNORECASE)
PREPARING = re.compile(r"set_input_shape|init(iali[sz]e)?\w*|build|setup")
SIZE = re.compile(r"\w*(size|dim|units|num|hidden|features|channels)\w*")


def constructor_of(cls: Any) -> Any:
    """A bare `*args` stands for the arguments of its parent."""
    passes_on = inspect.isfunction(cls.__init__) and inspect.getfullargspec(cls.__init__).varargs
    return constructor_of(cls.__mro__[1]) if passes_on and not positional(cls) else cls


def made_up(function: Any, layout: Layout, unknown: Any, pooling: bool) -> dict[str, Any]:
    """A constructor's arguments. Those of no known name are the sizes in a list, or arrays of the
    shape in a tuple."""
    sizes, found = chain(unknown, repeat(unknown[-1])), {}
    for seed, argument in enumerate(positional(function)):
        name, role, default = argument.name, role_of(argument.name), argument.default
        role = None if name == "b" and "a" in found else role
        value = setting(name, pooling)
        is_shape = "shape" in name or (type(default) is tuple and name.startswith("in"))
        if default is not argument.empty:
            too_large = type(default) is int and default > 8 and SIZE.fullmatch(name)
            unset = default is None and role in WEIGHTS
            if not (too_large or unset or (is_shape and name.startswith("in"))):
                continue
        if role in WEIGHTS:
            value = spread_values(getattr(layout, str(role)), 1, seed + 2)
        elif value is None and is_shape:
            sample = layout.x if layout.samples is None else layout.x[1:]
            value = (int(np.prod(sample)),) if re.match("out|new|shape", name) else sample
        elif isinstance(unknown, tuple) and isinstance(value, float | None):
            value = np.abs(spread_values(unknown, 1, seed + 2))
        found[name] = next(sizes) if value is None else copy.deepcopy(value)
    return found


def built(part: Part, crashes: list[Crash]) -> Iterator[tuple[Any, dict[str, Any], list[int]]]:
    """Instances, each with its arguments, and the places of the layouts that gave those."""
    pooling = "pool" in part.name.lower()
    for unknown in ([3, 4, 2], [4], [2], (1,), (3,)):
        alike: dict[str, tuple[dict[str, Any], Layout, list[int]]] = {}
        for place, layout in enumerate(layouts(5, 3, 4)):
            arguments = made_up(constructor_of(part.home), layout, unknown, pooling)
            alike.setdefault(described(arguments), (arguments, layout, []))[2].append(place)
        for arguments, layout, places in alike.values():
            try:
                with seeded(0):
                    layer = call("__init__", part.home, copy.deepcopy(arguments))
                    prepare(layer, layout)
            except Crash as crash:
                crashes.append(crash)
                continue
            params = getattr(layer, "params", ())
            if not isinstance(params, list) or not any(np.isscalar(each) for each in params):
                yield layer, arguments, places
        if described(made_up(constructor_of(part.home), layout, (2,), pooling)) in alike:
            return


def prepare(layer: Any, layout: Layout) -> None:
    """Some layers make their weights only once a model has told them their input's shape."""
    if not any(map(is_float, numbers_in({"self": layer}).values())):
        for name in sorted(filter(PREPARING.fullmatch, dir(layer)), reverse=True):
            method = getattr(layer, name)
            arguments = made_up(method, layout, [3], pooling=False)
            with suppress(Crash):
                call(
                    name,
                    method,
                    arguments | ({"shape": layout.x[1:]} if "shape" in arguments else {}),
                )


def described(arguments: dict[str, Any]) -> str:
    return ", ".join(
        f"{name} {value.shape}" if isinstance(value, np.ndarray) else f"{name}={value}"
        for name, value in arguments.items()
        if isinstance(value, np.ndarray | int | float | tuple | list | str)
    )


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
    weights_first = roles.get(first) in WEIGHTS and rest and roles[rest[-1]] == "other"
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
        elif role in (*WEIGHTS, "state"):
            inputs[name] = spread_values(getattr(layout, role), 1, seed + 2)
        else:
            inputs[name] = setting(name, "pool" in setup.part.name.lower())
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
    part: Part, layer: Any, given: tuple[Any, ...], crashes: list[Crash]
) -> Iterator[Setup]:
    """`layer` is None if it is to be built. `given` are the user's arguments for `forward`."""
    made = built(part, crashes) if layer is None else [(layer, None, None)]
    for layer, arguments, places in made:
        forward = getattr(layer, part.forward)
        setup = Setup(part, layer, roles_in(forward), built_from=arguments)
        if given:
            names = chain((each.name for each in positional(forward)), map("x{}".format, range(9)))
            arrays = (np.array(each) if isinstance(each, list) else each for each in given)
            inputs = dict(zip(names, arrays, strict=False))
            roles = dict.fromkeys(inputs, "other") | setup.roles
            yield replace(setup, roles=roles, inputs=inputs, form="given")
        else:
            yield from with_inputs(setup, places)


def with_inputs(setup: Setup, places: list[int] | None) -> Iterator[Setup]:
    """The widths to try are the lengths of the arrays that the layer holds."""
    arrays = [each for each in numbers_in({"self": setup.layer}).values() if is_float(each)]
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


def with_fresh_weights(setup: Setup) -> Setup:
    """Its weights are the arrays that move its output. Zeros, ones and tiny numbers, the usual
    first values, would hide a forgotten factor, so those are drawn afresh."""
    setup = replace(setup, layer=copy.deepcopy(setup.layer), inputs=copy.deepcopy(setup.inputs))
    used = Pass(setup).forward().world["self"]
    for name, value in list(getattr(used, "__dict__", {}).items()):
        if role_of(name) in WEIGHTS and not is_float(before := vars(setup.layer).get(name)):
            if type(before) in (int, float):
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


def ways_back(setup: Setup, outputs: list[Any]) -> list[dict[str, str]]:
    """What each argument of `backward` may stand for: `dout`, `out`, `cache`, `target`, a `setting`
    or one of the inputs, as `input:NAME`."""
    method = getattr(setup.layer, setup.part.backward or "", None)
    needed, douts = required(method), len(outputs)
    target = next((name for name, role in setup.roles.items() if role == "target"), None)
    takes_targets = any(role_of(name) == "target" for name in needed) and len(needed) > 1
    is_slope = "back" not in (setup.part.backward or "").lower()
    x, choices = f"input:{setup.x_name}", {}
    for argument in positional(method):
        name, role = argument.name, role_of(argument.name)
        if name not in needed and not re.fullmatch(
            r"d(?!ebug|ecay|rop)\w*|grad\w*|\w*epochs?", name
        ):
            continue
        if name in setup.inputs and name != setup.x_name:
            choices[name] = [f"input:{name}"]
        elif role == "cache":
            choices[name] = ["cache", x, "out"]
        elif name == setup.x_name or re.fullmatch(r"[xz]|inputs?", name, re.IGNORECASE):
            choices[name] = [x, "out"] + ["dout"] * (len(needed) == 1 and not is_slope)
        elif role == "target":
            choices[name] = [f"input:{target}"] if target else ["target", "out"]
        elif setting(name) is not None and name not in ("g", "p"):
            choices[name] = ["setting"]
        elif not re.search("^d|grad|err|delta", name) and PREDICTION.fullmatch(name):
            choices[name] = ["out", x] + ["dout"] * (not is_slope)
        elif takes_targets:
            choices[name] = [x, "softmax"] if target else ["out"]
        elif douts:
            choices[name], douts = ["dout"], douts - 1
        elif name in needed:
            return []
    return [dict(zip(choices, each, strict=True)) for each in product(*choices.values())]
