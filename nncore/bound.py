"""Layers whose arrays are views of a few flat ones, so that one operation can move them all."""

import copy
from collections.abc import Hashable, Sequence
from operator import is_
from typing import Any, Self

from .arrays import Array
from .layers import Layer
from .sequential import Sequential
from .tree import Layout, Link, children_of, joined, views_of

MODE_FLAGS = ("training", "train_flg", "is_training", "train_mode")


class BoundLayers:
    """`layers` may be changed at any time. The flat arrays are then made anew when next used."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = list(layers)
        self.lay_out()

    def lay_out(self) -> None:
        layout = Layout(self.layers)
        self._chain, self._members = layout.chain, layout.members
        self._shapes = {flat: layout.shapes(flat) for flat in layout.arrays}
        self._shapes["grads"] = self._shapes["params"]
        self._holders, self._shares = layout.holders, layout.shares
        self._running = layout.running
        self._bindings = layout.bindings()
        links = (tuple(links) for _, _, links in self._bindings)
        self._structure = (*self._shapes["params"].values(), *links)
        distinct = {id(each): each for each in (*self.layers, *self._members)}
        self._parents = list(filter(children_of, distinct.values()))
        self._modes = [
            (layer, flag)
            for layer in self._members
            for flag in MODE_FLAGS
            if isinstance(getattr(layer, flag, None), bool)
        ]
        self._random = [each for each in self._members if getattr(each, "random", None) is True]
        flats = {flat: joined(arrays.values()) for flat, arrays in layout.arrays.items()}
        self.bind(**flats, grads=joined(map(layout.gradient_of, self._shapes["params"])))

    def bind(self, **flats: Array) -> None:
        """Hand the layers views of `params`, `grads`, `running` and `shares`."""
        self._flats = flats
        self._views = views = {key: views_of(flats[key], self._shapes[key]) for key in flats}

        def view(link: Link) -> Array:
            array = views[link.flat][link.name]
            return array.T if link.transposed else array

        for layer, key, links in self._bindings:
            if isinstance(links, Link):
                setattr(layer, key, view(links))
            else:
                held = zip(links, getattr(layer, key), strict=True)
                setattr(layer, key, [view(link) if link else array for link, array in held])
        self._lists = {key: list(views[key].values()) for key in ("params", "grads")}
        self._parts = self.parts()

    def parts(self) -> list[object]:
        """What the layout was made from."""
        found: list[object] = list(self.layers)
        for parent in self._parents:
            found += (
                all_below(parent.steps) if isinstance(parent, Sequential) else children_of(parent)
            )
        for layer in self._members:
            found += getattr(layer, "params", ())
            found += getattr(layer, "running", ())
        return found

    def current(self) -> Self:
        parts = self.parts()
        if len(parts) != len(self._parts) or not all(map(is_, parts, self._parts)):
            self.lay_out()
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Copying and pickling turn views into separate arrays, so a copy binds its own."""
        self.__dict__.update(state)
        if self.current()._flats is state["_flats"]:
            self.bind(**self._flats)

    def copy_over(self, **flats: Array) -> Self:
        """A copy whose layers hold views of these arrays, and of copies of the others."""
        other = copy.deepcopy(self.current())
        other.bind(**(other._flats | flats))
        return other

    @property
    def chain(self) -> list[Layer]:
        """The layers in the order in which they run, with each `Sequential` opened."""
        return self.current()._chain

    @property
    def members(self) -> list[Layer]:
        """Every layer of the tree, but for a `Sequential` in the chain."""
        return self.current()._members

    @property
    def containers(self) -> list[Layer]:
        """Each `Sequential` that the chain opens."""
        return [each for each in all_below(self.layers) if isinstance(each, Sequential)]

    @property
    def params(self) -> list[Array]:
        return self.current()._lists["params"]

    @property
    def grads(self) -> list[Array]:
        return self.current()._lists["grads"]

    @property
    def flat(self) -> Array:
        return self.current()._flats["params"]

    @property
    def flat_grads(self) -> Array:
        return self.current()._flats["grads"]

    @property
    def flat_running(self) -> Array:
        return self.current()._flats["running"]

    @property
    def flat_shares(self) -> Array:
        return self.current()._flats["shares"]

    @property
    def structure(self) -> Hashable:
        """It is equal for layers whose arrays are laid out and shared alike."""
        return self.current()._structure

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Of the parameters, by name: W1, b1, W2 and so on."""
        return self.current()._shapes["params"]

    @property
    def layer_params(self) -> list[list[str]]:
        """For each layer of the chain, the names of its parameters."""
        return [list(holders) for holders in self.current()._holders]

    @property
    def layer_running(self) -> list[list[str]]:
        """For each layer of the chain, the names of its running state."""
        return self.current()._running

    def layer_grads(self, place: int) -> dict[str, Array]:
        """The gradients as that layer of the chain holds them, which a slip may have cut off.

        Where it uses a parameter's transpose, the gradient is turned back.
        """
        return {
            name: layer.grads[i] if layer.params[i].flags.c_contiguous else layer.grads[i].T
            for name, (layer, i) in self._holders[place].items()
        }

    def unflatten(self, flat: Array) -> dict[str, Array]:
        """Named views of any array that is laid out like `flat`."""
        return views_of(flat, self.shapes)

    def unflatten_running(self, flat: Array) -> dict[str, Array]:
        return views_of(flat, self.current()._shapes["running"])

    def add_shared_gradients(self) -> None:
        for name, share in self._shares:
            self._views["grads"][name] += self._views["shares"][share]

    def set_training(self, training: bool) -> None:
        for layer, flag in self.current()._modes:
            setattr(layer, flag, training)

    @property
    def is_random(self) -> bool:
        return bool(self.current()._random)

    def draw_from(self, rng: Any) -> None:
        for layer in self._random:
            layer.rng = rng


def all_below(layers: list[Layer]) -> list[Layer]:
    inner = (all_below(each.steps) for each in layers if isinstance(each, Sequential))
    return [*layers, *(layer for below in inner for layer in below)]
