"""A function's formula, found by calling it on a symbol in place of an array.

So an export runs the layer's own `forward`, and no activation is written down twice.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

# Each operator's sign, and how tightly it binds.
OPERATORS = {
    "greater": (">", 1),
    "less": ("<", 1),
    "add": ("+", 2),
    "subtract": ("-", 2),
    "multiply": ("*", 3),
    "divide": ("/", 3),
    "power": ("**", 4),
}
LONGEST_INLINE = 40


class Term(NDArrayOperatorsMixin):
    """The NumPy function `name`, applied to `args`. With no args, it is a variable."""

    __hash__ = object.__hash__

    def __init__(self, name: str, *args: Any) -> None:
        self.name = name
        self.args = [arg if isinstance(arg, Term) else float(arg) for arg in args]

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any) -> "Term":
        return Term(ufunc.__name__, *args)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> "Term":
        return Term(function.__name__, *args, **kwargs)

    def parts(self) -> list["Term"]:
        """The calls that make it up, each once and after its arguments."""
        return list(dict.fromkeys(self.walk()))

    def walk(self) -> Iterator["Term"]:
        for arg in self.args:
            if isinstance(arg, Term):
                yield from arg.walk()
        if self.args:
            yield self


def formula_of(function: Callable[..., Any], *variables: str) -> Term:
    result: Term = function(*map(Term, variables))
    return result


def python_lines(formula: Term, module: str, constant: str = "{}") -> list[str]:
    """A function's body. `constant` says how `module` wants a number that is an argument."""
    parts = formula.parts()
    uses = Counter(arg for part in parts for arg in part.args)
    written: dict[Term | float, tuple[str, int]] = {}
    lines: list[str] = []

    def operand(arg: Term | float, binding: int) -> str:
        if not isinstance(arg, Term):
            return repr(arg) if binding else constant.format(arg)
        text, own = written.get(arg, (arg.name, 9))
        return f"({text})" if own < binding else text

    for part in parts:
        if part.name in OPERATORS:
            sign, binding = OPERATORS[part.name]
            left, right = part.args
            # Powers alone group from the right, so a power that is a base needs brackets.
            text = f"{operand(left, binding + (sign == '**'))} {sign} {operand(right, binding + 1)}"
        else:
            binding = 9
            text = f"{module}.{part.name}({', '.join(operand(arg, 0) for arg in part.args)})"
        if part is not formula and (uses[part] > 1 or len(text) > LONGEST_INLINE):
            name = "uvwzpqr"[len(lines)] if len(lines) < 7 else f"u{len(lines)}"
            lines.append(f"{name} = {text}")
            text, binding = name, 9
        written[part] = text, binding
    return [*lines, f"return {operand(formula, 0)}"]
