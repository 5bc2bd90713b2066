"""Watches code run on a tape: which line made each operation, and what it calls its arrays."""

import ast
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from types import FrameType
from typing import Any, Literal, TypeVar

import numpy as np

from nncore.arrays import Indices
from nncore.tape import Recorded, Tape

from .statements import Statement, look_up, statements_in

T = TypeVar("T")
MOST_IDS_KEPT = 30_000_000
MOST_IDLE_VISITS = 300
"""After so many in which the tape didn't grow, a statement is taken to be preparing data."""


@dataclass(eq=False)
class Scope:
    """One call of a function, or one turn of a loop."""

    number: int
    kind: Literal["call", "turn"]
    label: str
    line: int = 0
    turn: int = 0
    loop: int = 0
    """The `number` of the loop's first turn."""


@dataclass(eq=False)
class Visit:
    """A statement's run, as far as its end or its next call of the user's own code."""

    file: str
    statement: Statement
    function: str
    scopes: tuple[Scope, ...]
    first: int
    """How many operations came before."""
    arguments: tuple[str, ...]
    reads: list[tuple[str, Indices]] = field(default_factory=list)
    plain_reads: list[tuple[str, Any]] = field(default_factory=list)
    """Numbers and arrays that are not on the tape, until an operation takes them."""
    writes: list[tuple[str, Indices]] = field(default_factory=list)


@dataclass
class Call:
    statements: dict[int, Statement]
    scopes: tuple[Scope, ...]
    turns: list[Scope] = field(default_factory=list)
    visit: Visit | None = None


class LineWatcher:
    """`text_of` gives the text of each file that is to be watched, and None for any other."""

    def __init__(self, tape: Tape, text_of: Callable[[str], str | None]) -> None:
        self.tape, self.text_of = tape, text_of
        self.visits: list[Visit] = []
        self.files: dict[str, dict[int, Statement]] = {}
        self.calls: list[Call] = []
        self.scopes_made = self.ids_kept = 0
        self.snapshots: dict[int, Indices] = {}
        self.idle: dict[Statement, int] = {}

    def run(self, function: Callable[[], T]) -> T:
        previous = sys.gettrace()
        sys.settrace(self.entered)
        try:
            return function()
        finally:
            sys.settrace(previous)

    def scope(self, kind: Literal["call", "turn"], label: str, **place: int) -> Scope:
        self.scopes_made += 1
        return Scope(self.scopes_made, kind, label, **place)

    def entered(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if code.co_name.startswith("<") and code.co_name != "<module>":
            return None  # A comprehension or a lambda is a part of its statement.
        if code.co_filename not in self.files:
            text = self.text_of(code.co_filename)
            if text is None:
                return None
            self.files[code.co_filename] = statements_in(ast.parse(text))
        scopes: tuple[Scope, ...] = ()
        if self.calls:
            caller, name = self.calls[-1], code.co_qualname.rpartition("<locals>.")[2]
            scopes = (*caller.scopes, *caller.turns, self.scope("call", name))
        self.calls.append(Call(self.files[code.co_filename], scopes))
        return self.moved

    def moved(self, frame: FrameType, event: str, argument: object) -> Any:
        call = self.calls[-1]
        statement = call.statements.get(frame.f_lineno)
        current = call.visit.statement if call.visit else None
        if event == "return":
            self.finish(self.calls.pop(), frame)
            if self.calls and (waiting := self.calls[-1].visit):
                self.begin(self.calls[-1], replace(waiting, first=len(self.tape.operations)))
        elif event == "line" and statement and statement is not current:
            self.finish(call, frame)
            self.start(call, statement, frame)
        return self.moved

    def start(self, call: Call, statement: Statement, frame: FrameType) -> None:
        call.turns = [turn for turn in call.turns if turn.line in statement.loops]
        if statement.loops[-1:] == (statement.line,):
            last = call.turns.pop() if len(call.turns) == len(statement.loops) else None
            turn = self.scope("turn", "", line=statement.line, turn=last.turn + 1 if last else 0)
            turn.loop = last.loop if last else turn.number
            call.turns.append(turn)
        code, scopes = frame.f_code, (*call.scopes, *call.turns)
        count, arguments = len(self.tape.operations), code.co_varnames[: code.co_argcount]
        visit = Visit(code.co_filename, statement, code.co_qualname, scopes, count, arguments)
        for reference in statement.reads if self.is_busy(statement) else []:
            name, value = look_up(reference, frame, parts=False)
            if isinstance(value, Recorded):
                visit.reads += self.named(name, value)
            elif isinstance(value, np.ndarray | np.number | float | int):
                visit.plain_reads.append((name, value))
        self.begin(call, visit)

    def is_busy(self, statement: Statement) -> bool:
        return self.idle.get(statement, 0) < MOST_IDLE_VISITS

    def begin(self, call: Call, visit: Visit) -> None:
        last = self.visits[-1] if self.visits else None
        if last and last.first == visit.first and not (last.reads or last.writes):
            self.idle[last.statement] = self.idle.get(last.statement, 0) + 1
            self.visits.pop()
        visit.writes = []
        self.visits.append(visit)
        call.visit = visit

    def finish(self, call: Call, frame: FrameType) -> None:
        visit = call.visit
        if not visit or not self.is_busy(visit.statement):
            return
        for target in visit.statement.writes:
            name, value = look_up(target, frame, parts=True)
            if isinstance(value, Recorded):
                visit.writes += self.named(name, value)
            elif isinstance(value, int) and call.turns and name != "_":
                turn = call.turns[-1]
                if turn.line == visit.statement.line and not turn.label:
                    turn.label = name

    def named(self, name: str, array: Recorded) -> list[tuple[str, Indices]]:
        """An array's ids may be written over later, so they are copied, once for each change."""
        kept = self.snapshots.get(id(array))
        if kept is None or not np.array_equal(kept, array.ids):
            if not array.size or self.ids_kept + array.size > MOST_IDS_KEPT:
                return []
            self.ids_kept += array.size
            kept = self.snapshots[id(array)] = array.ids.copy()
        return [(name, kept)]
