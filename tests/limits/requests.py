"""Valid requests for every route, about runs at the edges of what is valid."""

import json

from hypothesis import strategies as st

from backprop_lab.jobs import finish
from backprop_lab.spec import Spec
from backprop_lab.training import start
from backprop_lab.wire import to_json
from nncore import ACTIVATIONS, DATASETS, LOSSES, OPTIMIZERS
from nncore.schedules import SCHEDULES

TABLE = b"size,colour,kind\n1,red,a\n2,blue,b\n3,red,a\n4,,b\n5,blue,a\n6,red,b\n"
LESSON = {"lesson": "1-forward", "step": 1}
VIEWS = {"scene": True, "picture": 13, "glance": True, "health": True, "explain": True} | {
    "extra": ["confusion", "fit", "bending", "samples", "word_map", "through_time"]
}
SIZES = [0.0, 5e-324, 1e-300, 1e-160, 1e-8, 1.0, 30.0, 800.0, 1e30, 1e100, 1e150, 1e154, 1e300]
sizes = st.sampled_from([*SIZES, 1.7e308])
numbers = st.builds(float.__mul__, sizes, st.sampled_from([1.0, -1.0]))
counts = st.sampled_from([0, 0, 1, 9, 2**31, 2**53 - 1])


def inline(x, t):
    return {"name": "inline", "x": x, "t": t}


DATA = [
    *({"name": name, "size": 20} for name in DATASETS if name != "digits"),
    {"size": 1},
    {"size": 2, "test_share": 0.9},
    {"size": 0, "points": [[100, -100, 0]], "features": ["x1_squared"]},
    {"name": "curve", "size": 0, "points": [[0, 0]]},
    inline([[0]], [0]),
    inline([[0]], [[0]]),
    inline([[1, 1, 1]] * 5, [0] * 5),
    inline([[1, 1]] * 5, [[7, 7]] * 5),
    inline([[1e150, -1e150, 0], [-1e150, 1e150, 1]] * 3, [0, 1] * 3),
    inline([[1e150], [-1e150]] * 3, [[1e150], [-1e150]] * 3),
    inline([[5e-324, 0, 0], [0, 1e-310, 0]] * 3, [[5e-324], [0]] * 3),
    inline([[1, 2], [3, 4]], [0, 30]),
]


def plain(value):
    return json.loads(to_json(value))


def first_run(spec):
    return plain(finish(start(Spec.read(spec)))["run"])


def one_of(table):
    return st.sampled_from(list(table))


@st.composite
def specs(draw):
    data = draw(one_of(DATA))
    net = {
        "hidden": draw(one_of([[], [1], [3], [2, 2]])),
        "activation": draw(one_of(ACTIVATIONS)),
        "dropout": draw(one_of([0, 0, 0.5, 1 - 1e-16])),
        "frozen": draw(one_of([[], [], ["W1"], ["W1", "b1"]])),
        "slip": draw(one_of([None, None, "cut_link"])),
    }
    classified = "classes" in first_run({"data": data})["spec"]["data"]
    if classified or data.get("t", [None])[0] == 0:
        net["loss"] = draw(one_of(LOSSES))
    train = {
        "optimizer": draw(one_of(OPTIMIZERS)),
        "lr": draw(st.none() | sizes),
        "batch_size": draw(one_of([1, 4, 2**31 - 1])),
        "l1": draw(one_of([0, 0, 1e6])),
        "l2": draw(one_of([0, 0, 1e6])),
        "schedule": draw(one_of(SCHEDULES)),
        "period": draw(one_of([1, 2000])),
    }
    if draw(st.booleans()):
        batched = train["batch_size"] > 1 and (
            data.get("size", 0) > 2 or len(data.get("x", [])) > 2
        )
        norm = {"kind": "batch_norm" if batched else "layer_norm"}
        block = {"kind": "residual", "layers": [norm, {"kind": net["activation"]}]}
        net["layers"] = [{"kind": "affine", "size": 3}, block]
    return {"data": data, "net": net, "train": train}


def scaled(value, factor, shift):
    if isinstance(value, list):
        return [scaled(each, factor, shift) for each in value]
    return max(-1.7e308, min(1.7e308, value * factor + shift))


@st.composite
def runs(draw):
    """Some of its arrays are huge, tiny or constant, and it may be very old."""
    run = first_run(draw(specs()))
    for arrays in (run["params"], run.get("running"), *run["optimizer"]["state"].values()):
        for name in draw(st.sets(one_of(arrays))) if arrays else []:
            arrays[name] = scaled(arrays[name], draw(numbers), draw(st.just(0) | numbers))
    run["optimizer"]["count"] = draw(counts)
    return run | {key: draw(counts) for key in ("step", "epoch", "position")}


def about(run, size=1.0, number=0.5):
    """The body for each route that takes a run. `size` is any number that isn't negative."""
    train = {"steps": 12, "seconds": 0.05}
    curve = [1.0, size, 0.0, size] * 5
    past = {"step": list(range(20)), "rate": curve, "train_loss": curve, "test_loss": curve}
    outcomes = [{"lr": size, "losses": curve}, {"lr": 0, "losses": [], "overflowed": True}]
    path = [{name: scaled(array, number, 0) for name, array in run["params"].items()}]
    later = min(run["step"] + 5, 2**53 - 1)
    more = {
        "step": {"views": VIEWS},
        "train": train | {"views": VIEWS, "until": {"kind": "gradient_over", "value": size}},
        "play": train | {"step": later, "views": VIEWS},
        "play/step": {"step": run["step"], "views": VIEWS},
        "check": {},
        "nudge": {"name": "W1", "index": [0, 0]},
        "code": {"sample": 1},
        "paths": {"name": "W1", "index": [0, 0], "sample": 1},
        "slopes": {"sample": 1},
        "cells": {"layer": 0, "phase": "backward", "cells": [{"array": "dW", "index": 0}]},
        "reach": {"array": 0, "index": 0},
        "graph": {"layer": 0, "step": 5},
        "probe": {"point": [number, size]},
        "images/wrong": {},
        "images/read": {"strokes": [[[0, 0], [min(size, 1), 1]]]},
        "prompt": {"temperature": min(size, 100), "count": 2},
        "unrolled": {"layer": 1, "name": "Wh2"},
        "diagnose": {"past": past},
        "preview": {"rates": [0, size, 1]},
        "sweep": train | {"rates": [0, size, 1], "every": 5, "picture": 13},
        "sweep/verdicts": {"outcomes": outcomes},
        "landscape": {"path": path, "weights": ["W1.0.0"] if number < 0 else None},
        "share": {"cursor": 2},
        "export": {"to": "predictions" if number < 0 else "numpy", "curves": {"step": [0, size]}},
        "lessons/check": LESSON,
    }
    return {f"api/{name}": {"run": run} | keys for name, keys in more.items()} | {
        "api/start": {"spec": run["spec"], "views": VIEWS},
        "api/sweep/on": train | {"runs": [run, run]},
        "api/open": run,
        "api/replay": {
            "spec": run["spec"],
            "checkpoint": {key: run[key] for key in run.keys() - {"format", "spec"}},
            "changes": [
                {"step": run["step"], "edit": {"name": "W1", "index": [0, 0], "value": number}},
                {"step": later, "settings": {"train.lr": size}},
            ],
            "step": later,
            "seconds": 0.05,
            "views": VIEWS,
        },
    }
