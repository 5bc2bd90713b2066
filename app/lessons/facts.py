"""The figures of a run that a lesson may use, under the names that the diagram gives them."""

from contextlib import suppress
from typing import Any

import numpy as np

from nncore import Network, trace
from nncore.arrays import Array

from ..errors import Halt
from ..jobs import Job
from ..lab import Lab
from ..metrics import measure, sample_of
from ..overflow import update
from ..recording import SAMPLES_SHOWN
from ..run import Run

Facts = dict[str, Any]

ALIKE = 1e-6


def symbols(network: Network) -> dict[str, int]:
    """The layer that gives each symbol. h and a are those of the first hidden layer."""
    count = len(network.layers)
    hidden = {"h": 0, "a": 1} if count > 1 else {}
    return {"x": -1, **hidden, "s": count - 1, "y": count}


def listed(arrays: dict[str, Array]) -> Facts:
    return {name: array.tolist() for name, array in arrays.items()}


def facts_of(run: Run) -> Job[Facts]:
    """The run as it stands, the pass that comes next, and under `after` the run one update on."""
    lab = Lab.open(run)
    facts = (yield from standing(lab)) | coming_pass(lab) | hidden_layer(lab)
    with suppress(Halt):
        yield from update(lab, 1)
    return facts | {"after": (yield from standing(lab))}


def standing(lab: Lab) -> Job[Facts]:
    metrics = yield from measure(lab)
    figures = {
        "loss": metrics["train_loss"],
        "accuracy": metrics["train_accuracy"],
        "test_loss": metrics["test_loss"],
        "test_accuracy": metrics["test_accuracy"],
        "updates": lab.step,
        "epochs": lab.trainer.progress.epoch,
        "rows": len(lab.data.train),
        "test_rows": len(lab.data.test),
        "parameters": lab.network.flat.size,
        "hidden": lab.spec.net.hidden,
        "dropout": lab.spec.net.dropout,
        **lab.spec.train.model_dump(include={"lr", "batch_size", "l1", "l2"}),
    }
    present = {name: value for name, value in figures.items() if value is not None}
    return present | listed(lab.network.unflatten(lab.network.flat))


def coming_pass(lab: Lab) -> Facts:
    network = lab.network
    x, t = lab.trainer.next_batch()
    lab.trainer.seed_dropout()
    outputs, gradients, losses = {-1: x}, {}, {}
    grads: dict[str, Array] = {}
    for stage in trace(network, x, t):
        if stage.phase == "forward":
            outputs[stage.index] = stage.values
        else:
            gradients[stage.index - 1] = stage.values
        if stage.losses is not None:
            losses = {"sample_loss": float(stage.losses[0]), "batch_loss": stage.loss}
        grads |= stage.grads
    layers = symbols(network)
    batch = {symbol: outputs[layer] for symbol, layer in layers.items()} | {"t": t}
    grads |= {symbol: gradients[layer][0] for symbol, layer in layers.items() if symbol != "y"}
    return {
        **losses,
        **listed({symbol: rows[0] for symbol, rows in batch.items()}),
        "batch": listed({symbol: rows[:SAMPLES_SHOWN] for symbol, rows in batch.items()}),
        "grad": listed(grads),
        "model_grad": listed(network.unflatten(network.flat_grads)),
    }


def hidden_layer(lab: Lab) -> Facts:
    """How many neurons of the first hidden layer always give 0, and how many differ."""
    layers = symbols(lab.network)
    if "a" not in layers:
        return {}
    neurons = lab.network.outputs(sample_of(lab, lab.data.train).x)[layers["a"]].T
    repeats = sum(
        bool((np.abs(neurons[:i] - neuron).max(axis=1) < ALIKE).any())
        for i, neuron in enumerate(neurons)
    )
    return {"dead": int((~neurons.any(axis=1)).sum()), "distinct": len(neurons) - repeats}
