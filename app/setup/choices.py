"""The choices that the page offers, read from the tables that define them."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from nncore import ACTIVATIONS, DATASETS, LOSSES, OPTIMIZERS
from nncore.features import FEATURES
from nncore.initializers import INITIALIZERS
from nncore.kinds import LAYERS, options_of
from nncore.messages import paragraph, say, sentences
from nncore.plain import NORMS
from nncore.schedules import SCHEDULES

from ..data.sources import MOST_GENERATED_CLASSES, load
from ..engine.rates import RATE_GRID
from ..limits import LIMITS
from ..spec import DataSpec, Spec, by_path
from ..spec.layers import LayerSpec
from ..spec.reshaping import every
from ..storage import saved
from .examples import EXAMPLES
from .thumbnails import Thumbnail, of_image, thumbnail


class Choice(TypedDict):
    name: str
    label: str
    about: str


class DataChoice(Choice):
    classes: int | None
    most_classes: int | None
    generated: bool
    fixed_split: bool
    """Whether it comes with its own test rows."""
    inputs: int
    thumbnail: Thumbnail


class FeatureChoice(TypedDict):
    name: str
    label: str
    coordinates: int


class LossChoice(Choice):
    probabilities: bool
    """It squeezes its scores into probabilities, so it can't reach other targets."""


class LayerField(Choice):
    """A key of a layer that takes a whole number."""

    min: int
    max: int
    required: bool
    usual: int
    """What the examples give it."""


class LayerChoice(Choice):
    fields: list[LayerField]
    holds: bool
    """Whether it has layers inside it."""
    normalises: bool


class ExampleChoice(Choice):
    group: str
    settings: dict[str, Any]


class Choices(TypedDict):
    examples: list[ExampleChoice]
    datasets: list[DataChoice]
    features: list[FeatureChoice]
    activations: list[Choice]
    layers: list[LayerChoice]
    """The kinds that aren't activations."""
    losses: list[LossChoice]
    inits: list[Choice]
    optimizers: list[Choice]
    schedules: list[Choice]
    rates: list[float]
    """Those that a sweep or a race tries."""
    defaults: dict[str, Any]
    limits: dict[str, int]


def choice(kind: str, name: str) -> Choice:
    """One that was added to its table, and not yet to the catalogue, is offered by name."""
    known, key = sentences("choices"), f"{kind}_{name}"
    return {
        "name": name,
        "label": say(f"choices.label_{key}") if f"label_{key}" in known else name,
        "about": say(f"choices.about_{key}") if f"about_{key}" in known else "",
    }


def class_choices(kind: str, classes: Mapping[str, type]) -> list[Choice]:
    return [{**choice(kind, name), "label": each.__name__} for name, each in classes.items()]


def data_choice(name: str) -> DataChoice:
    source = DATASETS[name]
    if source.cover:
        cover = source.cover()
        inputs, picture = cover.size, of_image(cover)
    else:
        _, data = load(DataSpec(name=name))
        inputs, picture = data.train.x.shape[1], thumbnail(data)
    return {
        **choice("dataset", name),
        "classes": source.classes,
        "most_classes": MOST_GENERATED_CLASSES if source.any_classes else source.classes,
        "generated": source.noise is not None,
        "fixed_split": bool(source.test_rows),
        "inputs": inputs,
        "thumbnail": picture,
    }


def loss_choice(name: str) -> LossChoice:
    largest = LOSSES[name]().predict(np.full((1, 2), 2.0)).max()
    return {**choice("loss", name), "probabilities": bool(largest <= 1)}


def layer_fields(kind: str) -> list[LayerField]:
    """Its keys come from the table of kinds, and their ranges from the spec."""
    schema = LayerSpec.model_json_schema()["$defs"]["LayerSpec"]["properties"]
    listed = (example.get("net", {}).get("layers", []) for example in EXAMPLES.values())
    usual = next((each for layers in listed for each in every(layers) if each["kind"] == kind), {})
    return [
        {
            **choice(f"key_{kind}", key),
            "min": allowed["minimum"],
            "max": allowed["maximum"],
            "required": required,
            "usual": min(usual.get(key, allowed["minimum"]), allowed["maximum"]),
        }
        for key, required in options_of(kind).items()
        if (allowed := schema[key]["anyOf"][0]).get("type") == "integer"
    ]


def layer_choice(name: str) -> LayerChoice:
    return {
        **choice("layer", name),
        "fields": layer_fields(name),
        "holds": "layers" in options_of(name),
        "normalises": name in NORMS,
    }


def example_choice(name: str) -> ExampleChoice:
    """One that only trains a plain network on its data goes by the data's words."""
    data = EXAMPLES[name]["data"]["name"]
    source, own = DATASETS.get(data), choice("example", name.replace("-", "_"))
    if not source:
        return {**own, "name": name, "group": "words", "settings": by_path(EXAMPLES[name])}
    shared = choice("dataset", data)
    task = "classification" if source.classes else "regression"
    return {
        "name": name,
        "label": own["label"] if own["about"] else shared["label"],
        "about": paragraph(own["about"], shared["about"]),
        "group": "images" if source.image else task,
        "settings": by_path(EXAMPLES[name]),
    }


def choices() -> Choices:
    return {
        "examples": list(map(example_choice, EXAMPLES)),
        "datasets": list(map(data_choice, DATASETS)),
        "features": [
            {"name": name, "label": feature.label, "coordinates": feature.coordinates}
            for name, feature in FEATURES.items()
        ],
        "activations": class_choices("activation", ACTIVATIONS),
        "layers": list(map(layer_choice, LAYERS)),
        "losses": list(map(loss_choice, LOSSES)),
        "inits": [choice("init", name) for name in INITIALIZERS],
        "optimizers": class_choices("optimizer", OPTIMIZERS),
        "schedules": [choice("schedule", name) for name in SCHEDULES],
        "rates": RATE_GRID,
        "defaults": by_path(Spec().model_dump(exclude_none=True)),
        "limits": asdict(LIMITS) | {"saved_bytes": saved.MOST_BYTES},
    }
