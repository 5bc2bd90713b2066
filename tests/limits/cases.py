"""For each limit, a request that is `extra` past it: 0 is just inside, and 1 is just outside."""

import base64
import io
import json
import zipfile

import numpy as np
import openpyxl

from backprop_lab.limits import LIMITS
from tests.limits.capped import JSON
from tests.limits.requests import first_run, inline

RUN = first_run({})
LARGEST = {"hidden": [496, 494]}  # 248,491 parameters on the spiral.
QUICK = {"steps": 1, "seconds": 0.01}
CASES = {}


def case(make):
    CASES[make.__name__] = make
    return make


def call(name, **body):
    content = json.dumps(body, separators=(",", ":"))
    return {"url": f"api/{name}", "content": content, "headers": JSON}


def start(**spec):
    return call("start", spec=spec)


def zeros(*shape):
    return {"shape": shape, "float64": base64.b64encode(np.zeros(shape).tobytes()).decode()}


def export_curves(column):
    """Curves are the one place where a request may hold any number of lists and values."""
    return call("export", run=RUN, to="numpy", curves={"spread": column})


def upload(content):
    return {"url": "api/tables", "content": content}


def opened(changes=0, checkpoints=1):
    checkpoint = {key: RUN[key] for key in ("epoch", "position", "params", "optimizer")}
    history = {"spec": RUN["spec"], "asked": {}, "curves": {"step": []}} | {
        "changes": [{"step": 1}] * changes,
        "checkpoints": [checkpoint | {"step": step} for step in range(checkpoints)],
    }
    return call("open", **RUN, history=history)


@case
def body_bytes(extra):
    return call("start") | {"content": "{}".ljust(LIMITS.body_bytes + extra)}


@case
def body_lists(extra):
    others = sum(map(export_curves([])["content"].count, "[{"))
    return export_curves([[]] * (LIMITS.body_lists - others + extra))


@case
def body_values(extra):
    others = export_curves([])["content"].count(",")
    return export_curves([0] * (LIMITS.body_values - others + extra))


@case
def listed_layers(extra):
    return start(net={"layers": [{"kind": "tanh"}] * (LIMITS.listed_layers + extra)})


@case
def nested_layers(extra):
    layers = [{"kind": "tanh"}]
    for _ in range(LIMITS.nested_layers + extra):
        layers = [{"kind": "residual", "layers": layers}]
    return start(net={"layers": layers})


@case
def layers(extra):
    return start(net={"hidden": [128] * (LIMITS.layers + extra)})


@case
def width(extra):
    return start(net={"hidden": [LIMITS.width + extra]})


@case
def parameters(extra):
    # (inputs + 1) × 1 + (1 + 1) × 500 + (500 + 1) × 490 + (490 + 1) × 1 = inputs + 246,982
    data = inline(zeros(1, LIMITS.parameters - 246_982 + extra), [[0]])
    return start(data=data, net={"hidden": [1, 500, 490]})


@case
def frozen(extra):
    return start(net={"frozen": ["W1"] * (LIMITS.frozen + extra)})


def step_with_batch(rows, hidden):
    run = first_run({"net": {"hidden": hidden, "activation": "gelu", "dropout": 0.1}})
    run["spec"]["data"]["size"], run["spec"]["train"]["batch_size"] = LIMITS.points, rows
    return call("step", run=run, views={"sample": True})


@case
def batch_values(extra):
    return step_with_batch(LIMITS.batch_values // (2 + 495 + 3) + extra, [495])


@case
def batch_products(extra):
    return step_with_batch(LIMITS.batch_products // 248_491 + extra, LARGEST["hidden"])


@case
def steps(extra):
    return call("train", run=RUN, steps=LIMITS.steps + extra, seconds=0.01)


@case
def rates(extra):
    return call("sweep", run=RUN, rates=[1] * (LIMITS.rates + extra), **QUICK)


@case
def sweep_values(extra):
    run = first_run({"data": {"size": 10}, "net": LARGEST, "train": {"optimizer": "adam"}})
    count = LIMITS.sweep_values // (3 * 248_491) + extra
    request = call("sweep", run=run, rates=[0.001] * count, **QUICK)
    return request | {"url": "api/sweep?packed"}


@case
def previewed_rates(extra):
    return call("preview", run=RUN, rates=[1] * (LIMITS.previewed_rates + extra))


@case
def path_points(extra):
    return call("landscape", run=RUN, path=[RUN["params"]] * (LIMITS.path_points + extra))


@case
def curve_points(extra):
    points = list(range(LIMITS.curve_points + extra))
    return call("diagnose", run=RUN, past=dict.fromkeys(("step", "rate", "train_loss"), points))


@case
def points(extra):
    return start(data={"size": LIMITS.points + extra})


@case
def painted_points(extra):
    return start(data={"points": [[0, 0, 1]] * (LIMITS.painted_points + extra)})


@case
def inline_cells(extra):
    rows = LIMITS.inline_cells // 2 + extra
    return start(data=inline(zeros(rows, 1), zeros(rows, 1)))


@case
def classes(extra):
    return start(data=inline([[0]], [LIMITS.classes - 1 + extra]))


@case
def table_columns(extra):
    spec = {"data": inline(zeros(3, LIMITS.table_columns + extra), [[0]] * 3)}
    return call("start", spec=spec | {"net": {"hidden": []}}, views={"scene": True, "picture": 97})


@case
def drawn_points(extra):
    strokes = [[[0.5, 0.5]] * (LIMITS.drawn_points + extra)]
    return call("images/read", run=first_run({"data": {"name": "digits"}}), strokes=strokes)


@case
def table_rows(extra):
    return upload(b"x,y\n" + b"1,a\n2,b\n" * (LIMITS.table_rows // 2) + b"3,a\n" * extra)


@case
def link_characters(extra):
    return call("link", fragment="a" * (LIMITS.link_characters + extra))


@case
def link_numbers(extra):
    data = inline(zeros(1, LIMITS.link_numbers - 1 + extra), [[0]])
    return call("share", run=first_run({"data": data, "net": {"hidden": []}}))


@case
def history_changes(extra):
    return opened(changes=LIMITS.history_changes + extra)


@case
def checkpoints(extra):
    return opened(checkpoints=LIMITS.checkpoints + extra)


def on_text(text, **data):
    return {"name": "text", "text": text, **data}


@case
def text_characters(extra):
    return start(data=on_text("ab".ljust(LIMITS.text_characters + extra, "\n")))


@case
def context(extra):
    return start(data=on_text("ab", context=LIMITS.context + extra))


def prompt(**keys):
    return call("prompt", run=first_run({"data": on_text("ab")}), **keys)


@case
def prompt_characters(extra):
    return prompt(prompt="a" * (LIMITS.prompt_characters + extra))


@case
def continuations(extra):
    return prompt(count=LIMITS.continuations + extra)


# Reading the largest table takes too long for a test, so these run on a server with lower limits.
LOWERED = {"table_bytes": 20_000, "table_cells": 3000, "workbook_bytes": 100_000}
LOWERED |= {"export_cells": 1500, "padded_tokens": 300_000}


@case
def padded_tokens(extra):
    return start(data=on_text("a\n" * (LOWERED["padded_tokens"] // 100 + extra), context=100))


@case
def table_bytes(extra):
    return upload(b"x,y\n1,a\n2,b\n".ljust(LOWERED["table_bytes"] + extra, b"\n"))


@case
def table_cells(extra):
    rows = LOWERED["table_cells"] // 3 + extra
    return upload("x,y,z\n" + "".join(f"{row % 7},{row % 5},{row}.5\n" for row in range(rows)))


@case
def workbook_bytes(extra):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y"), (1, "a"), (2, "b")]:
        book.active.append(row)
    book.save(file)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        size = sum(part.file_size for part in archive.infolist())
        archive.writestr("padding", " " * (LOWERED["workbook_bytes"] - size + extra))
    return upload(file.getvalue())


@case
def export_cells(extra):
    # The columns are the input, the split, the target and the prediction.
    rows = LOWERED["export_cells"] // 4 + extra
    run = first_run({"data": inline(zeros(rows, 1), zeros(rows, 1))})
    return call("export", run=run, to="predictions")
