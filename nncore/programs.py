"""Recording a model's passes and an optimiser's rule, once for each shape, to replay them.

Only nncore's own classes are recorded. Anyone else's may count its calls or draw from `np.random`,
which a tape can't see, so it simply runs. So does whatever the tape can't follow, or is so large
that a replay would gain nothing.
"""

import copy
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from .arrays import Array
from .model import Model
from .optimizer_memory import GivenMemory
from .optimizers import Optimizer
from .penalty import with_penalty
from .tape import NoRule, Recorded, Tape
from .tape.program import Program, program_of

# Recording takes some 30 bytes a number, and on arrays this large a replay saves little.
MOST_NUMBERS = 600_000
MOST_PROGRAMS = 256
Shapes = Mapping[str, tuple[int, ...]]
Inputs = dict[str, Any]

PROGRAMS: dict[Hashable, Program | None] = {}


@cache
def constants_of(kind: type) -> list[str]:
    names = (name for base in kind.__mro__[:-1] for name in vars(base))
    return [name for name in names if type(getattr(kind, name)) in (int, float)]


def settings_of(parts: Iterable[object]) -> Hashable | None:
    """Every number that a recording of these would freeze, or None if one of them isn't ours."""
    found: list[object] = []
    for part in parts:
        kind: Any = type(part)
        if not kind.__module__.startswith("nncore."):
            return None
        found += kind, *[getattr(part, name) for name in constants_of(kind)]
        for name, value in vars(part).items():
            if isinstance(value, int | float) and name not in ("lr", "training"):
                found += name, value
            elif callable(value):
                return None
    return tuple(found)


def recorded(
    settings: Hashable | None, shapes: Shapes, run: Callable[[Tape, Inputs], Mapping[str, Recorded]]
) -> Program | None:
    """`run` is given a recorded array of each shape, and gives the outputs."""
    if settings is None:
        return None
    key = (run.__code__, settings, *shapes.items())
    if key not in PROGRAMS:
        if len(PROGRAMS) >= MOST_PROGRAMS:
            PROGRAMS.clear()
        tape = Tape(MOST_NUMBERS)
        try:
            inputs = {name: tape.input(np.zeros(shape)) for name, shape in shapes.items()}
            made = dict(zip(inputs, tape.operations, strict=True))
            with np.errstate(all="ignore"):
                program = program_of(tape, made, run(tape, inputs))
        except NoRule:
            program = None
        PROGRAMS[key] = program
    return PROGRAMS.get(key)


def model_program(
    model: Model, x: Array, t: Array, use: Callable[[Model, Any, Any, Tape], Inputs], mode: Hashable
) -> Program | None:
    """`use` is given a copy of the model on the tape, x, t and the tape, and gives outputs."""

    def run(tape: Tape, inputs: Inputs) -> Inputs:
        flats = {key: inputs[key] for key in ("params", "grads", "running")}
        shares: Any = tape.recorded(model.flat_shares)
        twin = model.copy_over(**flats, shares=shares)
        twin.draw_from(tape)
        return flats | use(twin, inputs["x"], inputs["t"], tape)

    ours = settings_of([model, model.loss_layer, *model.members])
    shapes = {"x": x.shape, "t": t.shape, "running": model.flat_running.shape}
    shapes["params"] = shapes["grads"] = model.flat.shape
    return recorded(ours and (ours, model.structure, mode), shapes, run)


def pass_program(model: Model, x: Array, t: Array) -> Program | None:
    """From `params`, `running`, `x` and `t` to `grads` and the next `running`."""

    def use(twin: Model, x: Array, t: Array, tape: Tape) -> Inputs:
        twin.forward(x, t)
        twin.backward()
        return {}

    return model_program(model, x, t, use, "pass")


def evaluation_program(model: Model, x: Array, t: Array, training: bool) -> Program | None:
    """From the same to `scores` and `losses`."""

    def use(twin: Model, x: Array, t: Array, tape: Any) -> Inputs:
        scores, losses = twin.evaluate(x, t, tape if training else None)
        return {"scores": scores, "losses": losses}

    return model_program(model, x, t, use, training)


def apply_rule(optimizer: Optimizer, arrays: Inputs) -> None:
    """One update of `params`. The other arrays are `grads`, `lr`, `count`, the optimiser's slots,
    and `l1` and `l2` for each parameter, if there is such a penalty.
    """
    own = optimizer.lr, optimizer.memory
    optimizer.lr = arrays["lr"]
    optimizer.memory = GivenMemory([arrays[slot] for slot in optimizer.slots], arrays["count"])
    w = arrays["params"]
    try:
        optimizer.update(
            [w], [with_penalty(arrays["grads"], w, arrays.get("l1"), arrays.get("l2"))]
        )
    finally:
        optimizer.lr, optimizer.memory = own


def rule_program(optimizer: Optimizer, shapes: Shapes) -> Program | None:
    def run(tape: Tape, inputs: Inputs) -> Inputs:
        apply_rule(copy.copy(optimizer), inputs)
        return {name: inputs[name] for name in ("params", "count", *optimizer.slots)}

    return recorded(settings_of([optimizer]), shapes, run)
