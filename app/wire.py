"""Arrays in JSON: nested lists, or `{"shape": […], "float64": base64}` where they are large."""

import base64
import math
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PlainSerializer, PlainValidator, WithJsonSchema
from typing_extensions import TypeAliasType

from nncore.arrays import Array
from nncore.messages import say

PACKED_FROM = 512
# From here on, a browser is slower to parse and decode base64 than to fetch the bytes.
RAW_FROM_BYTES = 16_000
MOST_AXES = 4


def read_array(value: Any) -> Array:
    """Finite float64 numbers, along one axis or several."""
    try:
        array = unpack(value) if isinstance(value, dict) else np.array(flat_numbers(value))
    except (KeyError, TypeError, ValueError, OverflowError):
        array = np.array(None)
    if array.dtype.kind not in "iuf" or not 1 <= array.ndim <= MOST_AXES:
        raise ValueError(say("requests.not_an_array"))
    if not np.isfinite(array).all():
        raise ValueError(say("requests.not_finite"))
    return array.astype(float, copy=False)


def flat_numbers(value: Any) -> Any:
    """`value`, unless it holds text: NumPy would pad every cell to the longest string."""
    if isinstance(value, list):
        rows = [value]
        while rows[0] and isinstance(rows[0][0], list):
            rows = [row for outer in rows for row in outer]
        if not all(set(map(type, row)) <= {int, float} for row in rows):
            raise TypeError
        return np.array(value, dtype=float)
    return value


def unpack(value: dict[str, Any]) -> Array:
    data = base64.b64decode(value["float64"], validate=True)
    return np.frombuffer(data, dtype="<f8").reshape(value["shape"])


NUMBERS = {"type": "array", "items": {"type": "number"}}
SHAPE = {"type": "array", "items": {"type": "integer"}}
PACKED = {
    "type": "object",
    "properties": {"shape": SHAPE, "float64": {"type": "string"}},
    "required": ["shape", "float64"],
    "additionalProperties": False,
}
BYTES = {
    "type": "object",
    "properties": {"shape": SHAPE, "uint8": {"type": "string"}},
    "required": ["shape", "uint8"],
    "additionalProperties": False,
}

WireArray = TypeAliasType(
    "WireArray",
    Annotated[
        NDArray[Any],
        PlainValidator(read_array),
        PlainSerializer(lambda array: array, when_used="always", return_type=Any),
        WithJsonSchema({"anyOf": [NUMBERS, {"type": "array", "items": NUMBERS}, PACKED]}),
    ],
)
ByteArray = TypeAliasType(
    "ByteArray", Annotated[NDArray[np.uint8], PlainValidator(np.asarray), WithJsonSchema(BYTES)]
)


def to_json(value: object, *, packed: bool = False, tail: bytearray | None = None) -> bytes:
    """Bytes always travel as base64, and large arrays of floats do when `packed`.

    The largest go to the end of `tail`, if there is one, and the JSON says where they start and
    end there. A schema's keys that are None are left out.
    """

    def content(array: NDArray[Any]) -> bytes | tuple[int, int]:
        if tail is None or array.nbytes < RAW_FROM_BYTES:
            return array.tobytes()
        tail.extend(np.ascontiguousarray(array).data)
        return len(tail) - array.nbytes, len(tail)

    def encode(item: object) -> object:
        if isinstance(item, BaseModel):
            return {key: each for key, each in item if each is not None}
        if not isinstance(item, np.ndarray | np.generic):
            raise TypeError(type(item))
        if isinstance(item, np.ndarray) and item.ndim and item.dtype == np.uint8:
            return {"shape": item.shape, "uint8": content(item)}
        if packed and item.dtype == float and item.size >= PACKED_FROM:
            return {"shape": item.shape, "float64": content(np.asarray(item, "<f8"))}
        return item.tolist()

    return msgspec.json.encode(value, enc_hook=encode)


class TooDeep(ValueError):
    """JSON whose lists lie too deep inside one another to be parsed."""


def from_json(text: bytes | str) -> Any:
    """It raises ValueError unless `text` is JSON whose numbers are all finite."""
    try:
        return msgspec.json.decode(text)
    except RecursionError as error:
        raise TooDeep(error) from None


def finite_or_none(number: float | Array) -> float | None:
    return float(number) if math.isfinite(number) else None
