"""Which code writes which export. The page and the command line both come through here."""

from ..errors import Refusal
from ..history import Curves
from ..jobs import Job
from ..lab import Lab
from ..run import Run
from . import Target
from .blueprint import blueprint_of
from .scripts import script
from .sheets import curves_csv, predictions_csv


def exported(run: Run, to: Target, curves: Curves, most_cells: int | None = None) -> Job[bytes]:
    """The file's bytes. A CSV of more than `most_cells` is refused."""
    if to == "curves":
        return (yield from curves_csv(curves))
    lab = Lab.open(run)
    if to == "predictions":
        return (yield from predictions_csv(lab, most_cells))
    blueprint = blueprint_of(lab)
    if to != "onnx":
        return (yield from script(blueprint, to))
    try:
        from .graph import onnx_model
    except ModuleNotFoundError:
        message = "ONNX needs the onnx package. Run `pip install onnx` where Backprop Lab runs."
        raise Refusal("no_onnx", message) from None
    return onnx_model(blueprint)
