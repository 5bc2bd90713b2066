"""What a node's circle says, and what an array is called if the code gives it no name."""

import itertools
import math
import re
from typing import Any

import numpy as np

from nncore.arrays import Indices
from nncore.messages import say
from nncore.tape import Tape

from .nodes import Node

LONGEST_LABEL, LONGEST_FORMULA = 16, 5
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
INFIX: dict[Any, str] = {
    **{np.add: "+", np.subtract: "−", np.multiply: "×", np.divide: "÷", np.matmul: "@"},
    **{np.greater: ">", np.less: "<", np.greater_equal: "≥", np.less_equal: "≤", np.equal: "="},
    np.power: "^",
}
WORDS: dict[Any, str] = {
    **{np.negative: "×−1", np.square: "x²", np.sqrt: "√", np.absolute: "|x|"},
    **{np.maximum: "max", np.minimum: "min"},
}
KINDS: dict[Any, str] = {
    **{each: each.__name__ for each in (np.add, np.subtract, np.multiply, np.divide, np.matmul)},
    np.negative: "negative",
    **dict.fromkeys([np.maximum, np.minimum, np.where], "choice"),
}
POWERS = {"2": "²", "3": "³"}


def move_of(node: Node) -> str:
    """How a node with no operation moves its numbers."""
    if node.repeats:
        return "repeat"
    source, *others = node.inputs
    if others:
        return "gather" if node.ids.size > sum(each.ids.size for each in node.inputs) else "join"
    if source.ids.size != node.ids.size:
        return "slice" if node.ids.size < source.ids.size else "gather"
    return "copy" if np.array_equal(source.ids, node.ids) else "reshape"


def function_of(node: Node) -> str:
    operation = node.operation
    if operation is None:
        return say(f"graph.move_{move_of(node)}")
    if operation.kind == "reduction" and operation.function is np.add:
        return "Σ"
    return (INFIX | WORDS).get(operation.function) or str(operation.function.__name__)


def kind_of(node: Node) -> str:
    """Which of the standard rules it follows."""
    operation = node.operation
    if operation is None:
        return "repeat" if node.repeats else "move"
    if operation.dtype.kind != "f":
        return "comparison"
    if operation.kind == "reduction" and operation.function is np.add:
        return "sum"
    return KINDS.get(operation.function, "function")


def constant_text(node: Node, tape: Tape) -> str:
    short = node.name and len(node.name) <= 7
    return node.name if short else f"{tape.values[node.ids]:.4g}".replace("-", "−")


def symbol_of(node: Node, tape: Tape) -> str:
    """A plain number that the operation takes is written in it, as in ÷ 7."""
    symbol = function_of(node)
    slots = [slot[0] if len(slot) == 1 and slot[0].is_constant else None for slot in node.sources]
    if len(slots) != 2 or not (constant := slots[1] or slots[0]):
        return symbol
    number = constant_text(constant, tape)
    if symbol == "^" and slots[1] and number in POWERS:
        return f"x{POWERS[number]}"
    return f"{symbol} {number}" if slots[1] or symbol not in "−÷^<>≤≥" else f"{number} {symbol}"


def label_of(node: Node, tape: Tape, depth: int = 2) -> str:
    """Its name, or else as much of its formula as is short."""
    if node.name:
        return node.name
    if node.is_constant:
        return constant_text(node, tape)
    if not node.sources:
        return say(
            "graph.random" if node.operation and node.operation.kind == "draw" else "graph.data"
        )
    if not depth:
        return "…"
    slots = [(slot[0], ids) for slot, ids in zip(node.sources, node.operands, strict=True) if slot]
    text = formula(
        node, [label_of(each, tape, depth - 1) + turn_of(each, ids) for each, ids in slots]
    )
    if len(text) > LONGEST_LABEL or "…" in text:
        names = [label_of(each, tape, 0) for each, _ in slots]
        text = formula(node, [name if len(name) < LONGEST_LABEL / 2 + 2 else "…" for name in names])
    return text


def turn_of(source: Node, ids: Indices) -> str:
    turned = ids.ndim > 1 and math.prod(ids.shape[-2:]) > 1 and np.array_equal(ids.mT, source.ids)
    return "ᵀ" * turned


def formula(node: Node, operands: list[str]) -> str:
    symbol, enclosed = function_of(node), list(map(bracketed, operands))
    if symbol == "x²" or (symbol == "^" and operands[-1] in POWERS):
        return enclosed[0] + POWERS.get(operands[-1], "²")
    if symbol == "×−1":
        return f"−{enclosed[0]}"
    if len(operands) == 2 and symbol in INFIX.values():
        return f" {symbol} ".join(enclosed)
    return f"{symbol.replace('|x|', 'abs')}({', '.join(operands)})"


def bracketed(label: str) -> str:
    outside = re.sub(r"\(.*\)|\[.*\]", "", label)
    return f"({label})" if re.search(r"[ ²³]|^−\D", outside) else label


def name_all(nodes: list[Node], tape: Tape) -> None:
    """Gives each a short name of its own: u₁ for want of any, and x′ for a second x."""
    taken: set[str] = set()
    unnamed = (f"u{count}".translate(SUBSCRIPTS) for count in itertools.count(1))
    for node in (each for each in nodes if not each.is_constant):
        label = label_of(node, tape)
        is_plain = node.name or node.given or (len(label) <= LONGEST_FORMULA and "…" not in label)
        node.name = label if is_plain else next(unnamed)
        while node.name in taken:
            node.name += "′"
        taken.add(node.name)


def gradient_label(node: Node, tape: Tape) -> str:
    return f"∂L/∂{bracketed(label_of(node, tape))}"
