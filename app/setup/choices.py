"""The choices that the page offers, read from the tables that define them."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from inspect import getdoc
from typing import Any

import numpy as np
import orjson

from nncore import ACTIVATIONS, DATASETS, LOSSES, OPTIMIZERS
from nncore.features import FEATURES
from nncore.initializers import INITIALIZERS
from nncore.schedules import SCHEDULES

from ..data.sources import MOST_GENERATED_CLASSES, load
from ..engine.signals import input_sizes, response
from ..limits import LIMITS
from ..spec import DataSpec, Spec, by_path
from ..storage import saved
from ..wire import to_json
from .networks import NETWORKS
from .thumbnails import LEVELS, thumbnail

SPELLINGS = {"normal": "N(0, 1)", "warmup": "Warm-up", "xor": "XOR"}


def about(entry: object) -> str:
    """The first paragraph of its docstring, on one line."""
    return " ".join((getdoc(entry) or "").split("\n\n")[0].split())


def in_words(name: str) -> str:
    return SPELLINGS.get(name, name.replace("cross_", "cross-").replace("_", " ").capitalize())


def described(
    table: Mapping[str, Any], more: Callable[[str], Mapping[str, Any]] = lambda name: {}
) -> list[dict[str, Any]]:
    return [
        {"name": name, "label": in_words(name), "about": about(entry), **more(name)}
        for name, entry in table.items()
    ]


def dataset_facts(name: str) -> dict[str, Any]:
    source = DATASETS[name]
    _, data = load(DataSpec(name=name))
    return {
        "classes": source.classes,
        "most_classes": MOST_GENERATED_CLASSES if source.any_classes else source.classes,
        "generated": source.noise is not None,
        "inputs": data.train.x.shape[1],
        "power": round(input_sizes(data)[0]),
        "network": NETWORKS.get(name, {}),
        "thumbnail": orjson.loads(to_json(thumbnail(data))) | {"levels": LEVELS},
    }


def activation_facts(name: str) -> dict[str, Any]:
    """`gain` is the share of a gradient's variance that gets through it."""
    return {"label": ACTIVATIONS[name].__name__, "gain": round(response(name, 1.0).slope, 2)}


def loss_facts(name: str) -> dict[str, Any]:
    """A loss that squeezes its scores into probabilities can't reach other targets."""
    return {"probabilities": bool(LOSSES[name]().predict(np.full((1, 2), 2.0)).max() <= 1)}


def choices() -> dict[str, Any]:
    return {
        "datasets": described({name: each.make for name, each in DATASETS.items()}, dataset_facts),
        "features": [
            {"name": name, "label": feature.label, "coordinates": feature.coordinates}
            for name, feature in FEATURES.items()
        ],
        "activations": described(ACTIVATIONS, activation_facts),
        "losses": described(LOSSES, loss_facts),
        "inits": described(INITIALIZERS),
        "optimizers": described(OPTIMIZERS, lambda name: {"label": OPTIMIZERS[name].__name__}),
        "schedules": described(SCHEDULES),
        "defaults": by_path(Spec().model_dump(exclude_none=True)),
        "limits": asdict(LIMITS) | {"saved_bytes": saved.MOST_BYTES},
    }
