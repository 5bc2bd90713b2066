"""Changes values as the program assigns them, where it can't be followed as it is."""

import ast
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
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
    weights: dict[str, bool] = field(default_factory=dict)
    """Names whose Python floats go on the tape, and whether their whole numbers do too."""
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
        if self.weights and stem(name) in self.weights:
            return followed(tape, value, self.weights[stem(name)])
        return value


def followed(tape: Follower, value: Any, whole: bool) -> Any:
    if type(value) is list:
        value[:] = [followed(tape, each, whole) for each in value]
    elif type(value) is dict:
        value.update({key: followed(tape, each, whole) for key, each in value.items()})
    elif type(value) is float or (whole and is_whole(value)):
        return tape.input(np.asarray(value, float))
    return value


def is_whole(value: Any) -> bool:
    return type(value) is int or (type(value) is np.ndarray and value.dtype.kind == "i")


def stem(name: str) -> str:
    """`W`, of `self.W[i][j]`."""
    return re.split(r"\W", name.partition("[")[0])[-1]


def stepped_names(sources: Iterable[Source]) -> dict[str, bool]:
    """Those that are added to, and whether by a formula, as in `w -= rate * dw`."""
    names: dict[str, bool] = {}
    for node in (node for source in sources for node in source.nodes):
        match node:
            case ast.AugAssign(old, _, change):
                name, formula = ast.unparse(old), isinstance(change, ast.BinOp)
            case ast.Assign([new], ast.BinOp(left, _, right)):
                name = NEW.sub("", ast.unparse(new))
                formula = isinstance(left, ast.BinOp) or isinstance(right, ast.BinOp)
                if name not in map(ast.unparse, ast.walk(left)):
                    continue
            case _:
                continue
        names[stem(name)] = formula or names.get(stem(name), False)
    return names
