"""The figures of a run that a lesson may use, under the names that the diagram gives them."""

from contextlib import suppress
from typing import Any

import numpy as np

from nncore import Network, trace
from nncore.arrays import Array, one_row_each
from nncore.targets import UNSCORED

from ..engine.metrics import measure, sample_of
from ..engine.open_run import OpenRun
from ..engine.overflow import update
from ..engine.recording import SAMPLES_SHOWN
from ..engine.run import Run
from ..engine.views.words import through_time
from ..errors import Halt
from ..jobs import Job

Figures = dict[str, Any]

ALIKE = 1e-6


def symbols(network: Network) -> dict[str, int]:
    """The layer that gives each symbol. h and a are those of the first hidden layer."""
    count = len(network.chain)
    hidden = {"h": 0, "a": 1} if count > 1 else {}
    return {"x": -1, **hidden, "s": count - 1, "y": count}


def listed(arrays: dict[str, Array]) -> Figures:
    return {name: array.tolist() for name, array in arrays.items()}


def figures_of(run: Run) -> Job[Figures]:
    """The run as it stands, the pass that comes next, and under `after` the run one update on."""
    opened = OpenRun.open(run)
    figures = (yield from present_figures(opened)) | coming_pass(opened) | hidden_layer(opened)
    figures |= yield from text_figures(opened)
    with suppress(Halt):
        yield from update(opened, 1)
    return figures | {"after": (yield from present_figures(opened))}


def present_figures(opened: OpenRun) -> Job[Figures]:
    metrics = yield from measure(opened)
    known = {
        "loss": metrics["train_loss"],
        "accuracy": metrics["train_accuracy"],
        "test_loss": metrics["test_loss"],
        "test_accuracy": metrics["test_accuracy"],
        "updates": opened.step,
        "epochs": opened.trainer.progress.epoch,
        "rows": len(opened.data.train),
        "test_rows": len(opened.data.test),
        "parameters": opened.network.flat.size,
        "hidden": opened.spec.net.hidden,
        "dropout": opened.spec.net.dropout,
        **opened.spec.train.model_dump(include={"lr", "batch_size", "l1", "l2"}),
    }
    present = {name: value for name, value in known.items() if value is not None}
    return present | listed(opened.network.unflatten(opened.network.flat))


def text_figures(opened: OpenRun) -> Job[Figures]:
    """The vocabulary, and the share of a gradient that is left at each step back in time."""
    figures: Figures = {"tokens": opened.data.output_names} if opened.data.language else {}
    if layers := (yield from through_time(opened)):
        state, cell = layers[0]["state"], layers[0]["cell"]
        figures["fading"] = np.asarray(state if cell is None else cell).tolist()
    return figures


def coming_pass(opened: OpenRun) -> Figures:
    network = opened.network
    x, t = opened.trainer.next_batch()
    with opened.trainer.rehearsal():
        stages = list(trace(network, x, t))
    outputs, gradients, losses = {-1: x}, {}, {}
    grads: dict[str, Array] = {}
    for stage in stages:
        if stage.phase == "forward":
            outputs[stage.index] = stage.values
        else:
            gradients[stage.index - 1] = stage.values
        if stage.losses is not None:
            scored = t[0] != UNSCORED if stage.losses.ndim > 1 else True
            own = float(np.mean(stage.losses[0], where=scored))
            losses = {"sample_loss": own, "batch_loss": stage.loss}
        grads |= stage.grads
    layers, chain = symbols(network), range(len(network.chain))
    batch = {symbol: outputs[layer] for symbol, layer in layers.items()} | {"t": t}
    grads |= {symbol: gradients[layer][0] for symbol, layer in layers.items() if symbol != "y"}
    return {
        **losses,
        **listed({symbol: rows[0] for symbol, rows in batch.items()}),
        "batch": listed({symbol: rows[:SAMPLES_SHOWN] for symbol, rows in batch.items()}),
        "out": [outputs[layer][0].tolist() for layer in chain],
        "grad": listed(grads) | {"out": [gradients[layer][0].tolist() for layer in chain]},
        "batch_grad": listed(
            {
                name: gradients[layer][:SAMPLES_SHOWN]
                for name, layer in layers.items()
                if name != "y"
            }
        ),
        "model_grad": listed(network.unflatten(network.flat_grads)),
    }


def hidden_layer(opened: OpenRun) -> Figures:
    """How many neurons or maps of the first hidden layer always give 0, and how many differ."""
    layers = symbols(opened.network)
    if "a" not in layers:
        return {}
    a = opened.network.outputs(sample_of(opened, opened.data.train).x)[layers["a"]]
    neurons = one_row_each(a.swapaxes(0, 1))
    repeats = sum(
        bool((np.abs(neurons[:i] - neuron).max(axis=1) < ALIKE).any())
        for i, neuron in enumerate(neurons)
    )
    return {"dead": int((~neurons.any(axis=1)).sum()), "distinct": len(neurons) - repeats}
