"""Ways to build a part, the likeliest first. Those that its constructor refuses are passed over."""

import copy
import inspect
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, product, repeat
from typing import Any

import numpy as np

from .arguments import WEIGHTS, Layout, described, layouts, role_of, setting, spread_values
from .holdings import is_float, numbers_in
from .parts import Part, positional, required
from .passes import Crash, call
from .randomness import seeded
from .stand_ins import StandIn, chain_of_stand_ins, tanh_slope

PREPARING = re.compile(r"set_input_shape|init(iali[sz]e)?\w*|build|setup|prepare\w*")
SIZE = re.compile(r"\w*(size|dim|units|num|hidden|features|channels|heads|embed)\w*|[dn]_\w+|\w+_d")
FUNCTION = re.compile(r"\w*(act|func|fn)\w*|f|nonlinearity")
ITS_SLOPE = re.compile(r"\w*(prime|deriv)\w*|d_?(f|fn|func\w*|act\w*)|(act|func)\w*_(grad\w*|d)")
OTHER_VALUES = {"^pad(ding)?$": (0, 1), "^strides?$": (1, 2), "l[12]$|^l[12]_|^reg|decay": (0, 0.1)}
UNKNOWNS = ([3, 4, 2], [4], [2], (1,), (3,))
"""Arguments of no known name may be the sizes in a list, or arrays of the shape in a tuple."""


def constructor_of(cls: Any) -> Any:
    """A bare `*args` stands for the arguments of its parent."""
    passes_on = inspect.isfunction(cls.__init__) and inspect.getfullargspec(cls.__init__).varargs
    return constructor_of(cls.__mro__[1]) if passes_on and not positional(cls) else cls


def second_guess(name: str, value: Any, size: int) -> Any:
    """Names mislead: `in_dims` and `kernel_depth` may be sizes, and `kernel_size` a pair."""
    if FUNCTION.fullmatch(name):
        return StandIn()
    if name in ("layers", "modules"):
        return chain_of_stand_ins()
    if isinstance(value, int):
        return value, value
    return value[0] if isinstance(value, tuple) and value else size


def made_up(
    function: Any, layout: Layout, unknown: Any, pooling: bool, doubted: Container[str] = ()
) -> dict[str, Any]:
    sizes, found = chain(unknown, repeat(unknown[-1])), {}
    for seed, argument in enumerate(positional(function)):
        name, role, default = argument.name, role_of(argument.name), argument.default
        role = None if name == "b" and "a" in found else role
        value = setting(name, pooling)
        if name == "beta" and "gamma" not in found:  # Alone, it is a momentum or a sharpness.
            role, value = None, 0.5
        is_shape = "shape" in name or (type(default) is tuple and name.startswith("in"))
        if default is not argument.empty:
            too_large = type(default) is int and default >= 8 and SIZE.fullmatch(name)
            unset = default is None and role in WEIGHTS
            if not (too_large or unset or (is_shape and name.startswith("in"))) or (
                unset and "unset" in doubted
            ):
                continue
        if role in WEIGHTS:
            value = spread_values(getattr(layout, str(role)), 1, seed + 2)
        elif value is None and is_shape:
            flat = re.match("out|new|shape", name)
            value = (int(np.prod(layout.sample)),) if flat else layout.sample
        elif isinstance(unknown, tuple) and isinstance(value, float | None):
            value = np.abs(spread_values(unknown, 1, seed + 2))
        if ITS_SLOPE.fullmatch(name):
            value = tanh_slope
        elif name in doubted:
            value = second_guess(name, value, next(sizes) if np.ndim(value) else 2)
        found[name] = next(sizes) if value is None else copy.deepcopy(value)
    return found


def doubts_about(constructor: Any) -> Iterator[tuple[str, ...]]:
    """Sets of the arguments whose names suggested something, the smallest first. `unset` stands
    for the weights that it can make for itself."""
    names = [
        name
        for name in required(constructor)
        if FUNCTION.fullmatch(name)
        or isinstance(setting(name), list | tuple)
        or name == "modules"
        or re.search("shape|kernel|filter|pool|stride|pad|weights?_|bias_", name)
    ][:4]
    optional = (each.name for each in positional(constructor) if each.default is None)
    names += ["unset"] * any(role_of(name) in WEIGHTS for name in optional)
    return (each for count in range(len(names)) for each in combinations(names, count + 1))


def built(
    part: Part, crashes: list[Crash], doubting: bool
) -> Iterator[tuple[Any, dict[str, Any], list[int]]]:
    """Instances, each with its arguments, and the places of the layouts that gave those."""
    constructor, tried = constructor_of(part.home), set()
    rounds = (
        product(doubts_about(constructor), UNKNOWNS[:1]) if doubting else product([()], UNKNOWNS)
    )
    for doubted, unknown in rounds:
        alike: dict[str, tuple[dict[str, Any], list[int]]] = {}
        for place, layout in enumerate(layouts(5, 3, 4)):
            # An `input_shape` may be a sample's or a batch's.
            for told in (layout, replace(layout, samples=None))[: 1 + (layout.x[1:] == (3,))]:
                arguments = made_up(constructor, told, unknown, part.pools, doubted)
                if (key := described(arguments)) not in tried:
                    alike.setdefault(key, (arguments, []))[1].append(place)
        tried |= set(alike)
        for arguments, places in alike.values():
            try:
                with seeded(0):
                    layer = call("__init__", part.home, copy.deepcopy(arguments))
            except Crash as crash:
                crashes.append(crash)
                continue
            params = getattr(layer, "params", ())
            for name in ("layers", "modules"):
                if getattr(layer, "__dict__", {}).get(name) in ([], ()):
                    setattr(layer, name, chain_of_stand_ins())
            if not isinstance(params, list) or not any(np.isscalar(each) for each in params):
                yield from ((each, arguments, fed) for each, fed in prepared(layer, places))


def prepared(layer: Any, places: list[int]) -> Iterator[tuple[Any, list[int]]]:
    """Some layers make their weights only once a model has told them of their input: its width,
    a sample's shape, or a batch's."""
    has_weights = any(map(is_float, numbers_in({"self": layer}).values()))
    names = [] if has_weights else sorted(filter(PREPARING.fullmatch, dir(layer)), reverse=True)
    asked = {each for name in names for each in required(getattr(layer, name))}
    told = {each for each in asked if re.search("shape|size|dim", each)}
    for place in places if told else places[:1]:
        layout = list(layouts(5, 3, 4))[place]
        for size in (layout.sample, layout.x, 3) if told else (None,):
            ready = copy.deepcopy(layer) if told else layer
            for name in names:
                arguments = made_up(method := getattr(ready, name), layout, [3], pooling=False)
                with suppress(Crash):
                    call(name, method, arguments | dict.fromkeys(told & set(arguments), size))
            yield ready, [place] if told else places


def resettings(part: Part, arguments: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Its arguments again, with values that reach the branches which the first ones skip."""
    first = {each.name: each.default for each in positional(constructor_of(part.home))} | arguments
    numbers = {name: value for name, value in first.items() if type(value) in (int, float)}
    for pattern, (old, new) in OTHER_VALUES.items():
        if names := [name for name in numbers if numbers[name] == old and re.search(pattern, name)]:
            yield arguments | dict.fromkeys(names, new)


def first_parameters(forward: Any) -> Iterator[Any]:
    """For a function that is handed all its weights: what its file's own initialiser makes."""
    names = getattr(forward, "__globals__", {})
    makers = [names[name] for name in names if re.match(r"init\w*(param|weight)", name)]
    for maker, sizes in product(filter(inspect.isfunction, makers), ([3, 4, 2], [3, 4, 1])):
        arguments = made_up(maker, next(layouts(5, 3, 4)), sizes, pooling=False)
        listed = [name for name in arguments if len(arguments) == 1 or np.ndim(arguments[name])]
        arguments |= dict.fromkeys(listed, sizes)
        with suppress(Crash):
            yield call(maker.__name__, maker, arguments)
