"""A program's first update, for those who draw it: its own gradients beside the true ones."""

from dataclasses import dataclass

import numpy as np

from nncore.arrays import Array, Indices
from nncore.follow.blame import multiple
from nncore.follow.graph import members

from .blame import Blame
from .fitting import Comparison, own_gradient


@dataclass
class Mark:
    """The program's numbers `ids` stand for the gradient of the numbers `of`. `true` is that
    gradient, at the program's own scale. All three are alike in shape."""

    ids: Indices
    of: Indices
    true: Array
    right: bool


def parameter_marks(comparison: Comparison) -> list[Mark]:
    """One for each update, in order."""
    graph, marks = comparison.loss.round.graph, []
    for fit in comparison.fits:
        ids = fit.reading.ids if fit.reading else own_gradient(graph, fit.update)
        right = fit.fault not in ("gradient", "factor")
        true = graph.values(ids) if right else fit.true * comparison.signed_factor
        marks.append(Mark(ids, fit.update.old, true, right))
    return marks


def backward_marks(comparison: Comparison) -> dict[int, Mark]:
    """By operation. One that only works out a slope, such as `1 - y**2`, has no mark."""
    blame = Blame(comparison)
    graph, gradients = blame.graph, comparison.loss.gradients()
    values = [graph.ids(i) for i in members(comparison.loss.forward | blame.round.old)]
    values += [each.T for each in values if each.ndim == 2]
    values = [ids for ids in values if gradients[ids].any()]
    sound = sum(1 << index for index in blame.matches)
    marks = {}
    for index in blame.backward:
        ids = graph.ids(index)
        mine = graph.values(ids)
        alike = [each.reshape(ids.shape) for each in values if each.size == ids.size]
        if not alike:
            continue
        of = max(alike, key=lambda each: abs(cosine(mine, gradients[each])))
        if index in blame.matches and index not in blame.rescaled:
            if multiple(mine, gradients[of]):
                marks[index] = Mark(ids, of, mine, True)
        elif index in blame.unsound + blame.rescaled and graph.ancestors[index] & sound:
            marks[index] = Mark(ids, of, gradients[of] * comparison.signed_factor, False)
    return marks


def cosine(a: Array, b: Array) -> float:
    return float(np.nan_to_num(np.vdot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b))))
