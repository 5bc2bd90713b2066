"""The user's `x` and `t` as the lab's data, or the spiral in their place."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nncore.arrays import Array
from nncore.axes import MAPS, NEURONS
from nncore.messages import say
from nncore.targets import as_rows

from ..data import sources
from ..data.dataset import Dataset
from ..errors import Refusal
from ..spec import DataSpec

# Holding back one of xor's four rows would make it impossible to learn.
FEWEST_ROWS_TO_SPLIT = 20


def unsuitable(message: str) -> Refusal:
    return Refusal("unfit_data", message)


def as_one_hot(rows: Array) -> Any:
    return rows.astype(int)


def as_indices(rows: Array) -> Any:
    return rows.argmax(axis=1)


@dataclass
class Samples:
    """`t` is rows, and `in_user_form` gives a copy of some in the form that the user had."""

    x: Array
    t: Array
    classified: bool
    in_user_form: Callable[[Array], Any]
    last: tuple[tuple[float, int], Dataset] | None = field(default=None, init=False)

    def dataset(self, spec: DataSpec) -> Dataset:
        key = (spec.test_share, spec.seed)
        if self.last is None or self.last[0] != key:
            self.last = key, self.divided(spec)
        return self.last[1]

    def divided(self, spec: DataSpec) -> Dataset:
        if len(self.x) < FEWEST_ROWS_TO_SPLIT:
            spec = spec.model_copy(update={"test_share": 0})
        outputs = self.t.shape[1]
        return Dataset(
            *sources.divide(spec, self.x, self.t, self.classified),
            "classification" if self.classified else "regression",
            sources.numbered("x", self.x[0].size),
            sources.class_names(outputs) if self.classified else sources.numbered("t", outputs),
            image=self.x.shape[1:] if self.x.ndim == 4 else None,
            axes=MAPS if self.x.ndim == 4 else NEURONS * (self.x.ndim - 1),
        )


class Spiral(Samples):
    def __init__(self, classes: int) -> None:
        self.classes = classes
        train = self.dataset(DataSpec()).train
        super().__init__(train.x, train.t, True, as_one_hot)

    def dataset(self, spec: DataSpec) -> Dataset:
        return sources.load(spec.model_copy(update={"name": "spiral", "classes": self.classes}))[1]


def spiral_for(inputs: int, outputs: int) -> Spiral:
    if inputs != 2 or not 2 <= outputs <= sources.MOST_GENERATED_CLASSES:
        raise unsuitable(
            say(
                "user_code.spiral_does_not_fit",
                most=sources.MOST_GENERATED_CLASSES,
                inputs=inputs,
                outputs=outputs,
            )
        )
    return Spiral(outputs)


def numbers_in(name: str, value: Any) -> Array:
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError):
        raise unsuitable(say("user_code.not_an_array", name=name)) from None
    if not array.size or not (np.abs(array) <= sources.LARGEST_INPUT).all():
        raise unsuitable(say("user_code.not_finite", name=name))
    return array


def inputs_from(x: Any) -> Array:
    inputs = numbers_in("x", x)
    if inputs.ndim < 2:
        raise unsuitable(say("user_code.inputs_not_rows", shape=inputs.shape))
    return inputs


def samples_from(x: Array, t: Any, outputs: int) -> Samples:
    targets = numbers_in("t", t)
    try:
        rows = as_rows(targets, (len(x), outputs))
    except ValueError as error:
        raise unsuitable(say("user_code.targets_do_not_fit", fault=error)) from None
    dtype, row_shape = np.asarray(t).dtype, targets.shape[1:]
    are_labels = rows.size != targets.size

    def in_user_form(some: Array) -> Any:
        values = as_indices(some) if are_labels else some
        return values.astype(dtype).reshape(len(some), *row_shape)

    one_hot = np.isin(rows, (0, 1)).all() and (rows.sum(axis=1) == 1).all()
    return Samples(x, rows, bool(outputs > 1 and one_hot), in_user_form)
