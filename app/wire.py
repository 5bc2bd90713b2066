"""Arrays in JSON: nested lists, or `{"shape": […], "float64": base64}` where they are large."""

import base64
import math
from typing import Annotated, Any

import numpy as np
import orjson
from pydantic import BaseModel, PlainSerializer, PlainValidator, WithJsonSchema

from nncore.arrays import Array

PACKED_FROM = 512


def read_array(value: Any) -> Array:
    """A finite float64 vector or matrix."""
    try:
        array = unpack(value) if isinstance(value, dict) else np.array(flat_numbers(value))
    except (KeyError, TypeError, ValueError, OverflowError):
        array = np.array(None)
    if array.dtype.kind not in "iuf" or array.ndim not in (1, 2):
        raise ValueError("Give a list of numbers, or a list of equally long rows of numbers.")
    if not np.isfinite(array).all():
        raise ValueError("Every number must be finite. Replace the NaN or infinity.")
    return array.astype(float, copy=False)


def flat_numbers(value: Any) -> Any:
    """`value`, unless it holds text: NumPy would pad every cell to the longest string."""
    if isinstance(value, list):
        rows = value if value and isinstance(value[0], list) else [value]
        if not all(set(map(type, row)) <= {int, float} for row in rows):
            raise TypeError
        return np.array(value, dtype=float)
    return value


def unpack(value: dict[str, Any]) -> Array:
    data = base64.b64decode(value["float64"], validate=True)
    return np.frombuffer(data, dtype="<f8").reshape(value["shape"])


NUMBERS = {"type": "array", "items": {"type": "number"}}
PACKED = {
    "type": "object",
    "properties": {
        "shape": {"type": "array", "items": {"type": "integer"}},
        "float64": {"type": "string"},
    },
    "required": ["shape", "float64"],
}
WireArray = Annotated[
    Array,
    PlainValidator(read_array),
    PlainSerializer(lambda array: array, when_used="always", return_type=Any),
    WithJsonSchema({"anyOf": [NUMBERS, {"type": "array", "items": NUMBERS}, PACKED]}),
]


def to_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def to_json(value: object, *, packed: bool = False) -> bytes:
    """Serialise models and arrays. Bytes always travel as base64; floats do when `packed`."""

    def encode(item: object) -> object:
        if isinstance(item, BaseModel):
            return {key: each for key, each in item if each is not None}
        if isinstance(item, np.generic):
            return item.item()
        if not isinstance(item, np.ndarray):
            raise TypeError(type(item))
        if item.dtype == np.uint8:
            return {"shape": item.shape, "uint8": to_base64(item.tobytes())}
        if packed and item.dtype == float and item.size >= PACKED_FROM:
            data = item.astype("<f8", copy=False).tobytes()
            return {"shape": item.shape, "float64": to_base64(data)}
        contiguous = np.ascontiguousarray(item)
        return orjson.Fragment(orjson.dumps(contiguous, option=orjson.OPT_SERIALIZE_NUMPY))

    return orjson.dumps(value, default=encode)


def finite_or_none(number: float | Array) -> float | None:
    return float(number) if math.isfinite(number) else None
