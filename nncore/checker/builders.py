"""Ways to make a fresh layer: from the article's constructors, or from the user's instance."""

import copy
import inspect
import pickle
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Literal

import numpy as np

from .randomness import seeded
from .subject import Subject, call, is_float, listed, positional

Shapes = tuple[tuple[int, ...], ...]

WEIGHT = re.compile(r"(init\w*_)?(w|weights?|kernel|matrix)(\d|_\w+)?", re.IGNORECASE)
BIAS = re.compile(r"(init\w*_)?(b|bias|biases)(\d|_\w+)?", re.IGNORECASE)

# The first that `forward` accepts is used. Square comes late, since it can hide a transpose.
SHAPES: dict[int, list[Shapes]] = {
    0: [()],
    1: [((3, 4),), ((3,),), ((3, 3),), ((2, 3, 3, 3),)],
    2: [
        ((3, 4), (4,)),
        ((3, 4), (1, 4)),
        ((4, 3), (4,)),
        ((4, 3), (4, 1)),
        ((3,), (3,)),
        ((3, 3), (3,)),
        ((2, 3, 3, 3), (2,)),
    ],
}


@dataclass(frozen=True)
class Builder:
    """Makes a fresh layer. `label` gives the shapes of the parameters that it draws, if any.

    `alternative` is another reading of the same constructor, which may be the intended one.
    """

    kind: Literal["no_params", "params", "instance"]
    label: str
    make: Callable[[], Any]
    alternative: "Builder | None" = None

    def __call__(self) -> Subject:
        with seeded(0):
            return Subject(call("__init__", self.make))


def repeatable(build: Builder) -> Builder:
    """No seed reaches `default_rng()`, so a layer that uses it is built once and copied."""
    first, second = build(), build()
    one, other = (
        pickle.dumps((each.params, each.random_sources.first_states)) for each in (first, second)
    )
    return build if one == other else replace(build, make=lambda: copy.deepcopy(first.layer))


def random_params(shapes: Shapes) -> list[Any]:
    rng = np.random.default_rng(2)
    return [0.7 * rng.standard_normal(shape) for shape in shapes]


def constructor_names(cls: type) -> list[str]:
    """The arguments that it needs. `W=None` is one, and a bare `*args` stands for its parent's."""
    if cls is not object and not positional(cls) and takes_varargs(cls):
        return constructor_names(cls.__mro__[1])
    names = []
    for argument, pattern in zip_longest(positional(cls), (WEIGHT, BIAS)):
        if argument is None:
            break
        stands_in = argument.default is None and pattern and pattern.fullmatch(argument.name)
        if argument.default is not argument.empty and not stands_in:
            break
        names.append(argument.name)
    return names


def takes_varargs(cls: Any) -> bool:
    return inspect.isfunction(cls.__init__) and bool(inspect.getfullargspec(cls.__init__).varargs)


def from_shapes(cls: type, shapes: Shapes, alternative: Builder | None = None) -> Builder:
    named = zip(constructor_names(cls), shapes, strict=True)
    label = ", ".join(f"{name} {shape}" for name, shape in named)
    return Builder(
        "params" if shapes else "no_params", label, lambda: cls(*random_params(shapes)), alternative
    )


def has_article_names(cls: type) -> bool:
    names = constructor_names(cls)
    matches = [
        pattern.fullmatch(name) for pattern, name in zip((WEIGHT, BIAS), names, strict=False)
    ]
    return len(names) <= 2 and all(matches)


def keeps_as_params(cls: type, shapes: Shapes) -> bool:
    """Tells `Scale(gamma)` from `Dropout(ratio)`: only the first takes its parameters."""
    arrays = random_params(shapes)
    try:
        params = listed(cls(*arrays), "params")
    except (Exception, SystemExit):
        return False
    return len(params) == len(arrays) and all(map(np.array_equal, params, arrays))


def builders_for_class(cls: type) -> list[Builder]:
    """None at all, unless the constructor takes nothing but the layer's parameters."""
    names = constructor_names(cls)
    options = SHAPES.get(len(names), [])
    if has_article_names(cls):
        return [from_shapes(cls, shapes) for shapes in options]
    # A slope or a temperature may be meant as one number for all the columns.
    one_number = len(names) == 1 and not BIAS.fullmatch(names[0])
    alternative = from_shapes(cls, ((1,),)) if one_number else None
    return [
        from_shapes(cls, shapes, alternative) for shapes in options if keeps_as_params(cls, shapes)
    ]


def builder_for_instance(layer: Any) -> Builder:
    def make() -> Any:
        fresh = copy.deepcopy(layer)
        rng = np.random.default_rng(2)
        for param in listed(fresh, "params"):
            # Zeros and ones, the usual first values, would hide a forgotten factor.
            if is_float(param) and param.size and np.ptp(param) == 0:
                param += rng.uniform(0.1, 0.4, param.shape)
        return fresh

    return Builder("instance", "", make)
