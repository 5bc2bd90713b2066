"""From a list such as [{"kind": "affine", "size": 8}, {"kind": "relu"}] to layers."""

import math
from collections.abc import Mapping
from typing import Any

from .activations import ACTIVATIONS
from .arrays import written
from .fitter import Fitter, Listed, Made, Misfit
from .kinds import LAYERS
from .layers import Dropout, Layer
from .messages import say


class Builder(Fitter):
    """Makes one layer after another, each to fit what the one before it gives."""

    def build(self, listed: Listed) -> list[Layer]:
        outer, self.layers = self.layers, []
        for each in listed:
            place = len(self.made)
            self.made.append(Made(Layer(), self.shape))
            try:
                self.made[place] = Made(self.add(**each), self.shape)
            except Misfit:
                raise
            except ValueError as error:
                raise Misfit(str(error), place) from None
        layers, self.layers = self.layers, outer
        return layers

    def add(self, kind: str, **options: Any) -> Layer:
        if bool(self.vocabulary) != (kind == "embedding"):
            raise ValueError(say("words.needs_embedding" if self.vocabulary else "words.no_tokens"))
        layer = ACTIVATIONS[kind]() if kind in ACTIVATIONS else LAYERS[kind](self, **options)
        self.layers.append(layer)
        self.shapes[layer] = self.shape
        if kind in ACTIVATIONS and self.dropout:
            self.layers.append(Dropout(self.dropout))
        self.check_size(math.prod(self.shape))
        return layer

    def build_inside(self, listed: Listed) -> list[Layer]:
        shape, layers = self.shape, self.build(listed)
        if self.shape != shape:
            changed = "maps" if self.has_maps(shape) else "width"
            shapes = {"before": written(shape), "after": written(self.shape)}
            raise ValueError(say(f"core.residual_changes_{changed}", **shapes))
        return layers

    def unlisted(self, *listed: Mapping[str, Any]) -> list[Any]:
        outer, self.layers = self.layers, []
        for each in listed:
            self.add(**each)
        layers, self.layers = self.layers, outer
        return layers
