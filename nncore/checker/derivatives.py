"""Compares what `backward` gives with the measured slopes, batch after batch."""

from dataclasses import replace
from types import MethodType
from typing import Any

from ..messages import say
from .builders import Builder
from .causes import Mismatch, explain_crash, explain_mismatch
from .inputs import Case
from .repair import find_repair
from .report import Finding
from .slopes import Target, measure_targets
from .subject import Crash, Inputs, Subject, gradient_from_above

VAGUE_KINDS = {"formula", "exception", "shape", "factor"}


def with_repair(
    findings: list[Finding], build: Builder, inputs: Inputs, dout: Any, targets: list[Target]
) -> list[Finding]:
    """If one edit mends everything, there is one slip, and it is on that line."""

    def passes(backward: Any) -> bool:
        subject = build()
        subject.backward = MethodType(backward, subject.layer)
        result = subject.run(inputs, dout)
        return all(target.is_right(result) for target in targets)

    first, subject = findings[0], build()
    repair = first.kind != "stale" and find_repair(subject.cls, subject.backward_name, passes)
    if not repair:
        return findings
    if first.kind in VAGUE_KINDS:
        kind = "shape" if first.kind == "shape" else repair.kind
        hint = say(f"checker.repair_{repair.kind}")
        first = replace(first, kind=kind, message=f"{first.message} {hint}")
    return [replace(first, place=repair.place, fix=repair.code)]


def check_batch(build: Builder, subject: Subject, inputs: Inputs) -> list[Finding]:
    dout = gradient_from_above(subject.forward(inputs))
    # Gradients that pile up are a finding of their own, and would blur this one.
    for grad in subject.grads:
        if hasattr(grad, "fill") and not any(grad is param for param in subject.params):
            grad.fill(0)
    try:
        result = subject.run(inputs, dout)
    except Crash as crash:
        targets = measure_targets(build(), inputs, dout, None)
        return with_repair([explain_crash(subject.cls, crash)], build, inputs, dout, targets)
    targets = measure_targets(build(), inputs, dout, result)
    wrong = [target for target in targets if not target.is_right(result)]
    findings = [explain_mismatch(Mismatch(build, inputs, dout, result, each)) for each in wrong]
    return with_repair(findings, build, inputs, dout, targets) if findings else []


def wrong_derivatives(build: Builder, case: Case) -> list[Finding]:
    """One layer takes all the batches, as it would in training."""
    subject = build()
    for inputs in case.batches:
        if inputs is not case.first and not accepts(build(), inputs):
            break
        if findings := check_batch(build, subject, inputs):
            return findings
    return []


def accepts(subject: Subject, inputs: Inputs) -> bool:
    try:
        subject.forward(inputs)
    except Crash:
        return False
    return True
