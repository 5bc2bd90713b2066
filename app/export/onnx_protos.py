"""ONNX's messages. `onnx.helper` would write them, but it needs a package that browsers lack."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray
from onnx.onnx_ml_pb2 import AttributeProto, NodeProto, TensorProto, ValueInfoProto

ELEMENTS = {"float32": TensorProto.FLOAT, "float64": TensorProto.DOUBLE, "int64": TensorProto.INT64}


def attribute(name: str, value: int | list[Any]) -> AttributeProto:
    if isinstance(value, int):
        return AttributeProto(name=name, type=AttributeProto.INT, i=value)
    if name.endswith("_strings"):
        texts = [text.encode() for text in value]
        return AttributeProto(name=name, type=AttributeProto.STRINGS, strings=texts)
    return AttributeProto(name=name, type=AttributeProto.INTS, ints=value)


def node(
    operator: str, inputs: Iterable[str], output: str, domain: str = "", **attributes: Any
) -> NodeProto:
    listed = [attribute(name, value) for name, value in attributes.items()]
    return NodeProto(
        op_type=operator, input=inputs, output=[output], domain=domain, attribute=listed
    )


def tensor(name: str, array: NDArray[Any]) -> TensorProto:
    content = array.astype(array.dtype.newbyteorder("<")).tobytes()
    return TensorProto(
        name=name, dims=array.shape, data_type=ELEMENTS[array.dtype.name], raw_data=content
    )


def port(name: str, element: int, columns: int) -> ValueInfoProto:
    """An input or an output, with any number of rows."""
    made = ValueInfoProto(name=name)
    made.type.tensor_type.elem_type = element
    made.type.tensor_type.shape.dim.add(dim_param="rows")
    made.type.tensor_type.shape.dim.add(dim_value=columns)
    return made
