"""What a recording would freeze: the code of each part, and the numbers that it is set to."""

import inspect
import sys
from collections.abc import Hashable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from . import functions

OURS = Path(__file__).parent
INPUTS = ("lr", "training", "needs_dx")
"""A replay is given the rate, and each mode has a recording of its own."""
NUMBERS = (int, float, np.generic)
FUNCTIONS = [name for name, value in vars(functions).items() if inspect.isfunction(value)]


def settings_of(parts: Iterable[object]) -> Hashable | None:
    """It is equal for parts that record alike, and None if one of them must run as it is."""
    found: list[object] = []
    classes: dict[type, frozenset[str]] = {}
    for part in parts:
        kind: Any = type(part)
        if kind not in classes:
            contents = contents_of(kind)
            try:
                names = setting_names(kind, contents)
            except TypeError:  # It holds something that has no hash, such as an array.
                names = None
            if names is None:
                return None
            classes[kind] = names
            found.append(contents)
        found.append(kind)
        for name, value in vars(part).items():
            if name in INPUTS:
                continue
            if isinstance(value, NUMBERS):
                found += name, value
            elif callable(value) or (name in classes[kind] and isinstance(value, np.ndarray)):
                return None
    return tuple(found)


def contents_of(kind: type) -> tuple[Any, ...]:
    """What a patch could replace: anything in the class, or a function that it may call."""
    found = [each for base in kind.__mro__[:-1] for each in vars(base).values()]
    for module in (functions, sys.modules.get(kind.__module__, functions)):
        found += map(vars(module).get, FUNCTIONS)
    return tuple([each for each in found if type(each) not in (dict, list)])


@lru_cache(maxsize=256)
def setting_names(kind: Any, contents: tuple[Any, ...]) -> frozenset[str] | None:
    """A class's numbers and arguments, or None if it or one of its methods isn't nncore's."""
    if not kind.__module__.startswith(f"{__package__}."):
        return None
    methods = (getattr(each, "__func__", each) for each in contents if callable(each))
    if not all(map(is_ours, methods)):
        return None
    constants = (name for name in dir(kind) if isinstance(getattr(kind, name), NUMBERS))
    return frozenset([*constants, *inspect.signature(kind).parameters])


def is_ours(function: Any) -> bool:
    """By its file, since a wrapper may borrow the name and module of what it wraps."""
    return inspect.isfunction(function) and OURS in Path(function.__code__.co_filename).parents
