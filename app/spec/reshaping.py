"""Changes to a list of layers: its widths, depth and activation, normalising and shortcuts."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from nncore import ACTIVATIONS
from nncore.kinds import NORMS

Layer = dict[str, Any]


def every(layers: Sequence[Layer]) -> Iterator[Layer]:
    for layer in layers:
        yield layer
        yield from every(layer.get("layers", []))


def widths_of(layers: Sequence[Layer]) -> list[int]:
    return [layer["size"] for layer in every(layers) if "size" in layer]


def replaced(layers: Sequence[Layer], by: Callable[[Layer], list[Layer]]) -> list[Layer]:
    """Each layer, at any depth, gives way to those that `by` makes of it."""
    found = []
    for layer in layers:
        inside = {"layers": replaced(layer["layers"], by)} if "layers" in layer else {}
        found += by(layer | inside)
    return found


def after_each_affine(layers: Sequence[Layer], kind: str) -> list[Layer]:
    return replaced(layers, lambda each: [each, {"kind": kind}] if "size" in each else [each])


def with_activation(layers: Sequence[Layer], kind: str) -> list[Layer]:
    """In place of every activation; or after every Affine, if there are none."""
    if not any(each["kind"] in ACTIVATIONS for each in every(layers)):
        return after_each_affine(layers, kind)
    return replaced(layers, lambda each: [{"kind": kind} if each["kind"] in ACTIVATIONS else each])


def with_norm(layers: Sequence[Layer], kind: str | None) -> list[Layer]:
    """With this normalising layer after every Affine, and no other."""
    bare = replaced(layers, lambda each: [] if each["kind"] in NORMS else [each])
    return after_each_affine(bare, kind) if kind else bare


def without_shortcuts(layers: Sequence[Layer]) -> list[Layer]:
    return replaced(layers, lambda each: each.get("layers", [each]))


def with_shortcuts(layers: Sequence[Layer]) -> list[Layer]:
    """A shortcut around each hidden layer that is as wide as the one before it."""
    flat = without_shortcuts(layers)
    starts = [place for place, layer in enumerate(flat) if "size" in layer]
    found = flat[: starts[1]] if starts[1:] else flat
    for (before, start), end in zip(pairwise(starts), [*starts[2:], len(flat)], strict=False):
        block, fits = flat[start:end], flat[before]["size"] == flat[start]["size"]
        found += [{"kind": "residual", "layers": block}] if fits else block
    return found


def last_block(layers: Sequence[Layer]) -> int:
    """The place of the last layer that is an Affine or holds one."""
    return max(place for place, layer in enumerate(layers) if widths_of([layer]))


def one_shallower(layers: Sequence[Layer]) -> list[Layer]:
    """Less the last Affine and what follows it. Its shortcut goes too, unless it holds another."""
    place = last_block(layers)
    before, block, after = layers[:place], layers[place], layers[place + 1 :]
    if len(widths_of([block])) == 1:
        return list(before)
    return [*before, block | {"layers": one_shallower(block["layers"])}, *after]


def with_widths(layers: Sequence[Layer], widths: Sequence[int], first: list[Layer]) -> list[Layer]:
    """An Affine for each width. New ones copy the last hidden layer, or `first` if there's none."""
    found = list(layers)
    while len(widths_of(found)) < len(widths):
        found += found[last_block(found) :] if widths_of(found) else first
    while len(widths_of(found)) > len(widths):
        found = one_shallower(found)
    sizes = iter(widths)
    return replaced(found, lambda each: [each | {"size": next(sizes)} if "size" in each else each])


def fitted(layers: Sequence[Layer], width: int, ending: int | None = None) -> list[Layer]:
    """With the last Affine inside each shortcut as wide as what goes around it.

    `width` is what the layers are given, and `ending` what they must give.
    """
    closing = max((place for place, each in enumerate(layers) if "size" in each), default=None)
    found = []
    for place, layer in enumerate(layers):
        if "layers" in layer:
            found.append(layer | {"layers": fitted(layer["layers"], width, ending=width)})
        else:
            width = ending if ending and place == closing else layer.get("size", width)
            found.append(layer | {"size": width} if "size" in layer else layer)
    return found
