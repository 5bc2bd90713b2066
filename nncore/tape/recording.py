"""Every number gets an id, and a recorded array is an array of ids.

Whatever only moves numbers (reshape, transpose, index, assign to a slice, stack) is done to the ids
by NumPy itself, so views and writes in place need no rule. Arithmetic makes new ids, in three
kinds: value by value, a reduction, and a product.
"""

import math
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, NDArray

from ..arrays import Indices

Kind = Literal["input", "constant", "draw", "elementwise", "reduction", "product"]


class NoRule(Exception):
    """The tape can't follow the code. The argument names what it met."""


@dataclass(frozen=True, eq=False)
class Operation:
    """It made the ids from `first` on, in the order of an array of its `shape`.

    The operands of a product are matrices, or like stacks of them. Those of an elementwise
    operation are broadcast to its shape, and a reduction keeps its `axes`, at length 1.
    """

    kind: Kind
    function: Any
    operands: list[Indices]
    axes: tuple[int, ...]
    first: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    line: tuple[str, int]

    @property
    def ids(self) -> slice:
        return slice(self.first, self.first + math.prod(self.shape))


class Tape:
    """`values` holds every number by its id. `looked` says that the code took a value off the
    tape, as an `if` does, so that with other numbers it might have done something else.
    """

    def __init__(self, most_numbers: float = math.inf) -> None:
        self.operations: list[Operation] = []
        self.values = np.empty(1024)
        self.size, self.most_numbers = 0, most_numbers
        self.looked = False

    def input(self, values: ArrayLike) -> "Recorded":
        return self.add("input", None, [], values)

    def recorded(self, value: Any) -> "Recorded":
        return value if isinstance(value, Recorded) else self.add("constant", None, [], value)

    def random(self, shape: tuple[int, ...]) -> "Recorded":
        """As a `Generator`'s, so that the tape can stand in for one. A replay draws afresh."""
        return self.add("draw", None, [], np.random.default_rng(0).random(shape))

    def add(
        self,
        kind: Kind,
        function: Any,
        operands: list[Indices],
        result: ArrayLike,
        axes: tuple[int, ...] = (),
    ) -> "Recorded":
        result = np.asarray(result)
        first, self.size = self.size, self.size + result.size
        if self.size > self.most_numbers:
            raise NoRule("size")
        if self.size > len(self.values):
            self.values = np.concatenate([self.values, np.empty(self.size)])
        self.values[first : self.size] = result.ravel()
        shape, dtype = result.shape, result.dtype
        self.operations.append(
            Operation(kind, function, operands, axes, first, shape, dtype, source_line())
        )
        return Recorded(self, np.arange(first, self.size).reshape(shape), dtype)

    def maker_of(self, number: int) -> Operation:
        """The operation that made this id."""
        return self.operations[bisect_right(self.operations, number, key=lambda op: op.first) - 1]

    def elementwise(self, function: Any, *arguments: Any) -> "Recorded":
        operands = list(map(self.recorded, arguments))
        result = function(*(each.values for each in operands))
        ids = [np.broadcast_to(each.ids.copy(), np.shape(result)) for each in operands]
        return self.add("elementwise", function, ids, result)


def source_line() -> tuple[str, int]:
    frame: Any = sys._getframe()
    while frame.f_globals.get("__package__", "") in (__package__, "numpy.lib"):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


class Recorded(NDArrayOperatorsMixin):
    """It stands in for an array. A subclass of `ndarray` would miss `np.asarray` and its kin."""

    def __init__(self, tape: Tape, ids: ArrayLike, dtype: np.dtype[Any]) -> None:
        self.tape, self.ids, self.dtype = tape, np.asarray(ids), dtype
        self.shape, self.ndim, self.size = self.ids.shape, self.ids.ndim, self.ids.size

    @property
    def values(self) -> NDArray[Any]:
        return np.asarray(self.tape.values[self.ids], self.dtype)

    def moved(self, ids: ArrayLike) -> "Recorded":
        return Recorded(self.tape, ids, self.dtype)

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[Any]:
        self.tape.looked = True
        return np.asarray(self.values, dtype)

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __float__(self) -> float:
        return float(np.asarray(self))

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator["Recorded"]:
        return map(self.moved, self.ids)

    def __getitem__(self, index: Any) -> "Recorded":
        return self.moved(self.ids[plain(index)])

    def __setitem__(self, index: Any, value: Any) -> None:
        self.ids[plain(index)] = self.tape.recorded(value).ids

    @property
    def T(self) -> "Recorded":
        return self.moved(self.ids.T)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name in ("reshape", "transpose", "flatten", "copy"):
            return lambda *args: self.moved(getattr(self.ids, name)(*args))
        if getattr(np, name, None) in RULES.keys() | MOVES:
            return partial(getattr(np, name), self)
        raise AttributeError(name)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **options: Any) -> Any:
        (out,) = options.pop("out", [None])
        if method != "__call__" or options or not isinstance(out, Recorded | None):
            raise NoRule(ufunc.__name__)
        result = product(*args) if ufunc is np.matmul else self.tape.elementwise(ufunc, *args)
        if out is None:
            return result
        out[...] = result
        return out

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function in RULES:
            return RULES[function](*args, **options)
        if function in (np.shape, np.ndim, np.size):
            return function(self.ids, *args[1:])
        if function not in MOVES:
            raise NoRule(function.__name__)
        moved, *rest = args
        many = isinstance(moved, list | tuple)
        ids = [self.tape.recorded(each).ids for each in moved] if many else moved.ids
        result = function(ids, *plain(tuple(rest)), **options)
        return list(map(self.moved, result)) if isinstance(result, list) else self.moved(result)


def plain(index: Any) -> Any:
    """Recorded numbers that choose places are looked at."""
    if isinstance(index, tuple):
        return tuple(map(plain, index))
    return np.asarray(index) if isinstance(index, Recorded) else index


def tape_of(*arguments: Any) -> Tape:
    return next(each.tape for each in arguments if isinstance(each, Recorded))


def reduction(function: np.ufunc, a: Recorded, axis: Any = None, keepdims: bool = False) -> Any:
    axes = tuple(
        sorted(np.arange(a.ndim)[... if axis is None else np.array(axis, int, ndmin=1)].tolist())
    )
    values = function.reduce(a.values, axes, keepdims=True)
    result = a.tape.add("reduction", function, [a.ids.copy()], values, axes)
    return result if keepdims else result.moved(result.ids.squeeze(axes))


def mean(a: Recorded, axis: Any = None, keepdims: bool = False) -> Any:
    total = reduction(np.add, a, axis, keepdims)
    return total / (a.size // total.size)


def product(left: Any, right: Any) -> Recorded:
    """`left @ right`, with vectors made into matrices, and many rows into one matrix."""
    tape = tape_of(left, right)
    a, b = (tape.recorded(each).ids.copy(order="K") for each in (left, right))
    if b.ndim <= 2:
        shape = (*a.shape[:-1], *b.shape[1:])
        a, b = a.reshape(-1, a.shape[-1]), b.reshape(len(b), -1)
    elif a.ndim >= 2:
        stack = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
        a, b = (np.broadcast_to(each, stack + each.shape[-2:]) for each in (a, b))
        shape = (*a.shape[:-1], b.shape[-1])
    else:
        raise NoRule("matmul")
    result = tape.add("product", np.matmul, [a, b], tape.values[a] @ tape.values[b])
    return result.moved(result.ids.reshape(shape))


def dot(left: Any, right: Any) -> Recorded:
    if not (np.ndim(left) and 1 <= np.ndim(right) <= 2):
        raise NoRule("dot")
    return product(left, right)


def filled(a: Recorded, value: float, *_: Any, shape: Any = None, **__: Any) -> Recorded:
    return a.tape.recorded(np.full(a.shape if shape is None else shape, value))


RULES: dict[Any, Callable[..., Any]] = {
    np.sum: partial(reduction, np.add),
    np.max: partial(reduction, np.maximum),
    np.min: partial(reduction, np.minimum),
    np.mean: mean,
    np.dot: dot,
    np.where: lambda *arguments: tape_of(*arguments).elementwise(np.where, *arguments),
    np.clip: lambda a, low, high: np.minimum(np.maximum(a, low), high),
    np.full_like: filled,
    np.zeros_like: partial(filled, value=0.0),
    np.ones_like: partial(filled, value=1.0),
}
MOVES = {
    *(np.reshape, np.ravel, np.transpose, np.swapaxes, np.moveaxis, np.squeeze, np.expand_dims),
    *(np.concatenate, np.stack, np.hstack, np.vstack, np.split, np.take, np.repeat, np.tile),
    *(np.broadcast_to, np.flip, np.roll, np.copy),
}
