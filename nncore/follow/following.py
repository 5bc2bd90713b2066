"""The tape and its arrays, with the rest of what a stranger's program expects of NumPy."""

import sys
from collections.abc import Callable, Container
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Indices
from ..tape import Recorded, Tape
from ..tape.recording import Kind, product

MOST_NUMBERS, MOST_OPERATIONS = 40_000_000, 40_000
LARGEST_NAMED = 10_000
LARGEST_FOLLOWED = 2_000_000
"""A larger array is a data set, of which only the batches go on the tape."""


class Stop(BaseException):
    """Ends the program. Not an `Exception`, so that its `except Exception` doesn't swallow it."""


class TooLarge(Stop):
    pass


class Frame(NamedTuple):
    file: str
    line: int
    instruction: int
    function: str


Stack = tuple[Frame, ...]


class Unknown:
    """It stands for a function that has no rule, which matters only if a gradient reaches it."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *operands: Any) -> float:
        return np.nan


class Follower(Tape):
    """`look` is called each time that the tape has grown by half, and may raise `Stop`."""

    def __init__(self, files: Container[str], look: Callable[["Follower"], None]) -> None:
        super().__init__()
        self.files, self.look = files, look
        self.stacks: list[Stack] = []
        """For each operation, the user's calls that led to it, the innermost first."""
        self.in_place: set[int] = set()
        self.escapes: list[tuple[int, Indices, Stack]] = []
        """Numbers that left the tape: after how many operations, which, and where."""
        self.returns: list[tuple[int, Indices, Stack]] = []
        """The same, for arguments that a function gave back as they came."""
        self.names: list[tuple[int, Indices, Stack, str]] = []
        """The same, for each array that is assigned, with the name that it gets."""
        self.nudges: list[tuple[Indices, Any]] = []
        """What to add to these ids as they are made."""
        self.plain: dict[int, tuple[Any, Indices]] = {}
        self.next_look = 60.0

    def stack(self) -> Stack:
        frames = []
        frame: Any = sys._getframe(1)
        while frame:
            code = frame.f_code
            if code.co_filename in self.files:
                frames.append(
                    Frame(code.co_filename, frame.f_lineno, frame.f_lasti, code.co_qualname)
                )
            frame = frame.f_back
        return tuple(frames) or (Frame("", 0, 0, ""),)

    def add(
        self, kind: Kind, function: Any, operands: Any, result: Any, axes: tuple[int, ...] = ()
    ) -> "Followed":
        count, first = len(self.operations), self.size
        if first + np.size(result) > MOST_NUMBERS or count > MOST_OPERATIONS:
            raise TooLarge
        if count + first / 20_000 > self.next_look:
            self.next_look = 1.5 * (count + first / 20_000)
            self.look(self)
        made = super().add(kind, function, operands, result, axes)
        self.stacks.append(self.stack())
        for ids, noise in self.nudges:
            if first <= ids.flat[0] < self.size:
                self.values[ids] += noise
        return Followed(self, made.ids, made.dtype)

    def recorded(self, value: Any) -> "Followed":
        if isinstance(value, Followed):
            return value
        if isinstance(value, list | tuple) and holds_followed(value):
            parts = [self.recorded(each) for each in value]
            return Followed(self, np.array([each.ids for each in parts]), widest(parts))
        array = np.asarray(value)
        if array.dtype.kind in "fO":
            array = array.astype(float, copy=False)
        _, ids = self.plain.get(id(value), (None, None))
        if ids is not None and np.array_equal(self.values[ids], array):
            return Followed(self, ids.copy(), array.dtype)
        made = self.add("constant", None, [], array)
        if isinstance(value, np.ndarray):
            self.plain[id(value)] = (value, made.ids.copy())
        return made

    def name(self, array: "Followed", name: str) -> None:
        if len(self.names) < MOST_OPERATIONS and array.size <= LARGEST_NAMED:
            self.names.append((len(self.operations), array.ids.copy(), self.stack(), name))

    def follow(self, value: Any, kind: Kind = "input") -> Any:
        """Puts arrays of floats on the tape, in double precision, and leaves all else alone."""
        if type(value) is tuple:
            return tuple(self.follow(each, kind) for each in value)
        floats = type(value) is np.ndarray and value.dtype.kind == "f"
        if floats and 0 < value.size <= LARGEST_FOLLOWED:
            return self.add(kind, None, [], value.astype(float))
        return value

    def unknown(self, name: str, function: Any, args: Any, options: Any) -> Any:
        """Calls a function on plain values. Its result still depends on what it was given."""
        given: list[Indices] = []
        args, options = unwrapped((args, options), given)
        result = function(*args, **options)

        def kept(value: Any) -> Any:
            if type(value) in (tuple, list):
                return type(value)(map(kept, value))
            if isinstance(value, np.ndarray | np.floating) and value.dtype.kind == "f":
                return self.add("elementwise", Unknown(name), given, value)
            return value

        return kept(result)


def holds_followed(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(holds_followed, value))
    return isinstance(value, Followed)


def widest(parts: list["Followed"]) -> np.dtype[Any]:
    return np.result_type(*{each.dtype for each in parts})


def unwrapped(value: Any, met: list[Indices] | None = None) -> Any:
    if isinstance(value, Followed):
        if met is not None:
            met.append(value.ids.copy())
        return value.values if value.ndim else value.values[()]
    if type(value) is dict:
        return {key: unwrapped(each, met) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(unwrapped(each, met) for each in value)
    return value


RULES: dict[Any, Callable[..., Any]] = {}
"""By NumPy's function, or by a ufunc's name and method. Each takes the tape first."""


class Followed(Recorded):
    tape: Follower
    __array_priority__ = 1000
    __pandas_priority__ = 5000

    def __init__(self, tape: Follower, ids: Any, dtype: np.dtype[Any]) -> None:
        self.tape, self.ids, self.dtype = tape, np.asarray(ids), dtype

    shape = property(
        lambda self: self.ids.shape, lambda self, shape: setattr(self.ids, "shape", shape)
    )
    ndim = property(lambda self: self.ids.ndim)
    size = property(lambda self: self.ids.size)
    flat = property(lambda self: self.reshape(-1))

    def moved(self, ids: Any) -> "Followed":
        return Followed(self.tape, ids, self.dtype)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        if self.dtype.kind == "f":
            tape = self.tape
            tape.escapes.append((len(tape.operations), self.ids.copy(), tape.stack()))
        return np.asarray(self.values, dtype)

    def __bool__(self) -> bool:
        return bool(self.values)

    def __float__(self) -> float:
        return float(np.asarray(self).item())

    def __int__(self) -> int:
        return int(self.values.item())

    def __index__(self) -> int:
        return self.values.__index__()

    def __hash__(self) -> int:
        return hash(self.values[()])

    def __round__(self, digits: Any = None) -> Any:
        return round(self.values.item(), digits)

    def __format__(self, form: str) -> str:
        return format(unwrapped(self), form)

    def __repr__(self) -> str:
        return str(self.values)

    def __copy__(self, memo: Any = None) -> "Followed":
        return self.moved(self.ids.copy())

    __deepcopy__ = __copy__

    def __reduce__(self) -> Any:
        return np.array, (self.values,)

    def __getitem__(self, index: Any) -> "Followed":
        return self.moved(self.ids[unwrapped(index)])

    def __setitem__(self, index: Any, value: Any) -> None:
        ids = self.tape.recorded(value).astype(self.dtype).ids
        self.ids[unwrapped(index)] = ids.reshape(()) if ids.size == 1 else ids

    def astype(self, dtype: Any, **options: Any) -> Any:
        dtype = np.dtype(dtype)
        if dtype.kind == "f" or self.dtype.kind in ("b", dtype.kind):
            return Followed(
                self.tape, self.ids.copy(), np.dtype(float) if dtype.kind == "f" else dtype
            )
        return self.tape.add("elementwise", np.trunc, [self.ids.copy()], self.values.astype(dtype))

    def fill(self, value: Any) -> None:
        self[...] = np.full(self.shape, unwrapped(value))

    def item(self, *index: Any) -> Any:
        one = self.moved(self.ids.item(*index))
        return one if self.dtype.kind == "f" else one.values.item()

    def tolist(self) -> Any:
        return [each.tolist() for each in self] if self.ndim else self.item()

    def __getattr__(self, name: str) -> Any:
        if name in ("reshape", "transpose", "flatten", "copy"):
            return lambda *args, **options: self.moved(getattr(self.ids, name)(*args, **options))
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        if name in ("strides", "itemsize", "nbytes", "flags"):
            return getattr(self.ids, name)
        if name in ("sort", "resize", "put", "partition") or not callable(getattr(np, name, None)):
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
        elif method != "__call__" or options or ufunc.nout > 1:
            result = tape.unknown(name, getattr(ufunc, method), args, options)
        elif ufunc is np.matmul:
            a, b = map(tape.recorded, args)
            if a.shape[-1:] != b.shape[-2:][:1]:
                np.matmul(a.values, b.values)  # It raises, in NumPy's own words.
            result = product(a, b)
        else:
            result = tape.elementwise(ufunc, *args)
        return result if out is None else self.written(result, out)

    def written(self, result: Any, out: Any) -> Any:
        if isinstance(out, Followed) and not out.ndim:
            return result  # NumPy's scalars never change.
        self.tape.in_place.add(len(self.tape.operations) - 1)
        if isinstance(out, Followed):
            np.copyto(np.empty(out.shape, out.dtype), np.empty(result.shape, result.dtype))
            out.ids[...] = np.broadcast_to(result.ids, out.shape)
            return out
        np.copyto(out, result.values if out.base is None else np.asarray(result))
        self.tape.plain[id(out)] = (out, result.ids.copy())
        return result

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function not in RULES:
            return self.tape.unknown(function.__name__, function, args, options)
        out = options.pop("out", None)
        result = RULES[function](self.tape, *args, **options)
        return result if out is None else self.written(result, out)
