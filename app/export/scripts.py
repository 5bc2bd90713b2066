"""The model as Python source, for NumPy or for PyTorch.

A user's text only ever goes in through `repr`, and never into a comment or a docstring.
"""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from nncore import Pooling
from nncore.arrays import Array, one_row_each
from nncore.messages import say

from ..data.tables.cells import MISSING
from ..jobs import Job
from ..spec.table import NumberColumn
from .cell_rules import Category, source_of
from .formula import python_lines
from .layers import ExportedLayer, walk
from .trained_model import TrainedModel

WIDTH = 100
RULES = {"number": ["number"], "category": ["folded", "MISSING"]}
# PyTorch's own modules read better than a formula. Any other layer gets its formula.
TORCH_MODULES = {
    "Affine": "nn.Linear({0}, {1})",
    "Convolution": "nn.Conv2d({1}, {0}, ({2}, {3}), stride={layer.stride}, padding={layer.pad})",
    "Pooling": "nn.MaxPool2d(({layer.pool_h}, {layer.pool_w}), {layer.stride}, padding={pad})",
    "BatchNormalization": "nn.BatchNorm{axes}d({0})",
    "LayerNorm": "nn.LayerNorm({0})",
    "Dropout": "nn.Dropout({layer.p})",
    "GELU": 'nn.GELU(approximate="tanh")',
    "Softplus": "nn.Softplus(threshold=40)",
    "Linear": "nn.Identity()",
    **{kind: f"nn.{kind}()" for kind in ("Sigmoid", "Tanh", "ReLU", "LeakyReLU", "ELU", "SiLU")},
    "Flatten": "nn.Flatten()",
}
TORCH_NAMES = {"W": "weight", "b": "bias", "gamma": "weight", "beta": "bias"}
TORCH_NAMES |= {"mean": "running_mean", "var": "running_var"}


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
    environment.filters.update(torch_module=torch_module, torch_state=torch_state, kinds=each_kind)
    environment.filters.update(numpy_arguments=numpy_arguments)
    environment.globals.update(TORCH_MODULES=TORCH_MODULES)
    return environment


def script(model: TrainedModel, library: str) -> Job[bytes]:
    params = {}
    for name, array in model.arrays.items():
        params[name] = yield from array_source(array)
    template = templates().get_template(f"{library}.py.jinja")
    kinds = {each.kind for each in model.recipe or []}
    rules = ["tidy", *(rule for kind in kinds for rule in RULES[kind])]
    errors = {
        "lacking": say("export.lacking_columns", names="{}"),
        "token": say("words.export_not_a_token"),
        "width": say("export.wrong_width", cells="{0}", columns="{1}"),
    }
    parts = {"params": params, "kinds": kinds, "rules": source_of(rules), "errors": errors}
    return template.render(model=model, **parts).encode()


def each_kind(layers: list[ExportedLayer]) -> list[ExportedLayer]:
    """One layer of each kind, to define it by."""
    return list({layer.name: layer for _, layer in walk(layers)}.values())


def torch_module(exported: ExportedLayer) -> str:
    """The call that makes it. One that is written from its formula is given its arrays' shapes."""
    layer = exported.layer
    shapes = [array.shape for array in (*layer.params, *layer.running)]
    if exported.kind not in TORCH_MODULES:
        return f"{exported.name}({', '.join([*map(str, shapes), *keywords(exported)])})"
    call = partial(TORCH_MODULES[exported.kind].format, *(shapes[0] if shapes else ()), layer=layer)
    if isinstance(layer, Pooling) and 2 * layer.pad > min(layer.pool_h, layer.pool_w):
        # PyTorch's own padding stops at half a window.
        return f"nn.Sequential(nn.ConstantPad2d({layer.pad}, -np.inf), {call(pad=0)})"
    return call(pad=layer.window and layer.window.pad, axes=2 if exported.takes_maps else 1)


def keywords(exported: ExportedLayer) -> list[str]:
    return [f"{name}={value}" for name, value in exported.options.items()]


def numpy_arguments(exported: ExportedLayer) -> str:
    return ", ".join(["x", *exported.arrays.values(), *keywords(exported)])


def torch_state(layers: list[ExportedLayer]) -> Iterator[tuple[str, str]]:
    """Each key of the model's state, and the source of its array."""
    for path, layer in walk(layers):
        for own, name in layer.arrays.items():
            if layer.kind in TORCH_MODULES:
                turned = own == "W" and not layer.layer.window
                yield f"{path}.{TORCH_NAMES[own]}", f"{name}.T" if turned else name
            else:
                yield f"{path}.{own}", name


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


def array_source(array: Array) -> Job[str]:
    if array.ndim == 1:
        return f"np.array({listed(array.tolist())})"
    rows = []
    for row in one_row_each(array):
        rows.append(f"    {listed(row.tolist(), '    ')},\n")
        if len(rows) % max(1, 4000 // len(row)) == 0:
            yield
    return f"np.array([\n{''.join(rows)}])" + f".reshape{array.shape}" * (array.ndim > 2)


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
