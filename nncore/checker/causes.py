"""Names the likely cause of a wrong gradient, from how it differs from the true one."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..messages import say
from .builders import Builder
from .places import lines_run, place_computing, place_matching, place_of_error
from .report import Finding
from .slopes import Target
from .spelling import resembles
from .subject import Crash, Inputs, Result

Cause = tuple[str, str]

# NumPy's complaint when a row's sum, of shape (N,), meets the (N, D) array that it came from.
LOST_AXIS = re.compile(r"broadcast together with shapes \((\d+),\d+\) \(\1,\)")


class WrongDx(Finding):
    """A finding about the numbers that `backward` returns for the first input."""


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


def missing(case: Mismatch) -> Cause | None:
    if case.claimed is None and not case.target.is_param:
        return "no_return", say("checker.backward_returns_nothing")
    if case.claimed is None or (case.target.is_param and not np.any(case.claimed)):
        return "not_written", say("checker.not_written", name=case.target.name)
    return None


def wrong_shape(case: Mismatch) -> Cause | None:
    has, wants = np.shape(case.claimed), case.target.slopes.shape
    if has == wants:
        return None
    values = {"name": case.target.name, "has": has, "wants": wants}
    if case.target.is_param:
        message = say("checker.wrong_shape_for_param", index=case.target.index, **values)
    else:
        message = say("checker.wrong_shape_for_input", **values)
    if len(has) == 2 and has[::-1] == wants and 1 not in has:
        return "transpose", f"{message} " + say("checker.transpose_hint")
    return "shape", f"{message} " + say("checker.shape_hint")


def not_finite(case: Mismatch) -> Cause | None:
    if np.isfinite(case.claimed).all():
        return None
    return "not_finite", say("checker.not_finite", name=case.target.name)


def truncated(case: Mismatch) -> Cause | None:
    if np.asarray(case.claimed).dtype.kind not in "iu":
        return None
    return "integer", say("checker.integer_gradient", name=case.target.name)


def unused(case: Mismatch) -> Cause | None:
    if case.target.slopes.values.any():
        return None
    if case.target.is_param:
        return "unused", say("checker.unused_param", name=case.target.name, index=case.target.index)
    return "unused", say("checker.unused_input", name=case.target.name)


def scaled(case: Mismatch) -> Cause | None:
    slopes, name = case.target.slopes, case.target.name
    factor = float(slopes.pick(case.claimed) @ slopes.values / (slopes.values @ slopes.values))
    if factor == 0 or not slopes.match(case.claimed / factor):
        return None
    times = f"{abs(factor):.3g}"
    if np.isclose(factor, -1, rtol=0.01):
        return "sign", say("checker.wrong_sign", name=name)
    if factor < 0:
        return "sign", say("checker.wrong_sign_and_size", name=name, times=times)
    x = case.inputs[0]
    for meaning, count in {"batch_size": len(x), "output_count": np.size(x)}.items():
        if count > 1 and np.isclose(factor, count, rtol=0.01):
            return "missing_1_over_n", say(
                f"checker.too_large_by_{meaning}", name=name, times=count
            )
        if count > 1 and np.isclose(factor, 1 / count, rtol=0.01):
            return "mean_for_sum", say(f"checker.too_small_by_{meaning}", name=name, times=count)
    if np.ndim(case.dout) == 0 and np.isclose(factor, np.shape(x)[-1], rtol=0.01):
        return "missing_1_over_n", say("checker.too_large_by_columns", name=name, times=times)
    if np.ndim(case.dout) == 0 and np.isclose(factor * np.shape(x)[-1], [1, len(x)], 0.01).any():
        return "factor", say("checker.wrong_divisor", name=name, times=times)
    return "factor", say("checker.wrong_factor", name=name, times=times)


def transposed(case: Mismatch) -> Cause | None:
    """With square weights, a missing transpose raises no error."""
    message = say("checker.hidden_transpose", name=case.target.name)
    cause = "transpose", f"{message} " + say("checker.transpose_hint")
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
    return "stale", say("checker.stale", name=case.target.name)


def ignores_dout(case: Mismatch) -> Cause | None:
    if np.ndim(case.dout) == 0:
        return None
    again = case.target.claimed(case.build().run(case.inputs, 2 * case.dout))
    if not np.array_equal(again, case.claimed):
        return None
    return "ignores_dout", say("checker.ignores_dout", name=case.target.name)


def unexplained(case: Mismatch) -> Cause:
    slopes = case.target.slopes
    claimed = slopes.pick(case.claimed)
    worst = int(np.argmax(np.abs(claimed - slopes.values) - slopes.allowed_error))
    entry = [int(i) for i in np.unravel_index(slopes.entries[worst], slopes.shape)]
    return "formula", say(
        "checker.wrong_formula",
        name=case.target.name,
        entry=entry,
        claimed=f"{claimed[worst]:.4g}",
        measured=f"{slopes.values[worst]:.4g}",
    )


TESTS = (
    missing,
    wrong_shape,
    not_finite,
    truncated,
    unused,
    stale,
    scaled,
    transposed,
    ignores_dout,
)


def explain_mismatch(case: Mismatch) -> Finding:
    causes = (test(case) for test in TESTS)
    kind, message = next(filter(None, causes), None) or unexplained(case)
    subject, target = case.build(), case.target
    cls, method = subject.cls, subject.backward_name
    lines = lines_run(cls, method, lambda: subject.run(case.inputs, case.dout))
    place = place_computing(cls, method, target.index if target.is_param else None, lines)
    if target.is_param or case.claimed is None:
        return Finding(kind, message, place)
    if target.index == 0:
        return WrongDx(kind, message, place)
    meaning = say("checker.later_input_gradient", name=target.name, number=target.index + 1)
    return Finding(kind, f"{message} {meaning}", place)


def explain_crash(cls: type, crash: Crash) -> Finding:
    place, text = place_of_error(cls, crash.method, crash.error), str(crash)
    shapes = re.findall(r"\((\d+), ?(\d+)\)", text)
    swapped = len(shapes) >= 2 and shapes[0] == shapes[1][::-1]
    bad_product = swapped or re.search("not aligned|mismatch in its core dimension", text)
    no_comma = place_matching(cls, crash.method, r"^[Ww] = self\.params$")
    if no_comma.line != no_comma.method_line and (bad_product or "'list' object" in text):
        return Finding("shape", say("checker.missing_comma", error=text), no_comma)
    if bad_product and not resembles(crash.method, "forward"):
        message = say("checker.shapes_do_not_fit", hint=say("checker.transpose_hint"), error=text)
        return Finding("transpose", message, place)
    if LOST_AXIS.search(text):
        return Finding("shape", say("checker.lost_axis", error=text), place)
    if bad_product or re.search("broadcast|reshape", text):
        return Finding("shape", say("checker.wrong_array_shape", error=text), place)
    return Finding("exception", say("checker.raises_error", error=text), place)
