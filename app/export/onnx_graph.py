"""The model as an ONNX graph, in float32.

Its input `x` has the number columns, with NaN for a gap. Text columns go to a second input, `text`.
Numbers are scaled in float64, and `x` is float64 too if float32 would blur the predictions.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from onnx.onnx_ml_pb2 import GraphProto, ModelProto, NodeProto, TensorProto

from nncore.arrays import Shape, one_row_each
from nncore.messages import say

from ..data.tables.cells import folded
from ..engine.metrics import splits_of
from ..engine.open_run import OpenRun
from ..errors import Refusal
from ..spec.table import NumberColumn
from ..wire import to_json
from . import onnx_protos as protos
from .cell_rules import Category
from .formula import Term, formula_of
from .layers import ExportedLayer
from .trained_model import TrainedModel

MOST_BLUR = 5e-5  # Half of what the export promises.
OPSETS = {"": 17, "ai.onnx.ml": 3}
IR_VERSION = 8  # The first that has those.
# ONNX's name for each NumPy function that it has.
OPERATORS = {
    **{"add": "Add", "subtract": "Sub", "multiply": "Mul", "divide": "Div", "power": "Pow"},
    **{"minimum": "Min", "maximum": "Max", "clip": "Clip", "absolute": "Abs", "negative": "Neg"},
    **{"exp": "Exp", "log": "Log", "sqrt": "Sqrt", "tanh": "Tanh", "sin": "Sin", "cos": "Cos"},
    **{"greater": "Greater", "less": "Less", "where": "Where", "matmul": "MatMul"},
    "flatten": "Flatten",
}
REDUCTIONS = {"mean": "ReduceMean", "amax": "ReduceMax", "amin": "ReduceMin"}
# The others, in terms of those.
REWRITES: dict[str, Callable[..., Any]] = {
    "expm1": lambda a: np.exp(a) - 1,
    "logaddexp": lambda a, b: np.maximum(a, b) + np.log(1 + np.exp(-abs(a - b))),
}
# One node says more to a reader than its formula would.
NODES = {
    "Affine": "Gemm",
    "Convolution": "Conv",
    "Pooling": "MaxPool",
    "Sigmoid": "Sigmoid",
    "ReLU": "Relu",
    "LeakyReLU": "LeakyRelu",
    "ELU": "Elu",
}


class Graph:
    """Each method adds to the graph, and returns the name of the value that it made."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}_{len(self.nodes)}"
        self.nodes.append(protos.node(operator, inputs, name, **attributes))
        return name

    def constant(self, value: Any, dtype: type = np.float32, name: str = "") -> str:
        if dtype is np.float32 and np.abs(value).max() > np.finfo(np.float32).max:
            raise Refusal("too_large", say("export.too_large_for_float32"))
        name = name or f"constant_{len(self.constants)}"
        self.constants.append(protos.tensor(name, np.array(value, dtype)))
        return name

    def columns(self, values: str, places: list[int]) -> str:
        return self.node("Gather", values, self.constant(places, np.int64), axis=1)

    def reshaped(self, values: str, *, shape: Shape) -> str:
        return self.node("Reshape", values, self.constant(shape, np.int64))

    def formula(self, formula: Term, **variables: str) -> str:
        made: dict[Term, str] = {}

        def value(term: Term | float) -> str:
            if not isinstance(term, Term):
                return self.constant(term)
            if not term.args:
                return variables[term.name]
            if term not in made:
                made[term] = self.call(term.name, *map(value, term.args))
            return made[term]

        return value(formula)

    def call(self, function: str, *values: str) -> str:
        """One of NumPy's, by name."""
        if function in REWRITES:
            variables = dict(zip("ab", values, strict=False))
            rewritten = formula_of(REWRITES[function], **dict.fromkeys(variables, 1.0))
            return self.formula(rewritten, **variables)
        if function == "per_channel":
            return self.reshaped(*values, shape=(-1, 1, 1))
        if function == "sum":
            return self.node("ReduceSum", *values, self.constant([-1], np.int64))
        if function in REDUCTIONS:
            return self.node(REDUCTIONS[function], *values, axes=[-1])
        if function not in OPERATORS:
            raise Refusal("no_export", say("export.no_rule", operation=function))
        return self.node(OPERATORS[function], *values)

    def through(self, layers: list[ExportedLayer], x: str) -> str:
        for layer in layers:
            if layer.inside is not None:
                x = self.node("Add", x, self.through(layer.inside, x))
            elif layer.kind in NODES:
                x = self.node(NODES[layer.kind], x, *layer.arrays.values(), **sliding(layer))
            else:
                x = self.formula(layer.formula, x=x, **layer.arrays)
        return x


def sliding(exported: ExportedLayer) -> dict[str, list[int]]:
    """A node's attributes for its window, if it has one."""
    window = exported.layer.window
    if not window:
        return {}
    size = [window.height, window.width]
    return {"kernel_shape": size, "strides": [window.stride] * 2, "pads": [window.pad] * 4}


def scaled(graph: Graph, steps: list[NumberColumn]) -> str:
    fill, center, scale = (
        graph.constant([getattr(step, name) for step in steps], np.float64, name)
        for name in ("fill", "center", "scale")
    )
    x = graph.node("Cast", "x", to=TensorProto.DOUBLE)
    gaps = graph.node("Or", graph.node("IsNaN", x), graph.node("IsInf", x))
    x = graph.node("Div", graph.node("Sub", graph.node("Where", gaps, fill, x), center), scale)
    return graph.node("Cast", x, to=TensorProto.FLOAT)


def one_hot(graph: Graph, column: Category, place: int) -> str:
    """ONNX can't fold a text's case, so the usual ways to write each are listed."""
    by_fold, count = column.folded_slots, len(column.step.categories)
    forms = (str.lower, str.upper, str.title, str.capitalize)
    spellings = [
        form(text) + stop
        for text in [*column.slots, *by_fold]
        for form in forms
        for stop in ("", ".")
    ]
    slots = {text: by_fold[folded(text)] for text in spellings if folded(text) in by_fold}
    slots |= column.slots
    slot = graph.node(
        "LabelEncoder",
        graph.columns("text", [place]),
        domain="ai.onnx.ml",
        keys_strings=list(slots),
        values_int64s=list(slots.values()),
        default_int64=count,
    )
    matches = graph.node("Equal", slot, graph.constant(range(count), np.int64))
    lit = graph.node("Cast", matches, to=TensorProto.FLOAT)
    if not column.unseen:
        return lit
    is_new = graph.node("Equal", slot, graph.constant(count, np.int64))
    return graph.node("Where", is_new, graph.constant(column.unseen), lit)


def table_inputs(graph: Graph, recipe: list[NumberColumn | Category]) -> str:
    numbers = [column for column in recipe if isinstance(column, NumberColumn)]
    values = scaled(graph, numbers) if numbers else ""
    if len(numbers) == len(recipe):
        return values
    parts: list[str] = []
    texts = 0
    for column in recipe:
        if isinstance(column, NumberColumn):
            parts.append(graph.columns(values, [len(parts) - texts]))
        else:
            parts.append(one_hot(graph, column, texts))
            texts += 1
    return graph.node("Concat", *parts, axis=1)


def inputs(graph: Graph, model: TrainedModel) -> str:
    if model.recipe:
        return table_inputs(graph, model.recipe)
    if not model.extras:
        return "x"
    x1, x2 = graph.columns("x", [0]), graph.columns("x", [-1])
    extras = [graph.formula(extra, x1=x1, x2=x2) for extra in model.extras]
    return graph.node("Concat", "x", *extras, axis=1)


def predictions(graph: Graph, model: TrainedModel) -> str:
    for name, array in model.arrays.items():
        graph.constant(array, name=name)
    x = inputs(graph, model)
    if model.maps:
        x = graph.reshaped(x, shape=(-1, *model.maps))
    y = graph.formula(model.output, x=graph.through(model.layers, x))
    if model.target:
        y = graph.node("Mul", y, graph.constant(model.target.scale))
        y = graph.node("Add", y, graph.constant(model.target.center))
    return y


def float32_blurs(
    opened: OpenRun, recipe: list[NumberColumn | Category], target: NumberColumn | None
) -> bool:
    """Whether rounding the cells to float32 moves a prediction, as for a town's latitudes."""
    x = np.concatenate([one_row_each(split.x) for split in splits_of(opened, sample=True)])
    rounded, at, network = x.copy(), 0, opened.network
    for column in recipe:
        if isinstance(column, NumberColumn):
            with np.errstate(over="ignore"):
                cells = (x[:, at] * column.scale + column.center).astype(np.float32).astype(float)
            rounded[:, at] = (cells - column.center) / column.scale
        at += 1 if isinstance(column, NumberColumn) else len(column.step.categories)
    center, scale = (target.center, target.scale) if target else (0, 1)
    y, blurred = (
        network.loss_layer.predict(network.predict(a.reshape(-1, *opened.data.shape))) * scale
        + center
        for a in (x, rounded)
    )
    return not (abs(blurred - y) <= MOST_BLUR * np.maximum(1, abs(y))).all()


def onnx_model(model: TrainedModel, opened: OpenRun) -> bytes:
    graph = Graph()
    graph.nodes.append(protos.node("Identity", [predictions(graph, model)], "y"))
    names = {"x": model.columns, "text": [], "y": model.outputs}
    kinds = {"x": TensorProto.FLOAT, "text": TensorProto.STRING, "y": TensorProto.FLOAT}
    if model.recipe:
        names["x"] = [each.name for each in model.recipe if each.kind == "number"]
        names["text"] = [each.name for each in model.recipe if each.kind == "category"]
        if float32_blurs(opened, model.recipe, model.target):
            kinds["x"] = TensorProto.DOUBLE
    *given, y = [
        protos.port(port, kinds[port], len(columns)) for port, columns in names.items() if columns
    ]
    proto = ModelProto(
        graph=GraphProto(
            name="model", node=graph.nodes, input=given, output=[y], initializer=graph.constants
        ),
        ir_version=IR_VERSION,
        producer_name="Backprop Lab",
        doc_string=model.summary,
    )
    for domain, version in OPSETS.items():
        proto.opset_import.add(domain=domain, version=version)
    for port, columns in names.items():
        proto.metadata_props.add(key=port, value=to_json(columns).decode())
    content: bytes = proto.SerializeToString()
    return content
