"""Reading a graph's replies as a learner with a calculator would."""

import math
import operator
from functools import reduce

import pytest

KEYS = {name: getattr(math, name) for name in ["exp", "sqrt", "tanh", "sin", "cos"]} | {
    **{"ln": math.log, "abs": abs, "max": max, "min": min, "neg": operator.neg},
    **{"-": operator.sub, "/": operator.truediv, "**": operator.pow},
    "+": lambda *terms: sum(terms),
    "*": lambda *factors: reduce(operator.mul, factors),
    "if": lambda then, tested, otherwise: then if tested > 0 else otherwise,
}


def calculate(tree):
    if isinstance(tree, list):
        return KEYS[tree[0]](*map(calculate, tree[1:]))
    return tree["value"] if isinstance(tree, dict) else tree


def terms_in(tree):
    if isinstance(tree, list):
        return [term for each in tree[1:] for term in terms_in(each)]
    return [tree] if isinstance(tree, dict) and "source" in tree else []


def confirm(view):
    """Each line's terms give its result, and no two circles of the drawing overlap."""
    for line in view["lines"]:
        if line["tree"] is not None:
            assert calculate(line["tree"]) == pytest.approx(line["result"]["value"], 1e-5, 1e-12)
    circles = view["drawing"]["circles"]
    for k, one in enumerate(circles):
        for other in circles[:k]:
            apart = abs(one["x"] - other["x"]) >= (one["width"] + other["width"]) / 2
            assert apart or abs(one["y"] - other["y"]) > 40
    return view


def labels(view):
    return [circle["label"] for circle in view["drawing"]["circles"]]
