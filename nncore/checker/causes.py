"""Names the likely cause of a wrong gradient, from how it differs from the true one."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from .builders import Builder
from .places import lines_run, place_computing, place_matching, place_of_error
from .report import Finding
from .slopes import Target
from .spelling import resembles
from .subject import Crash, Inputs, Result

Cause = tuple[str, str]

TRANSPOSE = "A transpose is likely missing or misplaced: for x·W, dx = dout·Wᵀ and dW = xᵀ·dout."
# NumPy's complaint when a row's sum, of shape (N,), meets the (N, D) array that it came from.
LOST_AXIS = re.compile(r"broadcast together with shapes \((\d+),\d+\) \(\1,\)")


@dataclass(frozen=True)
class Mismatch:
    """A gradient that is wrong, with what is needed to try the layer again."""

    build: Builder
    inputs: Inputs
    dout: Any
    result: Result
    target: Target

    @property
    def claimed(self) -> Any:
        return self.target.claimed(self.result)


def absent(case: Mismatch) -> Cause | None:
    if case.claimed is None and not case.target.is_param:
        return "no_return", "It returns nothing, so the layer before gets no gradient. Return dx."
    if case.claimed is None or (case.target.is_param and not np.any(case.claimed)):
        name = case.target.name
        return (
            "not_written",
            f"{name} is never filled in. Write into it, with `self.{name}[...] =`.",
        )
    return None


def wrong_shape(case: Mismatch) -> Cause | None:
    has, wants = np.shape(case.claimed), case.target.slopes.shape
    if has == wants:
        return None
    owner = f"params[{case.target.index}]" if case.target.is_param else "the input"
    message = f"{case.target.name} has the wrong shape: {has}, where {owner} has {wants}."
    if len(has) == 2 and has[::-1] == wants and 1 not in has:
        return "transpose", f"{message} {TRANSPOSE}"
    return "shape", f"{message} A gradient has the shape of the array that it belongs to."


def not_finite(case: Mismatch) -> Cause | None:
    if np.isfinite(case.claimed).all():
        return None
    return "not_finite", f"{case.target.name} holds NaN or infinity. Look for a division by zero."


def truncated(case: Mismatch) -> Cause | None:
    if np.asarray(case.claimed).dtype.kind not in "iu":
        return None
    return "integer", f"{case.target.name} holds integers, so its fractions are lost. Use floats."


def flat(case: Mismatch) -> Cause | None:
    if case.target.slopes.values.any():
        return None
    owner = f"params[{case.target.index}]" if case.target.is_param else "its input"
    return "unused", (
        f"{case.target.name} is not zero, yet the output does not move when {owner} does. "
        "Does forward round it, or use a copy of it?"
    )


def scaled(case: Mismatch) -> Cause | None:
    slopes, name = case.target.slopes, case.target.name
    factor = float(slopes.pick(case.claimed) @ slopes.values / (slopes.values @ slopes.values))
    if factor == 0 or not slopes.match(case.claimed / factor):
        return None
    if factor < 0:
        size = "" if np.isclose(factor, -1, rtol=0.01) else f" and is {-factor:.3g} times the size"
        return "sign", f"{name} has the wrong sign{size}, so an update would climb the loss."
    x = case.inputs[0]
    for count, meaning in (
        (len(x), "the batch size"),
        (np.size(x), "the number of outputs in all"),
    ):
        if count > 1 and np.isclose(factor, count, rtol=0.01):
            return "missing_1_over_n", (
                f"{name} is {count} times too large, and {count} is {meaning}: a missing 1/N. "
                "Where forward takes a mean, backward divides by the same count."
            )
        if count > 1 and np.isclose(factor, 1 / count, rtol=0.01):
            return "mean_for_sum", (
                f"{name} is {count} times too small, and {count} is {meaning}: a mean where a sum "
                "belongs. Divide by N once, in the loss, and only if its forward does too."
            )
    if np.ndim(case.dout) == 0 and np.isclose(factor, np.shape(x)[-1], rtol=0.01):
        return "missing_1_over_n", (
            f"{name} is {factor:.3g} times too large, which is the number of columns: forward's "
            "mean is over every entry, so the 1/N must count them all."
        )
    cure = "A constant factor is off."
    if np.ndim(case.dout) == 0 and np.isclose(factor * np.shape(x)[-1], [1, len(x)], 0.01).any():
        cure = "It divides by a count of columns or entries, where the batch size belongs."
    return "factor", f"{name} is {factor:.3g} times the true gradient. {cure}"


def transposed(case: Mismatch) -> Cause | None:
    """With square weights, a missing transpose raises no error."""
    cause = "transpose", f"{case.target.name} is wrong, and square weights hide why. {TRANSPOSE}"
    if case.target.slopes.match(np.transpose(case.claimed)):
        return cause
    for index, param in enumerate(case.build().params):
        if np.ndim(param) == 2 and len(param) == len(param.T):
            subject = case.build()
            subject.forward(case.inputs)
            subject.params[index][...] = subject.params[index].T.copy()
            if case.target.is_right(subject.backward_on(np.copy(case.dout))):
                return cause
    return None


def stale(case: Mismatch) -> Cause | None:
    if not case.target.is_right(case.build().run(case.inputs, case.dout)):
        return None
    return "stale", (
        f"{case.target.name} is right for a first batch, but not for the next. "
        "Something saved from an earlier batch is still in use."
    )


def ignores_dout(case: Mismatch) -> Cause | None:
    if np.ndim(case.dout) == 0:
        return None
    again = case.target.claimed(case.build().run(case.inputs, 2 * case.dout))
    if not np.array_equal(again, case.claimed):
        return None
    return "ignores_dout", (
        f"{case.target.name} does not depend on dout. "
        "The chain rule multiplies this layer's slope by the gradient that came back."
    )


def unexplained(case: Mismatch) -> Cause:
    slopes = case.target.slopes
    claimed = slopes.pick(case.claimed)
    worst = int(np.argmax(np.abs(claimed - slopes.values) - slopes.slack))
    entry = [int(i) for i in np.unravel_index(slopes.entries[worst], slopes.shape)]
    return "formula", (
        f"{case.target.name} is not the slope of forward: at {entry} it is {claimed[worst]:.4g}, "
        f"but nudging that number gives {slopes.values[worst]:.4g}."
    )


TESTS = (absent, wrong_shape, not_finite, truncated, flat, stale, scaled, transposed, ignores_dout)


def explain_mismatch(case: Mismatch) -> Finding:
    causes = (test(case) for test in TESTS)
    kind, message = next(filter(None, causes), None) or unexplained(case)
    subject, target = case.build(), case.target
    cls, method = subject.cls, subject.backward_name
    lines = lines_run(cls, method, lambda: subject.run(case.inputs, case.dout))
    place = place_computing(cls, method, target.index if target.is_param else None, lines)
    return Finding(kind, message, place)


def explain_crash(cls: type, crash: Crash) -> Finding:
    place, text = place_of_error(cls, crash.method, crash.error), str(crash)
    shapes = re.findall(r"\((\d+), ?(\d+)\)", text)
    swapped = len(shapes) >= 2 and shapes[0] == shapes[1][::-1]
    bad_product = swapped or re.search("not aligned|mismatch in its core dimension", text)
    no_comma = place_matching(cls, crash.method, r"^[Ww] = self\.params$")
    if no_comma.line != no_comma.method_line and (bad_product or "'list' object" in text):
        message = "This takes the whole list, not the array in it. Add a comma: `W, = self.params`."
        return Finding("shape", f"{message} ({text})", no_comma)
    if bad_product and not resembles(crash.method, "forward"):
        return Finding("transpose", f"The shapes don't fit. {TRANSPOSE} ({text})", place)
    if bad_product or re.search("broadcast|reshape", text):
        hint = " A sum or a maximum may need keepdims=True." if LOST_AXIS.search(text) else ""
        return Finding("shape", f"An array has the wrong shape.{hint} ({text})", place)
    return Finding("exception", f"It raises {text}.", place)
