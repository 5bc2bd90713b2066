"""A method's source as tokens, and its variables' values in words."""

import inspect
from collections.abc import Iterable
from textwrap import dedent
from types import CodeType, FrameType

import numpy as np

from nncore.explanations import SPELLINGS
from nncore.messages import say

NUMBERS_SHOWN = 6
ROWS_SHOWN = 4


def listing(code: CodeType) -> list[tuple[str, str]]:
    """Pairs of a kind and its text. `self.x` is one token, as it is one variable."""
    from pygments.lexers.python import PythonLexer
    from pygments.token import Comment, Keyword, Name, Number, String

    kinds = {Keyword: "keyword", Name: "name", Number: "number", String: "text", Comment: "comment"}
    try:
        source = dedent(inspect.getsource(code))
    except OSError:
        return [("comment", "# " + say("inspect.no_source", method=code.co_qualname))]
    tokens: list[tuple[str, str]] = []
    for token, text in PythonLexer(ensurenl=False).get_tokens(source):
        kind = next((kinds[family] for family in token.split() if family in kinds), "plain")
        if kind == "name" and [before for _, before in tokens[-2:]] == ["self", "."]:
            tokens[-2:] = [(kind, f"self.{text}")]
        else:
            tokens.append((kind, text))
    return tokens


def notes_on(codes: Iterable[CodeType]) -> list[str]:
    """Where these methods' spelling differs from the book's."""
    names = dict.fromkeys(name for code in codes for name in code.co_names)
    return [say(SPELLINGS[name]) for name in names if name in SPELLINGS]


def variables_of(frame: FrameType, returned: object, samples: int, sample: int) -> dict[str, str]:
    """The numbers and arrays that a method names. What it gave back is under "return"."""
    code = frame.f_code
    owner = getattr(frame.f_locals["self"], "__dict__", {})
    values = {name: frame.f_globals[name] for name in code.co_names if name in frame.f_globals}
    values |= {f"self.{name}": owner[name] for name in code.co_names if name in owner}
    values |= {**frame.f_locals, "return": returned}
    params = {id(each) for key in ("params", "grads") for each in owner.get(key) or []}
    described = {
        name: describe(value, -1 if id(value) in params else samples, sample)
        for name, value in values.items()
    }
    return {name: text for name, text in described.items() if text}


def describe(value: object, samples: int = -1, sample: int = 0) -> str:
    """Its shape and first numbers: `sample`'s, if it has a row for each. Empty for other things."""
    if isinstance(value, list | tuple):
        return "\n".join(filter(None, map(describe, value[:ROWS_SHOWN])))
    if not isinstance(value, int | float | np.number | np.ndarray):
        return ""
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        return ""
    if not array.ndim:
        return written(float(array), 6)
    shape = "×".join(map(str, array.shape))
    if array.ndim == 1 or not array.size:
        return f"({shape})  {numbers(array.ravel())}"
    rows = array.reshape(-1, array.shape[-1])
    if len(rows) == samples:
        return f"({shape})  " + say(
            "inspect.sample_values", sample=sample + 1, values=numbers(rows[sample])
        )
    more = ["…"] * (len(rows) > ROWS_SHOWN)
    return "\n".join([f"({shape})", *map(numbers, rows[:ROWS_SHOWN]), *more])


def numbers(row: np.ndarray) -> str:
    more = ["…"] * (len(row) > NUMBERS_SHOWN)
    return (
        "[" + ", ".join([*(written(float(each), 4) for each in row[:NUMBERS_SHOWN]), *more]) + "]"
    )


def written(number: float, digits: int) -> str:
    """The variables of an update that overflows are shown too, since they say where it did."""
    return f"{number:.{digits}g}".replace("inf", "∞").replace("nan", say("inspect.not_a_number"))
