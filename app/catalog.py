"""The choices that the page offers, read from the tables that define them."""

from collections.abc import Mapping
from dataclasses import asdict
from inspect import getdoc
from typing import Any

from nncore import ACTIVATIONS, DATASETS, LOSSES, OPTIMIZERS
from nncore.features import FEATURES
from nncore.initializers import INITIALIZERS
from nncore.schedules import SCHEDULES

from .limits import LIMITS
from .sources import MOST_GENERATED_CLASSES


def about(entry: object) -> str:
    """The first paragraph of its docstring, on one line."""
    return " ".join((getdoc(entry) or "").split("\n\n")[0].split())


def choices(table: Mapping[str, Any]) -> list[dict[str, str]]:
    return [
        {"name": name, "label": entry.__name__, "about": about(entry)}
        for name, entry in table.items()
    ]


def catalog() -> dict[str, Any]:
    datasets = [
        {
            "name": name,
            "about": about(source.make),
            "classes": source.classes,
            "most_classes": MOST_GENERATED_CLASSES if source.any_classes else source.classes,
            "generated": source.noise is not None,
        }
        for name, source in DATASETS.items()
    ]
    return {
        "datasets": datasets,
        "features": [
            {"name": name, "label": feature.label, "coordinates": feature.coordinates}
            for name, feature in FEATURES.items()
        ],
        "activations": choices(ACTIVATIONS),
        "losses": choices(LOSSES),
        "inits": choices(INITIALIZERS),
        "optimizers": choices(OPTIMIZERS),
        "schedules": choices(SCHEDULES),
        "limits": asdict(LIMITS),
    }
