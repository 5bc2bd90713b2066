"""A run as a file for other programs: a working model, or a table of numbers."""

from typing import Literal

Target = Literal["numpy", "pytorch", "onnx", "predictions", "curves"]

FILE_NAMES: dict[Target, str] = {
    "numpy": "model.py",
    "pytorch": "torch_model.py",
    "onnx": "model.onnx",
    "predictions": "predictions.csv",
    "curves": "curves.csv",
}
