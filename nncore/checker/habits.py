"""Slips in how a part treats its arrays, which leave each formula right."""

import copy
import re
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..messages import say
from .holdings import is_float, numbers_in
from .passes import Crash, Pass, Setup, equal
from .places import lines_of_error, place_in, place_matching, users_lines
from .report import Finding, Place
from .trial import Trial

LARGE = 1000.0
ZEROING = re.compile(r"(zero|clear|reset|clean)_?grad|def (update|step|reset|zero)", re.IGNORECASE)


def malformed_lists(setup: Setup) -> Iterator[Finding]:
    """What is wrong with `params` and `grads` before anything has run."""
    params, grads = (getattr(setup.layer, name, None) for name in ("params", "grads"))
    if not (isinstance(params, list | tuple) and isinstance(grads, list | tuple)):
        return
    place = place_matching(setup.part, "__init__", r"grads.*=", r"params.*=")
    is_model = hasattr(setup.layer, "layers")
    if any(isinstance(param, np.ndarray) and not is_float(param) for param in params):
        yield Finding("integer", say("checker.integer_param"), place)
    if grads and len(grads) != len(params):
        message = say("checker.wrong_grad_count", params=len(params), grads=len(grads))
        yield Finding("count", message, place)
        return
    for index, (param, grad) in enumerate(zip(params, grads, strict=False)):
        if isinstance(grad, np.ndarray) and grad.shape != np.shape(param):
            shapes = {"has": grad.shape, "wants": np.shape(param)}
            yield Finding(
                "shape", say("checker.grad_made_in_wrong_shape", index=index, **shapes), place
            )
        elif is_float(grad) and not is_model and any(grad is a for a in (*params, *grads[:index])):
            yield Finding("shared", say("checker.shared_grad", index=index), place)


def rebound_grads(done: Pass) -> Iterator[Finding]:
    """A model gathers its layers' `grads` once, and from then on reads those same arrays."""
    setup, now = done.setup, numbers_in(done.world)
    gathered = [a for path, a in done.arrays.items() if re.fullmatch(r"self\.grads\[\d+\]", path)]
    for path, before in done.arrays.items():
        if any(before is each for each in gathered) and not np.may_share_memory(
            before, now.get(path)
        ):
            name = path.removeprefix("self.")
            patterns = rf"{re.escape(name)}(,.*)? = ", r"grads(\[:\])? = "
            place = place_matching(setup.part, str(setup.part.backward), *patterns)
            yield Finding("rebound", say("checker.rebound", name=name), place)
            return


def place_of_write(setup: Setup, path: str) -> Place:
    """Once the array is read-only, the line that writes to it raises."""
    again = Pass(setup)
    again.arrays[path].flags.writeable = False
    try:
        again.forward().backward()
    except Crash as crash:
        return place_in(setup.part, crash.method, next(iter(lines_of_error(crash.error)), None))
    return place_in(setup.part, setup.part.forward)


def changed_arrays(done: Pass) -> Iterator[Finding]:
    for path, array in done.arrays.items():
        if isinstance(array, np.ndarray) and not equal(array, done.start[path]):
            if path in done.setup.inputs:
                yield Finding(
                    "changed_input", say("checker.changed_input"), place_of_write(done.setup, path)
                )
                return
            if done.setup.has_lists and path.startswith("self.params["):
                message = say("checker.changed_params", name=path.removeprefix("self."))
                yield Finding("changed_params", message, place_of_write(done.setup, path))
                return


def left_from_earlier(trial: Trial) -> Iterator[Finding]:
    """One layer takes a second batch, as in training, and should do as a fresh one does."""
    setup, part = trial.setup, trial.setup.part
    if any(claim.is_update for claim in trial.claims) or not part.backward:
        return
    second = replace(setup, inputs=setup.later or setup.inputs)
    try:
        fresh = Pass(second).forward().backward()
    except Crash:
        return
    try:
        used = Pass(second, layer=Pass(setup).forward().backward().world["self"]).forward()
        if not used.gives(fresh.outputs):
            return
        used.backward()
    except Crash as crash:
        if crash.method == part.backward:
            place = place_in(part, crash.method, next(iter(lines_of_error(crash.error)), None))
            yield Finding("stale", say("checker.stale", name=trial.claims[0].name), place)
        return
    for claim in (each for each in trial.claims if each.at):
        path = claim.at[0]
        alone, after = ((each.end | each.returned).get(path, 0) for each in (fresh, used))
        if np.shape(alone) == np.shape(after) and np.allclose(after, alone):
            continue
        if not claim.is_weight:
            yield Finding(
                "stale", say("checker.stale", name=claim.name), place_in(part, part.forward)
            )
        elif not ZEROING.search(trial.code.text):
            patterns = rf"{re.escape(path)}.*\+", r"[-+]= ", r"add(\.at)?\("
            message = say("checker.piles_up", name=path.removeprefix("self."))
            yield Finding("piles_up", message, place_matching(part, part.backward, *patterns))
        return


def harmless_habits(done: Pass) -> Iterator[Finding]:
    """They do no harm in a plain chain of layers."""
    setup, method = done.setup, str(done.setup.part.backward)
    for name, dout in zip(done.handed, done.douts, strict=False):
        if setup.handed[name] == "dout" and not equal(done.handed[name], dout):
            place = place_matching(setup.part, method, rf"\b{name}(\[.*\] *[-+*/]?=| *[-+*/]=)")
            yield Finding("changed_dout", say("checker.changed_dout"), place)
            return
    with suppress(Crash):  # It may let go of what forward saved, and say so.
        again = copy.deepcopy(done).backward().returned
        if setup.is_plain and not all(map(equal, again.values(), done.returned.values())):
            message = say("checker.changed_saved_state")
            yield Finding("spends_its_state", message, place_in(setup.part, method))


def on_large_inputs(setup: Setup, backward: bool) -> Iterator[Finding]:
    """Overflow that ends in the right limit, as in 1 / (1 + exp(−x)), is no fault."""
    x, events = setup.x, dict[str, Any]()

    def record(event: str, _flag: int) -> None:
        events.setdefault(event, users_lines(traceback.extract_stack(limit=4)))

    with suppress(Crash):  # A layer is free to refuse such inputs.
        outs = (Pass(setup.with_x(x + shift)).forward().outputs[0] for shift in (-40, 40))
        if any(1e12 < np.abs(out).max() < np.inf for out in outs):
            return  # exp(1000) is too large however it is written.
        by_row = np.where(np.arange(len(x)) % 2, LARGE, 0).reshape(-1, *[1] * (x.ndim - 1))
        for large in (x + LARGE, x - LARGE, x + by_row, x * LARGE / 2):
            events.clear()
            with np.errstate(all="call", under="ignore", call=record):
                done, method = Pass(setup.with_x(large)).forward(), setup.part.forward
                if done.is_finite:
                    events.clear()
                    method, results = (
                        str(setup.part.backward),
                        done.backward().returned if backward else {},
                    )
                    if all(np.isfinite(each).all() for each in results.values()):
                        continue
            kind = "log_of_zero" if "divide by zero" in events else "overflow"
            lines: Any = events.get("divide by zero") or next(iter(events.values()), [])
            yield Finding(
                kind, say(f"checker.{kind}"), place_in(setup.part, method, next(iter(lines), None))
            )
