"""One step of a walk, with the working of one cell."""

import linecache
from collections.abc import Callable
from typing import Literal

import numpy as np

from nncore.arrays import Array, Indices
from nncore.messages import say

from ..errors import Refusal
from .drawing import Drawer
from .gradients import Edge
from .labels import gradient_label, label_of
from .nodes import Node
from .replies import Cell, GraphStep, Look, NamedCell, WorkedLine
from .tiles import Shown, scaled, window_of
from .walk import Mark, Step, Walk
from .working import Working, cell_of, index_text, is_finite, plain

NUMBERS_SHOWN = (4, 4)


def view_of(
    walk: Walk, look: Look, line_of: Callable[[str, int], str] = linecache.getline
) -> GraphStep:
    number = min(look.step, len(walk.steps) - 1)
    step, tape = walk.steps[number], walk.nodes.tape
    choices = choices_of(walk, step)
    cell = look.cell or next((each["cell"] for each in choices), None)
    sheet = Sheet(walk, number, look)
    lines = sheet.lines(cell) if cell else []
    finite = [line for line in lines if is_finite(["=", line["result"], line["tree"]])]
    picked = walk.nodes.all[look.cell.array] if look.cell else None
    focus = picked if picked in walk.drawn else next(iter(step.through), None)
    if picked in walk.marks:
        focus = walk.marks[picked].of
    code = ""
    if visit := step.visit:
        numbers = range(visit.statement.line, visit.statement.last_line + 1)
        code = " ".join(line_of(visit.file, each).strip() for each in numbers)
    note = sheet.note
    if len(finite) < len(lines):
        note = say("graph.not_finite", name=label_of(walk.nodes.all[lines[0]["cell"].array], tape))
    return {
        "step": number,
        "steps": len(walk.steps),
        "phase": step.phase,
        "title": step.title,
        "sentence": step.sentence,
        "code": code,
        "drawing": Drawer(walk, number).draw(focus, look.opened, look.lanes),
        "lines": finite,
        "note": note,
        "choices": choices,
    }


def choices_of(walk: Walk, step: Step) -> list[NamedCell]:
    tape = walk.nodes.tape
    values = [(label_of(node, tape), Cell(array=node.number)) for node in step.values]
    gradients = [
        (gradient_label(node, tape), Cell(array=node.number, gradient=True))
        for node in step.gradients
    ]
    return [{"label": label, "cell": cell} for label, cell in values + gradients]


def lined_up(mine: Array, true: Array) -> Indices:
    """For each cell of a gradient that may be stored transposed, its position in the true one."""
    positions: Indices = np.arange(true.size).reshape(true.shape)
    layouts = [positions, *([positions.T] if true.squeeze().ndim == 2 else [])]
    fitting = [each for each in layouts if each.squeeze().shape == mine.squeeze().shape]
    layouts = [np.asarray(each).reshape(mine.shape) for each in fitting or layouts[:1]]
    return max(layouts, key=lambda each: abs(np.nan_to_num(np.vdot(mine, true.take(each)))))


class Sheet:
    def __init__(self, walk: Walk, step: int, look: Look) -> None:
        self.walk, self.step, self.look = walk, step, look
        self.working, self.tape = Working(walk, look.unfolded), walk.nodes.tape
        self.note = ""

    def lines(self, cell: Cell) -> list[WorkedLine]:
        nodes = self.walk.nodes.all
        node = nodes[cell.array] if cell.array < len(nodes) else None
        shape = node.ids.shape if node and node.ids.size else None
        index = cell.index
        outside = index is not None and (
            shape is None or len(index) != len(shape) or np.greater_equal(index, shape).any()
        )
        if not node or shape is None or outside or (cell.gradient and not self.walk.gradients):
            raise Refusal("no_cell", say("graph.no_cell"))
        position = None if index is None else int(np.arange(node.ids.size).reshape(shape)[*index])
        if cell.gradient:
            return [self.gradient_line(node, position, self.walk.edges_of(node, self.step))]
        if mark := self.walk.marks.get(node):
            return self.beside_true(mark, position)
        return [self.value_line(node, position)]

    def telling(self, numbers: Array) -> int:
        """The largest, and of the chosen sample if it has a row."""
        sizes = np.nan_to_num(np.abs(numbers), nan=-1, posinf=-1)
        if not numbers.ndim or len(numbers) != self.walk.samples:
            return int(sizes.argmax())
        sample = min(self.look.sample, len(numbers) - 1)
        return int(sample * sizes[0].size + sizes[sample].argmax())

    def value_line(
        self, node: Node, position: int | None, whose: Literal["yours"] | None = None
    ) -> WorkedLine:
        numbers = np.asarray(self.tape.values[node.ids])
        position = self.telling(numbers) if position is None else position
        cell, tree = cell_of(node, position), self.working.of_value(node, position)
        if tree is None:
            kind = "trained" if node.trained else "unknown" if node.sources else "given"
            self.note = say(f"graph.note_{kind}", name=label_of(node, self.tape))
        result = self.working.value_term(node, position)
        result["gradient"] = whose is not None
        window = window_of(self.walk, Shown(node), numbers, NUMBERS_SHOWN, cell.index)
        return {"whose": whose, "result": result, "tree": tree, "window": window, "cell": cell}

    def gradient_line(
        self, node: Node, position: int | None, edges: list[Edge], scale: float = 1
    ) -> WorkedLine:
        assert self.walk.gradients
        numbers = np.asarray(self.walk.gradients.of(node, edges) * scale)
        if position is None:  # Of a branch, a cell that this very step brings something to.
            new = [edge for edge in edges if self.walk.returned_at.get(edge.reader) == self.step]
            position = self.telling(self.walk.gradients.of(node, new or edges))
        cell, tree = cell_of(node, position, True), self.working.of_gradient(node, position, edges)
        result = self.working.gradient_term(node, position, numbers.flat[position])
        window = window_of(self.walk, Shown(node, True), numbers, NUMBERS_SHOWN, cell.index)
        window["label"] = scaled(scale, window["label"])
        result["name"] = window["label"] + index_text(node, position)
        if tree is not None and not np.isclose(scale, 1, rtol=1e-9):
            tree = ["*", plain(scale), tree]
        if len(edges) < len(self.walk.gradients.edges.get(node, [])):
            self.note = say("graph.note_part", name=gradient_label(node, self.tape))
        return {"whose": None, "result": result, "tree": tree, "window": window, "cell": cell}

    def beside_true(self, mark: Mark, position: int | None) -> list[WorkedLine]:
        assert self.walk.gradients
        edges = mark.edges or self.walk.edges_of(mark.of, self.step)
        mine = np.asarray(self.tape.values[mark.node.ids])
        true = np.asarray(self.walk.gradients.of(mark.of, edges) * mark.scale)
        places = lined_up(mine, true)
        if position is None:
            position = self.telling(mine if mark.right else mine - true.take(places))
        yours = self.value_line(mark.node, position, "yours")
        line = self.gradient_line(mark.of, int(places.flat[position]), edges, mark.scale)
        if mark.edges:
            line["result"]["name"] = say("graph.verdict_right_in_part", true=line["result"]["name"])
        return [yours, {**line, "whose": "true"}]
