"""The model as Python source, for NumPy or for PyTorch.

A user's text only ever goes in through `repr`, and never into a comment or a docstring.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from nncore import ACTIVATIONS
from nncore.arrays import Array
from nncore.messages import say

from ..data.tables.cells import MISSING
from ..jobs import Job
from ..spec.table import NumberColumn
from .cell_rules import Category, source_of
from .formula import python_lines
from .trained_model import TrainedModel

WIDTH = 100
RULES = {"number": ["number"], "category": ["folded", "MISSING"]}
# PyTorch's own modules read better than a formula. Any other activation gets its formula.
TORCH_MODULES = {
    "sigmoid": "nn.Sigmoid()",
    "tanh": "nn.Tanh()",
    "relu": "nn.ReLU()",
    "leaky_relu": "nn.LeakyReLU()",
    "elu": "nn.ELU()",
    "gelu": 'nn.GELU(approximate="tanh")',
    "silu": "nn.SiLU()",
    "softplus": "nn.Softplus(threshold=40)",
    "linear": "nn.Identity()",
}


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(listed=listed, lines=python_lines, column=column_source, repr=repr)
    environment.globals.update(ACTIVATIONS=ACTIVATIONS, TORCH_MODULES=TORCH_MODULES)
    return environment


def script(model: TrainedModel, library: str) -> Job[bytes]:
    params = {}
    for number, layer in enumerate(model.layers, 1):
        params[f"W{number}"] = yield from matrix_source(layer.W)
        params[f"b{number}"] = listed(layer.b.tolist())
    template = templates().get_template(f"{library}.py.jinja")
    kinds = {each.kind for each in model.recipe or []}
    rules = ["tidy", *(rule for kind in kinds for rule in RULES[kind])]
    errors = {
        "lacking": say("export.lacking_columns", names="{}"),
        "width": say("export.wrong_width", cells="{0}", columns="{1}"),
    }
    parts = {"params": params, "kinds": kinds, "rules": source_of(rules), "errors": errors}
    return template.render(model=model, **parts).encode()


def listed(values: Iterable[Any], indent: str = "") -> str:
    """A list's source, on as many lines as it needs. `repr` gives a float back to the last bit."""
    lines = [""]
    for text in map(repr, values):
        if lines[-1] and len(indent) + len(lines[-1]) + len(text) > WIDTH - 6:
            lines.append("")
        lines[-1] += f"{text}, "
    if len(lines) == 1 and len(lines[0]) < WIDTH - (4 if indent else 16):
        return f"[{lines[0][:-2]}]"
    return "".join(["[\n", *(f"{indent}    {line[:-1]}\n" for line in lines), indent, "]"])


def matrix_source(matrix: Array) -> Job[str]:
    rows = []
    for row in matrix:
        rows.append(f"    {listed(row.tolist(), '    ')},\n")
        if len(rows) % max(1, 4000 // len(row)) == 0:
            yield
    return f"[\n{''.join(rows)}]"


def column_source(column: NumberColumn | Category) -> str:
    """The call that makes one column's reader."""
    if isinstance(column, NumberColumn):
        mark = ', decimal=","' if column.decimal == "," else ""
        figures = f"fill={column.fill!r}, center={column.center!r}, scale={column.scale!r}"
        return f"Number({figures}{mark})"
    categories, gap = column.step.categories, column.slots[""]
    usual = dict.fromkeys(MISSING, gap) | {text: slot for slot, text in enumerate(categories)}
    others = {text: slot for text, slot in column.slots.items() if usual.get(text) != slot}
    parts = [listed(categories, "    "), f"gap={gap}", f"folded={column.folded_slots!r}"]
    parts += [f"others={others!r}"] if others else []
    parts += [f"unseen={column.unseen}"] if column.unseen else []
    return f"Category({', '.join(parts)})"
