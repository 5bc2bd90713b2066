"""Which code writes which export. The page and the command line both come through here."""

from nncore.messages import say

from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..errors import Refusal
from ..jobs import Job
from ..storage.history import Curves
from . import Target
from .csv_files import curves_csv, predictions_csv
from .scripts import script
from .trained_model import trained_model_of


def exported(run: Run, to: Target, curves: Curves, most_cells: int | None = None) -> Job[bytes]:
    """The file's bytes. A CSV of more than `most_cells` is refused."""
    if to == "curves":
        return (yield from curves_csv(curves))
    opened = OpenRun.open(run)
    if to == "predictions":
        return (yield from predictions_csv(opened, most_cells))
    model = trained_model_of(opened)
    if to != "onnx":
        return (yield from script(model, to))
    if model.language:
        raise Refusal("no_export", say("words.no_onnx"))
    try:
        from .onnx_graph import onnx_model
    except ModuleNotFoundError:
        raise Refusal("no_onnx", say("export.no_onnx")) from None
    return onnx_model(model, opened)
