"""What the program gets for `numpy`, `math` and a few more: their results stay on the tape."""

import builtins
import math
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from .following import RULES, Followed, Follower, holds_followed, unwrapped
from .rules import correlate, install_rules

install_rules()

FORMER_NAMES = {"float": float, "int": int, "float_": np.float64, "Inf": np.inf, "NaN": np.nan}
CONVERTERS = {"array", "asarray", "asanyarray", "ascontiguousarray", "asfarray"}
SAVERS = {"save", "savez", "savez_compressed", "savetxt", "seterr"}
MATH = {"exp", "log", "sqrt", "tanh", "pow", "fabs", "sin", "cos"}
SLIDING = {"correlate2d": False, "convolve2d": True}


class AnyArray(type):
    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, np.ndarray) or (isinstance(value, Followed) and value.ndim > 0)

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
        if not (isinstance(parts, tuple) and holds_followed(parts)):
            return self.real[parts]
        ids = self.real[tuple(self.tape.recorded(each).ids for each in parts)]
        return Followed(self.tape, ids, np.dtype(float))


class StandIn:
    """For a module, or for a generator of random numbers."""

    def __init__(self, tape: Follower, real: Any) -> None:
        self._tape, self._real = tape, real

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return getattr(self._real, name, [n for n in dir(self._real) if n[0] != "_"])
        vars(self)[name] = value = self._for(name)
        return value

    def _for(self, name: str) -> Any:
        tape, home = self._tape, getattr(self._real, "__name__", "numpy.random")
        if self._real is np:
            if name in CONVERTERS:
                return partial(convert, tape, name)
            if name in SAVERS:
                return lambda *args, **options: None
            if name in ("c_", "r_"):
                return Joiner(tape, getattr(np, name))
            if special := (FORMER_NAMES | {"ndarray": ndarray, "vectorize": vectorize}).get(name):
                return special
        real = getattr(self._real, name)
        if isinstance(real, ModuleType):
            return stand_in_for(tape, real)
        if home == "math":
            return partial(scalar_function, name) if name in MATH else real
        if home.startswith("scipy"):
            return partial(sliding, tape, real, SLIDING[name]) if name in SLIDING else real
        if name in ("default_rng", "RandomState"):
            return lambda seed=None: StandIn(tape, real(0 if seed is None else seed))
        if not callable(real) or isinstance(real, type | np.ufunc):
            return real
        return partial(draw if home == "numpy.random" else call, tape, real)


def stand_in_for(tape: Follower, module: ModuleType) -> Any:
    name = getattr(module, "__name__", "")
    followed = name in ("numpy", "numpy.random", "numpy.lib", "numpy.lib.stride_tricks")
    return (
        StandIn(tape, module) if followed or name in ("math", "scipy", "scipy.signal") else module
    )


def call(tape: Follower, function: Any, *args: Any, **options: Any) -> Any:
    if function in RULES and holds_followed(args):
        first = next(each for each in flattened(args) if isinstance(each, Followed))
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
    if name in ("shuffle", "permutation") and isinstance(args[0], Followed):
        ids = function(args[0].ids)
        return None if ids is None else args[0].moved(ids)
    if name == "shuffle":
        return function(*args, **options)
    return tape.follow(function(*unwrapped(args), **unwrapped(options)), "draw")


def convert(tape: Follower, name: str, value: Any, dtype: Any = None, **options: Any) -> Any:
    dtype = float if name == "asfarray" else dtype
    if not holds_followed(value):
        return tape.follow((np.array if name == "array" else np.asarray)(value, dtype, **options))
    if dtype is object:
        return np.fromiter(value, object)
    array = tape.recorded(value)
    if dtype is not None and np.dtype(dtype).kind != array.dtype.kind:
        array = array.astype(dtype)
    copy = name == "array" and options.get("copy", True)
    return array.moved(np.array(array.ids, copy=copy or None, ndmin=options.get("ndmin", 0)))


def vectorize(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    def each(*args: Any) -> Any:
        if len(args) != 1 or not isinstance(args[0], Followed):
            return np.vectorize(function, **options)(*args)
        (a,) = args
        return a.tape.recorded([function(one) for one in a.flat]).reshape(a.shape)

    return each


def scalar_function(name: str, *args: Any) -> Any:
    followed = holds_followed(args) and len(args) == 1 + (name == "pow")
    return getattr(np if followed else math, name)(*args)


def sliding(tape: Follower, real: Any, flip: bool, a: Any, b: Any, mode: str = "full") -> Any:
    fits = all(n >= m for n, m in zip(np.shape(a), np.shape(b), strict=True))
    if fits or mode == "full":
        return correlate(tape, a, b, mode, flip)
    return tape.unknown(real.__name__, real, (a, b, mode), {})


def hooks_for(tape: Follower) -> dict[str, Any]:
    """Built-in names for the user's modules, with those that `source.instrumented` calls."""

    def import_module(name: str, *args: Any, **options: Any) -> Any:
        return stand_in_for(tape, builtins.__import__(name, *args, **options))

    def dotted(a: Any) -> Any:
        is_table = type(a).__module__.startswith("pandas")
        return tape.recorded(a) if type(a) is np.ndarray or is_table else a

    def as_float(value: Any = 0.0) -> Any:
        return value.astype(float).item() if isinstance(value, Followed) else float(value)

    def returned(value: Any) -> Any:
        if isinstance(value, Followed):
            tape.returns.append((len(tape.operations), value.ids.copy(), tape.stack()))
        return value

    def named(value: Any, name: Any) -> Any:
        if isinstance(name, str) and isinstance(value, Followed):
            tape.name(value, name)
        elif type(name) is tuple and type(value) in (tuple, list):
            for pair in zip(value, name, strict=False):
                named(*pair)
        return value

    return {
        "__named__": named,
        "__import__": import_module,
        "__dotted__": dotted,
        "__as_float__": as_float,
        "__returned__": returned,
        "print": lambda *args, **options: None,
    }
