"""NumPy's functions, each written as moves and the tape's three kinds of arithmetic."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from .products import dot, einsum, product, slide, tensordot
from .recording import RULES, Recorded, Tape, plain, widest

JOINS = {np.concatenate, np.stack, np.hstack, np.vstack, np.column_stack, np.dstack}
MOVES = JOINS | {
    *(np.reshape, np.ravel, np.transpose, np.swapaxes, np.moveaxis, np.rollaxis, np.squeeze),
    *(np.expand_dims, np.atleast_1d, np.atleast_2d, np.atleast_3d, np.broadcast_to, np.copy),
    *(np.split, np.array_split, np.hsplit, np.vsplit, np.take, np.take_along_axis, np.delete),
    *(np.repeat, np.tile, np.flip, np.flipud, np.fliplr, np.rot90, np.roll, np.diagonal),
    *(np.matrix_transpose, sliding_window_view, as_strided),
}
PADS = ("constant", "edge", "reflect", "wrap", "symmetric")


def move(function: Any, tape: Tape, a: Any, *args: Any, **options: Any) -> Any:
    parts = [tape.recorded(each) for each in (a if function in JOINS else [a])]
    ids = [each.ids for each in parts] if function in JOINS else parts[0].ids
    options.pop("dtype", None)
    result = function(ids, *plain(args), **plain(options))
    made = partial(Recorded, tape, dtype=widest(parts))
    return list(map(made, result)) if isinstance(result, list) else made(result)


def move_among_zeros(function: Any, tape: Tape, a: Any, *args: Any, **options: Any) -> Any:
    """Ids are counted from 1, so that a 0 in the result is one that the function put there."""
    a, fill = tape.recorded(a), np.unique(options.pop("constant_values", 0))
    if len(fill) > 1 or options.get("mode", (*args, "constant", "constant")[1]) not in PADS:
        return tape.unknown(function.__name__, function, (a, *args), options)
    ids = function(a.ids + 1, *args, **options) - 1
    added = ids < 0
    ids[added] = tape.recorded(np.full(added.sum(), float(fill[0]))).ids
    return a.moved(ids)


def reduce(function: Any, tape: Tape, a: Any, axis: Any = None, **options: Any) -> Any:
    if options.keys() - {"keepdims", "dtype"}:
        return tape.unknown(function.__name__, function.reduce, (a, axis), options)
    a = tape.recorded(a)
    axes = tuple(sorted(range(a.ndim) if axis is None else normalize_axis_tuple(axis, a.ndim)))
    values = function.reduce(a.values, axes, keepdims=True)
    result = tape.add("reduction", function, [a.ids.copy()], values, axes)
    return result if options.get("keepdims") else result.moved(result.ids.squeeze(axes))


def mean(tape: Tape, a: Any, axis: Any = None, **options: Any) -> Any:
    a = tape.recorded(a)
    total = reduce(np.add, tape, a, axis, **options)
    return total / (a.size // total.size)


def variance(tape: Tape, a: Any, axis: Any = None, ddof: int = 0, **options: Any) -> Any:
    a = tape.recorded(a)
    total = reduce(np.add, tape, (a - mean(tape, a, axis, keepdims=True)) ** 2, axis, **options)
    return total / (a.size // total.size - ddof)


def norm(tape: Tape, a: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    a = tape.recorded(a)
    if ord == 1 and (a.ndim == 1 or isinstance(axis, int)):
        return np.sum(abs(a), axis=axis, keepdims=keepdims)
    if ord in (None, "fro") or (ord == 2 and (a.ndim == 1 or isinstance(axis, int))):
        return np.sqrt(np.sum(a * a, axis=axis, keepdims=keepdims))
    return tape.unknown("norm", np.linalg.norm, (a, ord, axis, keepdims), {})


def cumsum(tape: Tape, a: Any, axis: Any = None) -> Any:
    a, axis = (tape.recorded(a).ravel(), 0) if axis is None else (tape.recorded(a), axis)
    return np.moveaxis(np.moveaxis(a, axis, -1) @ np.tri(a.shape[axis]).T, -1, axis)


def prod(tape: Tape, a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    a = tape.recorded(a)
    result = math.prod(a.ravel() if axis is None else np.moveaxis(a, axis, 0))
    return np.reshape(result, a.ids.sum(axis, keepdims=keepdims).shape)


def sort(tape: Tape, a: Any, axis: int = -1) -> Any:
    return np.take_along_axis(tape.recorded(a), np.argsort(plain(a), axis), axis)


def along_axis(tape: Tape, function: Any, axis: int, a: Any, *args: Any) -> Any:
    rows = np.moveaxis(a, axis, -1)
    results = tape.recorded([function(each, *args) for each in rows.reshape(-1, rows.shape[-1])])
    results = results.reshape(*rows.shape[:-1], *results.shape[1:])
    return np.moveaxis(results, -1, axis) if results.ndim == a.ndim else results


def scatter(function: Any, tape: Tape, a: Any, index: Any, b: Any) -> None:
    """`np.add.at`: what goes to each place is summed in a row of its own."""
    if not isinstance(a, Recorded):
        return function.at(a, plain(index), np.asarray(b))  # type: ignore[no-any-return]
    if (marks := tape.one_hot(a, index)) is not None:
        sums = marks.reshape(-1, len(a)).T @ np.reshape(b, (-1, a.shape[1]))
        a[...] = function(a, sums)
        return None
    chosen = np.arange(a.size).reshape(a.shape)[plain(index)]
    order = np.argsort(chosen, axis=None)
    places, starts, counts = np.unique(chosen.ravel()[order], True, return_counts=True)
    rows = np.repeat(np.arange(len(places)), counts)
    table = np.full((len(places), counts.max()), tape.recorded(0.0).ids)
    added = np.broadcast_to(tape.recorded(b).ids, chosen.shape).ravel()
    table[rows, np.arange(len(rows)) - starts[rows]] = added[order]
    where = np.unravel_index(places, a.shape)
    before = a[where]
    a[where] = function(before, a.moved(table).sum(axis=1), out=before)
    return None


def clip(tape: Tape, a: Any, a_min: Any = None, a_max: Any = None, **named: Any) -> Any:
    low, high = named.get("min", a_min), named.get("max", a_max)
    a = a if low is None else np.maximum(a, low)
    return a if high is None else np.minimum(a, high)


def where(tape: Tape, chosen: Any, *choices: Any) -> Any:
    return tape.elementwise(np.where, chosen, *choices) if choices else np.where(plain(chosen))


def select(tape: Tape, conditions: Any, choices: Any, default: Any = 0) -> Any:
    for chosen, choice in reversed(list(zip(conditions, choices, strict=True))):
        default = where(tape, chosen, choice, default)
    return default


def piecewise(tape: Tape, a: Any, conditions: Any, pieces: Any) -> Any:
    """Of two conditions that hold, the later counts. A piece too many is for where none does."""
    conditions = conditions if isinstance(conditions, list | tuple) else [conditions]
    choices = [each(a) if callable(each) else each for each in pieces]
    count = len(conditions)
    return select(tape, conditions[::-1], choices[:count][::-1], *choices[count:])


def like(
    tape: Tape, a: Any, fill_value: Any, dtype: Any = None, order: Any = None, shape: Any = None
) -> Any:
    return tape.constant(np.full(a.shape if shape is None else shape, fill_value, dtype or a.dtype))


def append(tape: Tape, a: Any, b: Any, axis: Any = None) -> Any:
    parts = [tape.recorded(each) for each in (a, b)]
    return Recorded(tape, np.append(parts[0].ids, parts[1].ids, axis), widest(parts))


def insert(tape: Tape, a: Any, index: Any, b: Any, axis: Any = None) -> Any:
    a = tape.recorded(a)
    return a.moved(np.insert(a.ids, index, tape.recorded(b).ids, axis))


def average(tape: Tape, a: Any, axis: Any = None, **options: Any) -> Any:
    weights = options.pop("weights", None)
    if weights is None:
        return mean(tape, a, axis, **options)
    if np.shape(weights) != np.shape(a):
        return tape.unknown("average", np.average, (a, axis, weights), options)
    return np.sum(a * weights, axis, **options) / np.sum(weights, axis, **options)


def formula(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda tape, *args: function(*map(tape.recorded, args))


RULES.update({function: partial(move, function) for function in MOVES})
OTHERS: dict[Any, Callable[..., Any]] = {
    **{each: partial(move_among_zeros, each) for each in (np.pad, np.diag, np.diagflat)},
    np.tril: partial(move_among_zeros, np.tril), np.triu: partial(move_among_zeros, np.triu),
    np.append: append, np.insert: insert, np.sort: sort, np.apply_along_axis: along_axis,
    np.shape: lambda tape, a: tape.recorded(a).shape,
    np.ndim: lambda tape, a: tape.recorded(a).ndim,
    np.size: lambda tape, a, axis=None: np.size(tape.recorded(a).ids, axis),
    np.full_like: like,
    np.zeros_like: lambda tape, a, *args, **options: like(tape, a, 0, *args, **options),
    np.empty_like: lambda tape, a, *args, **options: like(tape, a, 0, *args, **options),
    np.ones_like: lambda tape, a, *args, **options: like(tape, a, 1, *args, **options),
    np.copyto: lambda tape, a, b: a.__setitem__(..., b),
    np.put_along_axis: lambda tape, a, index, b, axis: np.put_along_axis(
        a.ids, plain(index), tape.recorded(b).ids, axis
    ),
    np.fill_diagonal: lambda tape, a, b: np.fill_diagonal(a.ids, tape.recorded(b).ids),

    np.sum: partial(reduce, np.add), np.nansum: partial(reduce, np.add),
    np.max: partial(reduce, np.maximum), np.amax: partial(reduce, np.maximum),
    np.min: partial(reduce, np.minimum), np.amin: partial(reduce, np.minimum),
    np.mean: mean, np.nanmean: mean, np.average: average, np.var: variance, np.linalg.norm: norm,
    np.std: lambda *args, **options: np.sqrt(variance(*args, **options)),
    np.cumsum: cumsum, np.prod: prod, np.trace: formula(lambda a: np.diagonal(a).sum(-1)),
    ("add", "reduce"): lambda tape, a, axis=0, **options: reduce(np.add, tape, a, axis, **options),
    ("add", "at"): partial(scatter, np.add), ("subtract", "at"): partial(scatter, np.subtract),

    ("matmul", "__call__"): product, np.dot: dot, np.tensordot: tensordot, np.einsum: einsum,
    np.inner: lambda tape, a, b: tensordot(tape, a, b, (-1, -1)),
    np.vdot: formula(lambda a, b: a.ravel() @ b.ravel()),
    np.outer: formula(lambda a, b: a.reshape(-1, 1) @ b.reshape(1, -1)),
    ("multiply", "outer"): lambda tape, a, b: tensordot(tape, a, b, 0),
    np.convolve: lambda tape, a, b, mode="full": slide(tape, a, np.flip(b), mode),
    np.correlate: lambda tape, a, b, mode="valid": slide(tape, a, b, mode),

    np.clip: clip, np.where: where, np.select: select, np.piecewise: piecewise,
    np.nan_to_num: lambda tape, a, **options: np.where(
        np.isfinite(a), a, np.nan_to_num(plain(a), **options)
    ),
    ("expit", "__call__"): formula(lambda a: 1 / (1 + np.exp(-a))),
    ("reciprocal", "__call__"): formula(lambda a: 1 / a),
    ("positive", "__call__"): formula(lambda a: a * 1),
    ("fabs", "__call__"): formula(abs), ("float_power", "__call__"): formula(pow),
    ("fmax", "__call__"): formula(np.maximum), ("fmin", "__call__"): formula(np.minimum),
    ("log2", "__call__"): formula(lambda a: np.log(a) / math.log(2)),
    ("log10", "__call__"): formula(lambda a: np.log(a) / math.log(10)),
    ("cosh", "__call__"): formula(lambda a: (np.exp(a) + np.exp(-a)) / 2),
    ("sinh", "__call__"): formula(lambda a: (np.exp(a) - np.exp(-a)) / 2),
}  # fmt: skip
RULES.update(OTHERS)
