"""A network is a tree of layers. Its names, its flat arrays and its modes come from walking that.

A layer's children are the layers among its attributes, unless it lists them as `children`.
"""

import copy
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array
from .messages import say
from .sequential import Sequential

Shapes = dict[str, tuple[int, ...]]
GENERATORS = (np.random.Generator, np.random.RandomState)
DEEPEST_LIST = 4  # A bound, since a list may hold itself.


def is_layer(value: object) -> bool:
    return hasattr(value, "forward") and hasattr(value, "backward") and not isinstance(value, type)


def children_of(layer: Any) -> list[Any]:
    if isinstance(getattr(layer, "children", None), list | tuple):
        return list(layer.children)
    return list(layers_among(getattr(layer, "__dict__", {}).values()))


def layers_among(values: Iterable[Any], depth: int = DEEPEST_LIST) -> Iterator[Any]:
    for value in values:
        if type(value) is np.ndarray:
            continue
        if is_layer(value):
            yield value
        elif depth and isinstance(value, dict | list | tuple):
            yield from layers_among(value.values() if isinstance(value, dict) else value, depth - 1)


def descendants(layer: Any, seen: set[int]) -> Iterator[Any]:
    """The layer and all below it, parents first, less those that are `seen`."""
    yield layer
    for child in children_of(layer):
        if id(child) not in seen:
            seen.add(id(child))
            yield from descendants(child, seen)


def arrays_of(layer: Any, attribute: str) -> list[Array]:
    return list(getattr(layer, attribute, ()))


def runs_in_a_row(layer: Any) -> bool:
    """Whether it is a `Sequential` with no forward or backward of its own."""
    return isinstance(layer, Sequential) and all(
        getattr(type(layer), name) is getattr(Sequential, name) for name in ("forward", "backward")
    )


def twin_of(layer: Any) -> Any:
    """A copy that shares its arrays, and its generators: copies of those would draw alike."""
    shared: list[object] = []
    for each in descendants(layer, {id(layer)}):
        shared += *arrays_of(each, "params"), *arrays_of(each, "running")
        shared += (v for v in getattr(each, "__dict__", {}).values() if isinstance(v, GENERATORS))
    return copy.deepcopy(layer, {id(each): each for each in shared})


def chain_of(layers: list[Any], seen: set[int]) -> Iterator[Any]:
    """The layers as they run, with each `Sequential` opened.

    A layer keeps its input for one backward pass, so where it comes a second time, a twin takes
    its place.
    """
    for place, layer in enumerate(layers):
        if id(layer) in seen:
            layers[place] = layer = twin_of(layer)
        seen.add(id(layer))
        if runs_in_a_row(layer):
            yield from layer.around(list(chain_of(layer.layers, seen)))
        else:
            yield layer


def views_of(flat: Array, shapes: Shapes) -> dict[str, Array]:
    views, start = {}, 0
    for name, shape in shapes.items():
        stop = start + math.prod(shape)
        views[name] = flat[..., start:stop].reshape(*flat.shape[:-1], *shape)
        start = stop
    return views


def joined(arrays: Iterable[Array]) -> Array:
    return np.concatenate([np.zeros(0), *(np.ravel(array) for array in arrays)])


class Link(NamedTuple):
    """One array of a layer: a named part of one of the network's flat arrays, perhaps turned."""

    flat: str
    name: str
    transposed: bool = False


class Layout:
    """Which arrays the layers hold, and where each of them lies in the network's flat arrays.

    Layers that share a parameter each write their own gradient. The first's is the one in
    `flat_grads`, and the others are `shares`, which the network adds to it.
    """

    def __init__(self, layers: list[Any]) -> None:
        seen: set[int] = set()
        self.chain = list(chain_of(layers, seen))
        self.arrays: dict[str, dict[str, Array]] = {"params": {}, "running": {}, "shares": {}}
        self.links: dict[int, Link] = {}
        """By the identity of an array that some layer holds."""
        self.shares: list[tuple[str, str]] = []
        self.gradients: dict[str, Array] = {}
        self.numbers: Counter[str] = Counter()
        self.by_place: dict[object, Link] = {}
        branches = [list(descendants(layer, seen)) for layer in self.chain]
        self.members = [each for branch in branches for each in branch]
        self.holders = [self.link_branch(branch) for branch in branches]
        """For each layer of the chain: its parameters' names, and who has each one's gradient."""
        self.running = [
            [self.links[id(array)].name for each in branch for array in arrays_of(each, "running")]
            for branch in branches
        ]
        """For each layer of the chain: the names of its running state."""

    def link_branch(self, branch: Sequence[Any]) -> dict[str, tuple[Any, int]]:
        number = self.number_for(branch)
        holders: dict[str, tuple[Any, int]] = {}
        for layer in branch:
            if isinstance(layer, Sequential):
                continue
            params, grads = arrays_of(layer, "params"), arrays_of(layer, "grads")
            for place, (param, name) in enumerate(zip(params, names_in(layer), strict=True)):
                link = self.link(param, "params", f"{name}{number}")
                if place < len(grads) and id(grads[place]) not in self.links:
                    above, _ = holders.get(link.name, (None, 0))
                    self.link_gradient(grads[place], link, above and layer in children_of(above))
                holders.setdefault(link.name, (layer, place))
            running = arrays_of(layer, "running")
            names = getattr(layer, "running_names", ()) or ["running"] * len(running)
            for array, name in zip(running, names, strict=True):
                self.link(array, "running", f"{name}{number}")
        return holders

    def number_for(self, branch: Sequence[Any]) -> int:
        """Weights and biases are counted together, and other kinds, such as gamma, apart."""
        first = next((name for layer in branch for name in names_in(layer)), "running")
        kind = "W" if first == "b" or first.startswith("W") else first
        self.numbers[kind] += any(
            arrays_of(layer, key) for layer in branch for key in ("params", "running")
        )
        return self.numbers[kind]

    def link(self, array: Array, flat: str, name: str) -> Link:
        """An array that was met before, as it is or transposed, keeps its name."""
        known, start = self.arrays[flat], array.ctypes.data
        link = self.by_place.get((start, array.shape, array.strides))
        if link is None:
            views = [
                each for each in known.values() if each.base is not None or array.base is not None
            ]
            if any(np.shares_memory(array, each) for each in views):
                raise ValueError(say("core.partly_shared", name=name))
            while name in known:
                name += "'"
            known[name], link = array, Link(flat, name)
            self.by_place[start, array.shape[::-1], array.strides[::-1]] = Link(flat, name, True)
            self.by_place[start, array.shape, array.strides] = link
        self.links[id(array)] = link
        return link

    def link_gradient(self, grad: Array, param: Link, parent_lists_it: bool) -> None:
        """A parent that lists its child's parameter has the same gradient, and not a second one."""
        link = param._replace(flat="grads")
        if not parent_lists_it and any(each[:2] == link[:2] for each in self.links.values()):
            link = Link("shares", str(len(self.shares)), param.transposed)
            self.arrays["shares"][link.name] = self.arrays["params"][param.name]
            self.shares.append((param.name, link.name))
        elif isinstance(grad, np.ndarray):
            self.gradients.setdefault(param.name, grad.T if param.transposed else grad)
        self.links[id(grad)] = link

    def gradient_of(self, name: str) -> Array:
        """As its layer holds it now, so that one from before the layout isn't lost."""
        zeros = np.zeros(self.arrays["params"][name].shape)
        held = self.gradients.get(name, zeros)
        return held if held.shape == zeros.shape else zeros

    def shapes(self, flat: str) -> Shapes:
        return {name: array.shape for name, array in self.arrays[flat].items()}

    def bindings(self) -> list[tuple[Any, str, Link | list[Link | None]]]:
        """Each layer's attributes that hold linked arrays: its three lists, and any such as `W`."""
        found: list[tuple[Any, str, Link | list[Link | None]]] = []
        for layer in self.members:
            for key, value in getattr(layer, "__dict__", {}).items():
                if id(value) in self.links:
                    found.append((layer, key, self.links[id(value)]))
                elif key in ("params", "grads", "running") and value:
                    found.append((layer, key, [self.links.get(id(each)) for each in value]))
        return found


def names_in(layer: Any) -> Sequence[str]:
    """Of its parameters. Where a layer doesn't say, a matrix is W and anything else is b."""
    params, names = arrays_of(layer, "params"), getattr(layer, "param_names", ())
    return names if len(names) == len(params) else ["W" if p.ndim > 1 else "b" for p in params]
