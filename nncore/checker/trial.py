"""Every test, on one way of building a layer and one kind of input."""

from typing import Any

import numpy as np

from .bookkeeping import changed_arrays, cut_links, fragile_habits, piling_up, unfit_grads
from .builders import Builder
from .causes import explain_crash
from .derivatives import wrong_derivatives
from .inputs import Case
from .overflow import on_large_inputs
from .report import Finding, Report
from .subject import Crash, Inputs, Subject, gradient_from_above, is_float, required

REPEATS = 12

FORWARD_ONLY = "It is forward-only: with no backward, there is no gradient to check."
RANDOM = (
    "It is random. With its draws held fixed the gradients agree, "
    "but whether it draws and scales as it should is not checked."
)
UNREPEATABLE = (
    "It is random, or remembers earlier calls: the same input gives different outputs, "
    "so its slopes can't be measured."
)
MORE_THAN_DOUT = (
    "Its backward takes ({}), but a model hands it only dout. "
    "Save what it needs in forward, and leave updates to the optimiser."
)
HIDDEN_PARAMS = (
    "dx is right, but not all its weights were checked. "
    "Keep them as separate arrays in `self.params`, and their gradients in `self.grads`."
)


def has_backward(subject: Subject, inputs: Inputs) -> bool:
    if subject.backward is None:
        return False
    try:
        subject.run(inputs, gradient_from_above(subject.forward(inputs)))
    except Crash as crash:
        return not isinstance(crash.error, NotImplementedError)
    return True


def repeats_itself(subject: Subject, inputs: Inputs) -> bool:
    first = subject.forward(inputs)
    later = (subject.forward(inputs) for _ in range(REPEATS))
    return all(np.allclose(out, first, rtol=1e-9, atol=0, equal_nan=True) for out in later)


def draws_random_numbers(subject: Subject, inputs: Inputs) -> bool:
    subject.forward(inputs)
    after_forward = subject.dice.next_draws()
    subject.dice.rewind()
    return subject.dice.next_draws() != after_forward


def hides_params(build: Builder) -> bool:
    subject = build()
    if subject.params:
        return not all(map(subject.can_measure, subject.params))
    attributes: dict[str, Any] = getattr(subject.layer, "__dict__", {})
    return not hasattr(subject.layer, "params") and any(map(is_float, attributes.values()))


def backward_findings(build: Builder, case: Case, measurable: bool) -> list[Finding]:
    findings = unfit_grads(build())
    # With `grads` unfit, only dx can still be judged fairly.
    derivatives = wrong_derivatives(build, case) if measurable else []
    if findings:
        return findings + [each for each in derivatives if each.message.startswith("dx")]
    try:
        if changes := changed_arrays(build, case.first, backward=True):
            return changes
        findings = cut_links(build, case.first)
        piles = piling_up(build, case.first) if measurable else []
    except Crash as crash:
        return derivatives or [explain_crash(build().cls, crash)]
    # Gradients that pile up are stale too, and those behind a cut link are never written.
    explained = {"stale": piles, "not_written": findings}
    return findings + piles + [each for each in derivatives if not explained.get(each.kind)]


def run_trial(build: Builder, case: Case) -> Report:
    name, inputs = build().cls.__name__, case.first
    tried = "Tried on " + " and ".join(filter(None, (build.label, case.label))) + "."
    method = build().backward
    if method and len(needs := required(method)) > 1:
        return Report(name, "unchecked", MORE_THAN_DOUT.format(", ".join(needs)))
    backward = has_backward(build(), inputs)
    measurable = repeats_itself(build(), inputs)
    findings = changed_arrays(build, inputs, backward=False)
    if backward:
        more = backward_findings(build, case, measurable)
        findings += [each for each in more if each.kind not in {f.kind for f in findings}]
    warnings = fragile_habits(build, inputs) if backward and not findings else []
    if case.unbounded and (large := on_large_inputs(build, inputs, backward and not findings)):
        (findings if large.kind == "overflow" else warnings).append(large)
    if findings:
        return Report(name, "wrong", tried, findings, warnings)
    doubts = (
        (not backward, FORWARD_ONLY),
        (not measurable, UNREPEATABLE),
        (draws_random_numbers(build(), inputs), RANDOM),
        (hides_params(build), HIDDEN_PARAMS),
    )
    if doubt := next((reason for applies, reason in doubts if applies), None):
        return Report(name, "unchecked", doubt, [], warnings)
    return Report(name, "right", tried, [], warnings)
