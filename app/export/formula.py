"""A function of whole arrays as a formula, read off a recording of it.

So an export runs each layer's own `forward`, and no layer is written down twice.
"""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nncore.arrays import Indices, one_row_each
from nncore.tape import NoRule, Operation, Tape

# Each operator's sign, and how tightly it binds.
OPERATORS = {
    "greater": (">", 1),
    "less": ("<", 1),
    "add": ("+", 2),
    "subtract": ("-", 2),
    "multiply": ("*", 3),
    "divide": ("/", 3),
    "matmul": ("@", 3),
    "power": ("**", 5),
}
NEGATION = 4
REDUCTIONS = {np.add: "sum", np.maximum: "amax", np.minimum: "amin"}
ALONG_A_ROW = {*REDUCTIONS.values(), "mean"}
# The moves that a formula may make, and how they are written.
MOVES: dict[str, tuple[Callable[[Any], Any], str]] = {
    "flatten": (one_row_each, "{0}.reshape(len({0}), -1)"),
    "per_channel": (lambda values: values.reshape(-1, 1, 1), "{0}.reshape(-1, 1, 1)"),
}
LONGEST_INLINE = 40


@dataclass(frozen=True, eq=False)
class Term:
    """The NumPy function `name`, applied to `args`. With no args, it is a variable."""

    name: str
    args: tuple["Term | float", ...] = ()

    def parts(self) -> list["Term"]:
        """The calls that make it up, each once and after its arguments."""
        return list(dict.fromkeys(self.walk()))

    def walk(self) -> Iterator["Term"]:
        for arg in self.args:
            if isinstance(arg, Term):
                yield from arg.walk()
        if self.args:
            yield self


@dataclass(frozen=True, eq=False)
class Written(Term):
    """A function that is written out by hand, with the lines of its `body`."""

    body: tuple[str, ...] = ()


def written_formula(function: Callable[..., Any]) -> Written:
    _, *body = inspect.getsource(function).splitlines()
    lines = tuple(line.removeprefix("    ") for line in body)
    return Written(function.__name__, (Term("x"),), lines)


def formula_of(function: Callable[..., Any], **variables: ArrayLike) -> Term:
    """`variables` are examples of its arguments, in order. It may add along rows, but not across
    them, and may make only the `MOVES`: otherwise this raises `NoRule`.
    """
    tape = Tape()
    arguments = [tape.input(example) for example in variables.values()]
    terms: dict[Operation, Term | float] = dict(
        zip(tape.operations, map(Term, variables), strict=True)
    )
    with np.errstate(all="ignore"):
        result = function(*arguments)
    if tape.looked:
        raise NoRule("if")

    def term_of(ids: Indices) -> Term | float:
        made = tape.maker_of(int(ids.min()))
        whole = np.arange(made.first, made.ids.stop).reshape(made.shape)
        if made not in terms:
            terms[made] = read(tape, made, tuple(map(term_of, made.operands)))
        if broadcasts_to(whole, ids):
            return terms[made]
        for name, (move, _) in MOVES.items():
            if broadcasts_to(move(whole), ids):
                return Term(name, (terms[made],))
        raise NoRule("index")

    formula = term_of(result.ids)
    if not isinstance(formula, Term):
        raise NoRule("constant")
    return formula


def broadcasts_to(array: Indices, other: Indices) -> bool:
    try:
        return np.array_equal(np.broadcast_to(array, other.shape), other)
    except ValueError:
        return False


def read(tape: Tape, made: Operation, args: tuple[Term | float, ...]) -> Term | float:
    if made.kind == "constant" and not made.shape:
        return float(tape.values[made.first])
    if made.kind == "reduction" and made.axes == (len(made.shape) - 1,):
        return Term(REDUCTIONS[made.function], args)
    if made.kind not in ("elementwise", "product"):
        raise NoRule(made.kind)
    if made.function is np.divide and isinstance(total := args[0], Term) and total.name == "sum":
        (summed,) = tape.maker_of(int(made.operands[0].flat[0])).operands
        if args[1] == summed.shape[-1]:
            return Term("mean", total.args)
    return Term(made.function.__name__, args)


def python_lines(formula: Term, module: str, constant: str = "{}") -> list[str]:
    """A function's body. `constant` says how `module` wants a number that is an argument."""
    if isinstance(formula, Written):
        return [re.sub(r"\bnp\b", module, line) for line in formula.body]
    parts = formula.parts()
    uses = Counter(arg for part in parts for arg in part.args)
    written: dict[Term | float, tuple[str, int]] = {}
    lines: list[str] = []

    def operand(arg: Term | float, binding: int) -> str:
        if not isinstance(arg, Term):
            text, own = repr(arg) if binding else constant.format(arg), NEGATION if arg < 0 else 9
        else:
            text, own = written.get(arg, (arg.name, 9))
        return f"({text})" if own < binding else text

    for part in parts:
        if part.name in OPERATORS:
            sign, binding = OPERATORS[part.name]
            left, right = part.args
            # Powers alone group from the right, so a power that is a base needs brackets.
            text = f"{operand(left, binding + (sign == '**'))} {sign} {operand(right, binding + 1)}"
        elif part.name in MOVES:
            text, binding = MOVES[part.name][1].format(operand(part.args[0], 9)), 9
        elif part.name == "negative":
            text, binding = f"-{operand(part.args[0], NEGATION + 1)}", NEGATION
        else:
            arguments = [operand(arg, 0) for arg in part.args]
            arguments += ["axis=-1, keepdims=True"] * (part.name in ALONG_A_ROW)
            text, binding = f"{module}.{part.name}({', '.join(arguments)})", 9
        if part is not formula and (uses[part] > 1 or len(text) > LONGEST_INLINE):
            name = f"u{len(lines) + 1}"
            lines.append(f"{name} = {text}")
            text, binding = name, 9
        written[part] = text, binding
    return [*lines, f"return {operand(formula, 0)}"]
