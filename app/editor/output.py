"""What a program prints, and the error that ends it, when it is run with plain NumPy.

The check's own runs can't tell: they stop after a few updates, and may draw other weights.
"""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import TypeVar

from nncore.follow.source import Source
from nncore.messages import say

from ..user_code.time_limit import TookTooLong, Within
from ..user_code.training.running import Runner, Sources, lines_of
from .replies import Output, Remark, remark_of

T = TypeVar("T")
SECONDS, CHARACTERS_AT_EACH_END = 3, 5000
LARGER_THAN_MEMORY = "array is too big"
"""NumPy's words, for one that 32 bits can't address."""


class Printed(io.StringIO):
    """It keeps only the start and the end, since a loop may print without limit."""

    def __init__(self) -> None:
        super().__init__()
        self.start, self.end, self.length = "", "", 0

    def write(self, text: str) -> int:
        room = CHARACTERS_AT_EACH_END - len(self.start)
        self.start += text[:room]
        self.end = (self.end + text[room:])[-CHARACTERS_AT_EACH_END:]
        self.length += len(text)
        return len(text)

    def getvalue(self) -> str:
        text = self.start + self.end
        if len(text) < self.length:
            start, end = self.start.rsplit("\n", 1)[0], self.end.split("\n", 1)[-1]
            text = "\n".join([start, say("editor.output_cut"), end])
        return text.encode(errors="replace").decode()


def output_of(source: Source, within: Within) -> Output:
    printed, sources = Printed(), {str(source.path): source}

    def listening(seconds: float, function: Callable[[], T]) -> T:
        with redirect_stdout(printed), redirect_stderr(printed):
            return within(seconds, function)

    ending = Runner(source.path, sources, None, listening).run_main(SECONDS)
    return ended_by(ending, sources, printed.getvalue())


def ended_by(ending: BaseException | None, sources: Sources, text: str = "") -> Output:
    slow = isinstance(ending, TookTooLong)
    failed = isinstance(ending, Exception) or (isinstance(ending, SystemExit) and ending.code)
    return {
        "text": text,
        "stopped": remark(ending, sources) if ending and slow else None,
        "error": remark(ending, sources) if ending and failed else None,
        "out_of_memory": isinstance(ending, MemoryError),
    }


def remark(ending: BaseException, sources: Sources) -> Remark:
    lines = lines_of(ending, sources)
    if isinstance(ending, SyntaxError) and ending.filename in sources:
        lines = [(ending.filename, ending.lineno or 1)]
    place = sources[lines[0][0]].place(lines[0][1]) if lines else {}
    return remark_of(place | {"message": in_words(ending)})


def in_words(ending: BaseException) -> str:
    if isinstance(ending, TookTooLong):
        return say("editor.still_running", seconds=SECONDS)
    if isinstance(ending, MemoryError) or str(ending).startswith(LARGER_THAN_MEMORY):
        return say("editor.out_of_memory")
    if isinstance(ending, SystemExit):
        return say("editor.exited", cause=ending.code)
    if isinstance(ending, ModuleNotFoundError):
        return say("editor.only_numpy", module=ending.name)
    return f"{type(ending).__name__}: {ending.msg if isinstance(ending, SyntaxError) else ending}"
