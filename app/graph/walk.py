"""A graph, and the order in which it is stepped through."""

from dataclasses import dataclass, field
from functools import cached_property

from .folding import Folding
from .gradients import Edge, Gradients
from .lines import Visit
from .nodes import Node, Nodes
from .replies import Phase


@dataclass(eq=False)
class Mark:
    """The code's array `node` stands for `scale` times the gradient of `of`."""

    node: Node
    of: Node
    scale: float
    right: bool
    edges: list[Edge] | None = None
    """Those whose shares it holds, if that is not all of them."""


@dataclass(eq=False)
class Step:
    phase: Phase
    title: str
    sentence: str
    visit: Visit | None = None
    made: list[Node] = field(default_factory=list)
    values: list[Node] = field(default_factory=list)
    """The arrays that it is about."""
    gradients: list[Node] = field(default_factory=list)
    """The arrays whose true gradients it works out."""
    through: list[Node] = field(default_factory=list)
    """Where it is in the graph."""


@dataclass
class Walk:
    nodes: Nodes
    drawn: list[Node]
    steps: list[Step]
    gradients: Gradients | None
    returned_at: dict[Node | None, int] = field(default_factory=dict)
    """The step at which each node hands its gradient back, if the true gradients take steps."""
    marks: dict[Node, Mark] = field(default_factory=dict)
    culprit: int | None = None
    """The step of the first wrong line."""
    samples: int = 0
    """An array whose first axis is this long has a row for each sample."""
    loss: float | None = None
    """If a program computes one itself, and it is finite."""

    @property
    def each_operation(self) -> bool:
        """Whether every operation is a step, with numbers of its own. If not, a line is."""
        return bool(self.returned_at)

    @cached_property
    def known_at(self) -> dict[Node, int]:
        """The step that works out each node."""
        return {node: k for k, step in enumerate(self.steps) for node in step.made}

    @cached_property
    def folding(self) -> Folding:
        return Folding(self.drawn)

    def edges_of(self, node: Node, step: int) -> list[Edge]:
        """Those that have brought their share back by this step."""
        edges = self.gradients.edges.get(node, []) if self.gradients else []
        return [edge for edge in edges if self.returned_at.get(edge.reader, 0) <= step]
