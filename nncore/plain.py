"""The plain network: Affine layers with an activation, and perhaps a norm, after each."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from .builder import Builder
from .kinds import LAYERS, options_of
from .messages import say
from .normalization import Normalization


def normalises(kind: str) -> bool:
    with suppress(ValueError):
        return not options_of(kind) and isinstance(Builder((1,)).add(kind), Normalization)
    return False


NORMS = list(filter(normalises, LAYERS))


def plain_layers(hidden: Sequence[int], activation: str | Sequence[str]) -> list[dict[str, Any]]:
    """An Affine of each width, and after it the activation: one for all, or one for each."""
    kinds = [activation] * len(hidden) if isinstance(activation, str) else list(activation)
    if len(kinds) != len(hidden):
        counts = {"hidden": len(hidden), "activations": len(kinds)}
        raise ValueError(say("core.wrong_activation_count", **counts))
    listed: list[dict[str, Any]] = []
    for size, kind in zip(hidden, kinds, strict=True):
        listed += {"kind": "affine", "size": size}, {"kind": kind}
    return listed
