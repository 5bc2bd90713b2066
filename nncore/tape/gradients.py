"""The true gradients: one pass back along the tape, with a rule for each kind of operation."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..arrays import Array, Indices
from .recording import NoRule, Operation, Recorded

# From the result y and the operands: the slope of y with respect to each operand.
SLOPES: dict[Any, Callable[..., tuple[Any, ...]]] = {
    np.add: lambda y, a, b: (1, 1),
    np.subtract: lambda y, a, b: (1, -1),
    np.multiply: lambda y, a, b: (b, a),
    np.divide: lambda y, a, b: (1 / b, -y / b),
    np.power: lambda y, a, b: (b * a ** (b - 1), y * np.log(np.where(a > 0, a, 1))),
    np.negative: lambda y, a: (-1,),
    np.absolute: lambda y, a: (np.sign(a),),
    np.square: lambda y, a: (2 * a,),
    np.sqrt: lambda y, a: (0.5 / y,),
    np.exp: lambda y, a: (y,),
    np.expm1: lambda y, a: (y + 1,),
    np.log: lambda y, a: (1 / a,),
    np.log1p: lambda y, a: (1 / (1 + a),),
    np.logaddexp: lambda y, a, b: (np.exp(a - y), np.exp(b - y)),
    np.tanh: lambda y, a: (1 - y**2,),
    np.sin: lambda y, a: (np.cos(a),),
    np.cos: lambda y, a: (-np.sin(a),),
    np.arctan: lambda y, a: (1 / (1 + a**2),),
    np.arcsinh: lambda y, a: (1 / np.sqrt(1 + a**2),),
    np.heaviside: lambda y, a, b: (0, 0),
    **dict.fromkeys((np.sign, np.floor, np.ceil, np.rint, np.trunc), lambda y, a: (0,)),
    np.maximum: lambda y, a, b: (a > b, a <= b),
    np.minimum: lambda y, a, b: (a < b, a >= b),
    np.where: lambda y, chosen, a, b: (0, chosen != 0, chosen == 0),
}


def gradients_of(loss: Recorded) -> Array:
    """The gradient of the sum of `loss`, by id: that of an array `a` is `result[a.ids]`."""
    gradients = np.zeros(loss.tape.size)
    np.add.at(gradients, loss.ids, 1)
    for _ in pass_back(loss.tape.values, loss.tape.operations, gradients):
        pass
    return gradients


def pass_back(
    values: Array, operations: list[Operation], gradients: Array, split_ties: bool = True
) -> Iterator[tuple[Indices, Array]]:
    """Fills in `gradients`, and yields each operand's ids with the share that they just got."""
    for operation in reversed(operations):
        y, dy = (each[operation.ids].reshape(operation.shape) for each in (values, gradients))
        # A comparison only jumps, so no gradient passes through it.
        if operation.operands and operation.dtype.kind == "f" and dy.any():
            shares = passed_back(operation, y, dy, [values[ids] for ids in operation.operands])
            if not split_ties and operation.kind == "reduction":
                shares = [dy * (shares[0] != 0)]
            for ids, share in zip(operation.operands, shares, strict=True):
                # Given a view of `gradients`, NumPy would copy the whole of that.
                np.add.at(gradients, ids, share if share.base is None else share.copy())
                yield ids, share


def passed_back(operation: Operation, y: Array, dy: Array, operands: list[Array]) -> list[Array]:
    if operation.kind == "product":
        a, b = operands
        return [dy @ b.mT, a.mT @ dy]
    if operation.kind == "reduction":
        (a,) = operands
        if operation.function is np.add:
            return [np.broadcast_to(dy, a.shape)]
        winners = a == y
        return [dy * winners / winners.sum(operation.axes, keepdims=True)]
    if operation.function.__name__ == "erf":  # SciPy's, for GELU.
        return [dy * 2 / np.sqrt(np.pi) * np.exp(-(operands[0] ** 2))]
    if operation.function not in SLOPES:
        raise NoRule(operation.function.__name__)
    # An unused slope may be undefined, as that of a power is where its base is 0.
    with np.errstate(all="ignore"):
        slopes = SLOPES[operation.function](y, *operands)
        return [np.where(dy == 0, 0, dy * slope) for slope in slopes]
