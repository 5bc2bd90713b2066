"""The table's formulas as trees, which the page both typesets and fills with numbers.

A tree is a number, a variable's name, or a list: an operation and then its operands.
"""

import ast
from functools import lru_cache
from typing import Any, NotRequired, TypeAlias

from typing_extensions import TypedDict

from nncore.explanations import Topic
from nncore.messages import say

Tree: TypeAlias = float | str | list[Any]

OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


class Equation(TypedDict):
    target: str
    tree: Tree


class ExplainedTopic(TypedDict):
    sentence: str
    steps: list[Equation]
    formulas: list[Equation]
    details: list[Equation]
    safe: list[Equation]
    matrices: list[str]
    curve: bool
    indexed: NotRequired[list[Tree]]
    """The two sides of a formula with its cells' indices: `["at", "x", "k, r + i"]`."""


def tree_of(node: ast.expr) -> Tree:
    match node:
        case ast.Constant(int() | float() as number):
            return number
        case ast.Name(name):
            return name
        case ast.UnaryOp(ast.USub(), operand):
            return ["neg", tree_of(operand)]
        case ast.BinOp(left, operator, right):
            return [OPERATORS[type(operator)], tree_of(left), tree_of(right)]
        case ast.Call(ast.Name(function), operands):
            return [function, *map(tree_of, operands)]
        case ast.Subscript(ast.Name(name), ast.Tuple(indices)):
            return ["at", name, ", ".join(map(ast.unparse, indices))]
        case ast.Subscript(ast.Name(name), ast.Name(index)):
            return ["at", name, index]
        case ast.IfExp(ast.Compare(tested, [ast.Gt()], [ast.Constant(0)]), then, otherwise):
            return ["if", tree_of(then), tree_of(tested), tree_of(otherwise)]
    raise ValueError(say("explanations.cannot_typeset", formula=ast.unparse(node)))


@lru_cache(maxsize=1024)
def parsed(text: str) -> Tree:
    return tree_of(ast.parse(text, mode="eval").body)


def filled_in(text: str, operands: list[Any]) -> Tree:
    """A formula's tree, with these in place of its {0}, {1} and so on."""

    def filled(tree: Tree) -> Tree:
        if isinstance(tree, list):
            return [tree[0], *map(filled, tree[1:])]
        return named.get(tree, tree) if isinstance(tree, str) else tree

    named: dict[str, Tree] = {f"_{k}": each for k, each in enumerate(operands)}
    return filled(parsed(text.format(*named)))


def equation(formula: str) -> Equation:
    target, right = formula.split(" = ")
    return {"target": target, "tree": parsed(right)}


def topic_reply(topic: Topic) -> ExplainedTopic:
    reply: ExplainedTopic = {
        "sentence": topic.sentence,
        "steps": [equation(each) for each in topic.steps],
        "formulas": [equation(each) for each in topic.formulas],
        "details": [equation(each) for each in topic.details],
        "safe": [equation(each) for each in topic.safe],
        "matrices": topic.matrices.split(),
        "curve": topic.curve,
    }
    if topic.indexed:
        reply["indexed"] = [parsed(side) for side in topic.indexed.split(" = ")]
    return reply
