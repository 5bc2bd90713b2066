"""Everything that the page can ask for. A door looks an operation up here, and performs it."""

from typing import Any

from ..compare.landscape import Landscape
from ..compare.preview import UpdatePreview
from ..compare.verdicts import SweepVerdicts
from ..data.tables.replies import TablePreview
from ..data.user_source import UserModelStatus
from ..diagnosis import Diagnosis
from ..engine.reports import Report
from ..engine.views.images import ReadImage, WrongImages
from ..graph.replies import GraphStep
from ..inspect.calls import CodeThatRan
from ..inspect.cells import Cells
from ..inspect.check import NetworkCheck, NumberCheck
from ..inspect.paths import Paths
from ..inspect.probe import Probe
from ..inspect.prompt import Prompted
from ..inspect.reach import Reach
from ..inspect.slopes import Slopes
from ..inspect.unrolled import Unrolled
from ..lessons.replies import CheckedStep, OpenedStep
from ..setup.advice import Advice
from ..setup.choices import Choices
from ..setup.shapes import Shapes
from . import compare, files, graph, images, inspect, lessons, play, runs, setup, tables, words
from .operation import EmptyRequest, Operation

TABLE: list[Operation[Any, Any]] = [
    Operation("start", runs.StartRequest, Report, runs.start),
    Operation("step", runs.StepRequest, runs.Trace, runs.step),
    Operation("train", runs.TrainRequest, Report, runs.train),
    Operation("play", play.PlayRequest, play.Played, play.play),
    Operation("play/step", play.NamedRequest, play.NamedTrace, play.step),
    Operation("replay", runs.ReplayRequest, runs.Replay, runs.replay),
    Operation("choices", EmptyRequest, Choices, setup.offered),
    Operation("examples", EmptyRequest, setup.Examples, setup.examples),
    Operation("link", setup.LinkRequest, setup.LinkedSpec, setup.link),
    Operation("advise", setup.AdviseRequest, Advice, setup.advise),
    Operation("shapes", setup.ShapesRequest, Shapes, setup.shapes),
    Operation("own", EmptyRequest, UserModelStatus, setup.user_model),
    Operation("check", inspect.CheckRequest, NetworkCheck, inspect.check),
    Operation("nudge", inspect.NudgeRequest, NumberCheck, inspect.nudge),
    Operation("code", inspect.CodeRequest, CodeThatRan, inspect.code),
    Operation("paths", inspect.PathsRequest, Paths, inspect.paths),
    Operation("slopes", inspect.SlopesRequest, Slopes, inspect.slopes),
    Operation("probe", inspect.ProbeRequest, Probe, inspect.probe),
    Operation("cells", inspect.CellsRequest, Cells, inspect.cells),
    Operation("reach", inspect.ReachRequest, Reach, inspect.reach),
    Operation("graph", graph.LayerRequest, graph.LayerStep, graph.layer),
    Operation("program", graph.ProgramRequest, graph.ProgramReply, graph.program),
    Operation("program/step", graph.ProgramStepRequest, GraphStep, graph.program_step),
    Operation("images/wrong", images.WrongRequest, WrongImages, images.wrong),
    Operation("images/read", images.ReadRequest, ReadImage, images.read),
    Operation("prompt", words.PromptRequest, Prompted, words.prompt),
    Operation("unrolled", words.UnrollRequest, Unrolled, words.unrolled),
    Operation("diagnose", inspect.DiagnoseRequest, Diagnosis, inspect.diagnose),
    Operation("preview", compare.PreviewRequest, UpdatePreview, compare.preview),
    Operation("sweep", compare.SweepRequest, compare.Sweep, compare.sweep, "results"),
    Operation("sweep/on", compare.SweepOnRequest, compare.Sweep, compare.sweep_on, "results"),
    Operation("sweep/verdicts", compare.VerdictsRequest, SweepVerdicts, compare.verdicts),
    Operation("landscape", compare.LandscapeRequest, Landscape, compare.landscape),
    Operation("tables", tables.UploadRequest, TablePreview, tables.upload),
    Operation("tables/sheets", tables.TableFile, tables.Sheets, tables.sheets),
    Operation("tables/preview", tables.TableRequest, TablePreview, tables.preview),
    Operation("open", files.OpenRequest, files.OpenedRun, files.open_file),
    Operation("share", files.ShareRequest, files.Shared, files.share),
    Operation("moment", files.MomentRequest, files.OpenedRun, files.open_link),
    Operation("export", files.ExportRequest, files.NamedFile, files.export),
    Operation("lessons", EmptyRequest, lessons.LessonList, lessons.listing),
    Operation("lessons/source", lessons.LessonRequest, files.NamedFile, lessons.source),
    Operation("lessons/open", lessons.LessonStepRequest, OpenedStep, lessons.open_step),
    Operation("lessons/check", lessons.AnswerRequest, CheckedStep, lessons.check_step),
]
OPERATIONS = {operation.name: operation for operation in TABLE}
