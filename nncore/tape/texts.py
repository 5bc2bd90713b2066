"""Each of NumPy's value-by-value functions as a formula, with {0} and {1} for its operands."""

from typing import Any

import numpy as np

TEXTS: dict[Any, str] = {
    np.add: "{0} + {1}",
    np.subtract: "{0} - {1}",
    np.multiply: "{0} * {1}",
    np.divide: "{0} / {1}",
    np.power: "{0} ** {1}",
    np.negative: "-{0}",
    np.square: "{0} ** 2",
    np.absolute: "abs({0})",
    np.log: "ln({0})",
    np.log1p: "ln(1 + {0})",
    np.expm1: "exp({0}) - 1",
    np.logaddexp: "ln(exp({0}) + exp({1}))",
    np.maximum: "max({0}, {1})",
    np.minimum: "min({0}, {1})",
    np.where: "{1} if {0} > 0 else {2}",
    **{f: f.__name__ + "({0})" for f in (np.sqrt, np.exp, np.tanh, np.sin, np.cos, np.sign)},
}
# Each as a > b: whether its operands change places, and whether it is then the opposite.
COMPARISONS: dict[Any, tuple[bool, bool]] = {
    np.greater: (False, False),
    np.less: (True, False),
    np.greater_equal: (True, True),
    np.less_equal: (False, True),
}


def choice(comparison: Any, a: str, b: str, then: str = "1", otherwise: str = "0") -> str:
    """`then` where the comparison of a with b holds, as a test of whether something is above 0."""
    swapped, opposite = COMPARISONS[comparison]
    a, b = (b, a) if swapped else (a, b)
    tested = a if b == "(0)" else f"-{b}" if a == "(0)" else f"{a} - {b}"
    then, otherwise = (otherwise, then) if opposite else (then, otherwise)
    return f"{then} if {tested} > 0 else {otherwise}"


def text_of(function: Any) -> str | None:
    if function is np.equal:
        return "0 if abs({0} - {1}) > 0 else 1"
    return choice(function, "{0}", "{1}") if function in COMPARISONS else TEXTS.get(function)
