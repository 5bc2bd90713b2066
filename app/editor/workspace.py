"""The user's files in the browser's own file system, and what has come of running them."""

import re
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import Field
from typing_extensions import TypedDict

from nncore.follow.source import Source
from nncore.messages import say

from ..browser import Door
from ..data.user_source import UserModelStatus
from ..errors import Refusal
from ..graph.listing import follow_program
from ..graph.replies import Listing
from ..operations import OPERATIONS
from ..operations.operation import FileRequest, Host, Operation
from ..schema import Schema, quoted
from ..user_code.checking import check_file
from ..user_code.loader import text_of
from ..user_code.training.judgement import Judgement
from ..user_code.training.source import read_source
from ..user_code.training.verdict import judge_source
from ..user_code.watching import WatchedFile
from .output import ended_by, output_of
from .replies import CheckedFile, Output, checked_file, refused_file
from .timeout import Timeout

MODEL = re.compile(r"\s*(model\s*[=:,]|def model\b)")


class CodeFile(FileRequest):
    name: str = Field(max_length=1000)

    def check_size(self, size: int) -> None:
        """The page has, when the file was added."""


class MainFile(Schema):
    name: str = Field(max_length=1000)


class Done(TypedDict):
    pass


class FileText(TypedDict):
    text: str


class Workspace:
    """It serves one run: `add` for each file, `check`, and then the rest in any order."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.timeout = folder, Timeout(folder)
        self.within = self.timeout.within
        own = {each.name: each for each in self.operations()}
        self.door = Door(Host(), OPERATIONS | own)
        self.model: WatchedFile | None = None
        self.judged: tuple[Source, Judgement] | None = None

    def operations(self) -> list[Operation[Any, Any]]:
        return [
            Operation("editor/text", CodeFile, FileText, self.text),
            Operation("editor/add", CodeFile, Done, self.add),
            Operation("editor/check", MainFile, CheckedFile, self.check),
            Operation("editor/output", MainFile, Output, self.output),
            Operation("editor/show", MainFile, Listing, self.show),
            Operation("editor/model", MainFile, UserModelStatus, self.open_model),
        ]

    def path(self, name: str) -> Path:
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts or not relative.parts:
            raise Refusal("invalid", say("editor.bad_name", name=quoted(name)))
        return self.folder / relative

    def text(self, request: CodeFile, host: Host) -> FileText:
        """A file that isn't UTF-8, read as `check` would read it."""
        with TemporaryDirectory() as folder:
            path = Path(folder, "undecoded")
            path.write_bytes(request.file)
            return {"text": text_of(path)}

    def add(self, request: CodeFile, host: Host) -> Done:
        path = self.path(request.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(request.file)
        return {}

    def judgement(self, name: str) -> tuple[Source, Judgement]:
        """`check` and `show` share it, so that they agree and the wait isn't doubled."""
        if not self.judged:
            source = read_source(self.path(name))
            self.judged = source, judge_source(source, self.within)
        return self.judged

    def check(self, request: MainFile, host: Host) -> CheckedFile:
        try:
            source, judgement = self.judgement(request.name)
            report = check_file(source.path, self.within, judgement)
        except Refusal as refusal:
            return refused_file(request.name, refusal.message)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            reason = say("user_code.process_failed", file=request.name, cause=cause)
            return refused_file(request.name, reason)
        has_model = any(map(MODEL.match, source.lines)) and not source.cells
        return checked_file(request.name, report, has_model)

    def output(self, request: MainFile, host: Host) -> Output:
        source, judgement = self.judgement(request.name)
        trial = judgement.trial
        if trial and isinstance(trial.ending, MemoryError):  # It still holds all that it took.
            return ended_by(trial.ending, trial.sources)
        return output_of(source, self.within)

    def show(self, request: MainFile, host: Host) -> Listing:
        source, judgement = self.judgement(request.name)
        program = follow_program(source, self.within, judgement)
        self.door.host = replace(host, program=lambda: program)
        return program.listing()

    def open_model(self, request: MainFile, host: Host) -> UserModelStatus:
        """From now on, the lab's own operations can run it."""
        self.model = self.model or WatchedFile(self.path(request.name), "model", self.within)
        self.door.host = replace(host, user_source=self.model)
        return self.model.status()
