"""A run, opened: its data, its network and its trainer. One request has it at a time."""

from dataclasses import replace
from typing import NamedTuple, Self

from nncore import LOSSES, OPTIMIZERS, Network, TimeSoftmaxWithLoss, Trainer
from nncore.arrays import Array
from nncore.batches import Progress
from nncore.losses import Loss
from nncore.messages import say
from nncore.optimizers import Optimizer
from nncore.stack import Stack
from nncore.streams import stream

from ..data import sources
from ..data.dataset import Dataset
from ..data.user_source import user_source
from ..errors import Refusal, bad_setting
from ..schema import quoted
from ..spec import Spec
from .outline import Ends, builder_for, fitted_to_tokens, outline_of
from .rates import first_rate
from .run import OptimizerState, Run, Shapes, shapes_of
from .sizes import Cost, cost_of_users, make_room

DEFAULT_LOSS = {"classification": "softmax_cross_entropy", "regression": "squared_error"}


class Snapshot(NamedTuple):
    flat: Array
    state: list[Array]
    updates: int
    progress: Progress
    running: Array


class OpenRun:
    last_slice = (0, 1.0)
    """How many updates it took, and in how many seconds, by which the next is sized."""

    def __init__(self, spec: Spec, *, first_weights: bool = True) -> None:
        data_spec, self.data = sources.load(spec.data)
        if spec.net.takes_maps:
            self.data = self.data.as_maps
        net = fitted_to_tokens(spec.net, Ends.of(self.data))
        net = net.model_copy(update={"loss": net.loss or DEFAULT_LOSS[self.data.task]})
        self.spec = spec = spec.model_copy(update={"data": data_spec, "net": net})
        if spec.train.lr is None:
            lr = first_rate(spec, self.data)
            spec.train = spec.train.model_copy(update={"lr": lr})
        try:
            self.network, self.cost = build_network(spec, self.data, first_weights)
            optimizer = OPTIMIZERS[spec.train.optimizer](spec.train.lr)
            self.trainer = self.trainer_for(self.network, optimizer)
        except ValueError as error:
            raise Refusal("invalid", str(error)) from None

    @classmethod
    def open(cls, run: Run) -> Self:
        opened = cls(run.spec, first_weights=False)
        network, trainer, saved = opened.network, opened.trainer, run.optimizer
        if opened.has_user_model and shapes_of(run.params) != network.shapes:
            raise earlier_version(shapes_of(run.params), network.shapes)
        fill(network.unflatten(network.flat), run.params, "run.params")
        if run.running is not None:
            fill(network.unflatten_running(network.flat_running), run.running, "run.running")
            for name, array in run.running.items():
                if name.startswith("var") and (array < 0).any():
                    raise Refusal("invalid", say("runs.negative_variance", name=name))
        if saved and saved.name == run.spec.train.optimizer:
            trainer.count = saved.count
            for slot, flat in zip(trainer.optimizer.slots, trainer.slots, strict=True):
                arrays = saved.state.get(slot, {})
                fill(network.unflatten(flat), arrays, f"run.optimizer.state.{slot}")
        # Removing painted points can leave a run past the end of its epoch.
        ended = run.position >= len(opened.data.train)
        opened.trainer.progress = Progress(
            run.step, run.epoch + ended, 0 if ended else run.position
        )
        return opened

    def trainer_for(self, network: Network | Stack, optimizer: Optimizer) -> Trainer:
        """A trainer with this run's data and settings, at step 0."""
        net, train = self.spec.net, self.spec.train
        return Trainer(
            network,
            optimizer,
            self.data.train.x,
            self.data.train.t,
            batch_size=train.batch_size,
            seed=net.seed,
            l1=train.l1,
            l2=train.l2,
            frozen=net.frozen,
            schedule=train.schedule,
            period=train.period,
            clip=train.clip or 0,
            targets_are_rows=True,
            fixed=True,
        )

    @property
    def has_user_model(self) -> bool:
        """Whether the layers are a user's: they can't stack, obey no bound, and may raise."""
        return self.spec.data.name == "own"

    @property
    def rate(self) -> float:
        """The spec's learning rate, which an open run always has."""
        return self.spec.train.lr or 0

    @property
    def rate_in_force(self) -> float:
        """What the schedule leaves of it for the next update."""
        return self.rate * self.trainer.rate_share()

    @property
    def step(self) -> int:
        return self.trainer.progress.step

    def run(self, snapshot: Snapshot | None = None) -> Run:
        """The run as it stands, or as it stood at a snapshot."""
        flat, state, updates, progress, running = snapshot or self.snapshot()
        named, slots = self.network.unflatten, self.trainer.optimizer.slots
        optimizer = OptimizerState.model_construct(
            name=self.spec.train.optimizer,
            count=updates,
            state={slot: named(each) for slot, each in zip(slots, state, strict=True)},
        )
        return Run.model_construct(
            spec=self.spec,
            step=progress.step,
            epoch=progress.epoch,
            position=progress.position,
            params=named(flat),
            running=self.network.unflatten_running(running) or None,
            optimizer=optimizer,
        )

    def snapshot(self) -> Snapshot:
        network, trainer = self.network, self.trainer
        state, progress = [slot.copy() for slot in trainer.slots], replace(trainer.progress)
        running = network.flat_running.copy()
        return Snapshot(network.flat.copy(), state, trainer.count, progress, running)

    def restore(self, snapshot: Snapshot) -> None:
        trainer = self.trainer
        self.network.flat[...] = snapshot.flat
        self.network.flat_running[...] = snapshot.running
        for slot, saved in zip(trainer.slots, snapshot.state, strict=True):
            slot[...] = saved
        trainer.count, trainer.progress = snapshot.updates, replace(snapshot.progress)


def fill(views: dict[str, Array], arrays: dict[str, Array], key: str) -> None:
    """Copy `arrays` into `views`. `key` is their place in the request."""
    for name in sorted(arrays.keys() ^ views.keys()):
        if name in views:
            message = say("runs.array_missing", key=key, name=name, known=", ".join(views))
        elif views:
            message = say("runs.array_stray", key=key, name=quoted(name), known=", ".join(views))
        else:
            message = say("runs.array_not_needed", key=key, name=quoted(name))
        raise Refusal("invalid", message)
    for name, view in views.items():
        if arrays[name].shape != view.shape:
            shapes = {"shape": arrays[name].shape, "needed": view.shape}
            raise Refusal("invalid", say("runs.array_shape", key=key, name=name, **shapes))
        view[...] = arrays[name]


def earlier_version(then: Shapes, now: Shapes) -> Refusal:
    name = next(name for name in (*now, *then) if then.get(name) != now.get(name))
    change = "added" if name not in then else "removed" if name not in now else "reshaped"
    values = {"name": quoted(name), "then": then.get(name), "now": now.get(name)}
    return Refusal("invalid", say(f"runs.earlier_model_{change}", **values))


def loss_for(name: str, data: Dataset) -> Loss:
    if data.language:
        if name != DEFAULT_LOSS[data.task]:
            raise bad_setting("net.loss", say("words.loss_not_for_tokens"))
        return TimeSoftmaxWithLoss()
    loss = LOSSES[name]()
    if data.task == "regression":
        loss.target_rows(data.train.t, data.train.t.shape)
    return loss


def build_network(spec: Spec, data: Dataset, first_weights: bool) -> tuple[Network, Cost]:
    if spec.data.name == "own":
        network = user_source().network(spec.net.seed)
        return network, cost_of_users(network)
    net, ends = spec.net, Ends.of(data)
    loss = loss_for(net.loss or DEFAULT_LOSS[data.task], data)
    outline = outline_of(net, ends)
    cost = make_room(outline, data.shape, len(data.train), spec.train.batch_size)
    layers = outline.layers
    if first_weights:
        draw = stream(net.seed, "weights").standard_normal
        builder = replace(builder_for(net, ends), init=net.init, draw=draw)
        layers = builder.build(outline.listed)
    return Network(layers, loss), cost
