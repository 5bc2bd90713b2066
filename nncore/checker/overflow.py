"""Tries a layer on large inputs, such as a high learning rate soon produces."""

import traceback
from typing import Any

import numpy as np

from ..messages import say
from .builders import Builder
from .places import place_in, place_of_error, place_on_stack
from .report import Finding
from .subject import Crash, Inputs, Subject, gradient_from_above

LARGE = 1000.0


def is_finite(*values: Any) -> bool:
    return all(np.isfinite(value).all() for value in values if value is not None)


def large_inputs(x: Any) -> list[Any]:
    """All high, all low, rows far apart, and columns far apart."""
    by_row = np.where(np.arange(len(x)) % 2, LARGE, 0).reshape(-1, *[1] * (x.ndim - 1))
    return [x + LARGE, x - LARGE, x + by_row, x * LARGE / 2]


def grows_exponentially(subject: Subject, inputs: Inputs) -> bool:
    """exp(1000) is too large however it is written."""
    x, *rest = inputs
    try:
        outs = [subject.forward((x + shift, *rest)) for shift in (-40, 40)]
    except Crash:
        return False
    return any(1e12 < np.abs(out).max() < np.inf for out in outs)


def try_large(subject: Subject, inputs: Inputs, backward: bool) -> Finding | None:
    events: dict[str, traceback.StackSummary] = {}

    def record(event: str, _flag: int) -> None:
        events.setdefault(event, traceback.extract_stack(limit=4))

    method = subject.forward_name
    try:
        with np.errstate(all="call", under="ignore", call=record):
            out = subject.forward(inputs)
            if is_finite(out):
                events.clear()
                method = subject.backward_name
                result = subject.backward_on(gradient_from_above(out)) if backward else None
                if result is None or is_finite(*result.dxs, *result.grads):
                    return None
    except Crash as crash:
        if not isinstance(crash.error, OverflowError | FloatingPointError):
            return None  # A layer is free to refuse such inputs.
        place = place_of_error(subject.cls, method, crash.error)
        return Finding("overflow", say("checker.overflow"), place)
    if stack := events.get("divide by zero"):
        place = place_on_stack(subject.cls, method, stack)
        return Finding("log_of_zero", say("checker.infinite_logarithm"), place)
    first = next(iter(events.values()), None)
    place = place_on_stack(subject.cls, method, first) if first else place_in(subject.cls, method)
    return Finding("overflow", say("checker.overflow"), place)


def on_large_inputs(build: Builder, inputs: Inputs, backward: bool) -> Finding | None:
    """Overflow that ends in the right limit, as in 1 / (1 + exp(−x)), is no fault."""
    if grows_exponentially(build(), inputs):
        return None
    x, *rest = inputs
    found = [try_large(build(), (large, *rest), backward) for large in large_inputs(x)]
    return min(filter(None, found), key=lambda each: each.kind != "overflow", default=None)
