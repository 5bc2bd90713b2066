"""NumPy's other functions, each written in the tape's three kinds of arithmetic."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from ..tape import recording
from .following import RULES, Followed, Follower, unwrapped, widest

MOVES = {
    *recording.MOVES,
    *(np.column_stack, np.dstack, np.array_split, np.hsplit, np.vsplit, np.rot90, np.flipud),
    *(np.fliplr, np.delete, np.diagonal, np.take_along_axis, np.rollaxis, sliding_window_view),
    *(np.atleast_1d, np.atleast_2d, np.atleast_3d, as_strided),
}
JOINS = {np.concatenate, np.stack, np.hstack, np.vstack, np.column_stack, np.dstack}


def move(function: Any, tape: Follower, a: Any, *args: Any, **options: Any) -> Any:
    parts = [tape.recorded(each) for each in (a if function in JOINS else [a])]
    ids = [each.ids for each in parts] if function in JOINS else parts[0].ids
    options.pop("dtype", None)
    result = function(ids, *unwrapped(args), **unwrapped(options))
    made = partial(Followed, tape, dtype=widest(parts))
    return list(map(made, result)) if isinstance(result, list) else made(result)


def move_among_zeros(function: Any, tape: Follower, a: Any, *args: Any, **options: Any) -> Any:
    """Ids are counted from 1, so that a 0 in the result is one that the function put there."""
    fill = np.unique(options.pop("constant_values", 0))
    if len(fill) > 1 or options.get("mode", (*args, "constant", "constant")[1]) not in PADS:
        return tape.unknown(function.__name__, function, (a, *args), options)
    ids = function(a.ids + 1, *args, **options) - 1
    added = ids < 0
    ids[added] = tape.recorded(np.full(added.sum(), float(fill[0]))).ids
    return a.moved(ids)


PADS = ("constant", "edge", "reflect", "wrap", "symmetric")


def reduce(function: Any, tape: Follower, a: Any, axis: Any = None, **options: Any) -> Any:
    if options.keys() - {"keepdims", "dtype"}:
        return tape.unknown(function.__name__, function.reduce, (a, axis), options)
    a = tape.recorded(a)
    if axis is not None:
        np.lib.array_utils.normalize_axis_tuple(axis, a.ndim)
    return recording.reduction(function, a, axis, options.get("keepdims", False))


def mean(tape: Follower, a: Any, axis: Any = None, **options: Any) -> Any:
    total = reduce(np.add, tape, a, axis, **options)
    return total / (a.size // total.size)


def variance(tape: Follower, a: Any, axis: Any = None, ddof: int = 0, **options: Any) -> Any:
    total = reduce(np.add, tape, (a - mean(tape, a, axis, keepdims=True)) ** 2, axis, **options)
    return total / (a.size // total.size - ddof)


def norm(tape: Follower, a: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    if ord in (None, "fro") or (ord == 2 and (a.ndim == 1 or isinstance(axis, int))):
        return np.sqrt(np.sum(a * a, axis=axis, keepdims=keepdims))
    return tape.unknown("norm", np.linalg.norm, (a, ord, axis, keepdims), {})


def tensordot(tape: Follower, a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = tape.recorded(a), tape.recorded(b)
    if isinstance(axes, int):
        axes = range(-axes, 0), range(axes)
    left, right = (np.atleast_1d(each).astype(int).tolist() for each in axes)
    count = len(left)
    a = np.moveaxis(a, left, range(-count, 0))
    b = np.moveaxis(b, right, range(count))
    inner = math.prod(b.shape[:count])
    if a.shape[a.ndim - count :] != b.shape[:count]:
        raise ValueError((a.shape, b.shape))
    result = a.reshape(-1, inner) @ b.reshape(inner, -1)
    return result.reshape(a.shape[: a.ndim - count] + b.shape[count:])


def dot(tape: Follower, a: Any, b: Any) -> Any:
    a, b = tape.recorded(a), tape.recorded(b)
    if not (a.ndim and b.ndim):
        return a * b
    return a @ b if b.ndim <= 2 else tensordot(tape, a, b, (-1, -2))


def einsum(tape: Follower, formula: Any, *arrays: Any, **options: Any) -> Any:
    given, arrow, wanted = str(formula).replace(" ", "").partition("->")
    terms = given.split(",")
    if "." in given or any(len(set(term)) < len(term) for term in terms):
        return tape.unknown("einsum", np.einsum, (formula, *arrays), options)
    if not arrow:
        wanted = "".join(sorted(c for c in given if c != "," and given.count(c) == 1))
    letters = wanted + "".join(sorted(set(given) - set(wanted) - {","}))
    total: Any = None
    for term, array in zip(terms, map(tape.recorded, arrays), strict=True):
        ordered = array.transpose([term.index(c) for c in letters if c in term])
        spread = ordered[tuple(slice(None) if c in term else None for c in letters)]
        total = spread if total is None else total * spread
    summed = tuple(range(len(wanted), len(letters)))
    return total.sum(axis=summed) if summed else total


def scatter(function: Any, tape: Follower, a: Any, index: Any, b: Any) -> None:
    """`np.add.at`: what goes to each place is summed in a row of its own."""
    if not isinstance(a, Followed):
        return function.at(a, unwrapped(index), np.asarray(b))  # type: ignore[no-any-return]
    chosen = np.arange(a.size).reshape(a.shape)[unwrapped(index)]
    order = np.argsort(chosen, axis=None)
    places, starts, counts = np.unique(chosen.ravel()[order], True, return_counts=True)
    rows = np.repeat(np.arange(len(places)), counts)
    table = np.full((len(places), counts.max()), tape.recorded(0.0).ids)
    added = np.broadcast_to(tape.recorded(b).ids, chosen.shape).ravel()
    table[rows, np.arange(len(rows)) - starts[rows]] = added[order]
    where = np.unravel_index(places, a.shape)
    a[where] = function(a[where], a.moved(table).sum(axis=1))
    tape.in_place.add(len(tape.operations) - 1)
    return None


def clip(tape: Follower, a: Any, a_min: Any = None, a_max: Any = None, **named: Any) -> Any:
    low, high = named.get("min", a_min), named.get("max", a_max)
    a = a if low is None else np.maximum(a, low)
    return a if high is None else np.minimum(a, high)


def where(tape: Follower, chosen: Any, *choices: Any) -> Any:
    return tape.elementwise(np.where, chosen, *choices) if choices else np.where(chosen.values)


def like(value: Any, tape: Follower, a: Any, dtype: Any = None, shape: Any = None) -> Any:
    return tape.follow(np.full(a.shape if shape is None else shape, value, dtype or a.dtype))


def append(tape: Follower, a: Any, b: Any, axis: Any = None) -> Any:
    parts = [tape.recorded(each) for each in (a, b)]
    return Followed(tape, np.append(parts[0].ids, parts[1].ids, axis), widest(parts))


def insert(tape: Follower, a: Any, index: Any, b: Any, axis: Any = None) -> Any:
    a = tape.recorded(a)
    return a.moved(np.insert(a.ids, index, tape.recorded(b).ids, axis))


def average(tape: Follower, a: Any, axis: Any = None, **options: Any) -> Any:
    if "weights" in options:
        return tape.unknown("average", np.average, (a, axis), options)
    return mean(tape, a, axis, **options)


def correlate(tape: Follower, a: Any, kernel: Any, mode: str = "full", flip: bool = False) -> Any:
    """SciPy's `correlate2d` and its kin."""
    a, kernel = tape.recorded(a), tape.recorded(kernel)
    if mode != "valid":
        full = [(n - 1, n - 1) for n in kernel.shape]
        same = [(n // 2, (n - 1) // 2) if flip else ((n - 1) // 2, n // 2) for n in kernel.shape]
        a = np.pad(a, full if mode == "full" else same)
    windows = a.moved(sliding_window_view(a.ids, kernel.shape))
    return tensordot(tape, windows, np.flip(kernel) if flip else kernel, kernel.ndim)


def formula(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda tape, *args: function(*map(tape.recorded, args))


def install_rules() -> None:
    RULES.update({function: partial(move, function) for function in MOVES})
    for function in (np.pad, np.diag, np.diagflat, np.tril, np.triu):
        RULES[function] = partial(move_among_zeros, function)
    for ufunc, functions in {
        np.add: [np.sum, np.nansum],
        np.maximum: [np.max, np.amax],
        np.minimum: [np.min, np.amin],
    }.items():
        RULES.update(dict.fromkeys(functions, partial(reduce, ufunc)))  # type: ignore[call-overload]
    RULES.update({
        np.mean: mean, np.average: average, np.var: variance, np.linalg.norm: norm,
        np.std: lambda *args, **options: np.sqrt(variance(*args, **options)),
        np.dot: dot, np.tensordot: tensordot, np.einsum: einsum,
        np.inner: lambda tape, a, b: tensordot(tape, a, b, (-1, -1)),
        np.outer: formula(lambda a, b: a.reshape(-1, 1) @ b.reshape(1, -1)),
        np.clip: clip, np.where: where, np.append: append, np.insert: insert,
        np.zeros_like: partial(like, 0), np.empty_like: partial(like, 0),
        np.ones_like: partial(like, 1),
        np.full_like: lambda tape, a, fill_value, **options: like(fill_value, tape, a, **options),
        np.nan_to_num: formula(lambda a: np.where(np.isfinite(a), a, np.nan_to_num(a.values))),
        np.copyto: lambda tape, a, b: a.__setitem__(..., b),
        np.put_along_axis: lambda tape, a, index, b, axis: np.put_along_axis(
            a.ids, unwrapped(index), tape.recorded(b).ids, axis
        ),
        np.fill_diagonal: lambda tape, a, b: np.fill_diagonal(a.ids, tape.recorded(b).ids),
        ("add", "at"): partial(scatter, np.add),
        ("subtract", "at"): partial(scatter, np.subtract),
        ("expit", "__call__"): formula(lambda a: 1 / (1 + np.exp(-a))),
        ("reciprocal", "__call__"): formula(lambda a: 1 / a),
        ("positive", "__call__"): formula(lambda a: a * 1),
        ("fabs", "__call__"): formula(abs),
        ("log2", "__call__"): formula(lambda a: np.log(a) / math.log(2)),
        ("log10", "__call__"): formula(lambda a: np.log(a) / math.log(10)),
        ("cosh", "__call__"): formula(lambda a: (np.exp(a) + np.exp(-a)) / 2),
        ("sinh", "__call__"): formula(lambda a: (np.exp(a) - np.exp(-a)) / 2),
    })  # fmt: skip
