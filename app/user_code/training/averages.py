"""Slips in Adam and its kin, such as `beta * m + (1 + beta) * g`.

Most only change the size of a step, so no gradient shows them, and the constants are Python
numbers, which the tape doesn't see. A slip is a line that is one operator from a textbook formula.
Formulas are compared by their values on random numbers, so their spelling doesn't matter.
"""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Any

import numpy as np

from nncore.follow.graph import members
from nncore.follow.mends import Mend, operator_edits

from .running import Sources
from .updates import Round

Formula = Callable[..., Any]
AVERAGES: list[Formula] = [
    lambda decay, m, g: decay * m + (1 - decay) * g,
    lambda decay, v, g: decay * v + (1 - decay) * g**2,
]
CORRECTIONS: list[Formula] = [
    lambda decay, m, t: m / (1 - decay**t),
    lambda decay, m, t: m / (1 - decay ** (t + 1)),
]
STEPS: list[Formula] = [
    lambda small, m, v: m / (v**0.5 + small),
    lambda small, m, v: m / (v + small) ** 0.5,
    lambda small, m, v, rate: rate * m / (v**0.5 + small),
    lambda small, m, v, rate: rate * m / (v + small) ** 0.5,
    lambda small, m, v, rate: -rate * m / (v**0.5 + small),
    lambda small, m, v, rate: -rate * m / (v + small) ** 0.5,
]
SMALL = re.compile(r"\de-\d+|.*eps.*", re.IGNORECASE)
ARITHMETIC: dict[Any, Formula] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Pow: operator.pow,
    ast.Div: operator.truediv, "sqrt": np.sqrt, "square": np.square, "power": pow, "pow": pow,
    "multiply": operator.mul, "divide": operator.truediv,
}  # fmt: skip


def slips_in_averages(round: Round, sources: Sources) -> Iterator[Mend]:
    graph = round.graph
    last_use = max(update.use for update in round.updates)
    back = [index for index in members(round.fed) if index > last_use]
    # A normalisation's backward divides by a root too, but a product follows it at once.
    before_products = graph.behind(index for index in back if graph.products >> index & 1)
    ran = dict.fromkeys(graph.line(index) for index in back if not before_products >> index & 1)
    lines = {(file, n): sources[file].lines[n - 1] for file, n in ran if file}
    lines = {line: text for line, text in lines.items() if re.search(r"\( *1|sqrt|\.5", text)}
    averages = any(any(first_terms(text, AVERAGES)) for text in lines.values())

    def count(text: str) -> int:
        found = len(list(first_terms(text, AVERAGES + CORRECTIONS * averages)))
        return found + any(map(SMALL.fullmatch, first_terms(text, STEPS)))

    for line, text in lines.items():
        known = count(text)
        for cause, edited in operator_edits(sources[line[0]], line[1]):
            if count(edited) > known:
                yield Mend(line, cause, edited)


def first_terms(line: str, formulas: list[Formula]) -> Iterator[str]:
    """For each part of the line that is one of the formulas, what stands for its first argument."""
    try:
        tree = ast.parse(line.strip())
    except SyntaxError:
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp | ast.Call):
            terms: dict[str, Any] = {}
            value = value_of(node, terms)
            for formula in (each for each in formulas if each.__code__.co_argcount == len(terms)):
                for names in permutations(terms):
                    if abs(formula(*map(terms.get, names)) - value) < 1e-12:
                        yield names[0]
                        break


def value_of(node: ast.AST, terms: dict[str, Any]) -> Any:
    """With a number between 0 and 1 for each distinct term."""
    match node:
        case ast.Constant(int(number) | float(number)) if number in (0.5, 1, 2):
            return np.float64(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -value_of(operand, terms)
        case ast.BinOp(left, op, right) if type(op) in ARITHMETIC:
            return ARITHMETIC[type(op)](value_of(left, terms), value_of(right, terms))
        case ast.Call(ast.Attribute(attr=name) | ast.Name(name), args, []) if name in ARITHMETIC:
            return ARITHMETIC[name](*(value_of(each, terms) for each in args))
    return terms.setdefault(ast.unparse(node), np.float64(len(terms) + 2.1) ** 0.5 % 1)
