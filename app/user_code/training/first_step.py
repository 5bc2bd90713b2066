"""Mistakes in the first step back, after which no gradient fits any loss. Most odd first steps are
the gradient of some other loss. These are not."""

import re
from itertools import groupby

import numpy as np

from nncore.follow.blame import Objective
from nncore.follow.following import Stack
from nncore.follow.graph import Line, members

from .losses import meetings
from .running import Sources
from .updates import Round

ACTIVATION = r"(sig|tanh|relu|activ|nonlin|logist|softmax|transfer)"
SLOPE = re.compile(
    rf"{ACTIVATION}.*(deriv|prime|grad|diff|_d\b)|(deriv\w*|grad\w*|\b_*d)_?{ACTIVATION}",
    re.IGNORECASE,
)


def drops_the_sign(round: Round) -> int | None:
    """The operation that squares the error on its only way to the updates."""
    graph, even = round.graph, []
    for meeting in meetings(round):
        readers = [i for i in graph.readers[meeting.operation].values() if round.fed >> i & 1]
        for operation in (graph.operations[index] for index in readers):
            squares = operation.function is np.power and graph.values(operation.operands[1])
            if not (operation.function in (np.square, np.absolute) or np.all(squares == 2)):
                break
        else:
            even += readers
            continue
        if meeting.targets is None or not graph.is_number(graph.makers(meeting.targets)[0]):
            return None
    return next(iter(even), None)


def false_slope(round: Round, sources: Sources) -> Line | None:
    """Where a function that is called an activation's derivative gives no slope of the outputs.
    Its caller is at fault if the outputs have no activation, or if it is given their error."""
    graph = round.graph
    if not (met := meetings(round)[:1]):
        return None
    meeting = met[0].operation
    outputs = next(filter(round.varies, graph.operations[meeting].operands))
    seeds = np.random.default_rng(0).normal(size=outputs.shape)
    objective = Objective(graph, round.old, outputs, seeds)
    forward, gradients = members(objective.forward), objective.gradients()
    last_product = max((i for i in forward if graph.products >> i & 1), default=0)
    back = (i for i in members(round.fed & ~objective.forward) if i > last_product)
    for caller, group in groupby(back, lambda i: slope_call(graph.tape.stacks[i], sources)):
        steps = list(group)
        slope, behind = graph.values(graph.ids(steps[-1])), graph.ancestors[steps[-1]]
        if not caller or slope.shape != outputs.shape or not behind >> last_product & 1:
            continue
        read = {maker for i in steps for makers in graph.parents[i] for maker in makers}
        if behind >> meeting & 1 and read & set(forward):
            return None  # It is a whole step back, which takes the loss's gradient too.
        trues = (gradients[graph.ids(i)] for i in forward if i >= last_product)
        fits = (
            np.allclose(slope * seeds, each, 1e-3) for each in trues if each.shape == seeds.shape
        )
        if any(fits):
            return None
        linear = all(
            graph.operations[i].function in (np.add, None) for i in forward if i > last_product
        )
        inside = graph.tape.stacks[steps[0]][-len(caller) - 1]
        return (caller[0] if linear or behind >> meeting & 1 else inside)[:2]
    return None


def slope_call(stack: Stack, sources: Sources) -> Stack:
    """The calls that led to a function with the name of an activation's derivative."""
    for depth in reversed(range(len(stack) - 1)):
        caller = stack[depth + 1]
        text = sources[caller.file].lines[caller.line - 1]
        name = stack[depth].function.rpartition(".")[2]
        asked = re.search(rf"\b{re.escape(name)}\([^()]*deriv\w* *= *True", text)
        if asked or SLOPE.search(stack[depth].function):
            return stack[depth + 1 :]
    return ()
