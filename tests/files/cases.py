"""Trained runs that every export is tried on, each with raw rows and the lab's own predictions."""

import csv
import io
import runpy
import subprocess
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from backprop_lab import training
from backprop_lab.data.tables.source import add_file, prepare_table
from backprop_lab.engine.open_run import OpenRun
from backprop_lab.engine.run import Run
from backprop_lab.export.writers import exported
from backprop_lab.jobs import finish
from backprop_lab.spec import Spec
from backprop_lab.spec.table import TableSpec
from nncore import ACTIVATIONS, LOSSES
from nncore.arrays import one_row_each
from nncore.features import FEATURES
from tests.servers import COMMAND

HOSTILE = ["<img src=x onerror=alert(1)>", '<a href="x">y</a>', "=1+1", '"""', "{{ 7 * 7 }}\\"]
TEXT = 'emma\nava\nmia\nemily\n=a"""\\'


class Case(NamedTuple):
    run: Run
    rows: list
    expected: np.ndarray


def trained(spec, steps=20):
    run = finish(training.start(Spec.read(spec)))["run"]
    return finish(training.train(run, steps))["run"]


def lab_predictions(run):
    lab = OpenRun.open(run)
    return lab.network.loss_layer.predict(lab.network.predict(lab.data.train.x))


def built_in(data=None, **net):
    run = trained({"data": data or {}, "net": {"hidden": [5, 4], **net}, "train": {"lr": 0.01}})
    data = OpenRun.open(run).data
    return Case(
        run, one_row_each(data.train.x)[:, : data.coordinates].tolist(), lab_predictions(run)
    )


def on_text(*layers, **data):
    net = {"layers": [{"kind": "embedding", "size": 4}, *layers], "init": "normal"}
    run = trained({"data": {"name": "text", "text": TEXT, **data}, "net": net}, steps=2)
    return Case(run, OpenRun.open(run).data.train.x.tolist(), lab_predictions(run))


def csv_bytes(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def on_table(content, roles, task, test_share=0.0, **net):
    table = TableSpec(hash=add_file(content), name="t.csv", roles=roles, task=task)
    table, _ = prepare_table(content, table, test_share, 3)
    data = {"name": "table", "table": table, "test_share": test_share, "seed": 3}
    return trained({"data": data, "net": {"activation": "tanh", **net}, "train": {"lr": 0.05}})


def messy_rows():
    """A number with gaps, a text with gaps and slips, a two-way text, a price, and two targets."""
    rng = np.random.default_rng(0)
    colours = ["red", "green", "blue", "red", "green", "blue", "red", "RED", "NA", ""]
    return [
        [
            ["", "?", "NA"][i % 3] if i % 7 == 0 else f"{rng.normal(40, 12):.2f}",
            colours[i % 10],
            ["TRUE", "FALSE"][int(rng.integers(2))],
            f"${rng.uniform(500, 3000):,.2f}",
            f"{rng.normal(20, 5):.1f}",
            HOSTILE[i % 4],
        ]
        for i in range(60)
    ]


def messy_table():
    return csv_bytes([[*HOSTILE, "kind"], *messy_rows()])


def messy(task):
    targets = ["target", "ignored"] if task == "regression" else ["ignored", "target"]
    run = on_table(messy_table(), ["feature"] * 4 + targets, task)
    expected = lab_predictions(run)
    if task == "regression":
        values = np.array([float(row[4]) for row in messy_rows()])
        expected = expected * values.std() + values.mean()
    return Case(run, [row[:4] for row in messy_rows()], expected)


def decimal_commas():
    rows = [[f"{i / 8:.3f}".replace(".", ","), f"1.{i:03},5", "ab"[i % 2]] for i in range(30)]
    content = csv_bytes([["p", "q", "kind"], *rows], ";")
    run = on_table(content, ["feature", "feature", "target"], "classification")
    return Case(run, [row[:2] for row in rows], lab_predictions(run))


def one_town():
    """Latitudes that differ only in digits which float32 lacks."""
    offsets = np.random.default_rng(0).normal(size=(40, 2))
    rows = [[f"{47.61 + a / 500:.6f}", f"{b / 500 - 122.33:.6f}", a + b > 0] for a, b in offsets]
    run = on_table(csv_bytes(rows), ["feature", "feature", "target"], "classification")
    return Case(run, [row[:2] for row in rows], lab_predictions(run))


def pixels():
    rng = np.random.default_rng(0)
    rows = [[*map(str, rng.integers(0, 4, 64)), "ab"[i % 2]] for i in range(30)]
    roles = ["feature"] * 64 + ["target"]
    run = on_table(csv_bytes(rows), roles, "classification", layers=sliding(0))
    return Case(run, [row[:64] for row in rows], lab_predictions(run))


def sliding(seed):
    """Windows of random sizes, strides and padding, which fit on 8×8 pixels."""
    rng = np.random.default_rng(seed)

    def window(kind, **keys):
        size = int(rng.integers(2, 4))
        stride, pad = int(rng.integers(1, 3)), int(rng.integers(size - 2, size))
        return {"kind": kind, "size": size, "stride": stride, "pad": pad, **keys}

    norm, same = {"kind": "batch_norm"}, {"kind": "conv", "filters": 3, "size": 3, "pad": 1}
    return [
        *(norm, window("conv", filters=3), norm, window("pool")),
        {"kind": "residual", "layers": [same, {"kind": "sin"}]},
        *(window("conv", filters=2), {"kind": "layer_norm"}, {"kind": "affine", "size": 4}, norm),
    ]


INLINE = {"name": "inline", "x": [[0, 1, 2], [3, -1, 0]], "t": [[1, 2], [0, -3]], "test_share": 0}
INNER = {"kind": "residual", "layers": [{"kind": "layer_norm"}, {"kind": "sin"}]}
LISTED = [
    *({"kind": "layer_norm"}, {"kind": "affine", "size": 5}, {"kind": "batch_norm"}),
    {"kind": "residual", "layers": [{"kind": "affine", "size": 5}, INNER, {"kind": "gelu"}]},
]
MAKERS = {
    **{name: partial(built_in, activation=name) for name in ACTIVATIONS},
    **{name: partial(built_in, loss=name) for name in LOSSES},
    "mixed activations": partial(built_in, activation=["relu", "sin"], dropout=0.3),
    "listed layers": partial(built_in, layers=LISTED, dropout=0.2),
    "no hidden layer": partial(built_in, hidden=[]),
    "extra inputs": partial(built_in, {"features": list(FEATURES)}),
    "one input": partial(built_in, {"name": "curve", "features": ["sin_x1"]}),
    "digits": partial(built_in, {"name": "digits"}),
    **{
        f"windows {seed}": partial(built_in, {"name": "digits"}, layers=sliding(seed))
        for seed in range(4)
    },
    "table of pixels": pixels,
    "two targets": partial(built_in, INLINE),
    "table of classes": partial(messy, "classification"),
    "table of values": partial(messy, "regression"),
    "decimal commas": decimal_commas,
    "one town": one_town,
}
ON_TEXT = {
    "cbow": partial(on_text, {"kind": "average"}, {"kind": "tanh"}, window=1),
    "recurrent": partial(on_text, {"kind": "lstm", "size": 3}, {"kind": "rnn", "size": 5}),
    "gpt": partial(
        on_text, {"kind": "positions"}, {"kind": "transformer", "heads": 2}, {"kind": "attention"}
    ),
}
MAKERS |= ON_TEXT


@cache
def case(name):
    return MAKERS[name]()


def export(run, to):
    return finish(exported(run, to, {}))


def imported(source, folder):
    """What a script defines."""
    path = folder / "model.py"
    path.write_bytes(source)
    return runpy.run_path(str(path))


def command(*args, **options):
    return subprocess.run([*COMMAND, *map(str, args)], capture_output=True, text=True, **options)
