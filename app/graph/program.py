"""A program's first update, a line at a time, with its own gradients marked right or wrong."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from nncore.follow.blame import same
from nncore.follow.graph import Line
from nncore.messages import say
from nncore.tape import NoRule

from ..user_code.training.fitting import Comparison
from ..user_code.training.marks import parameter_marks
from .gradients import Gradients
from .labels import function_of, label_of
from .lines import Visit
from .marks import Marker, is_named_after, is_within_a_formula
from .nodes import Node, Nodes, ancestors, key_of
from .replies import Phase
from .trials import WatchedTrial
from .walk import Mark, Step, Walk

MOST_NODES_UNTRAINED = 600


def is_at(visit: Visit | None, line: Line | None) -> bool:
    if not (visit and line):
        return False
    return visit.file == line[0] and visit.statement.line <= line[1] <= visit.statement.last_line


class ProgramWalk:
    """`wrong_line` is the one that the check blamed, by the loss of this `comparison`.

    `mended` is the walk of the program with that line put right, which tells what each array meant.
    """

    def __init__(
        self,
        trial: WatchedTrial,
        comparison: Comparison | None,
        wrong_line: Line | None,
        mended: Walk | None = None,
    ) -> None:
        self.mended = mended
        self.trial, self.comparison, self.wrong_line = trial, comparison, wrong_line
        after_loss = comparison.loss.ids.max() + 1 if comparison else np.inf
        self.nodes = Nodes(trial.tape, trial.watcher.visits, {}, renamed_from=after_loss)
        round = comparison.loss.round if comparison else trial.first
        updates = round.updates if round else []
        self.updated = {self.nodes.made[each.operation]: self.weights(each.old) for each in updates}
        self.nodes.differentiate(self.updated.values(), [] if updates else self.first_named())
        self.gradients = None
        with suppress(NoRule):
            if comparison:
                self.gradients = Gradients(self.nodes, comparison.loss.ids, comparison.loss.seeds)
        # Where the loss is only assumed, the graph ends at the network's output.
        own_loss = comparison.loss if comparison and not comparison.loss.name else None
        for end in self.gradients.ends if self.gradients and own_loss else []:
            end.name = end.name or ("L" if end.ids.size == 1 else "")
        kept = self.kept()
        drawn = self.gradients.forward if self.gradients else sorted(kept, key=number_of)
        self.forward = set(drawn)
        self.walk = Walk(self.nodes, drawn, self.steps(kept), self.gradients)
        if own_loss and np.isfinite(total := trial.tape.values[own_loss.ids].sum()):
            self.walk.loss = float(total)
        self.mark()
        self.gathered: set[int] = set()
        for before, step in pairwise(self.walk.steps):
            self.describe(step, before)

    def weights(self, ids: Any) -> Node:
        return self.nodes.holder(ids) or self.nodes.makers(ids)[0]

    def first_named(self) -> list[Node]:
        """With no update to tell the weights by, a graph starts at the first arrays with names."""
        after: set[Node] = set()
        for node in self.nodes.all:
            if any(each in after or (each.name and not each.is_constant) for each in node.inputs):
                after.add(node)
        return [
            node for node in self.nodes.all if node.name and node.ids.ndim and node not in after
        ]

    def kept(self) -> set[Node]:
        """What leads to the loss or to an update. Without either, what ran first."""
        if not self.updated:
            made = [node for node in self.nodes.all if not node.given]
            return ancestors(made[:MOST_NODES_UNTRAINED])
        return ancestors([*self.updated, *(self.gradients.ends if self.gradients else [])])

    def steps(self, kept: set[Node]) -> list[Step]:
        made = [node for node in sorted(kept, key=number_of) if not node.given]
        groups = {visit: list(nodes) for visit, nodes in groupby(made, lambda node: node.visit)}
        if not any(is_at(visit, self.wrong_line) for visit in groups):
            # A line such as `return dout` computes nothing, and may be wrong for that very reason.
            visits = [each for each in self.trial.watcher.visits if is_at(each, self.wrong_line)]
            start = min((visit.first for visit in groups if visit), default=0)
            begun = [each for each in visits if each.first >= start]
            groups |= {visit: [] for visit in (begun or visits)[:1]}
        order = {visit: k for k, visit in enumerate(self.trial.watcher.visits)}
        steps = [Step("start", say("graph.title_start"), say("graph.start"))]
        for visit in sorted(filter(None, groups), key=lambda each: order.get(each, 0)):
            nodes = groups[visit]
            shown = [node for node in nodes if node.name] or nodes[-1:]
            steps.append(Step(self.phase_of(nodes), "", "", visit, nodes, shown))
        return steps

    def phase_of(self, nodes: list[Node]) -> Phase:
        if not self.updated.keys().isdisjoint(nodes):
            return "update"
        return "backward" if self.forward.isdisjoint(nodes) else "forward"

    def mark(self) -> None:
        walk, comparison = self.walk, self.comparison
        at_fault = [k for k, step in enumerate(walk.steps) if is_at(step.visit, self.wrong_line)]
        walk.culprit = next(iter(at_fault), None)
        if not (self.gradients and comparison):
            return
        marker = Marker(self.gradients, comparison.signed_factor)
        of_weights = self.gradients_of_weights(comparison, marker)
        spoiled: set[Node] = set()
        optimiser: set[Node] = set()
        found = False
        for k, step in enumerate(walk.steps):
            for node in step.made:
                if any(each in spoiled for each in node.inputs):
                    spoiled.add(node)
                if node in self.forward or node in self.updated:
                    continue
                own = None if self.mended and node in self.twins else of_weights.get(node)
                if optimiser.intersection(node.inputs) and not (
                    own and own.of not in marker.claimed
                ):
                    optimiser.add(node)
                    continue
                if own and node not in step.values:
                    step.values.insert(0, node)
                if node in step.values:
                    suspect = node in spoiled or k in at_fault
                    if mark := self.mark_for(marker, node, own, suspect):
                        marker.keep(mark)
                        if mark.of.trained and not mark.edges:
                            optimiser.add(node)
            marks = [marker.marks.get(node) for node in step.values]
            if k in at_fault and not (marks and all(each and each.right for each in marks)):
                walk.culprit, found = walk.culprit if found else k, True
                spoiled.update(step.made or self.read_by(step))
        walk.marks = marker.marks

    def read_by(self, step: Step) -> list[Node]:
        holders = (self.nodes.holder(ids) for _, ids in (step.visit.reads if step.visit else []))
        return [node for node in holders if node]

    def gradients_of_weights(self, comparison: Comparison, marker: Marker) -> dict[Node, Mark]:
        """The check has found these, behind whatever the optimiser does to them."""
        marks = {}
        for each in parameter_marks(comparison):
            of, holders = self.weights(each.of), self.nodes.by_key.get(key_of(each.ids), [])
            if not each.right:  # Nothing fitted, so the check may have stopped in the optimiser.
                behind = sorted(ancestors(holders), key=number_of, reverse=True)
                holders = [*holders, *(n for n in behind if n.ids.size == of.ids.size)]
            node = max(holders, key=partial(is_named_after, value=of), default=None)
            if not node or node.ids.size != of.ids.size or node in self.forward:
                continue
            if each.right and (mark := marker.right(node, among=of)):
                marks[node] = mark
            elif self.wrong_line and not each.right:
                marks[node] = Mark(node, of, marker.scale, right=False)
        return marks

    def mark_for(self, marker: Marker, node: Node, own: Mark | None, suspect: bool) -> Mark | None:
        """Only the wrong line, and what comes of it, is ever called wrong."""
        mark = own or marker.right(node)
        meant = self.meant(node) if suspect else None
        if meant:
            return marker.judged(meant)
        if not suspect:
            return mark
        incoming = marker.incoming(node)
        if own:  # The check takes a gradient of the wrong sign for an update that climbs.
            turned = own.right and incoming and own.scale * incoming[0].scale < 0
            return Mark(node, own.of, -own.scale, right=False) if turned else own
        scales = [marker.scale, *(each.scale for each in incoming if each.right)]
        sign = incoming[0].scale if incoming else marker.scale
        if mark and mark.scale * sign > 0 and any(same(mark.scale, each) for each in scales):
            return mark
        is_no_gradient = (
            self.mended and node in self.twins and self.twins[node] not in self.mended.marks
        )
        return None if is_no_gradient else marker.wrong(node)

    @cached_property
    def twins(self) -> dict[Node, Node]:
        """The same array in the mended program, by its line, the time that ran, and its name."""
        theirs = dict(places_in(self.mended)) if self.mended else {}
        return {node: theirs[place] for place, node in places_in(self.walk) if place in theirs}

    def meant(self, node: Node) -> Mark | None:
        """The mark of its twin, moved to this run."""
        mark = self.mended.marks.get(self.twins.get(node, node)) if self.mended else None
        if not (mark and self.mended and self.gradients):
            return None
        ours = dict(zip(self.mended.drawn, self.walk.drawn, strict=False))
        of = ours.get(mark.of)
        if len(self.mended.drawn) != len(self.walk.drawn) or not of or of.ids.size != node.ids.size:
            return None
        ways = {(each.reader and ours[each.reader], each.slot) for each in mark.edges or []}
        edges = [each for each in self.gradients.edges[of] if (each.reader, each.slot) in ways]
        return Mark(node, of, mark.scale, False, edges or None)

    def passed_through(self, mark: Mark) -> Node | None:
        """The reader that brings the largest share of those that no earlier line gathered."""
        edges = mark.edges or self.walk.edges_of(mark.of, 0)
        new = [edge for edge in edges if id(edge) not in self.gathered] or edges
        self.gathered.update(map(id, edges))
        return max(new, key=lambda edge: np.abs(edge.share).sum()).reader if new else None

    def starts_a_formula(self, node: Node) -> bool:
        """Such as the −x of a sigmoid that is written out: a line goes back through all of it."""
        assert self.gradients
        by_cell = node.operation is not None and node.operation.kind == "elementwise"
        has_gradient = any(mark.of is node for mark in self.walk.marks.values())
        return by_cell and not has_gradient and is_within_a_formula(node, self.gradients)

    def describe(self, step: Step, before: Step) -> None:
        walk, tape = self.walk, self.nodes.tape
        assert step.visit
        place = self.trial.sources[step.visit.file].place(step.visit.statement.line)
        where = say("graph.line_of_cell" if "cell" in place else "graph.line", **place)
        marks = [walk.marks[node] for node in step.values if node in walk.marks]
        names = ", ".join(label_of(node, tape) for node in step.values)
        if step.phase == "forward":
            step.through = [node for node in reversed(step.made) if node in self.forward]
            kind = "forward" if self.gradients else "computes"
        elif step.phase == "update":
            weights = [self.updated[node] for node in step.made if node in self.updated]
            step.values = [node for node in step.made if node in self.updated]
            step.values += [node for node in step.made if node in walk.marks]
            step.through, kind = weights, "update"
            names = ", ".join(label_of(node, tape) for node in weights)
        elif marks:
            reader = self.passed_through(marks[0])
            step.through = [reader or marks[0].of]
            kind = (
                "backward" if reader and marks[0] is not next(iter(walk.marks.values())) else "loss"
            )
        else:
            step.through, kind = before.through, "prepares"
        operation = function_of(step.through[0]) if kind == "backward" else ""
        if kind == "backward" and self.starts_a_formula(step.through[0]):
            kind, operation = "backward_to", label_of(marks[0].of, tape)
        step.title = say(f"graph.line_title_{kind}", place=where, names=names, operation=operation)
        if marks and kind != "update":
            kind = "right" if all(mark.right for mark in marks) else "spoiled"
        step.sentence = say(f"graph.line_{kind}", names=names)


def places_in(walk: Walk) -> Iterator[tuple[Hashable, Node]]:
    times: Counter[Hashable] = Counter()
    for step in walk.steps:
        for node in step.made:
            if step.visit and (node.name or node is step.made[-1]):
                place = step.visit.file, step.visit.statement.line, node.name
                times[place] += 1
                yield (place, times[place]), node


def number_of(node: Node) -> int:
    return node.number
