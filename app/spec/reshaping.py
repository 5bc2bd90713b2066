"""Changes to a list of layers: its widths, depth and activation, normalising and shortcuts."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from nncore import ACTIVATIONS
from nncore.plain import NORMS

Layer = dict[str, Any]

WIDTH_KEYS = {"affine": "size", "conv": "filters"}
"""The kinds that make a hidden layer, and the key that counts its neurons or filters."""
SLIDING = {"conv", "pool"}
OVER_TIME = {"rnn", "lstm", "attention", "transformer"}
NEW_VECTORS = {"embedding", "rnn", "lstm"}
"""The kinds whose `size` is the length of the vector that they give each token."""


def has_width(layer: Layer) -> bool:
    return layer["kind"] in WIDTH_KEYS


def width_of(layer: Layer) -> int:
    width: int = layer[WIDTH_KEYS[layer["kind"]]]
    return width


def resized(layer: Layer, width: int) -> Layer:
    return layer | {WIDTH_KEYS[layer["kind"]]: width}


def keeps_size(layer: Layer) -> bool:
    """Whether any maps come out with as many rows and columns as went in."""
    if layer["kind"] not in SLIDING:
        return True
    stride = layer.get("stride", layer["size"] if layer["kind"] == "pool" else 1)
    return (stride, layer["size"]) == (1, 2 * layer.get("pad", 0) + 1)


def every(layers: Sequence[Layer]) -> Iterator[Layer]:
    for layer in layers:
        yield layer
        yield from every(layer.get("layers", []))


def widths_of(layers: Sequence[Layer]) -> list[int]:
    return [width_of(layer) for layer in every(layers) if has_width(layer)]


def replaced(layers: Sequence[Layer], by: Callable[[Layer], list[Layer]]) -> list[Layer]:
    """Each layer, at any depth, gives way to those that `by` makes of it."""
    found = []
    for layer in layers:
        inside = {"layers": replaced(layer["layers"], by)} if "layers" in layer else {}
        found += by(layer | inside)
    return found


def after_each_hidden(layers: Sequence[Layer], kind: str) -> list[Layer]:
    return replaced(layers, lambda each: [each, {"kind": kind}] if has_width(each) else [each])


def with_activation(layers: Sequence[Layer], kind: str) -> list[Layer]:
    """In place of every activation; or after every hidden layer, if there are none."""
    if not any(each["kind"] in ACTIVATIONS for each in every(layers)):
        return after_each_hidden(layers, kind)
    return replaced(layers, lambda each: [{"kind": kind} if each["kind"] in ACTIVATIONS else each])


def with_norm(layers: Sequence[Layer], kind: str | None) -> list[Layer]:
    """With this normalising layer after every hidden layer, and no other."""
    bare = replaced(layers, lambda each: [] if each["kind"] in NORMS else [each])
    return after_each_hidden(bare, kind) if kind else bare


def without_shortcuts(layers: Sequence[Layer]) -> list[Layer]:
    return replaced(layers, lambda each: each.get("layers", [each]))


def with_shortcuts(layers: Sequence[Layer]) -> list[Layer]:
    """A shortcut around each hidden layer that is as wide as the one before it."""
    flat = without_shortcuts(layers)
    starts = [place for place, layer in enumerate(flat) if has_width(layer)]
    found = flat[: starts[1]] if starts[1:] else flat
    for (before, start), end in zip(pairwise(starts), [*starts[2:], len(flat)], strict=False):
        block, fits = flat[start:end], width_of(flat[before]) == width_of(flat[start])
        fits &= flat[before]["kind"] == flat[start]["kind"] and all(map(keeps_size, block))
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
    return replaced(found, lambda each: [resized(each, next(sizes)) if has_width(each) else each])


def fitted(layers: Sequence[Layer], width: int, ending: int | None = None) -> list[Layer]:
    """With the last Affine inside each shortcut as wide as what goes around it.

    `width` is what the layers are given, and `ending` what they must give.
    """
    closing = max((place for place, each in enumerate(layers) if has_width(each)), default=None)
    found = []
    for place, layer in enumerate(layers):
        if "layers" in layer:
            found.append(layer | {"layers": fitted(layer["layers"], width, ending=width)})
        else:
            width = layer["size"] if layer["kind"] in NEW_VECTORS else width
            own = width_of(layer) if has_width(layer) else width
            width = ending if ending and place == closing else own
            found.append(resized(layer, width) if has_width(layer) else layer)
    return found
