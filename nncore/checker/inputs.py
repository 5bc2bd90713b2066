"""Inputs that a layer might take, the likeliest first. No two axes have the same length."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Literal

import numpy as np

from .subject import Crash, Inputs, Subject, positional

TARGET = re.compile(r"t|ts|y|y_true|targets?|labels?")
FLAG = re.compile(r".*(train|flg|flag).*")

CaseKind = Literal["plain", "class_indices", "one_hot", "binary", "second_input", "given"]


@dataclass(frozen=True)
class Case:
    """A first batch, and perhaps a second with another size and a wider range.

    `kind` tells what goes with x, or that the user gave it. `label` describes x in symbols.
    """

    batches: list[Inputs]
    kind: CaseKind
    label: str
    unbounded: bool = False

    @property
    def first(self) -> Inputs:
        return self.batches[0]

    @property
    def has_targets(self) -> bool:
        return self.kind in ("class_indices", "one_hot", "binary")


def spread_values(shape: tuple[int, ...], reach: float) -> Any:
    """Evenly spread over ±reach, in a shuffled order, so that every branch is met."""
    size = int(np.prod(shape))
    rng = np.random.default_rng(size)
    spread = (rng.permutation(size) + rng.uniform(0.2, 0.8, size)) / size
    return (reach * (2 * spread - 1)).reshape(shape)


def probabilities(x: Any) -> Any:
    odds = np.exp(x / np.abs(x).max())
    return odds / odds.sum(axis=1, keepdims=True) if x[0].size > 1 else odds / (1 + odds)


def labels(rows: int, classes: int) -> Any:
    """Some labels repeat, which a lookup's `backward` must add up."""
    return np.array([1, 0, 2, 1, 1, 0, 2, 3, 1, 0, 2])[:rows] % classes


def batch_sizes(subject: Subject) -> list[int]:
    taken = {length for param in subject.params for length in np.shape(param)}
    return ([rows for rows in (5, 7, 9, 11) if rows not in taken] + [5, 7])[:2]


def widths(subject: Subject) -> list[int]:
    first = np.shape(subject.params[0])[:2] if subject.params else ()
    # A width of 1 comes last, since it broadcasts with anything.
    return sorted(dict.fromkeys([*first, 3, 2, 4]), key=lambda width: width == 1)


def x_choices(subject: Subject, reach: float) -> Iterator[list[Any]]:
    small, large = batch_sizes(subject)

    def both(*shape: int) -> list[Any]:
        """−1 stands for the batch size."""
        sized = [tuple(rows if n == -1 else n for n in shape) for rows in (small, large)]
        return [spread_values(sized[0], 2), spread_values(sized[1], reach)]

    for width in widths(subject):
        yield both(-1, width)
    if subject.params and np.ndim(subject.params[0]) == 2:
        rows, columns = np.shape(subject.params[0])
        yield both(columns, -1)
        yield [labels(small, rows), labels(large, rows)]
    for width in widths(subject):
        yield both(-1, 2, width)
        yield both(-1, width, 6, 6)


def with_targets(subject: Subject) -> Iterator[tuple[list[Inputs], CaseKind]]:
    # Wide scores would measure the small number that many add inside their logarithm.
    for xs in x_choices(subject, reach=2.5):
        classes = np.shape(subject.params[-1] if subject.params else xs[0])[-1:] or (1,)
        ts = [labels(len(x), classes[0]) for x in xs]
        yield list(zip(xs, ts, strict=True)), "class_indices"
        yield [(x, np.eye(*classes)[t]) for x, t in zip(xs, ts, strict=True)], "one_hot"
        if xs[0].shape[1:] == (3,) and not subject.params:
            yield [(x[:, 0].copy(), labels(len(x), 2)) for x in xs], "binary"
            yield [(x[:, :1].copy(), labels(len(x), 2)[:, None]) for x in xs], "binary"
            yield [(x, spread_values(x.shape, 1)[::-1].copy()) for x in xs], "second_input"


def without_targets(subject: Subject) -> Iterator[tuple[list[Inputs], CaseKind]]:
    for xs in x_choices(subject, reach=8):
        yield [(x,) for x in xs], "plain"


def takes_targets(subject: Subject) -> bool:
    forward = getattr(subject.layer, subject.forward_name)
    names = [p.name for p in positional(forward)]
    if len(names) < 2 or FLAG.fullmatch(names[1]):
        return False
    return len(subject.arguments) >= 2 or bool(TARGET.fullmatch(names[1]))


def needs_probabilities(subject: Subject, inputs: Inputs) -> bool:
    """True of a logarithm, and of a loss that clips away whatever is negative."""
    x, *rest = inputs
    if x.dtype.kind != "f" or subject.is_model:
        return False
    try:
        out = subject.forward(inputs)
        if not np.isfinite(out).all():
            return True
        low, lower = (subject.forward((-k * np.abs(x) - 0.1, *rest)) for k in (1, 2))
    except (Crash, TypeError, ValueError):
        return False
    return bool(rest) and np.ndim(out) == 0 and bool(low == lower)


def training_flags(subject: Subject) -> list[bool]:
    """True for each `train_flg` that follows the inputs, since only training calls `backward`."""
    names = [p.name for p in positional(getattr(subject.layer, subject.forward_name))]
    return [True for _ in takewhile(FLAG.fullmatch, names[1 + takes_targets(subject) :])]


def cases_for(subject: Subject) -> Iterator[Case]:
    flags = training_flags(subject)
    choices = with_targets if takes_targets(subject) else without_targets
    for batches, kind in choices(subject):
        batches = [(*inputs, *flags) for inputs in batches]
        x = batches[0][0]
        label = f"x {x.shape}"
        if needs_probabilities(subject, batches[0]):
            squeezed = [(probabilities(x), *rest) for x, *rest in batches]
            yield Case(squeezed, kind, f"0 < x < 1, {label}")
        else:
            yield Case(batches, kind, label, unbounded=x.dtype.kind == "f" and not subject.is_model)


def given_case(inputs: Inputs) -> Case:
    arrays = tuple(np.array(each) if isinstance(each, list) else each for each in inputs)
    return Case([arrays], "given", f"x {np.shape(arrays[0])}")
