"""The tape for a stranger's code. It knows the calls that led to each operation, goes on past a
function that has no rule, and stops code that computes too much."""

import sys
from collections import Counter
from collections.abc import Callable, Container
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Indices
from ..tape import Recorded, Tape
from ..tape.recording import Kind, plain

MOST_NUMBERS, MOST_OPERATIONS = 75_000_000, 60_000
"""Numbers are counted with the ids that operations keep, at 8 bytes each."""
NUMBERS_PER_LOOK = 50_000
LARGEST_NAMED, MOST_SAMPLES = 10_000, 1500
LARGEST_FOLLOWED = 1_000_000
"""A larger array is a data set, of which only the batches go on the tape."""


class Stop(BaseException):
    """Ends the program. Not an `Exception`, so that its `except Exception` doesn't swallow it."""


class TooLarge(Stop):
    """The argument is the kind of the operation that didn't fit."""


class MakesData(TooLarge):
    """The line in its argument makes an array for each sample of a data set."""


class Frame(NamedTuple):
    file: str
    line: int
    instruction: int
    function: str


Stack = tuple[Frame, ...]


class Unknown:
    """It stands for a function that has no rule, which matters only if a gradient reaches it."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *operands: Any) -> float:
        return np.nan


class Follower(Tape):
    """`look` is called each time that the tape has grown by half, and may raise `Stop`. The tape
    takes a `share` of what memory allows."""

    def __init__(
        self, files: Container[str], look: Callable[["Follower"], None], share: float = 1
    ) -> None:
        super().__init__()
        self.files, self.look, self.share = files, look, share
        self.stacks: list[Stack] = []
        """For each operation, the user's calls that led to it, the innermost first."""
        self.in_place: set[int] = set()
        """Operations whose result replaces an operand, as in `a += b` and `a = a + b`."""
        self.escapes: list[tuple[int, Indices, Stack]] = []
        """Numbers that left the tape: after how many operations, which, and where."""
        self.returns: list[tuple[int, Indices, Stack]] = []
        """The same, for arguments that a function gave back as they came."""
        self.names: list[tuple[int, Indices, Stack, str]] = []
        """The same, for each array that is assigned, with the name that it gets."""
        self.nudges: list[tuple[Indices, Any]] = []
        """What to add to these ids as they are made, the latest first."""
        self.plain: dict[int, tuple[Any, Indices]] = {}
        """Arrays that aren't followed keep their ids, for as long as they keep their values."""
        self.one: Recorded | None = None
        self.passed_over = 0
        """How many numbers NumPy made that weren't followed."""
        self.longest = 0
        """The longest axis of any array that was given, even of one that didn't fit."""
        self.assigned: Callable[[Any, Any], Any] = lambda value, name: value
        """What a name gets in place of the value that the program assigns to it."""
        self.next_look, self.held = 60.0, 0
        self.data_lines: Container[tuple[str, int]] = ()
        """The arrays that these make are not followed."""
        self.made: Counter[tuple[str, int]] | None = None
        """How many arrays each line has made, if that is counted, until a network begins to run."""
        self.idle = 0
        """How many assignments the program has made since the last operation."""

    def stack(self) -> Stack:
        frames = []
        frame: Any = sys._getframe(1)
        while frame:
            code = frame.f_code
            if code.co_filename in self.files:
                frames.append(
                    Frame(code.co_filename, frame.f_lineno, frame.f_lasti, code.co_qualname)
                )
            frame = frame.f_back
        return tuple(frames) or (Frame("", 0, 0, ""),)

    def line(self) -> tuple[str, int]:
        return self.stacks[-1][0][:2]

    def add(
        self, kind: Kind, function: Any, operands: Any, result: Any, axes: tuple[int, ...] = ()
    ) -> Recorded:
        count, self.idle = len(self.operations), 0
        result = np.asarray(result)
        if not operands:
            self.longest = max(self.longest, *result.shape, 0)
        elif kind == "product":
            self.made = None
        self.held += result.size + sum(ids.size for ids in operands if all(ids.strides))
        if max(self.held / MOST_NUMBERS, count / MOST_OPERATIONS) > self.share:
            raise TooLarge(kind)
        if count + self.held / NUMBERS_PER_LOOK > self.next_look:
            self.next_look = 1.5 * (count + self.held / NUMBERS_PER_LOOK)
            self.look(self)
        self.stacks[count:] = [self.stack()]
        made = super().add(kind, function, operands, result, axes)
        while self.nudges and self.nudges[-1][0].flat[0] < self.size:
            ids, noise = self.nudges.pop()
            self.values[np.minimum(ids, self.size - 1)] += noise
        return made

    def constant(self, value: Any) -> Recorded:
        array = np.asarray(value)
        if array.dtype.kind in "fO":
            array = array.astype(float, copy=False)
        if type(value) is np.ndarray and not value.ndim and value == 1:
            # A loop that fills in one-hot rows would otherwise fill the tape.
            self.one = self.add("constant", None, [], array) if self.one is None else self.one
            return Recorded(self, self.one.ids.copy(), array.dtype)
        _, ids = self.plain.get(id(value), (None, None))
        if ids is not None and np.array_equal(self.values[ids], array):
            return Recorded(self, ids.copy(), array.dtype)
        made = self.add("constant", None, [], array)
        if isinstance(value, np.ndarray):
            self.plain[id(value)] = (value, made.ids.copy())
        return made

    def name(self, array: Recorded, name: str) -> None:
        if len(self.names) < MOST_OPERATIONS and array.size <= LARGEST_NAMED:
            self.names.append((len(self.operations), array.ids.copy(), self.stack(), name))

    def follow(self, value: Any, kind: Kind = "input") -> Any:
        """Puts floats on the tape, in double precision, and leaves all else alone. A lone one is
        followed only if it is drawn, as a weight may be."""
        if type(value) is tuple:
            return tuple(self.follow(each, kind) for each in value)
        floats = type(value) is np.ndarray and value.dtype.kind == "f"
        lone = kind == "draw" and type(value) is float
        if lone or (floats and 0 < value.size <= LARGEST_FOLLOWED and not self.is_data()):
            return self.add(kind, None, [], np.asarray(value, float))
        self.passed_over += value.size if type(value) is np.ndarray else 0
        return value

    def is_data(self) -> bool:
        line = self.stack()[0][:2] if self.data_lines or self.made is not None else ("", 0)
        if line in self.data_lines:
            return True
        if self.made is not None:
            self.made[line] += 1
            if self.made[line] > MOST_SAMPLES:
                raise MakesData(line)
        return False

    def leave(self, array: Recorded) -> None:
        if array.dtype.kind == "f":
            self.escapes.append((len(self.operations), array.ids.copy(), self.stack()))

    def write(self, out: Any, result: Recorded) -> Any:
        self.in_place.add(len(self.operations) - 1)
        if isinstance(out, Recorded):
            return super().write(out, result) if out.ndim else result  # Scalars never change.
        np.copyto(out, result.values if out.base is None else np.asarray(result))
        self.plain[id(out)] = (out, result.ids.copy())
        return result

    def unknown(self, name: str, function: Any, args: Any, options: Any) -> Any:
        """Calls a function on plain values. Its result still depends on what it was given."""
        given: list[Indices] = []
        args, options = plain((args, options), given)
        result = function(*args, **options)

        def kept(value: Any) -> Any:
            if type(value) in (tuple, list):
                return type(value)(map(kept, value))
            if isinstance(value, np.ndarray | np.floating) and value.dtype.kind == "f":
                return self.add("elementwise", Unknown(name), given, value)
            return value

        return kept(result)
