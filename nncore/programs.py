"""Recording a model's passes and an optimiser's rule, once for each shape, to replay them.

Only nncore's own code is recorded. Anyone else's may count its calls or draw from `np.random`,
which a tape can't see, so it simply runs. So does whatever the tape can't follow, or is too large
to record. None of this depends on what has run before, as a replay's last bits are its own.
"""

import copy
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from .arrays import Array
from .model import Model
from .optimizer_memory import GivenMemory
from .optimizers import Optimizer
from .penalty import with_penalty
from .settings import settings_of
from .tape import NoRule, Recorded, Tape
from .tape.program import Program, SimplifyingTape, program_of

# Recording takes some 30 bytes a number, and on larger arrays a replay saves little.
MOST_NUMBERS = 1_200_000
NUMBERS_PER_OUTPUT = 6
MOST_PROGRAMS, MOST_BYTES = 256, 16_000_000
Shapes = Mapping[str, tuple[int, ...]]
Inputs = dict[str, Any]

PROGRAMS: dict[Hashable, Program | None] = {}
"""Those that were made last, with None for what can't be replayed."""


def remembered(key: Hashable, make: Callable[[], Program | None]) -> Program | None:
    """Another thread may drop a program at any time, so none is looked up twice."""
    with suppress(KeyError):
        return PROGRAMS[key]
    PROGRAMS[key] = program = make()
    nbytes = 0
    for count, (each, kept) in enumerate(reversed(PROGRAMS.copy().items()), start=1):
        nbytes += kept.nbytes if kept else 0
        if count > MOST_PROGRAMS or nbytes > MOST_BYTES:
            PROGRAMS.pop(each, None)
    return program


def recorded(
    shapes: Shapes, run: Callable[[Tape, Inputs], Mapping[str, Recorded]]
) -> Program | None:
    """`run` is given a recorded array of each shape, and gives the outputs."""
    tape = SimplifyingTape(2 * MOST_NUMBERS)
    try:
        inputs = {name: tape.input(np.zeros(shape)) for name, shape in shapes.items()}
        made = dict(zip(inputs, tape.operations, strict=True))
        with np.errstate(all="ignore"):
            return program_of(tape, made, run(tape, inputs))
    except NoRule:
        return None


def numbers_in_pass(model: Model, x: Array) -> int:
    """About how many a recording would make, judged from one sample."""
    outputs = len(x) * sum(each.size for each in model.outputs(np.zeros_like(x[:1])))
    return 3 * model.flat.size + 2 * x.size + NUMBERS_PER_OUTPUT * outputs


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

    def make() -> Program | None:
        shapes = {"x": x.shape, "t": t.shape, "running": model.flat_running.shape}
        shapes["params"] = shapes["grads"] = model.flat.shape
        with np.errstate(all="ignore"):
            return recorded(shapes, run) if numbers_in_pass(model, x) <= MOST_NUMBERS else None

    settings = model_settings(model)
    if settings is None:
        return None
    return remembered((settings, model.structure, x.shape, t.shape, mode), make)


def model_settings(model: Model) -> Hashable | None:
    return settings_of([model, model.loss_layer, *model.containers, *model.members])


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
    """One update of `params`. The other arrays are `grads`, `lr`, the update's `number`, the
    optimiser's slots, and `l1` and `l2` for each parameter, if there is such a penalty.
    """
    own = optimizer.lr, optimizer.memory
    optimizer.lr = arrays["lr"]
    optimizer.memory = GivenMemory([arrays[slot] for slot in optimizer.slots], arrays["number"])
    w = arrays["params"]
    try:
        optimizer.update(
            [w], [with_penalty(arrays["grads"], w, arrays.get("l1"), arrays.get("l2"))]
        )
    finally:
        optimizer.lr, optimizer.memory = own


def rule_program(optimizer: Optimizer, names: tuple[str, ...]) -> Program | None:
    """The rule for one number, with inputs of these names. Any parameters are a stack of those."""

    def run(tape: Tape, inputs: Inputs) -> Inputs:
        apply_rule(copy.copy(optimizer), inputs)
        return {name: inputs[name] for name in ("params", *optimizer.slots)}

    settings = settings_of([optimizer])
    if settings is None:
        return None
    return remembered((settings, names), lambda: recorded(dict.fromkeys(names, ()), run))
