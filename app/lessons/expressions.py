"""A lesson's prose and expressions. Both are Jinja, in its sandbox, and prose is then Markdown.

They are given plain numbers and lists only, so no file or module is within their reach.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from jinja2 import StrictUndefined, Template, TemplateError, Undefined
from jinja2.environment import TemplateExpression
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markdown_it import MarkdownIt
from pydantic import AfterValidator, Field

from nncore.messages import say

from ..engine.health import size_of
from ..schema import quoted

DIGITS = 4


def written(value: Any, digits: int = DIGITS) -> Any:
    """A number, or a list of them, as a lesson prints it. Anything else is left alone."""
    if isinstance(value, list):
        return "(" + ", ".join(str(written(each, digits)) for each in value) + ")"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    if not math.isfinite(value):
        return say("lessons.overflowed_number")
    if isinstance(value, int) or 10**digits <= abs(value) < 1e9:
        text = f"{value:,.0f}"
    else:
        mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")  # −0 + 0 is 0.
        text = f"{mantissa}e{int(power)}" if power else mantissa
    return text.replace("-", "−")


def percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def bracket(value: float) -> str:
    """For the middle of a sum or a product, where a minus sign needs brackets."""
    return f"({written(value)})" if value < 0 else str(written(value))


def size(values: Any) -> float:
    return size_of(np.array(values, dtype=float))


def mean(values: Any) -> float:
    return float(np.mean(values))


def spread(values: Any) -> float:
    return float(np.std(values))


def channel(batch: Any, index: int) -> list[Any]:
    return [sample[index] for sample in batch]


def distance(first: Any, second: Any) -> float:
    return float(np.abs(np.subtract(first, second, dtype=float)).max())


def near(first: Any, second: Any, within: float = 1e-9) -> bool:
    return distance(first, second) <= within


FUNCTIONS = {
    **{each.__name__: each for each in (abs, min, max, sum, len, math.exp, math.log)},
    **{each.__name__: each for each in (size, mean, spread, channel, distance, near)},
}


class Sandbox(ImmutableSandboxedEnvironment):
    """Products and powers are of floats, so that a slip such as 9 ** 9 ** 9 can't fill memory."""

    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        return super().call_binop(context, operator, float(left), float(right))


sandbox = Sandbox(undefined=StrictUndefined, finalize=written)
sandbox.globals = dict(FUNCTIONS)
sandbox.filters |= {"percent": percent, "bracket": bracket, "digits": written}
markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@contextmanager
def reading(source: str) -> Iterator[None]:
    try:
        yield
    except (TemplateError, ArithmeticError, TypeError, ValueError, RecursionError) as error:
        cause = str(error).rstrip(".")
        raise ValueError(
            say("lessons.bad_expression", source=quoted(source.strip()), cause=cause)
        ) from None


@lru_cache(maxsize=1024)
def template(source: str) -> Template:
    with reading(source):
        return sandbox.from_string(source)


@lru_cache(maxsize=1024)
def expression(source: str) -> TemplateExpression:
    with reading(source):
        return sandbox.compile_expression(source, undefined_to_none=False)


def as_html(source: str, figures: Mapping[str, Any], *, inline: bool = False) -> str:
    """Any HTML in the source comes out as text, and so does a `javascript:` link."""
    compiled = template(source)
    with reading(source):
        text = compiled.render(figures)
    return str(markdown.renderInline(text) if inline else markdown.render(text))


def evaluate(source: str, figures: Mapping[str, Any]) -> Any:
    compiled = expression(source)
    with reading(source):
        value = compiled(figures)
        return str(value) if isinstance(value, Undefined) else value  # str raises, with the name.


def holds(source: str, figures: Mapping[str, Any]) -> bool:
    value = evaluate(source, figures)
    if not isinstance(value, bool):
        raise ValueError(say("lessons.not_a_condition", source=quoted(source)))
    return value


def number(source: str, figures: Mapping[str, Any]) -> float:
    value = evaluate(source, figures)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(say("lessons.not_a_number", source=quoted(source)))
    return value


def valid_prose(source: str) -> str:
    template(source)
    return source


def valid_expression(source: str) -> str:
    expression(source)
    return source


Prose = Annotated[str, Field(max_length=5000), AfterValidator(valid_prose)]
Expression = Annotated[str, Field(max_length=1000), AfterValidator(valid_expression)]
