"""Takes the step that a program leaves out, so that its gradients can be judged as any are."""

import re

import numpy as np

from nncore.follow.following import Follower
from nncore.follow.graph import Graph, bits
from nncore.tape import Recorded

GRADIENT = r"(?i)(d\w*?_?d|d|grad(ient)?s?|del(ta)?|nabla)_?(wrt_)?{0}|{0}_?(grad(ient)?|delta)"


def take_steps(tape: Follower, sign: int) -> None:
    """Each array that is named as the gradient of a weight is added to it, on the line that made
    it. A weight is whatever isn't made from another array that has such a gradient."""
    graph = Graph(tape)
    graph.catch_up()
    named = {re.findall(r"\w+", name)[-1]: (ids, stack) for _, ids, stack, name in tape.names}
    pairs = []
    for name, (ids, _) in named.items():
        pattern = re.compile(GRADIENT.format(name))
        made = bits(graph.makers(ids))
        gradients = [
            (each, stack)
            for other, (each, stack) in named.items()
            if pattern.fullmatch(other)
            and each.shape == ids.shape
            and graph.behind_ids(each) & made
        ]
        if gradients and not graph.behind_ids(ids) & graph.products:
            pairs.append((ids, made, *max(gradients, key=lambda each: each[0].max())))
    for ids, made, gradient, stack in pairs:
        if not any(graph.behind_ids(ids) & other & ~made for _, other, _, _ in pairs):
            weights, change = (Recorded(tape, each, np.dtype(float)) for each in (ids, gradient))
            tape.write(weights.copy(), weights + change if sign > 0 else weights - change)
            tape.stacks[-1] = stack
