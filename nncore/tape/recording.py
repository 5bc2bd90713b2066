"""Every number gets an id, and a recorded array is an array of ids.

Whatever only moves numbers (reshape, transpose, index, assign to a slice, stack) is done to the ids
by NumPy itself, so views and writes in place need no rule. Arithmetic makes new ids, in three
kinds: value by value, a reduction, and a product. `rules` writes NumPy's other functions in these.
"""

import math
import operator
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

    def one_hot(self, array: "Recorded", index: Any) -> "Recorded | None":
        """Where a look-up in `array` is to be recorded as a product: what to multiply it by."""
        return None

    def input(self, values: ArrayLike) -> "Recorded":
        return self.add("input", None, [], values)

    def recorded(self, value: Any) -> "Recorded":
        if isinstance(value, Recorded):
            return value
        if not holds_recorded(value):
            return self.constant(value)
        parts = list(map(self.recorded, value))
        return Recorded(self, np.array([each.ids for each in parts]), widest(parts))

    def constant(self, value: Any) -> "Recorded":
        return self.add("constant", None, [], value)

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
            Operation(kind, function, operands, axes, first, shape, dtype, self.line())
        )
        return Recorded(self, np.arange(first, self.size).reshape(shape), dtype)

    def maker_of(self, number: int) -> Operation:
        """The operation that made this id."""
        return self.operations[bisect_right(self.operations, number, key=lambda op: op.first) - 1]

    def elementwise(self, function: Any, *arguments: Any) -> "Recorded":
        operands = list(map(self.recorded, arguments))
        result = function(*(each.values for each in operands))
        shape = np.shape(result)
        ids = [
            each.ids.copy() if each.shape == shape else np.broadcast_to(each.ids.copy(), shape)
            for each in operands
        ]
        return self.add("elementwise", function, ids, result)

    def line(self) -> tuple[str, int]:
        frame: Any = sys._getframe()
        while frame.f_globals.get("__package__", "") in (__package__, "numpy.lib"):
            frame = frame.f_back
        return frame.f_code.co_filename, frame.f_lineno

    def unknown(self, name: str, function: Any, args: Any, options: Any) -> Any:
        """In place of a call for which there is no rule."""
        raise NoRule(name)

    def take(self, array: "Recorded", index: Any) -> "Recorded":
        """`array[index]`."""
        rows = self.one_hot(array, index)
        return array.moved(array.ids[plain(index)]) if rows is None else rows @ array

    def leave(self, array: "Recorded") -> None:
        """These numbers go on as plain ones."""
        self.looked = True

    def write(self, out: Any, result: "Recorded") -> Any:
        """For `out=`, and so for `+=` and its kin."""
        if not isinstance(out, Recorded):
            raise NoRule("out")
        if (out.shape, out.dtype.kind) != (result.shape, result.dtype.kind):
            np.add(np.zeros(result.shape, result.dtype), False, np.empty(out.shape, out.dtype))
        out.ids[...] = result.ids
        return out


RULES: dict[Any, Callable[..., Any]] = {}
"""By NumPy's function, or by a ufunc's name and method. Each takes the tape first."""


class Recorded(NDArrayOperatorsMixin):
    """It stands in for an array. A subclass of `ndarray` would miss `np.asarray` and its kin."""

    __pandas_priority__ = 5000

    def __init__(self, tape: Tape, ids: ArrayLike, dtype: np.dtype[Any]) -> None:
        self.tape, self.ids, self.dtype = tape, np.asarray(ids), dtype

    shape = property(lambda self: self.ids.shape, lambda self, new: setattr(self.ids, "shape", new))
    ndim = property(lambda self: self.ids.ndim)
    size = property(lambda self: self.ids.size)
    flat = property(lambda self: self.reshape(-1))
    T = property(lambda self: self.moved(self.ids.T))
    mT = property(lambda self: self.moved(self.ids.mT))

    @property
    def values(self) -> NDArray[Any]:
        return np.asarray(self.tape.values[self.ids], self.dtype)

    def moved(self, ids: ArrayLike) -> "Recorded":
        return Recorded(self.tape, ids, self.dtype)

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[Any]:
        self.tape.leave(self)
        return np.asarray(self.values, dtype)

    def __float__(self) -> float:
        return float(np.asarray(self).item())

    def __bool__(self) -> bool:
        return bool(plain(self))

    def __int__(self) -> int:
        return int(plain(self).item())

    def __index__(self) -> int:
        return operator.index(plain(self))

    def __hash__(self) -> int:
        return hash(plain(self))

    def __round__(self, digits: Any = None) -> Any:
        return round(plain(self).item(), digits)

    def __format__(self, form: str) -> str:
        return format(self.values, form)

    def __repr__(self) -> str:
        return str(self.values)

    def __copy__(self, memo: Any = None) -> "Recorded":
        return self.moved(self.ids.copy())

    __deepcopy__ = __copy__

    def __reduce__(self) -> Any:
        return np.array, (self.values,)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator["Recorded"]:
        return map(self.moved, self.ids)

    def __getitem__(self, index: Any) -> "Recorded":
        return self.tape.take(self, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        index = plain(index)
        if np.isscalar(value):  # Each place gets an id, as each may go on to have its own gradient.
            value = np.full(np.shape(self.ids[index]), value)
        array = self.tape.recorded(value)
        ids = array.ids if self.dtype.kind == "f" else array.astype(self.dtype).ids
        self.ids[index] = ids.reshape(()) if ids.size == 1 else ids

    def astype(self, dtype: Any, **options: Any) -> Any:
        """Floats stay in double precision."""
        dtype = np.dtype(float if np.dtype(dtype).kind == "f" else dtype)
        if dtype.kind == "f" or self.dtype.kind in ("b", dtype.kind):
            return Recorded(self.tape, self.ids.copy(), dtype)
        if dtype.kind == "b":
            return self != 0
        return self.tape.add("elementwise", np.trunc, [self.ids.copy()], self.values.astype(dtype))

    def fill(self, value: Any) -> None:
        self[...] = value

    def item(self, *index: Any) -> Any:
        one = self.moved(self.ids.item(*index))
        return one if self.dtype.kind == "f" else plain(one).item()

    def tolist(self) -> Any:
        return [each.tolist() for each in self] if self.ndim else self.item()

    def __getattr__(self, name: str) -> Any:
        if name in ("reshape", "transpose", "flatten", "copy"):
            return lambda *args, **options: self.moved(getattr(self.ids, name)(*args, **options))
        if name in ("strides", "itemsize", "nbytes", "flags"):
            return getattr(self.ids, name)
        in_place = name in ("sort", "resize", "put", "partition")
        if name[0] == "_" or in_place or not (hasattr(np.ndarray, name) and hasattr(np, name)):
            raise AttributeError(name)
        return partial(getattr(np, name), self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **options: Any) -> Any:
        (out,) = options.pop("out", [None])
        options.pop("dtype", None)
        tape, name = self.tape, ufunc.__name__
        if rule := RULES.get((name, method)):
            result = rule(tape, *args, **options)
        elif method == "__call__" and "where" in options and out is not None:
            result = np.where(options["where"], ufunc(*args), out)
        elif method != "__call__" or options or ufunc.nout > 1 or ufunc.signature:
            result = tape.unknown(name, getattr(ufunc, method), args, options)
        else:
            result = tape.elementwise(ufunc, *args)
        return result if out is None else tape.write(out, result)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function not in RULES:
            return self.tape.unknown(function.__name__, function, args, options)
        out = options.pop("out", None)
        result = RULES[function](self.tape, *args, **options)
        return result if out is None else self.tape.write(out, result)


def plain(value: Any, met: list[Indices] | None = None) -> Any:
    """With plain numbers for recorded ones, which are thereby looked at. `met` gains their ids."""
    if isinstance(value, Recorded):
        value.tape.looked = True
        if met is not None:
            met.append(value.ids.copy())
        return value.values if value.ndim else value.values[()]
    if type(value) is dict:
        return {key: plain(each, met) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(plain(each, met) for each in value)
    return value


def holds_recorded(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(holds_recorded, value))
    return isinstance(value, Recorded)


def widest(parts: list[Recorded]) -> np.dtype[Any]:
    return np.result_type(*{each.dtype for each in parts})
