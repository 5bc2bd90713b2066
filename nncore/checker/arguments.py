"""Made-up arguments. A name tells what an argument is for, and a layout what shape that has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .parts import snake_case

Shape = tuple[int, ...]

SUFFIX = r"(\d|_(?!size|shape|dim|depth|count|decay|scale|init|std|reg|num|[hw]$|height|width)\w+)?"
ROLES = {
    "rate": r"lr|eta|step|(learn|l_|step_)\w*",
    "Wh": r"w_?hh?\d?|w_?aa|u|w_rec\w*",
    "W": rf"(init\w*_)?(w|w_?x\w?|weights?|kernels?|matrix){SUFFIX}",
    "b": rf"(init\w*_)?(b|bias|biases){SUFFIX}",
    "gamma": r"gamma|beta",
    "state": r"(prev_?)?[hc](0|prev|t|_\w+)?|a_prev_t|(prev_)?(hidden|cell)(_state|_prev)?|state",
    "target": r"ts?|ys?|y_?(true|batch|one_?hot)|\w*(target|label|true|actual|expected)\w*",
    "cache": r"\w*(caches?|memo\w*|ctx|saved)",
    "options": r"\w+_params?|hparam\w*|config|opts|options",
    "parameters": r"param(eter)?s",
    "optimizer": r"opt(im(i[sz]er)?)?",
}
WEIGHTS = ("W", "Wh", "b", "gamma")
SETTINGS: dict[str, Any] = {
    r"(is_)?train(ing)?(_?(flg|flag|mode))?": True,
    r"mode": "train",
    r"pool\w*_shape|(filter|kernel)_shape": (2, 2),
    r"pool\w*|\w*heads?(_num)?|\w*groups|g|f": 2,
    r"(kernel|filter|k)_?(size|h\w*|w\w*)|k": 3,
    r"strides?|pad\w*|(?-i:[PS])|\w*epochs?|\w*iter\w*": 1,
    r"\w*(sizes|dims|layers?_?list|_list)|layers|topology|architecture": [3, 4, 2],
    r"p|\w*(ratio|prob\w*|drop\w*)|keep\w*|rate|momentum": 0.5,
    r"alpha|\w*slope|leak\w*|temp\w*|reg\w*|lamb\w*|\w*decay": 0.1,
    r"eps\w*": 1e-5,
}
PREDICTION = re.compile(r"\w*(pred|hat|out|prob)\w*|p|al?", re.IGNORECASE)
ACTIVATIONS = ("sigmoid", "relu", "tanh")
RATE = 0.1


def role_of(name: str) -> str | None:
    name = snake_case(name)
    return next((role for role in ROLES if re.fullmatch(ROLES[role], name, re.IGNORECASE)), None)


def setting(name: str, pooling: bool = False) -> Any:
    """A plain value for an argument of this name, or None. Pooling's windows don't overlap."""
    name = snake_case(name)
    if re.fullmatch(r"rng|generator|random_state", name):
        return np.random.default_rng(0)
    if pooling and re.fullmatch(r"strides?|\w*size|pad\w*", name):
        return 0 if name.startswith("pad") else 2
    if re.fullmatch(r"activation\w*|nonlinearity", name):
        return ACTIVATIONS[0]
    if role_of(name) in ("rate", "options", "optimizer"):
        return {"rate": RATE, "options": Options(pooling), "optimizer": Descent()}[
            str(role_of(name))
        ]
    found = (value for key, value in SETTINGS.items() if re.fullmatch(key, name, re.IGNORECASE))
    return next(found, None)


class Options(dict[str, Any]):
    """A dictionary of settings that has whichever is asked for."""

    def __init__(self, pooling: bool = False) -> None:
        self.pooling = pooling

    def __missing__(self, name: str) -> Any:
        if (value := setting(name, self.pooling)) is None:
            raise KeyError(name)
        return value


class Descent:
    """For a layer that is handed its optimiser."""

    def update(self, weights: Any, gradient: Any) -> Any:
        return weights - RATE * gradient


@dataclass(frozen=True)
class Layout:
    """Shapes that go together. `samples` is the axis of x that counts them, if it has one."""

    x: Shape
    W: Shape
    b: Shape
    gamma: Shape
    state: Shape
    Wh: Shape
    samples: int | None = 0
    tokens: bool = False

    @property
    def sample(self) -> Shape:
        return self.x if self.samples is None else self.x[1:]


def layouts(N: int, D: int, M: int) -> Iterator[Layout]:
    """N samples, D inputs and M outputs, the likeliest way first."""
    rows = Layout((N, D), W=(D, M), b=(M,), gamma=(D,), state=(N, M), Wh=(M, M))
    columns = Layout((D, N), W=(M, D), b=(M, 1), gamma=(D, 1), state=(M, N), Wh=(M, M), samples=1)
    gated = [replace(rows, W=(D, k * M), b=(k * M,), Wh=(M, k * M)) for k in (1, 4, 3)]
    images = replace(rows, x=(2, D, 6, 6), W=(M, D, 3, 3))
    yield from (*gated, replace(rows, b=(1, M)), replace(rows, W=(M, D)), columns)
    yield from (replace(rows, W=W, b=(D,), state=(N, D)) for W in ((D,), (D, D)))
    yield replace(rows, W=(N, D), b=(N, D))
    yield from (replace(each, x=(N, 2, D)) for each in (*gated, replace(rows, state=(N, D))))
    yield from (replace(rows, x=x, tokens=True) for x in ((N,), (N, 2)))
    yield from (images, replace(images, gamma=(1, D, 1, 1)), replace(images, b=(M, 1)))
    yield replace(images, x=(2, 6, 6, D), W=(3, 3, D, M), b=(1, 1, 1, M))
    yield replace(images, x=(2, 4, 6, 6), gamma=(1, 4, 1, 1))
    yield from (replace(rows, x=x) for x in ((N,), (N, 1)))
    yield replace(columns, x=(D, 1), state=(M, 1), samples=None)
    yield from (replace(rows, x=(D,), W=W, state=(M,), samples=None) for W in ((D, M), (M, D)))
    yield from (replace(images, x=x, samples=None) for x in ((D, 6, 6), (6, 6, D), (6, 6)))


def spread_values(shape: Shape, reach: float, seed: int = 0) -> Any:
    """Evenly spread over ±reach, in a shuffled order, so that every branch is met."""
    size = int(np.prod(shape))
    rng = np.random.default_rng([size, seed])
    spread = (rng.permutation(size) + rng.uniform(0.2, 0.8, size)) / size
    return (reach * (2 * spread - 1)).reshape(shape)


def labels(shape: Shape, classes: int) -> Any:
    """Some labels repeat, which a lookup's `backward` must add up."""
    return np.resize([1, 0, 2, 1, 1, 0, 2], shape) % classes


def probabilities(x: Any, axis: int) -> Any:
    odds = np.exp(x / np.abs(x).max())
    several = x.ndim > 1 and x.shape[axis] > 1
    return odds / odds.sum(axis, keepdims=True) if several else odds / (1 + odds)


def target_forms(shape: Shape, axis: int) -> dict[str, Any]:
    """Targets for outputs of this shape, whose classes lie along `axis`."""
    rest = shape[1:] if axis == 0 else shape[:-1]
    forms = {}
    if shape[axis] > 1 and rest:
        indices = labels(rest, shape[axis])
        forms = {"labels": indices, "one_hot": np.moveaxis(np.eye(shape[axis])[indices], -1, axis)}
    forms |= {"binary": labels(shape, 2), "like_x": spread_values(shape, 1, seed=1)}
    return forms | {"one_a_row": spread_values(rest, 1, seed=1)} if rest else forms


def described(arguments: dict[str, Any]) -> str:
    return ", ".join(
        f"{name} {value.shape}"
        if isinstance(value, np.ndarray)
        else f"{name}={getattr(value, '__name__', value)}"
        for name, value in arguments.items()
        if isinstance(value, np.ndarray | int | float | tuple | list | str) or callable(value)
    )
