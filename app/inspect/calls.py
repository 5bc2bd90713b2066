"""The methods that really run in each stage of an update, caught by Python's profiler hook."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from types import CodeType, FrameType

import numpy as np
from typing_extensions import TypedDict

from nncore import Network
from nncore.trace import trace

from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..errors import Halt
from ..jobs import Job
from .listing import Focus, listing, variables_of

Calls = dict[tuple[int, CodeType], dict[str, str]]
"""By the identity of an object and a method of it: the variables as that method returned."""


class Method(TypedDict):
    name: str
    tokens: list[tuple[str, str]]
    """Pairs of a kind and its text."""
    variables: dict[str, str]


class StageCode(TypedDict):
    methods: list[Method]


class CodeThatRan(TypedDict):
    stages: list[StageCode]


def code_that_ran(
    run: Run, sample: int, name: str = "", index: Sequence[int] = ()
) -> Job[CodeThatRan]:
    """For each stage of the next update, in the trace's order: its methods.

    `index` is a neuron to keep in view, or with `name`, one number of that parameter.
    """
    opened = OpenRun.open(run)
    network, trainer = opened.network, opened.trainer
    layers = [getattr(each, "wrapped", each) for each in (*network.chain, network.loss_layer)]
    x, t = trainer.next_batch()
    focus = Focus(len(x), min(sample, len(x) - 1), tuple(index), flat_place(network, name, index))
    watch = partial(watching, [*layers, trainer.optimizer], focus)
    network.draw_from(trainer.draws())
    passing = trace(network, x, t)
    stages: list[tuple[object, Calls]] = []
    with suppress(Halt):  # The step reports it, and the code that raised it is the last listed.
        for layer in [*layers, *reversed(layers)]:
            yield
            # Going back, a trace first calls `backward` with ones, to find the slope.
            with watch(keep_last=len(stages) >= len(layers)) as calls:
                stages.append((layer, calls))
                next(passing)
        trainer.optimizer.lr = opened.rate_in_force
        gradient = network.flat_grads + trainer.penalty_gradient()
        with watch(keep_last=True) as calls:
            stages.append((trainer.optimizer, calls))
            trainer.optimizer.update([network.flat], [gradient])
    yield
    return {"stages": [stage_code(*stage) for stage in stages]}


def flat_place(network: Network, name: str, index: Sequence[int]) -> tuple[int, int] | None:
    """Where the optimiser, which is given every parameter in one array, has this number."""
    size = network.flat.size
    places = network.unflatten(np.arange(size, dtype=float)).get(name)
    if places is None or len(index) != places.ndim or np.any(np.less_equal(places.shape, index)):
        return None
    return size, int(places[tuple(index)])


@contextmanager
def watching(subjects: list[object], focus: Focus, keep_last: bool) -> Iterator[Calls]:
    calls: Calls = {}
    identities = set(map(id, subjects))

    def notice(frame: FrameType, event: str, returned: object) -> None:
        code = frame.f_code
        if event not in ("call", "return") or code.co_varnames[:1] != ("self",):
            return
        key = (id(frame.f_locals.get("self")), code)
        if key[0] in identities:
            calls.setdefault(key, {})  # A caller is listed before what it calls.
            if event == "return" and (keep_last or not calls[key]):
                calls[key] = variables_of(frame, returned, focus)

    previous = sys.getprofile()
    sys.setprofile(notice)
    try:
        yield calls
    finally:
        sys.setprofile(previous)


def stage_code(subject: object, calls: Calls) -> StageCode:
    ran = {code: variables for (owner, code), variables in calls.items() if owner == id(subject)}
    methods: list[Method] = [
        {"name": code.co_qualname, "tokens": listing(code), "variables": variables}
        for code, variables in ran.items()
    ]
    return {"methods": methods}
