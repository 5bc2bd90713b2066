"""A program's first update, for those who draw it: its own gradients beside the true ones."""

from dataclasses import dataclass

from nncore.arrays import Array, Indices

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
