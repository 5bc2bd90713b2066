"""Every test, on one way of building a layer and one kind of input."""

from typing import Any

import numpy as np

from ..messages import say
from .bookkeeping import (
    accumulating_grads,
    changed_arrays,
    habit_warnings,
    malformed_grads,
    rebound_grads,
)
from .builders import Builder
from .causes import WrongDx, explain_crash
from .derivatives import wrong_derivatives
from .inputs import Case
from .overflow import on_large_inputs
from .report import Finding, Report
from .subject import Crash, Inputs, Subject, gradient_from_above, is_float, required

REPEATS = 12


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
    after_forward = subject.random_sources.next_draws()
    subject.random_sources.rewind()
    return subject.random_sources.next_draws() != after_forward


def hides_params(build: Builder) -> bool:
    subject = build()
    if subject.params:
        return not all(map(subject.can_measure, subject.params))
    attributes: dict[str, Any] = getattr(subject.layer, "__dict__", {})
    return not hasattr(subject.layer, "params") and any(map(is_float, attributes.values()))


def backward_findings(build: Builder, case: Case, measurable: bool) -> list[Finding]:
    findings = malformed_grads(build())
    # With `grads` malformed, only dx can still be judged fairly.
    derivatives = wrong_derivatives(build, case) if measurable else []
    if findings:
        return findings + [each for each in derivatives if isinstance(each, WrongDx)]
    try:
        if changes := changed_arrays(build, case.first, backward=True):
            return changes
        findings = rebound_grads(build, case.first)
        piles = accumulating_grads(build, case.first) if measurable else []
    except Crash as crash:
        return derivatives or [explain_crash(build().cls, crash)]
    # Gradients that pile up are stale too, and those behind a cut link are never written.
    explained = {"stale": piles, "not_written": findings}
    return findings + piles + [each for each in derivatives if not explained.get(each.kind)]


def run_trial(build: Builder, case: Case) -> Report:
    name, inputs = build().cls.__name__, case.first
    tried = say(f"checker.tried_{build.kind}_{case.kind}", params=build.label, x=case.label)
    method = build().backward
    if method and len(needs := required(method)) > 1:
        return Report(
            name, "unchecked", say("checker.backward_needs_more", arguments=", ".join(needs))
        )
    backward = has_backward(build(), inputs)
    measurable = repeats_itself(build(), inputs)
    findings = changed_arrays(build, inputs, backward=False)
    if backward:
        more = backward_findings(build, case, measurable)
        findings += [each for each in more if each.kind not in {f.kind for f in findings}]
    warnings = habit_warnings(build, inputs) if backward and not findings else []
    if case.unbounded and (large := on_large_inputs(build, inputs, backward and not findings)):
        (findings if large.kind == "overflow" else warnings).append(large)
    if findings:
        return Report(name, "wrong", tried, findings, warnings)
    doubts = (
        (not backward, say("checker.forward_only")),
        (not measurable, say("checker.unrepeatable")),
        (draws_random_numbers(build(), inputs), say("checker.random")),
        (hides_params(build), say("checker.hidden_params")),
    )
    if doubt := next((reason for applies, reason in doubts if applies), None):
        return Report(name, "unchecked", doubt, [], warnings)
    return Report(name, "right", tried, [], warnings)
