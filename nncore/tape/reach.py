"""Which numbers on a tape go into which, whatever their values. Each answer is a mask by id."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices
from .recording import Tape

Mask = NDArray[np.bool_]


def marked(tape: Tape, ids: Indices) -> Mask:
    mask = np.zeros(tape.size, bool)
    mask[ids] = True
    return mask


def read_by(tape: Tape, ids: Indices) -> Mask:
    """These numbers, and all that they were made from."""
    mask = marked(tape, ids)
    for operation in reversed(tape.operations):
        made = mask[operation.ids].reshape(operation.shape)
        if operation.kind == "product":
            left, right = operation.operands
            mask[left[made.any(-1)]] = mask[right.mT[made.any(-2)]] = True
        elif made.any():
            for operand in operation.operands:
                mask[operand[np.broadcast_to(made, operand.shape)]] = True
    return mask


def fed_by(tape: Tape, ids: Indices) -> Mask:
    """These numbers, and all that were made from them."""
    mask = marked(tape, ids)
    for operation in (each for each in tape.operations if each.operands):
        read = [mask[operand] for operand in operation.operands]
        if operation.kind == "product":
            fed = read[0].any(-1, keepdims=True) | read[1].any(-2, keepdims=True)
        else:
            fed = np.any([each.any(operation.axes, keepdims=True) for each in read], axis=0)
        mask[operation.ids] |= np.ravel(fed)
    return mask
