"""The saved file: a run, with its history and its table's bytes as further keys.

So a bare run is a saved file too. docs/formats.md describes the format, which every later release
must go on reading.
"""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from nncore.messages import say

from ..data.tables.source import check_file, preparing
from ..engine.open_run import OpenRun
from ..engine.run import FORMAT, Run
from ..errors import Refusal
from ..jobs import Job, finish, unsliced
from ..limits import LIMITS, MB
from ..schema import Count, Schema, quoted
from ..wire import from_json
from .history import Curves, History, begun, extended

# The run fits a request, and so do its checkpoints. Base64 adds a third to the table.
MOST_BYTES = 2 * LIMITS.body_bytes + LIMITS.table_bytes * 4 // 3
# A value takes two bytes to write but tens to hold, so they are counted before parsing.
MOST_VALUES = 2 * LIMITS.body_values


def from_base64(text: object) -> object:
    try:
        return base64.b64decode(text, validate=True) if isinstance(text, str) else text
    except ValueError:
        raise ValueError(say("storage.table_not_base64")) from None


class LessonStep(Schema):
    name: str = Field(max_length=255)
    step: Count
    """It counts from 1."""


class Saved(Run):
    history: History | None = None
    cursor: Count = 0
    """The stage that the page was showing."""
    sample: Count | None = None
    """The batch's sample that it was showing, if not the first."""
    lesson: LessonStep | None = None
    """The step of a lesson that it was showing."""
    file: Annotated[bytes, BeforeValidator(from_base64)] | None = Field(None, repr=False)
    """The uploaded table, as it was given."""

    @model_validator(mode="after")
    def history_fits(self) -> Self:
        if self.history:
            self.history.check_holds(self)
            if not self.history.leads_to(self):  # The run was edited by hand, and it wins.
                self.history = None
        return self

    def fits_format_1(self) -> bool:
        return super().fits_format_1() and self.sample is None and self.lesson is None

    @property
    def run(self) -> Run:
        return Run.model_construct(**{key: getattr(self, key) for key in Run.model_fields})


def read_saved(content: bytes, name: str) -> Saved:
    """The file's contents, or a refusal that begins with its `name`."""
    value = parse(content, name)
    if isinstance(value, dict) and "spec" not in value:
        value = value.get("run")  # A whole reply from the server.
    if not isinstance(value, dict):
        raise not_a_run(name)
    if type(version := value.get("format")) is int and version > FORMAT:
        raise Refusal(
            "newer_file", say("storage.newer_file", file=quoted(name), format=version, known=FORMAT)
        )
    try:
        return Saved.read(value)
    except Refusal as refusal:
        raise damaged(name, refusal.message, refusal.plain) from None


def parse(content: bytes, name: str) -> object:
    text = content.removeprefix(b"\xef\xbb\xbf")  # Windows editors add a byte-order mark.
    if not text[:1000].lstrip().startswith(b"{"):
        raise not_a_run(name)
    if sum(map(text.count, b",[{")) > MOST_VALUES:
        raise too_large(name)
    try:
        return from_json(text)
    except ValueError:
        raise damaged(name, say("storage.broken_json")) from None


def too_large(name: str) -> Refusal:
    message = say(
        "storage.file_too_large", file=quoted(name), megabytes=MOST_BYTES // MB, values=MOST_VALUES
    )
    return Refusal("too_large", message, 413)


def not_a_run(name: str) -> Refusal:
    message = say("storage.not_a_run", file=quoted(name))
    return Refusal("not_a_run", message)


def damaged(name: str, fault: str, plain_fault: str = "") -> Refusal:
    message, plain = (
        say("storage.damaged_file", file=quoted(name), fault=each)
        for each in (fault, plain_fault or fault)
    )
    return Refusal("damaged_file", message, plain=plain)


def check_size(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise too_large(name)


@contextmanager
def opening(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        message, plain = (
            say("storage.cannot_open", file=quoted(name), fault=fault)
            for fault in (refusal.message, refusal.plain)
        )
        raise Refusal(refusal.code, message, plain=plain) from None


def read_with_table(content: bytes, name: str) -> Job[Saved]:
    """Read a file and make its table ready, which may be slow."""
    saved = yield from unsliced(partial(read_saved, content, name), len(content))
    data = saved.spec.data
    if data.table and saved.file is None:
        raise Refusal(
            "no_table",
            say("storage.table_not_held", file=quoted(name), table=quoted(data.table.name)),
        )
    if data.table and saved.file is not None:
        with opening(name):
            yield from check_file(saved.file, data.table)
            yield from preparing(data.table, data.test_share, data.seed)
    return saved


def checked(saved: Saved, name: str) -> Saved:
    """`saved`, if its run opens."""
    with opening(name):
        OpenRun.open(saved.run)
    return saved


def load_saved(path: Path) -> Saved:
    check_size(path.stat().st_size, path.name)
    return checked(finish(read_with_table(path.read_bytes(), path.name)), path.name)


def saved_at_start(run: Run, curves: Curves, file: bytes | None = None) -> Saved:
    """A run that has no past. `file` is its table's bytes."""
    return Saved.model_construct(**dict(run), history=begun(run, curves), file=file)


def saved_after(before: Saved, run: Run, curves: Curves) -> Saved:
    """`before`, trained on to `run`. `curves` holds the points that were passed on the way."""
    history = before.history or begun(before.run, {})
    history = extended(history, before.run, run, curves)
    return Saved.model_construct(**dict(run), history=history, file=before.file)
