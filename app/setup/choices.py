"""The choices that the page offers, read from the tables that define them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from nncore import ACTIVATIONS, DATASETS, LOSSES, OPTIMIZERS
from nncore.features import FEATURES
from nncore.initializers import INITIALIZERS
from nncore.messages import say, sentences
from nncore.schedules import SCHEDULES

from ..data.sources import MOST_GENERATED_CLASSES, load
from ..engine.signals import response
from ..limits import LIMITS
from ..spec import DataSpec, Spec, by_path
from ..storage import saved
from ..wire import from_json, to_json
from .thumbnails import LEVELS, thumbnail


def words_for(kind: str, name: str) -> dict[str, str]:
    """A choice that was added to its table, and not yet to the catalogue, is offered by name."""
    known, key = sentences("choices"), f"{kind}_{name}"
    return {
        "label": say(f"choices.label_{key}") if f"label_{key}" in known else name,
        "about": say(f"choices.about_{key}") if f"about_{key}" in known else "",
    }


def described(
    kind: str, names: Iterable[str], more: Callable[[str], Mapping[str, Any]] = lambda name: {}
) -> list[dict[str, Any]]:
    return [{"name": name, **words_for(kind, name), **more(name)} for name in names]


def dataset_facts(name: str) -> dict[str, Any]:
    source = DATASETS[name]
    _, data = load(DataSpec(name=name))
    return {
        "classes": source.classes,
        "most_classes": MOST_GENERATED_CLASSES if source.any_classes else source.classes,
        "generated": source.noise is not None,
        "inputs": data.train.x.shape[1],
        "thumbnail": from_json(to_json(thumbnail(data))) | {"levels": LEVELS},
    }


def activation_facts(name: str) -> dict[str, Any]:
    """`gain` is the share of a gradient's variance that gets through it."""
    return {"label": ACTIVATIONS[name].__name__, "gain": round(response(name, 1.0).slope, 2)}


def loss_facts(name: str) -> dict[str, Any]:
    """A loss that squeezes its scores into probabilities can't reach other targets."""
    return {"probabilities": bool(LOSSES[name]().predict(np.full((1, 2), 2.0)).max() <= 1)}


def choices() -> dict[str, Any]:
    return {
        "datasets": described("dataset", DATASETS, dataset_facts),
        "features": [
            {"name": name, "label": feature.label, "coordinates": feature.coordinates}
            for name, feature in FEATURES.items()
        ],
        "activations": described("activation", ACTIVATIONS, activation_facts),
        "losses": described("loss", LOSSES, loss_facts),
        "inits": described("init", INITIALIZERS),
        "optimizers": described(
            "optimizer", OPTIMIZERS, lambda name: {"label": OPTIMIZERS[name].__name__}
        ),
        "schedules": described("schedule", SCHEDULES),
        "defaults": by_path(Spec().model_dump(exclude_none=True)),
        "limits": asdict(LIMITS) | {"saved_bytes": saved.MOST_BYTES},
    }
