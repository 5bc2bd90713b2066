"""What an object holds, be it in attributes, lists, dictionaries or other objects."""

import re
from collections.abc import Iterator
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ..tape import Recorded

LONGEST_LIST, DEEPEST = 200, 8


def contents(value: Any) -> Iterator[tuple[str, Any]]:
    """Each with the text that leads to it from `value`."""
    if isinstance(value, dict):
        yield from ((f"[{key!r}]", each) for key, each in value.items())
    elif isinstance(value, list | tuple):
        yield from ((f"[{place}]", each) for place, each in enumerate(value[:LONGEST_LIST]))
    elif not isinstance(value, type | ModuleType | FunctionType | MethodType | Recorded):
        names = [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]
        yield from ((f".{name}", getattr(value, name, None)) for name in names)


def held(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """The value and all that it holds, the nearest first, each with its path, such as
    `.layers[0].W`. An array comes once for each of its paths."""
    queue, seen = [(path, value, 0)], set()
    for path, each, depth in queue:
        yield path, each
        if id(each) not in seen and depth < DEEPEST and not isinstance(each, np.ndarray):
            seen.add(id(each))
            queue += [(path + step, part, depth + 1) for step, part in contents(each)]


def is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray | Recorded) and value.dtype.kind in "fiub"


def is_float(value: Any) -> bool:
    return is_array(value) and value.dtype.kind == "f" and value.size > 0


def is_number(value: Any) -> bool:
    return is_array(value) or isinstance(value, float | np.floating)


def numbers_in(named: dict[str, Any]) -> dict[str, Any]:
    """Arrays and single floats, by their paths from these names."""
    found = (each for name, value in named.items() for each in held(value, name))
    return {path: value for path, value in found if is_number(value)}


def last_name(path: str) -> str:
    """`W`, for `self.layers[0].W` and for `self.params['W']`."""
    return str(re.findall(r"[^\W\d]\w*", path)[-1])
