"""The model as Python source, for NumPy or for PyTorch.

A user's text only ever goes in through `repr`, and never into a comment or a docstring.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from nncore import ACTIVATIONS
from nncore.arrays import Array

from ..data.tables.cells import DEBIT, MISSING
from ..jobs import Job
from ..spec.table import Step
from .formula import python_lines
from .trained_model import TrainedModel, missing_texts, spellings

WIDTH = 100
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
    environment.filters.update(listed=listed, lines=python_lines, column=column_source)
    environment.globals.update(ACTIVATIONS=ACTIVATIONS, TORCH_MODULES=TORCH_MODULES, DEBIT=DEBIT)
    return environment


def script(model: TrainedModel, library: str) -> Job[bytes]:
    params = {}
    for number, layer in enumerate(model.layers, 1):
        params[f"W{number}"] = yield from matrix_source(layer.W)
        params[f"b{number}"] = listed(layer.b.tolist())
    template = templates().get_template(f"{library}.py.jinja")
    return template.render(model=model, params=params, missing=sorted(MISSING)).encode()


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


def column_source(step: Step) -> str:
    """The call that makes one column's reader."""
    if step.kind == "number":
        mark = ', decimal=","' if step.decimal == "," else ""
        figures = f"fill={step.fill!r}, center={step.center!r}, scale={step.scale!r}"
        return f"Number({step.name!r}, {figures}{mark})"
    aliases = {text: text for text in sorted(MISSING - missing_texts(step))} | spellings(step)
    source = f"Category({step.name!r}, {listed(step.categories, '    ')}, fill={step.fill!r}"
    return f"{source}, aliases={aliases!r})" if aliases else f"{source})"
