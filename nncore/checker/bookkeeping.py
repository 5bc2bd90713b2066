"""Slips in how a layer treats its arrays, which leave each formula right."""

import copy
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ..messages import say
from .builders import Builder
from .places import place_in, place_matching, place_of_error
from .report import Finding, Place
from .subject import Crash, Inputs, Subject, gradient_from_above, is_float


def same(a: Any, b: Any) -> bool:
    return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=1e-5, atol=0, equal_nan=True)


def malformed_grads(subject: Subject) -> list[Finding]:
    """What is wrong with `params` and `grads` before anything has run."""
    params, grads = subject.params, subject.grads
    place = place_matching(subject.cls, "__init__", r"grads.*=", r"params.*=")
    findings = []
    if any(isinstance(param, np.ndarray) and not is_float(param) for param in params):
        findings.append(Finding("integer", say("checker.integer_param"), place))
    if len(grads) != len(params) and (grads or not hasattr(subject.layer, "grads")):
        message = say("checker.wrong_grad_count", params=len(params), grads=len(grads))
        return [*findings, Finding("count", message, place)]
    for index, (param, grad) in enumerate(zip(params, grads, strict=False)):
        if not isinstance(grad, np.ndarray):
            continue
        if grad.shape != np.shape(param):
            message = say(
                "checker.grad_made_in_wrong_shape",
                index=index,
                has=grad.shape,
                wants=np.shape(param),
            )
            findings.append(Finding("shape", message, place))
        elif any(grad is other for other in params + grads[:index]) and not subject.is_model:
            message = say("checker.shared_grad", index=index)
            findings.append(Finding("shared", message, place))
    return findings


def rebound_grads(build: Builder, inputs: Inputs) -> list[Finding]:
    """A model gathers its layers' `grads` once, and from then on reads those same arrays."""
    subject = build()
    gathered, attributes = subject.grads, dict(getattr(subject.layer, "__dict__", {}))
    subject.run(inputs, gradient_from_above(subject.forward(inputs)))
    if isinstance(attributes.get("grads"), dict) and attributes["grads"] is subject.layer.grads:
        return []  # A dictionary is read by name at each update.
    for index, grad in enumerate(subject.grads):
        before = gathered[index] if index < len(gathered) else None
        # `self.dW` may be another name for the array in `grads`.
        aliases = {
            name: getattr(subject.layer, name) for name in attributes if attributes[name] is grad
        }
        for name, now in {f"grads[{index}]": grad, **aliases}.items():
            if isinstance(now, np.ndarray) and not np.may_share_memory(now, before):
                message = say("checker.rebound", name=name)
                patterns = (
                    rf"{re.escape(name)}(,.*)? = ",
                    r"grads(\[:\])? = ",
                    r"grads\.",
                    r"^self\.\w+ = ",
                )
                place = place_matching(subject.cls, subject.backward_name, *patterns)
                return [Finding("rebound", message, place)]
    return []


def accumulating_grads(build: Builder, inputs: Inputs) -> list[Finding]:
    subject = build()
    dout = gradient_from_above(subject.forward(inputs))
    first, second = subject.run(inputs, dout).grads, subject.run(inputs, dout).grads
    for index, grad in enumerate(second):
        if index >= len(first) or (grad is not None and not same(grad, first[index])):
            patterns = rf"grads\[{index}\].*\+", r"[-+]= ", r"add(\.at)?\(|append"
            place = place_matching(subject.cls, subject.backward_name, *patterns)
            return [Finding("piles_up", say("checker.piles_up", index=index), place)]
    return []


def place_of_write(subject: Subject, method: str, array: Any, action: Callable[[], Any]) -> Place:
    """Once the array is read-only, the line that writes to it raises."""
    array.flags.writeable = False
    try:
        action()
    except Crash as crash:
        return place_of_error(subject.cls, crash.method, crash.error)
    return place_in(subject.cls, method)


def changed_arrays(build: Builder, inputs: Inputs, backward: bool) -> list[Finding]:
    """Inputs and parameters that `forward` changes, or, with `backward`, that either changes."""

    def prepare() -> tuple[Subject, list[Any], Callable[[], None]]:
        subject, handed = build(), copy.deepcopy(inputs)

        def action() -> None:
            out = subject.forward_on(handed)
            if backward:
                subject.backward_on(gradient_from_above(out))

        return subject, [*handed, *subject.params], action

    subject, arrays, action = prepare()
    before = copy.deepcopy(arrays)
    action()
    for index, array in enumerate(arrays):
        if isinstance(array, np.ndarray) and not same(array, before[index]):
            fresh, fresh_arrays, again = prepare()
            method = subject.backward_name if backward else subject.forward_name
            place = place_of_write(fresh, method, fresh_arrays[index], again)
            if index >= len(inputs):
                message = say("checker.changed_params", index=index - len(inputs))
                return [Finding("changed_params", message, place)]
            return [Finding("changed_input", say("checker.changed_input"), place)]
    return []


def habit_warnings(build: Builder, inputs: Inputs) -> list[Finding]:
    """Habits that do no harm in a plain chain of layers, and so only earn a warning."""
    subject, warnings = build(), []
    cls, method = subject.cls, subject.backward_name
    if not hasattr(subject.layer, "params") or not hasattr(subject.layer, "grads"):
        message = say("checker.no_lists")
        warnings.append(Finding("no_lists", message, place_in(cls, subject.forward_name)))
    dout = gradient_from_above(subject.forward(inputs))
    handed = copy.copy(dout)
    first = subject.backward_on(handed)
    if not same(handed, dout):
        subject.forward(inputs)
        place = place_of_write(subject, method, dout, lambda: subject.backward_on(dout))
        return [*warnings, Finding("changed_dout", say("checker.changed_dout"), place)]
    try:
        repeats = first.dxs[0] is None or same(first.dxs[0], subject.backward_on(handed).dxs[0])
    except Crash:
        repeats = True  # It lets go of what forward saved, and says so.
    if not repeats:
        message = say("checker.changed_saved_state")
        warnings.append(Finding("spends_its_state", message, place_in(cls, method)))
    return warnings
