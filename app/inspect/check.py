"""Backpropagation's gradients beside those found by nudging: for one number, or the network."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from typing_extensions import TypedDict

from nncore import Network, relative_error
from nncore.arrays import Array
from nncore.messages import say
from nncore.streams import stream
from nncore.trace import Stage, trace

from ..engine.open_run import OpenRun
from ..engine.recording import SAMPLES_SHOWN, all_finite
from ..engine.run import Run
from ..errors import Refusal
from ..jobs import Job
from ..schema import quoted
from ..wire import finite_or_none
from .nudging import Nudged, Passes, Verdict, judge

# A whole check does about this many multiplications, which takes a second or so.
PRODUCTS = 4e9
PRODUCTS_PER_LAYER_CALL = 2e5
FEWEST_NUMBERS, MOST_NUMBERS = 2, 64


class NumberCheck(TypedDict):
    verdict: Verdict
    epsilon: float
    above: float | None
    below: float | None
    slope: float | None
    backpropagated: float
    error: float | None


class ArrayCheck(TypedDict):
    size: int
    verdicts: dict[str, int]
    """How many numbers got each."""
    error: float | None
    """Over the numbers that could be judged."""


class CheckRow(ArrayCheck):
    layer: str
    index: int
    of: str
    """A parameter's name, or `input`."""


class NetworkCheck(TypedDict):
    rows: list[CheckRow]
    samples: int


def traced_stages(passes: Passes) -> Job[list[Stage]]:
    with passes.opened.trainer.rehearsal():
        stages = []
        for stage in trace(passes.opened.network, passes.x.copy(), passes.t):
            if not all_finite([stage.values, *stage.grads.values()]):
                message = say("inspect.layer_overflows", layer=stage.layer)
                raise Refusal("overflow", message)
            stages.append(stage)
            yield
        return stages


def position_of(network: Network, name: str, index: Sequence[int]) -> int:
    """Where one number of a parameter lies in `flat`. One that the network lacks is refused."""
    places = network.unflatten(np.arange(network.flat.size, dtype=float)).get(name)
    if places is None or len(index) != places.ndim or any(np.greater_equal(index, places.shape)):
        shapes = ", ".join(f"{each} {shape}" for each, shape in network.shapes.items())
        message = say("inspect.no_such_number", name=quoted(name), index=index, shapes=shapes)
        raise Refusal("invalid", message)
    return int(places[tuple(index)])


def check_one(run: Run, name: str, index: list[int]) -> Job[NumberCheck]:
    """One parameter's gradient over the whole of the next batch, without the penalty."""
    opened = OpenRun.open(run)
    position_of(opened.network, name, index)
    param = opened.network.unflatten(opened.network.flat)[name]
    passes, place = Passes(opened), tuple(index)
    stages = yield from traced_stages(passes)
    answer = next(float(stage.grads[name][place]) for stage in stages if name in stage.grads)
    nudged = passes.of_param(param, place)
    verdict, slope = yield from judge(nudged, answer, passes.still, param[place])
    return {
        "verdict": verdict,
        "epsilon": slope.epsilon,
        "above": finite_or_none(slope.above),
        "below": finite_or_none(slope.below),
        "slope": finite_or_none(slope.value),
        "backpropagated": answer,
        "error": None if verdict == "zero" else finite_or_none(relative_error(slope.value, answer)),
    }


def check_all(run: Run) -> Job[NetworkCheck]:
    """A row for each gradient, in the order of the backward pass.

    A wrong gradient spoils all that follow from it, so the first wrong row is the one to mend.
    """
    opened = OpenRun.open(run)
    passes = Passes(opened, SAMPLES_SHOWN)
    stages = yield from traced_stages(passes)
    inputs = [passes.x, *(stage.values for stage in stages if stage.phase == "forward")]
    params = opened.network.unflatten(opened.network.flat)
    count = affordable_numbers(passes)
    rows: list[CheckRow] = []
    for stage in (each for each in stages if each.phase == "backward"):
        for name in stage.grads:
            # A nudge moves every use of a shared parameter, so it meets the sum of their gradients.
            uses = [each for each in stages if name in each.grads]
            if stage is not uses[-1]:
                continue
            grad = np.sum([each.grads[name] for each in uses], axis=0)
            nudger = partial(passes.of_param, params[name])
            row = yield from check_array(passes, nudger, params[name], grad, count)
            rows.append({"layer": stage.layer, "index": stage.index, "of": name, **row})
        if not stage.index and opened.data.language:
            continue  # A token is a whole number, which can't be nudged.
        nudger = partial(passes.of_input, stage.index)
        row = yield from check_array(passes, nudger, inputs[stage.index], stage.values, count)
        rows.append({"layer": stage.layer, "index": stage.index, "of": "input", **row})
    return {"rows": rows, "samples": len(passes.x)}


def affordable_numbers(passes: Passes) -> int:
    """How many numbers of each array can be nudged."""
    network = passes.opened.network
    layers = len(network.chain) + 1
    one_pass = len(passes.x) * passes.opened.cost.products + layers * PRODUCTS_PER_LAYER_CALL
    count = PRODUCTS / (2 * one_pass * (layers + len(network.params)))
    return int(np.clip(count, FEWEST_NUMBERS, MOST_NUMBERS))


def chosen(grad: Array, count: int) -> list[tuple[int, ...]]:
    """Every place, or else the largest gradient's and a fixed draw of others."""
    flat = np.arange(grad.size)
    if grad.size > count:
        drawn = stream(0, "sample").choice(grad.size, count - 1, replace=False)
        flat = np.union1d(drawn, np.abs(grad).argmax())
    return [tuple(map(int, np.unravel_index(each, grad.shape))) for each in flat]


def check_array(
    passes: Passes,
    nudger: Callable[[tuple[int, ...]], Nudged],
    values: Array,
    grad: Array,
    count: int,
) -> Job[ArrayCheck]:
    verdicts: Counter[str] = Counter()
    measured, answers = [], []
    for place in chosen(grad, count):
        answer = float(grad[place])
        verdict, slope = yield from judge(nudger(place), answer, passes.still, values[place])
        verdicts[verdict] += 1
        if verdict in ("right", "wrong"):
            measured.append(slope.value)
            answers.append(answer)
    error = finite_or_none(relative_error(measured, answers)) if measured else None
    return {"size": grad.size, "verdicts": dict(verdicts), "error": error}
