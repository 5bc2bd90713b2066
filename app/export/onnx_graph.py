"""The model as an ONNX graph, in float32.

Its input `x` has the number columns, with NaN for a gap. Text columns go to a second input, `text`.
"""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from ..errors import Refusal
from ..spec.table import CategoryColumn, NumberColumn, Step
from ..wire import to_json
from .formula import Term
from .trained_model import TrainedModel, missing_texts, spellings

OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)]
# ONNX's name for each NumPy function that it has.
OPERATORS = {
    **{"add": "Add", "subtract": "Sub", "multiply": "Mul", "divide": "Div", "power": "Pow"},
    **{"minimum": "Min", "maximum": "Max", "clip": "Clip", "absolute": "Abs", "negative": "Neg"},
    **{"exp": "Exp", "log": "Log", "sqrt": "Sqrt", "tanh": "Tanh", "sin": "Sin", "cos": "Cos"},
    **{"greater": "Greater", "less": "Less", "where": "Where"},
}
# The others, in terms of those.
REWRITES = {
    "expm1": lambda a: np.exp(a) - 1,
    "logaddexp": lambda a, b: np.maximum(a, b) + np.log(1 + np.exp(-abs(a - b))),
}
# One node says more to a reader than its formula would.
ACTIVATION_NODES = {"sigmoid": "Sigmoid", "relu": "Relu", "leaky_relu": "LeakyRelu", "elu": "Elu"}


class Graph:
    """Each method adds to the graph, and returns the name of the value that it made."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, value: Any, dtype: type = np.float32, name: str = "") -> str:
        if np.abs(value).max() > np.finfo(np.float32).max:
            message = "This model holds a number too large for float32. Export it for NumPy."
            raise Refusal("too_large", message)
        name = name or f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.array(value, dtype), name))
        return name

    def columns(self, values: str, places: list[int]) -> str:
        return self.node("Gather", values, self.constant(places, np.int64), axis=1)

    def formula(self, formula: Term, **variables: str) -> str:
        made: dict[Term, str] = {}

        def value(term: Term | float) -> str:
            if not isinstance(term, Term):
                return self.constant(term)
            if not term.args:
                return variables[term.name]
            if term not in made and term.name in REWRITES:
                made[term] = value(REWRITES[term.name](*term.args))  # type: ignore[operator]
            elif term not in made:
                made[term] = self.node(OPERATORS[term.name], *map(value, term.args))
            return made[term]

        return value(formula)


def scaled(graph: Graph, steps: list[NumberColumn]) -> str:
    fill = graph.constant([step.fill for step in steps], name="fill")
    center = graph.constant([step.center for step in steps], name="center")
    scale = graph.constant([step.scale for step in steps], name="scale")
    gaps = graph.node("Or", graph.node("IsNaN", "x"), graph.node("IsInf", "x"))
    return graph.node("Div", graph.node("Sub", graph.node("Where", gaps, fill, "x"), center), scale)


def one_hot(graph: Graph, step: CategoryColumn, place: int) -> str:
    meanings = {text: text for text in step.categories}
    meanings |= dict.fromkeys(sorted(missing_texts(step)), step.fill)
    meanings |= {old: meanings.get(new, new) for old, new in spellings(step).items()}
    slots = {text: slot for slot, text in enumerate(step.categories)}
    slot = graph.node(
        "LabelEncoder",
        graph.columns("text", [place]),
        domain="ai.onnx.ml",
        keys_strings=list(meanings),
        values_int64s=[slots.get(meaning, -1) for meaning in meanings.values()],
    )
    matches = graph.node("Equal", slot, graph.constant(list(slots.values()), np.int64))
    return graph.node("Cast", matches, to=TensorProto.FLOAT)


def table_inputs(graph: Graph, recipe: list[Step]) -> str:
    numbers = [step for step in recipe if step.kind == "number"]
    values = scaled(graph, numbers) if numbers else ""
    if len(numbers) == len(recipe):
        return values
    parts: list[str] = []
    texts = 0
    for step in recipe:
        if step.kind == "number":
            parts.append(graph.columns(values, [len(parts) - texts]))
        else:
            parts.append(one_hot(graph, step, texts))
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
    a = inputs(graph, model)
    for number, (W, b, activation) in enumerate(model.layers, 1):
        params = graph.constant(W, name=f"W{number}"), graph.constant(b, name=f"b{number}")
        a = graph.node("Gemm", a, *params)
        if activation in ACTIVATION_NODES:
            a = graph.node(ACTIVATION_NODES[activation], a)
        elif activation:
            a = graph.formula(model.activations[activation], x=a)
    y = graph.node("Softmax", a) if model.output is None else graph.formula(model.output, x=a)
    if model.target:
        y = graph.node("Mul", y, graph.constant(model.target.scale))
        y = graph.node("Add", y, graph.constant(model.target.center))
    return y


def onnx_model(model: TrainedModel) -> bytes:
    graph = Graph()
    graph.nodes.append(helper.make_node("Identity", [predictions(graph, model)], ["y"]))
    names = {"x": model.columns, "text": [], "y": model.outputs}
    if model.recipe:
        names["x"] = [step.name for step in model.recipe if step.kind == "number"]
        names["text"] = [step.name for step in model.recipe if step.kind == "category"]
    kinds = {"x": TensorProto.FLOAT, "text": TensorProto.STRING, "y": TensorProto.FLOAT}
    *given, y = [
        helper.make_tensor_value_info(port, kinds[port], ["rows", len(columns)])
        for port, columns in names.items()
        if columns
    ]
    proto = helper.make_model_gen_version(
        helper.make_graph(graph.nodes, "model", given, [y], graph.constants),
        opset_imports=OPSETS,
        producer_name="Backprop Lab",
        doc_string=model.summary,
    )
    helper.set_model_props(proto, {port: to_json(names[port]).decode() for port in names})
    content: bytes = proto.SerializeToString()
    return content
