"""Saved files, from the page, the command line, the API and a text editor."""

import io
import json
import random
from typing import Any

from openpyxl import Workbook  # type: ignore[import-untyped]

from .release import FIXTURES, Release, to_base64, write_json

POINTS = "[[0.1, 0.2, 0], [-0.5, 0.3, 1], [0.4, -0.6, 2]]"
EVERY_CHANGE = (
    *("travel(10)", "set({'train.lr': 0.3})"),
    *("travel(20)", "edit('W1', [0, 1], 2.5)"),
    *("travel(30)", "set({'train.optimizer': 'adam'})", "set({'train.lr': 0.02})"),
    *("travel(40)", "set({'net.frozen': ['W2.1.0', 'b1']})"),
    *("travel(50)", f"set({{'data.points': {POINTS}}})"),
)
PREDICTIONS_KEPT = 6
RUN_KEYS = ("format", "spec", "step", "epoch", "position", "params", "optimizer")


def penguins(rows: int) -> bytes:
    """A made-up table with text columns, gaps, an id, accents and a second spelling."""
    draw = random.Random(rows)
    lines = ["id,island,bill length,mass,sex,species"]
    for row in range(rows):
        kind = row % 3
        island = ["Île Verte", "North Rock", "Long Bay"][(kind + (draw.random() < 0.3)) % 3]
        bill = "" if row % 7 == 3 else f"{draw.gauss(38 + 5 * kind, 2):.1f}"
        mass = "NA" if row % 11 == 5 else f"{draw.gauss(3600 + 600 * kind, 300):.0f}"
        sex = {2: "", 4: "Male"}.get(row % 13, draw.choice(["male", "female"]))
        species = "" if row == 8 else ["Adélie", "Chinstrap", "Gentoo"][kind]
        lines.append(f"{row + 1},{island},{bill},{mass},{sex},{species}")
    return "\n".join([*lines, ""]).encode()


def houses() -> bytes:
    """A made-up workbook, with a title above its header and a second sheet."""
    draw, book, content = random.Random(0), Workbook(), io.BytesIO()
    book.active.append(["See the next sheet"])
    sheet = book.create_sheet("Sales")
    sheet.append(["House sales"])
    sheet.append(["area", "rooms", "garden", "price"])
    for row in range(30):
        area, garden = round(draw.uniform(40, 160), 1), draw.choice(["yes", "no"])
        price = round(2000 * area + 30_000 * (garden == "yes") + draw.gauss(0, 9000))
        sheet.append([area, None if row == 6 else int(area // 30), garden, price])
    book.save(content)
    return content.getvalue()


def keep(release: Release, name: str, content: bytes, *, commands: bool = True) -> None:
    """Write the file, and beside it what the release makes of it."""
    path = FIXTURES / "runs" / f"{name}.json"
    path.write_bytes(content)
    shown = release.shown(release.visit().open(content))
    if commands:
        shown["commands"] = from_commands(release, str(path))
    write_json(path.with_suffix(".shown.json"), shown)


def from_commands(release: Release, path: str) -> dict[str, Any]:
    metrics = release.command("train", path, "--epochs", "2", "--out", "on.json", "--json")
    release.command("export", path, "--to", "predictions", "--out", "predictions.csv")
    lines = (release.folder / "predictions.csv").read_text(encoding="utf-8").splitlines()
    step = json.loads((release.folder / "on.json").read_bytes())["step"]
    return {"step": step, "metrics": json.loads(metrics), "predictions": lines[:PREDICTIONS_KEPT]}


def record(release: Release) -> None:
    keep(release, "format-1", (release.checkout / "tests/files/format-1.json").read_bytes())

    tab = release.visit().do(*EVERY_CHANGE, "travel(60, 6)")
    mid_update, rewound = tab.save(), tab.do("travel(25, 2)").save()
    keep(release, "every-change", mid_update)
    keep(release, "rewound", rewound)

    tab = release.visit().upload("penguins.csv", penguins(36))
    tab.do("travel(12)", "set({'train.batch_size': 4, 'train.l2': 0.001})", "travel(30, 3)")
    keep(release, "table", tab.save())

    tab = release.visit().upload("houses.xlsx", houses())
    keep(release, "workbook", tab.do("travel(20, 9)").save())

    tab = release.visit("#data.name=moons&net.hidden=23,23&net.activation=relu&net.init=he")
    keep(release, "packed", tab.do("edit('W2', [3, 4], 0.5)", "travel(2)").save())

    (release.folder / "penguins.csv").write_bytes(penguins(30))
    release.command("train", "penguins.csv", "--epochs", "4", "--out", "run.json")
    again = ["--epochs", "3", "--set", "train.optimizer=rmsprop"]
    release.command("train", "run.json", *again, "--out", "run.json")
    trained = (release.folder / "run.json").read_bytes()
    keep(release, "command-line", trained)

    run = {key: json.loads(trained)[key] for key in RUN_KEYS}
    run = release.api("train", run=run, steps=5)["run"]
    keep(release, "table-no-history", json.dumps(run | {"file": to_base64(penguins(30))}).encode())

    spec = {
        "data": {"name": "bumps", "features": ["x1_x2", "sin_x1"]},
        "net": {"hidden": [3, 2], "activation": ["gelu", "tanh"], "dropout": 0.1},
        "train": {"optimizer": "nesterov", "lr": 0.02, "schedule": "cosine", "period": 100},
    }
    reply = release.api("train", run=release.api("start", spec=spec)["run"], steps=27)
    keep(release, "api-reply", json.dumps(reply).encode())

    edited = json.loads(release.visit("#net.hidden=2").do("travel(3)").save())
    edited["params"]["b2"] = [1, 0, -1]
    edited["spec"]["train"]["lr"] = 0.25
    keep(release, "hand-edited", json.dumps(edited, indent=1).encode("utf-8-sig"))


def record_own_model(release: Release) -> None:
    tab = release.visit().do("travel(10)", "set({'train.lr': 0.2})", "travel(20, 7)")
    keep(release, "own-model", tab.save(), commands=False)
