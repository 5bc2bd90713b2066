"""From lines of token numbers to inputs and targets."""

from collections.abc import Sequence

import numpy as np

from nncore.messages import say
from nncore.targets import UNSCORED

from ...errors import Refusal
from ...limits import LIMITS
from ..dataset import Split

Lines = Sequence[list[int]]

END = 0
"""The number of the token that stands before a line and after it, and pads it."""


def next_tokens(lines: Lines, context: int) -> Split:
    """Each token's target is the one after it. A line that is too long is cut into pieces."""
    pieces = sum(len(line) // context + 1 for line in lines)
    if pieces * context > LIMITS.padded_tokens:
        sizes = {"context": context, "tokens": pieces * context, "most": LIMITS.padded_tokens}
        raise Refusal("too_large", say("words.too_much_padding", **sizes))
    x: list[int] = []
    t: list[int] = []
    for line in lines:
        padding = -(len(line) + 1) % context
        x += [END, *line] + [END] * padding
        t += [*line, END] + [UNSCORED] * padding
    return Split(*(np.array(each, dtype=float).reshape(-1, context) for each in (x, t)))


def middle_tokens(lines: Lines, window: int) -> Split:
    """A token is the target of the `window` tokens on each side of it, where its line has them."""
    span = 2 * window + 1
    runs = [line[start : start + span] for line in lines for start in range(len(line) - span + 1)]
    table = np.array(runs, dtype=float).reshape(-1, span)
    return Split(np.delete(table, window, axis=1), table[:, window].copy())


def sorted_after(questions: Lines, length: int) -> Split:
    """Each question is followed by its tokens in order, and only those are scored."""
    asked = np.array(questions, dtype=float).reshape(-1, length)
    answers = np.sort(asked)
    unscored = np.full((len(asked), length - 1), UNSCORED)
    return Split(np.hstack([asked, answers[:, :-1]]), np.hstack([unscored, answers]))
