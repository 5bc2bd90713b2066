"""One layer of a run's next update, an operation at a time: forward, and then backward."""

import copy
import linecache
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import nncore
from nncore.arrays import Array, Indices
from nncore.checker.live_code import LiveCode
from nncore.follow.following import Follower, Stop
from nncore.messages import paragraph, say
from nncore.tape import NoRule, Recorded
from nncore.trace import Stage, layer_names, trace
from nncore.tree import children_of

from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..errors import Halt, Refusal
from ..jobs import Job
from ..user_code.wiring import at
from ..user_code.wrappers import UserLayer, UserLoss
from .gradients import Gradients
from .labels import function_of, gradient_label, kind_of, label_of, name_all
from .lines import LineWatcher
from .nodes import Node, Nodes
from .walk import Step, Walk

MOST_NUMBERS = 4_000_000
OUR_FOLDER = Path(nncore.__file__).parent
PLUMBING = {"arrays.py", "targets.py"}


def parameters_of(layer: Any) -> Iterator[Array]:
    """The very arrays that its code reads, which for a user's layer are not the network's."""
    if isinstance(layer, UserLayer):
        yield from (at(each.path, layer.wrapped) for each in layer.weights)
        return
    yield from layer.params
    for child in children_of(layer):
        yield from parameters_of(child)


class LayerRecording:
    """It makes a copy of a layer run on the tape, just before the layer itself does."""

    def __init__(self, layer: Any, is_loss: bool) -> None:
        self.is_users, self.is_loss = isinstance(layer, UserLayer | UserLoss), is_loss
        self.layer = layer.caller if self.is_users else layer
        self.code = LiveCode(layer.wrapped if self.is_users else layer)
        self.tape = Follower((), lambda _: None)
        self.tape.most_numbers = MOST_NUMBERS
        self.watcher = LineWatcher(self.tape, self.text_of)
        self.parameters = {id(each): each for each in parameters_of(layer)}
        self.shortcut = None if self.is_users else getattr(layer, "shortcut", None)
        self.taken: list[Indices] = []
        """What the shortcut brings, if the layer has one."""
        self.sent: Indices | None = None
        """What the layer sends by the shortcut, as attention's scores do V."""
        self.output: Any = None
        self.fault: BaseException | None = None

    def text_of(self, file: str) -> str | None:
        path = Path(file)
        is_mathematics = path.parent == OUR_FOLDER and path.name not in PLUMBING
        if is_mathematics or file in self.code.sources:
            return "".join(linecache.getlines(file)) or None
        return None

    @contextmanager
    def listening(self) -> Iterator[None]:
        def forward(*arguments: Any, **options: Any) -> Any:
            del self.layer.forward
            draws = np.random.get_state(), [each.state for each in self.code.generators]
            try:
                self.record(*arguments, **options)
            except (Exception, Stop) as error:  # What a stand-in for an array lacks.
                self.fault = error
            np.random.set_state(draws[0])
            for generator, state in zip(self.code.generators, draws[1], strict=True):
                generator.state = state
            return self.layer.forward(*arguments, **options)

        self.layer.forward = forward
        try:
            yield
        finally:
            vars(self.layer).pop("forward", None)

    def record(self, x: Array, *others: Any, **options: Any) -> None:
        stand_ins = {key: self.tape.input(array) for key, array in self.parameters.items()}
        self.trained = [each.ids.copy() for each in stand_ins.values()]
        given = self.tape.input(x)
        self.x = given.ids.copy()
        carried, brought = getattr(self.shortcut, "x", None), None
        if carried is not None:
            brought = stand_ins[id(carried)] = self.tape.input(carried)
            self.taken = [brought.ids.copy()]
        layer = copy.deepcopy(self.layer, stand_ins)
        with self.code.running(self.code.sources, self.tape):
            self.output = self.watcher.run(partial(layer.forward, given, *others, **options))
        if self.shortcut and layer.shortcut.x is not brought:
            self.sent = layer.shortcut.x.ids


def layer_walk(run: Run, place: int) -> Job[Walk]:
    """`place` counts the network's layers, and the loss comes last."""
    opened = OpenRun.open(run)
    network, names = opened.network, layer_names(opened.network)
    if place >= len(names):
        raise Refusal("invalid", say("graph.no_layer", count=len(names)))
    layers, name = [*network.chain, network.loss_layer], names[place]
    recording = LayerRecording(layers[place], is_loss=place == len(network.chain))
    x, t = opened.trainer.next_batch()
    stages: list[Stage] = []
    with suppress(Halt), opened.trainer.rehearsal(), recording.listening():
        stages.extend(trace(network, x, t))
    yield
    dx = {stage.index: stage.values for stage in stages if stage.phase == "backward"}
    if not isinstance(recording.output, Recorded):
        reached = recording.fault or recording.output is not None
        reason = "too_large" if recording.tape.size > MOST_NUMBERS else "cannot_follow"
        message = say(f"graph.{reason if reached else 'not_reached'}", layer=name)
        raise Refusal("no_graph", message) from recording.fault
    dy = (
        np.ones(recording.output.shape) / recording.output.size
        if recording.is_loss
        else dx.get(place + 1)
    )
    try:
        walk = walk_through(recording, dy, name)
    except NoRule as error:
        raise Refusal("no_graph", say("graph.no_rule", layer=name, name=error)) from None
    walk.samples = len(x)
    if walk.gradients and place in dx and recording.is_users and (place or dx[place].any()):
        true = walk.gradients.of(walk.nodes.whole(recording.x))
        if not np.allclose(true, dx[place].reshape(true.shape), 1e-4, 1e-10):
            if recording.tape.escapes:
                raise Refusal("no_graph", say("graph.cannot_follow", layer=name))
            walk.steps[-1].sentence += " " + say("graph.own_backward_differs", layer=name)
    return walk


def walk_through(recording: LayerRecording, dy: Array | None, layer: str) -> Walk:
    """With no `dy`, an error stopped the update before a gradient came back."""
    tape, y = recording.tape, recording.output.ids
    given = {"s" if recording.is_loss else "x": recording.x}
    nodes = Nodes(tape, recording.watcher.visits, given, repeats=True)
    x, end = nodes.whole(recording.x), nodes.whole(y)
    if end.ids.shape != y.shape and (end.name or end is x):
        end = nodes.add(y)
    if not end.name:
        end.call("L" if recording.is_loss else "y", y)
    others = []
    if recording.shortcut and recording.sent is not None:
        sent = nodes.whole(recording.sent)
        others = [(sent, np.zeros(sent.ids.shape) if dy is None else recording.shortcut.dout)]
    trained, taken = map(nodes.whole, recording.trained), map(nodes.whole, recording.taken)
    nodes.differentiate(trained, [x, *taken])
    seeds = np.zeros(y.shape) if dy is None else dy.reshape(y.shape)
    gradients = Gradients(nodes, y, seeds, others)
    operations = [node for node in gradients.forward if not node.given]
    inputs = [node for node in gradients.forward if node.given and not node.is_constant]
    name_all(gradients.forward, tape)
    label: Callable[[Node], str] = partial(label_of, tape=tape)

    title = say("graph.title_inputs", layer=layer)
    steps = [Step("forward", title, say("graph.inputs"), values=inputs)]
    for node in operations:
        title = say("graph.title_forward", operation=function_of(node))
        sentence = say(f"graph.forward_{kind_of(node)}", operation=function_of(node))
        steps.append(Step("forward", title, sentence, node.visit, [node], [node], [], [node]))
    walk = Walk(nodes, gradients.forward, steps, gradients)
    walk.returned_at = dict.fromkeys([None, *operations], 10**9)
    if dy is None:
        return walk

    walk.returned_at[None] = len(steps)
    sentence = say(
        "graph.arrives_at_loss" if recording.is_loss else "graph.arrives", name=label(end)
    )
    arriving = list(dict.fromkeys([end, *(node for node, _ in others)]))
    for node, _ in others:
        sentence += " " + say("graph.arrives_by_shortcut", name=label(node))
    steps.append(Step("backward", say("graph.title_arrives"), sentence, gradients=arriving))
    for node in reversed(operations):
        edges = {source: gradients.edges.get(source, []) for source in node.inputs}
        if sources := [s for s in edges if any(edge.reader is node for edge in edges[s])]:
            walk.returned_at[node] = len(steps)
            words = [say(f"graph.backward_{kind_of(node)}", operation=function_of(node))]
            words += [
                say("graph.branch", name=label(each), gradient=gradient_label(each, tape))
                for each in sources
                if len(edges[each]) > 1
            ]
            title = say("graph.title_backward", operation=function_of(node))
            steps.append(
                Step("backward", title, paragraph(*words), node.visit, [], [], sources, [node])
            )
    return walk
