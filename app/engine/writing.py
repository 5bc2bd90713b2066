"""Letting a network write: the chances of the next token, and lines that are drawn from them."""

import numpy as np

from nncore.arrays import Array, Indices
from nncore.functions import softmax
from nncore.messages import say
from nncore.streams import stream
from nncore.targets import one_hot

from ..data.text.samples import END
from ..data.tokens import Language
from ..errors import Refusal
from ..jobs import Job, Turns
from .open_run import OpenRun
from .sizes import rows_per_slice

MOST_TOKENS_WRITTEN = 48


def chances_after(opened: OpenRun, tokens: Indices, temperature: float) -> Array:
    """For each row of tokens: softmax(scores / temperature). At 0, the best token is certain."""
    (context,) = opened.data.shape
    scores = opened.network.predict(tokens[:, -context:])
    last = scores.reshape(len(tokens), -1, opened.data.outputs)[:, -1]
    if not np.isfinite(last).all():
        raise Refusal("overflow", say("words.scores_overflow"))
    if not temperature:
        return one_hot(last.argmax(axis=1), last.shape[1])
    with np.errstate(over="ignore"):
        return softmax((last - last.max(axis=1, keepdims=True)) / temperature)


def continued(
    opened: OpenRun, language: Language, starts: Indices, temperature: float, seed: int = 0
) -> Job[list[str]]:
    """What follows each row of tokens, up to the end of a line or of an answer.

    A seed always gives the same draws, so the lines change only as the network does.
    """
    (context,), ends = opened.data.shape, language.predicts == "next"
    count, given = starts.shape
    steps = MOST_TOKENS_WRITTEN if ends else context + 1 - given
    draws, turns = stream(seed, "sample").random((count, steps)), Turns()
    tokens = np.hstack([starts, np.full((count, steps), END)])
    writing, at_once = np.arange(count), rows_per_slice(opened.cost.products)
    for step, place in enumerate(range(given, given + steps)):
        for first in range(0, len(writing), at_once):
            rows = writing[first : first + at_once]
            below = chances_after(opened, tokens[rows, :place], temperature).cumsum(axis=1)
            tokens[rows, place] = (below[:, :-1] <= draws[rows, step, np.newaxis]).sum(axis=1)
            yield from turns.offer()
        writing = writing[tokens[writing, place] != END] if ends else writing
    lines = tokens[:, given:]
    return [language.written(line[line != END] if ends else line) for line in lines]
