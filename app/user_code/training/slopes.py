"""Tells a wrong derivative function from a right one that is called with the wrong argument."""

from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from nncore.arrays import Array, Indices
from nncore.follow.blame import Objective, Suspects
from nncore.follow.graph import Graph, Line, members

LONGEST_ACTIVATION, MOST_CALLS = 12, 6


def call_on_output(blame: Suspects) -> Line | None:
    """The call that hands an activation's output to a function which gives its slope, but from
    its input. A slope that hardly varies can pass for sound, so earlier calls are tried too."""
    stacks = blame.graph.tape.stacks
    failing = (index for index in blame.backward if blame.failing >> index & 1)
    calls = (list(steps) for caller, steps in groupby(failing, lambda i: stacks[i][1:]) if caller)
    short = [each for each in calls if each[0] <= blame.first and len(each) <= LONGEST_ACTIVATION]
    wrong = (each for each in short[-MOST_CALLS:] if wants_the_input(blame.loss, each))
    return next((stacks[each[0]][1][:2] for each in wrong), None)


def wants_the_input(loss: Objective, steps: list[int]) -> bool:
    graph, mine = loss.graph, loss.graph.values(loss.graph.ids(steps[-1]))
    read = {maker for i in steps for makers in graph.parents[i] for maker in makers}
    for made in read.intersection(members(loss.forward)):
        output = graph.ids(made)
        if output.shape != mine.shape:
            continue
        slopes = Objective(graph, loss.old, output, np.ones(output.shape)).gradients()
        for ids in map(graph.ids, members(graph.ancestors[made])[-LONGEST_ACTIVATION:-1]):
            # A ReLU's slope is the same from either.
            differs = ids.shape == mine.shape and not np.allclose(mine, slopes[ids])
            if differs and slopes[ids].any():
                other = result_for(graph, steps, output, graph.values(ids))
                if np.allclose(other, slopes[ids]):
                    return True
    return False


def result_for(graph: Graph, steps: list[int], given: Indices, values: Array) -> Any:
    """What these steps give, with other `values` in place of those that they were `given`."""

    @cache
    def result(index: int) -> Any:
        operation = graph.operations[index]
        if index not in steps or operation.kind != "elementwise":
            return graph.values(graph.ids(index))
        return operation.function(*map(operand, operation.operands))

    def operand(ids: Indices) -> Any:
        if np.array_equal(ids, given):
            return values
        whole = (each for each in graph.makers(ids) if np.array_equal(ids, graph.ids(each)))
        return next(map(result, whole), graph.values(ids))

    return result(steps[-1])
