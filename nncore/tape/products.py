"""Every kind of product, as one of matrices."""

import math
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .recording import Recorded, Tape


def product(tape: Tape, left: Any, right: Any) -> Any:
    """`left @ right`, with vectors made into matrices, and many rows into one matrix."""
    a, b = (tape.recorded(each).ids.copy(order="K") for each in (left, right))
    if not a.ndim or a.shape[-1:] != b.shape[-2:][:1]:
        np.matmul(a, b)  # It raises, in NumPy's own words.
    if b.ndim <= 2:
        shape = (*a.shape[:-1], *b.shape[1:])
        a, b = a.reshape(-1, a.shape[-1]), b.reshape(len(b), -1)
    else:
        stack = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
        shape = (*stack, *a.shape[-2:-1], b.shape[-1])
        a, b = (np.broadcast_to(each, stack + each.shape[-2:]) for each in np.atleast_2d(a, b))
    result = tape.add("product", np.matmul, [a, b], tape.values[a] @ tape.values[b])
    return result.moved(result.ids.reshape(shape))


def dot(tape: Tape, a: Any, b: Any) -> Any:
    a, b = tape.recorded(a), tape.recorded(b)
    if not (a.ndim and b.ndim):
        return a * b
    if a.shape[-1:] != b.shape[-2:][:1]:
        np.dot(a.ids, b.ids)  # It raises, in NumPy's own words.
    return a @ b if b.ndim <= 2 else tensordot(tape, a, b, (-1, -2))


def tensordot(tape: Tape, a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = tape.recorded(a), tape.recorded(b)
    if isinstance(axes, int):
        axes = range(-axes, 0), range(axes)
    left, right = (np.atleast_1d(each).astype(int).tolist() for each in axes)
    count = len(left)
    a, b = np.moveaxis(a, left, range(-count, 0)), np.moveaxis(b, right, range(count))
    if a.shape[a.ndim - count :] != b.shape[:count]:
        np.tensordot(a.ids, b.ids, count)  # It raises, in NumPy's own words.
    inner = math.prod(b.shape[:count])
    result = a.reshape(-1, inner) @ b.reshape(inner, -1)
    return result.reshape(a.shape[: a.ndim - count] + b.shape[count:])


def einsum(tape: Tape, formula: Any, *arrays: Any, **options: Any) -> Any:
    given, arrow, wanted = str(formula).replace(" ", "").partition("->")
    parts = list(map(tape.recorded, arrays))
    spare = "".join(c for c in ascii_uppercase if c not in given)
    counts = [a.ndim - len(term) + 3 for term, a in zip(given.split(","), parts, strict=False)]
    terms = [
        t.replace("...", spare[:n][::-1]) for t, n in zip(given.split(","), counts, strict=True)
    ]
    letters = "".join(terms)
    leading = "".join(c for c in spare[::-1] if c in letters)
    once = "".join(sorted(c for c in letters if letters.count(c) == 1 and c not in leading))
    wanted = wanted.replace("...", leading) if arrow else leading + once
    sizes = {
        pair for t, a in zip(terms, parts, strict=True) for pair in zip(t, a.shape, strict=False)
    }
    odd = any(not len(set(t)) == len(t) == a.ndim for t, a in zip(terms, parts, strict=True))
    if odd or len(sizes) != len(set(letters)) or not set(wanted) <= set(letters):
        return tape.unknown("einsum", np.einsum, (formula, *arrays), options)
    term, total = terms[0], parts[0]
    for n in range(1, len(terms)):
        term, total = contract(term, total, terms[n], parts[n], wanted + "".join(terms[n + 1 :]))
    return arranged(term, total, wanted)


def arranged(term: str, a: Any, wanted: str) -> Any:
    """With the wanted axes in order, and the others summed over."""
    others = [c for c in term if c not in wanted]
    a = a.transpose([term.index(c) for c in (*others, *wanted)])
    return a.sum(axis=tuple(range(len(others)))) if others else a


def contract(left: str, a: Recorded, right: str, b: Recorded, kept: str) -> tuple[str, Any]:
    """Two terms of an `einsum`, as a stack of products."""
    sizes = dict(zip(left + right, a.shape + b.shape, strict=True))
    stack = "".join(c for c in left if c in right and c in kept)
    inner = "".join(c for c in left if c in right and c not in kept)
    rows = "".join(c for c in left if c not in right and c in kept)
    columns = "".join(c for c in right if c not in left and c in kept)

    def matrices(term: str, array: Recorded, *groups: str) -> Any:
        shape = [math.prod(sizes[c] for c in group) for group in groups]
        return arranged(term, array, "".join(groups)).reshape(shape if stack else shape[1:])

    result = matrices(left, a, stack, rows, inner) @ matrices(right, b, stack, inner, columns)
    return stack + rows + columns, result.reshape([sizes[c] for c in stack + rows + columns])


def slide(tape: Tape, a: Any, kernel: Any, mode: str, late: bool = False) -> Any:
    """Cross-correlation. With an even kernel, "same" can keep the `late` or the early places."""
    a, kernel = tape.recorded(a), tape.recorded(kernel)
    if mode != "valid":
        full = [(n - 1, n - 1) for n in kernel.shape]
        same = [((n - 1) // 2, n // 2) if late else (n // 2, (n - 1) // 2) for n in kernel.shape]
        a = np.pad(a, full if mode == "full" else same)
    elif kernel.size > a.size:
        return np.flip(slide(tape, kernel, a, mode))
    windows = a.moved(sliding_window_view(a.ids, kernel.shape))
    return tensordot(tape, windows, kernel, kernel.ndim)
