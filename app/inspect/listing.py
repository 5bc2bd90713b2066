"""A method's source as tokens, and its variables' values in words."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from textwrap import dedent
from types import CodeType, FrameType
from typing import NamedTuple

import numpy as np

from nncore.messages import say

NUMBERS_SHOWN = 6
ROWS_SHOWN = 4


def listing(code: CodeType) -> list[tuple[str, str]]:
    try:
        return tokens_of(dedent(inspect.getsource(code)))
    except OSError:
        return [("comment", "# " + say("inspect.no_source", method=code.co_qualname))]


def tokens_of(source: str) -> list[tuple[str, str]]:
    """Pairs of a kind and its text. `self.x` is one token, as it is one variable."""
    from pygments.lexers.python import PythonLexer
    from pygments.token import Comment, Keyword, Name, Number, String

    kinds = {Keyword: "keyword", Name: "name", Number: "number", String: "text", Comment: "comment"}
    tokens: list[tuple[str, str]] = []
    for token, text in PythonLexer(ensurenl=False, stripnl=False).get_tokens(source):
        kind = next((kinds[family] for family in token.split() if family in kinds), "plain")
        if kind == "name" and [before for _, before in tokens[-2:]] == ["self", "."]:
            tokens[-2:] = [(kind, f"self.{text}")]
        else:
            tokens.append((kind, text))
    return tokens


class Focus(NamedTuple):
    """The places that are shown, however long an array is."""

    samples: int = -1
    sample: int = 0
    picked: tuple[int, ...] = ()
    """The index of the picked neuron, cell or weight."""
    flat: tuple[int, int] | None = None
    """The number of parameters, and the picked one's place in an array of them all."""


def variables_of(frame: FrameType, returned: object, focus: Focus) -> dict[str, str]:
    """The numbers and arrays that a method names. What it gave back is under "return"."""
    code = frame.f_code
    owner = getattr(frame.f_locals["self"], "__dict__", {})
    values = {name: frame.f_globals[name] for name in code.co_names if name in frame.f_globals}
    values |= {f"self.{name}": owner[name] for name in code.co_names if name in owner}
    values |= {**frame.f_locals, "return": returned}
    params = {id(each) for key in ("params", "grads") for each in owner.get(key) or []}
    described = {
        name: describe(value, focus._replace(samples=-1) if id(value) in params else focus)
        for name, value in values.items()
    }
    return {name: text for name, text in described.items() if text}


def describe(value: object, focus: Focus) -> str:
    """Its shape, first numbers and those in focus. Empty for other things.

    If it has a row for each sample, only the chosen sample's is shown.
    """
    if isinstance(value, list | tuple):
        parts = [describe(each, focus._replace(samples=-1)) for each in value[:ROWS_SHOWN]]
        return "\n".join(filter(None, parts))
    if not isinstance(value, int | float | np.number | np.ndarray):
        return ""
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        return ""
    if not array.ndim:
        return written(float(array), 6)
    shape = "×".join(map(str, array.shape))
    if array.ndim == 1 or not array.size:
        return f"({shape})  {numbers(array.ravel(), places_in_vector(array.size, focus))}"
    if array.ndim > 2:
        return f"({shape})\n{corner_and_pick(array, focus)}"
    if len(array) == focus.samples:
        values = numbers(array[focus.sample], focus.picked)
        return f"({shape})  " + say("inspect.sample_values", sample=focus.sample + 1, values=values)
    lines = abridged(
        len(array), ROWS_SHOWN, focus.picked[:1], lambda k: numbers(array[k], focus.picked[-1:])
    )
    return "\n".join([f"({shape})", *lines])


def corner_and_pick(array: np.ndarray, focus: Focus) -> str:
    """The first row of a stack of maps, and the picked cell's, each after its index."""
    sample = (focus.sample,) if len(array) == focus.samples else ()
    first, picked = (*sample, *[0] * array.ndim)[: array.ndim], (*sample, *focus.picked)
    fits = len(picked) == array.ndim and np.less(picked, array.shape).all()
    rows = {first[:-1]: (), **({picked[:-1]: picked[-1:]} if fits else {})}
    return "\n".join(f"{list(row)}  {numbers(array[row], at)}" for row, at in rows.items())


def places_in_vector(size: int, focus: Focus) -> tuple[int, ...]:
    if focus.flat and size == focus.flat[0]:
        return (focus.flat[1],)
    return (*focus.picked[-1:], focus.sample) if size == focus.samples else focus.picked[-1:]


def numbers(row: np.ndarray, wanted: Iterable[int]) -> str:
    shown = abridged(len(row), NUMBERS_SHOWN, wanted, lambda k: written(float(row[k]), 4))
    return f"[{', '.join(shown)}]"


def abridged(
    size: int, first: int, wanted: Iterable[int], text_at: Callable[[int], str]
) -> Iterator[str]:
    """The first items and the wanted ones, with … for each gap. A later one says its place."""
    following = 0
    for place in sorted(each for each in {*range(first), *wanted} if each < size):
        if place > following:
            yield "…"
        yield text_at(place) if place < first else f"#{place + 1}: {text_at(place)}"
        following = place + 1
    if following < size:
        yield "…"


def written(number: float, digits: int) -> str:
    """The variables of an update that overflows are shown too, since they say where it did."""
    return f"{number:.{digits}g}".replace("inf", "∞").replace("nan", say("inspect.not_a_number"))
