"""Changes values as the program assigns them, where it can't be followed as it is."""

import ast
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nncore.follow.following import Follower, Stop
from nncore.follow.source import NEW, Source
from nncore.tape import Recorded

from ..plotting import Anything


class Unfollowed(Stop):
    """The program computes with numbers that aren't on the tape."""


@dataclass(frozen=True)
class Assignments:
    weights: frozenset[str] = frozenset()
    """Names whose Python numbers and whole numbers go on the tape, as floats."""
    samples: tuple[int, int] | None = None
    """Any axis of the first length is cut to the second."""
    patience: float = math.inf
    """The most assignments in a row with no operation on the tape."""

    def changed(self, tape: Follower, value: Any, name: Any) -> Any:
        """Where the value is unpacked, `name` is a tuple."""
        tape.idle += 1
        if tape.idle > self.patience:
            raise Unfollowed
        if isinstance(name, tuple):
            parts = (self.changed(tape, value, each) for each in name)
            return tuple(parts) if type(value) is Anything else value
        if self.samples and isinstance(value, np.ndarray | Recorded):
            many, few = self.samples
            if many in value.shape:
                return value[tuple(slice(few if each == many else None) for each in value.shape)]
        return followed(tape, value) if self.weights and stem(name) in self.weights else value


def followed(tape: Follower, value: Any) -> Any:
    if type(value) is list:
        value[:] = [followed(tape, each) for each in value]
    elif type(value) is dict:
        value.update({key: followed(tape, each) for key, each in value.items()})
    elif type(value) in (int, float) or (type(value) is np.ndarray and value.dtype.kind == "i"):
        return tape.input(np.asarray(value, float))
    return value


def stem(name: str) -> str:
    """`W`, of `self.W[i][j]`."""
    return re.split(r"\W", name.partition("[")[0])[-1]


def stepped_names(sources: Iterable[Source]) -> frozenset[str]:
    """Those that are changed by a formula, as in `w -= rate * dw`. A counter is not."""
    names = set()
    for node in (node for source in sources for node in source.nodes):
        match node:
            case ast.AugAssign(old, _, ast.BinOp()):
                names.add(stem(ast.unparse(old)))
            case ast.Assign([new], ast.BinOp(left, _, right)):
                old_name = NEW.sub("", ast.unparse(new))
                formula = isinstance(left, ast.BinOp) or isinstance(right, ast.BinOp)
                if formula and old_name in map(ast.unparse, ast.walk(left)):
                    names.add(stem(old_name))
    return frozenset(names)
