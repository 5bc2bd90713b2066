"""The curves and the predictions, as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from nncore.arrays import Array, one_row_each
from nncore.messages import say
from nncore.targets import UNSCORED

from ..data.dataset import Split
from ..data.tables.cells import PLAIN
from ..data.tokens import Language
from ..engine.metrics import predicted_classes
from ..engine.open_run import OpenRun
from ..engine.sizes import PRODUCTS_PER_SLICE, rows_per_slice
from ..errors import Refusal
from ..jobs import Job
from ..storage.history import Curves

CELLS_PER_SLICE = 4000
Row = Sequence[Any]


def as_text(text: str) -> str:
    """A spreadsheet would run "=1+1" as a formula. After an apostrophe it is only text."""
    runs = text.lstrip().startswith(("=", "+", "-", "@")) and not PLAIN.fullmatch(text)
    return f"'{text}" if runs else text


def csv_file(header: list[str], blocks: Iterable[Iterable[Row]]) -> Job[bytes]:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(map(as_text, header))
    for block in blocks:
        writer.writerows(block)
        yield
    text = file.getvalue()
    # Excel reads UTF-8 only if it begins with a byte-order mark.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def curves_csv(curves: Curves) -> Job[bytes]:
    """A figure that has a value for each layer gets a column for each."""
    steps = curves.get("step")
    if not steps:
        raise Refusal("no_curves", say("export.no_curves"))
    columns = {"step": [int(step) if isinstance(step, float) else step for step in steps]}
    for name, column in curves.items():
        if name == "step" or len(column) != len(steps):
            continue
        if all(isinstance(point, list) for point in column):
            for layer, values in enumerate(zip(*column, strict=False), 1):
                columns[f"{name}_{layer}"] = list(values)
        else:
            columns[name] = column
    return csv_file(list(columns), [zip(*columns.values(), strict=True)])


def predictions_csv(opened: OpenRun, most_cells: int | None) -> Job[bytes]:
    """A row for each sample. It begins with its inputs, or with its row in the table's file."""
    data, table = opened.data, opened.spec.data.table
    parts = {"train": data.train, "held_out": data.held_out, "test": data.test}
    splits = {name: split for name, split in parts.items() if split}
    if data.language:
        return token_predictions_csv(opened, data.language, splits, most_cells)
    if table:
        names, leads = ["row"], [np.c_[split.file_rows] for split in splits.values()]
    else:
        names = data.input_names[: data.coordinates]
        leads = [one_row_each(split.x)[:, : data.coordinates] for split in splits.values()]
    header = [*names, "split", *outcome_names(opened)]
    check_cells(len(header) * sum(map(len, splits.values())), most_cells)
    affordable = PRODUCTS_PER_SLICE // (opened.cost.products + 1)
    size = max(1, min(CELLS_PER_SLICE // len(header), affordable))

    def blocks(name: str, lead: Array) -> Iterator[Iterable[Row]]:
        split = splits[name]
        for start in range(0, len(split), size):
            rows = slice(start, start + size)
            outcome = outcomes(opened, Split(split.x[rows], split.t[rows]))
            yield zip(*lead[rows].T.tolist(), [name] * len(outcome[0]), *outcome, strict=True)

    return csv_file(header, chain(*map(blocks, splits, leads)))


def check_cells(cells: int, most: int | None) -> None:
    if most and cells > most:
        raise Refusal("too_large", say("export.too_many_cells", cells=cells, most=most))


def token_predictions_csv(
    opened: OpenRun, language: Language, splits: dict[str, Split], most_cells: int | None
) -> Job[bytes]:
    """A row for each token that is scored, which begins with what it was predicted from."""
    header = ["context", "split", "true token", "predicted token", "P(true)", "P(predicted)"]
    network, labels = opened.network, [as_text(label) for label in language.labels]
    scored = sum(int(network.loss_layer.count(split.t)) for split in splits.values())
    check_cells(len(header) * scored, most_cells)
    size = min(rows_per_slice(opened.cost.products), CELLS_PER_SLICE // opened.data.shape[0])

    def rows_of(name: str, x: Array, t: Array) -> Iterator[Row]:
        s = network.predict(x)
        y, best = finite(network.loss_layer.predict(s)), predicted_classes(s)
        for place in map(tuple, np.argwhere(t != UNSCORED)):
            read = x[place[0], : place[1] + 1] if t.ndim > 1 else x[place]
            context = as_text(language.written(read.astype(int)).strip("\n "))
            tokens = [int(t[place]), best[place]]
            yield context, name, *(labels[each] for each in tokens), *y[place][tokens].tolist()

    blocks = (
        rows_of(name, split.x[start : start + size], split.t[start : start + size])
        for name, split in splits.items()
        for start in range(0, len(split), size)
    )
    return csv_file(header, blocks)


def outcome_names(opened: OpenRun) -> list[str]:
    names = opened.data.output_names
    if opened.data.task == "regression":
        return [*names, *(f"predicted {name}" for name in names)]
    symbol = "score" if opened.spec.net.loss == "squared_error" else "P"
    return ["true class", "predicted class", *(f"{symbol}({name})" for name in names)]


def finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise Refusal("overflow", say("export.overflow"))
    return values


def outcomes(opened: OpenRun, rows: Split) -> list[list[Any]]:
    """The columns that `outcome_names` names."""
    s = opened.network.predict(rows.x)
    y = finite(opened.network.loss_layer.predict(s))
    if opened.data.task == "classification":
        names = np.array([as_text(name) for name in opened.data.output_names], dtype=object)
        return [*(names[predicted_classes(each)].tolist() for each in (rows.t, s)), *y.T.tolist()]
    t = rows.t
    if target := opened.spec.data.scaled_target:
        t, y = (finite(each * target.scale + target.center) for each in (t, y))
        # Scaling and unscaling turn 22.1 into 22.099999999999998.
        places = 13 - int(np.log10(abs(target.center) + target.scale))
        t = np.array([[round(value, places) + 0.0] for value in t[:, 0].tolist()])
    return [*t.T.tolist(), *y.T.tolist()]
