"""Tries small edits to `backward`. One that makes every gradient right points at the slip."""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .places import function_of, place_in, tree_of
from .report import Place

MOST_EDITS = 300

SWAPS: dict[type, tuple[str, Any]] = {
    ast.Add: ("sign", ast.Sub),
    ast.Sub: ("sign", ast.Add),
    ast.Mult: ("operator", ast.Div),
    ast.Div: ("operator", ast.Mult),
    ast.Gt: ("mask", ast.LtE),
    ast.GtE: ("mask", ast.Lt),
    ast.Lt: ("mask", ast.GtE),
    ast.LtE: ("mask", ast.Gt),
}


@dataclass(frozen=True)
class Repair:
    kind: str
    place: Place
    code: str


def transposed(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Attribute) and node.attr == "T":
        return node.value
    return ast.Attribute(node, "T", ast.Load())


def other_products(a: ast.expr, b: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    pairs = [(a, transposed(b)), (transposed(a), b), (transposed(a), transposed(b))]
    return [*pairs, (b, a), *(pair[::-1] for pair in pairs)]


def edits_of(node: ast.AST) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each edit is its kind, and new values for some of the node's fields."""
    match node:
        case ast.BinOp(a, ast.MatMult(), b):
            yield from (("transpose", {"left": p, "right": q}) for p, q in other_products(a, b))
        case ast.Call(ast.Attribute(attr="dot" | "matmul"), [a, b]):
            yield from (("transpose", {"args": list(pair)}) for pair in other_products(a, b))
        case ast.Call(ast.Attribute(a, "dot"), [b]):
            for p, q in other_products(a, b):
                yield "transpose", {"func": ast.Attribute(p, "dot", ast.Load()), "args": [q]}
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            kind, other = SWAPS[type(op)]
            yield kind, {"op": other()}
        case ast.Compare(ops=[op]) if type(op) in SWAPS:
            yield "mask", {"ops": [SWAPS[type(op)][1]()]}
        case ast.Attribute(attr="mean"):
            yield "mean_for_sum", {"attr": "sum"}
        case ast.keyword("axis", ast.Constant(0)):
            yield "axis", {"value": ast.Constant(1)}
        case ast.keyword("axis"):
            yield "axis", {"value": ast.Constant(0)}
        case ast.Call(ast.Attribute(attr="sum"), keywords=[]):
            yield "axis", {"keywords": [ast.keyword("axis", ast.Constant(0))]}


def edited(tree: ast.FunctionDef) -> Iterator[tuple[str, ast.stmt]]:
    """Makes each edit in the tree, yields its kind and its statement, and takes it back."""
    simple = (ast.Assign, ast.AugAssign, ast.Return, ast.Expr)
    for statement in [node for node in ast.walk(tree) if isinstance(node, simple)]:
        for node in list(ast.walk(statement)):
            for kind, fields in list(edits_of(node)):
                before = copy.copy(vars(node))
                vars(node).update(fields)
                yield kind, statement
                vars(node).update(before)


def find_repair(cls: type, method: str, passes: Callable[[Any], bool]) -> Repair | None:
    """`passes` is given each edited function in turn."""
    tree = tree_of(cls, method)
    # An edit could make a `while` endless.
    if tree is None or any(isinstance(node, ast.While) for node in ast.walk(tree)):
        return None
    original = function_of(cls, method)
    for _, (kind, statement) in zip(range(MOST_EDITS), edited(tree), strict=False):
        made: dict[str, Any] = {}
        try:
            exec(ast.unparse(tree), original.__globals__, made)
            if passes(made[tree.name]):
                return Repair(kind, place_in(cls, method, statement.lineno), ast.unparse(statement))
        except Exception:  # Most edits make nonsense, which is one way to fail.
            continue
    return None
