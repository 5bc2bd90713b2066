"""What the program gets for `numpy`, `math` and a few more: their results stay on the tape."""

import builtins
import math
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from ..tape.recording import RULES, Recorded, holds_recorded, plain
from .following import Follower
from .matrices import Matrix, as_array, as_matrix
from .scientific import SCIPY

FORMER_NAMES = {
    "float": float, "int": int, "object": object, "str": str, "float_": np.float64, "math": math,
    "Inf": np.inf, "Infinity": np.inf, "infty": np.inf, "NaN": np.nan, "product": np.prod,
    "row_stack": np.vstack, "asscalar": lambda a: a.item(),
}  # fmt: skip
MATRICES = {"matrix", "asmatrix", "mat"}
CONVERTERS = {"array", "asarray", "asanyarray", "ascontiguousarray", "asfarray"}
SAVERS = {"save", "savez", "savez_compressed", "savetxt", "seterr"}
MATH = {"exp", "log", "sqrt", "tanh", "pow", "fabs", "sin", "cos"}
DRAWS = {"random", "uniform", "gauss", "normalvariate"}
MODULES = {
    *("numpy", "numpy.random", "numpy.lib", "numpy.lib.stride_tricks", "math", "random"),
    *("scipy", "scipy.signal", "scipy.special", "scipy.optimize", "json", "pylab"),
}


class AnyArray(type):
    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, np.ndarray) or (isinstance(value, Recorded) and value.ndim > 0)

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is np.ndarray or other is Recorded

    __hash__ = type.__hash__

    def __call__(cls, *args: Any, **options: Any) -> Any:
        return np.ndarray(*args, **options)


class ndarray(metaclass=AnyArray):
    def __class_getitem__(cls, item: Any) -> type:
        return cls


class Joiner:
    """`np.c_` and `np.r_`."""

    def __init__(self, tape: Follower, real: Any) -> None:
        self.tape, self.real = tape, real

    def __getitem__(self, parts: Any) -> Any:
        if not (isinstance(parts, tuple) and holds_recorded(parts)):
            return self.real[parts]
        ids = self.real[tuple(self.tape.recorded(each).ids for each in parts)]
        return Recorded(self.tape, ids, np.dtype(float))


class Ufunc:
    """NumPy would take the numbers in a list off the tape."""

    def __init__(self, tape: Follower, real: np.ufunc) -> None:
        self.tape, self.real = tape, real

    def __call__(self, *args: Any, **options: Any) -> Any:
        given = (self.tape.recorded(each) if holds_recorded(each) else each for each in args)
        return self.real(*given, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)


class StandIn:
    """For a module, or for a generator of random numbers."""

    def __init__(self, tape: Follower, real: Any) -> None:
        self._tape, self._real = tape, real

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            names = getattr(self._real, name, [n for n in dir(self._real) if n[0] != "_"])
            return [*names, "mat", "asfarray"] if self._real is np else names
        vars(self)[name] = value = self._for(name)
        return value

    def _for(self, name: str) -> Any:
        tape, home = self._tape, getattr(self._real, "__name__", "numpy.random")
        if home in ("numpy", "pylab"):
            if name in MATRICES:
                return partial(as_matrix, tape)
            if name in CONVERTERS:
                return partial(convert, tape, name)
            if name in SAVERS:
                return lambda *args, **options: None
            if name in ("c_", "r_"):
                return Joiner(tape, getattr(np, name))
            if name in ("round", "around", "round_"):
                return partial(rounded, np.round)
            if name == "fromiter":
                return lambda values, dtype, count=-1: convert(tape, "array", list(values), dtype)
            if name == "isscalar":
                return lambda value: np.isscalar(plain(value))
            if special := (FORMER_NAMES | {"ndarray": ndarray, "vectorize": vectorize}).get(name):
                return special
        real = getattr(self._real, name)
        if isinstance(real, ModuleType):
            return stand_in_for(tape, real)
        if home == "math":
            return partial(scalar_function, name) if name in MATH else real
        if home == "json":
            return partial(real, default=listed) if name in ("dump", "dumps") else real
        if home == "random":
            return partial(draw, tape, real) if name in DRAWS else real
        if home.startswith("scipy"):
            return partial(SCIPY[name], tape) if name in SCIPY else real
        if isinstance(real, np.ufunc):
            return Ufunc(tape, real)
        if name in ("default_rng", "RandomState"):
            return lambda seed=None: StandIn(tape, real(0 if seed is None else seed))
        if not callable(real) or isinstance(real, type):
            return real
        return partial(draw if home == "numpy.random" else call, tape, real)


def stand_in_for(tape: Follower, module: ModuleType) -> Any:
    return StandIn(tape, module) if getattr(module, "__name__", "") in MODULES else module


def call(tape: Follower, function: Any, *args: Any, **options: Any) -> Any:
    if function in RULES and holds_recorded(args):
        first = next(each for each in flattened(args) if isinstance(each, Recorded))
        return first.__array_function__(function, (), args, options)
    result = function(*args, **options)
    is_view = isinstance(result, np.ndarray) and args and result.base is args[0]
    return result if is_view else tape.follow(result)


def flattened(value: Any) -> Any:
    if isinstance(value, list | tuple):
        for each in value:
            yield from flattened(each)
    else:
        yield value


def draw(tape: Follower, function: Any, *args: Any, **options: Any) -> Any:
    name = function.__name__
    if name == "seed" and not (options or any(each is not None for each in args)):
        return None
    if name in ("shuffle", "permutation") and isinstance(args[0], Recorded):
        ids = function(args[0].ids)
        return None if ids is None else args[0].moved(ids)
    if name == "shuffle":
        return function(*args, **options)
    return tape.follow(function(*plain(args), **plain(options)), "draw")


def convert(tape: Follower, name: str, value: Any, dtype: Any = None, **options: Any) -> Any:
    dtype = float if name == "asfarray" else dtype
    if not holds_recorded(value):
        return tape.follow((np.array if name == "array" else np.asarray)(value, dtype, **options))
    # Older versions of NumPy took arrays of different shapes without being asked.
    ragged = (
        type(value) is list and len({getattr(each, "shape", None) for each in value} - {None}) > 1
    )
    if dtype is object or ragged:
        return np.fromiter(value, object)
    array = as_array(tape.recorded(value))
    if dtype is not None and np.dtype(dtype).kind != array.dtype.kind:
        array = array.astype(dtype)
    copy = name == "array" and options.get("copy", True)
    return array.moved(np.array(array.ids, copy=copy or None, ndmin=options.get("ndmin", 0)))


def rounded(function: Any, value: Any, *digits: Any, **options: Any) -> Any:
    """Rounding to a few decimals is for the eye, and is left out."""
    places = next(iter([*digits, *options.values()]), None) or 0
    if isinstance(value, Recorded) and places > 1:
        return value.copy()
    if isinstance(value, Recorded) and function is np.round and not places:
        return np.rint(value)
    return function(value, *digits, **options)


def vectorize(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    def each(*args: Any) -> Any:
        if len(args) != 1 or not isinstance(args[0], Recorded):
            return np.vectorize(function, **options)(*args)
        (a,) = args
        result = a.tape.recorded([function(one) for one in a.flat]).reshape(a.shape)
        return a.kept(result) if isinstance(a, Matrix) else result

    return each


def listed(value: Any) -> Any:
    """For a log in JSON."""
    return np.asarray(plain(value)).tolist() if isinstance(value, Recorded) else str(value)


def scalar_function(name: str, *args: Any) -> Any:
    followed = holds_recorded(args) and len(args) == 1 + (name == "pow")
    return getattr(np if followed else math, name)(*args)


def is_instance(value: Any, kinds: Any) -> bool:
    """A recorded number is also what NumPy would have given in its place."""
    is_number = isinstance(value, Recorded) and not value.ndim
    return isinstance(value, kinds) or (is_number and isinstance(value.values[()], kinds))


def hooks_for(tape: Follower) -> dict[str, Any]:
    """Built-in names for the user's modules, with those that `source.instrumented` calls."""

    def import_module(name: str, *args: Any, **options: Any) -> Any:
        return stand_in_for(tape, builtins.__import__(name, *args, **options))

    def dotted(a: Any) -> Any:
        is_table = type(a).__module__.startswith("pandas")
        return tape.recorded(a) if type(a) is np.ndarray or is_table else a

    def times(a: Any, b: Any) -> Any:
        """A plain array would hand its `*` to a matrix as a multiplication, value by value."""
        return b.__rmul__(a) if type(a) is np.ndarray and isinstance(b, Matrix) else a * b

    def as_float(kind: Any, value: Any) -> Any:
        if not isinstance(value, Recorded):
            return tape.follow(kind(value))
        return value.astype(float).item() if kind is float else value.astype(float)

    def returned(value: Any) -> Any:
        if isinstance(value, Recorded):
            tape.returns.append((len(tape.operations), value.ids.copy(), tape.stack()))
        return value

    def named(value: Any, name: Any, replaces: bool = False) -> Any:
        if type(name) is tuple:
            if type(value) in (tuple, list) and len(value) == len(name):
                return type(value)(map(named, value, name))
            return tape.assigned(value, name)
        value = tape.assigned(value, name)
        if isinstance(value, Recorded):
            if replaces and value.size and value.ids.flat[0] == tape.operations[-1].first:
                tape.in_place.add(len(tape.operations) - 1)
            tape.name(value, name)
        return value

    return {
        "__may_fail__": nullcontext,
        "__named__": named,
        "__import__": import_module,
        "__dotted__": dotted,
        "__times__": times,
        "__as_float__": as_float,
        "__returned__": returned,
        "isinstance": is_instance,
        "round": partial(rounded, round),
        "print": lambda *args, **options: None,
    }
