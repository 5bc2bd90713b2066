"""Views of a network on text: what it writes, its tokens' vectors, and its gradients in time."""

import numpy as np
from typing_extensions import TypedDict

from nncore import TimeLSTM
from nncore.arrays import Array, Indices
from nncore.recurrent import Recurrent
from nncore.streams import stream
from nncore.targets import UNSCORED

from ...data.text.samples import END
from ...errors import Refusal
from ...jobs import Job
from ...wire import WireArray
from ..open_run import OpenRun
from ..sizes import rows_at_once
from ..writing import continued
from .bending import flatten

LINES = 10
TOKENS_DRAWN, NEIGHBOURS = 300, 5
ROWS_FOLLOWED = 64
FEWEST_FOLLOWED = 4  # Further back, the few lines that are long enough would give only noise.


class Written(TypedDict):
    prompt: str
    """A question from the test data, or nothing."""
    text: str
    wanted: str | None
    """The right answer to a question."""


def samples(opened: OpenRun) -> Job[list[Written] | None]:
    """Lines that the network makes up, or its best answers to questions that it hasn't seen."""
    data, language = opened.data, opened.data.language
    if not language or language.predicts == "middle":
        return None
    try:
        if language.predicts == "next":
            lines = yield from continued(opened, language, np.full((LINES, 1), END), temperature=1)
            return [Written(prompt="", text=line, wanted=None) for line in lines]
        rows = (data.test or data.train).sample(LINES)
        questions = rows.x[:, : language.question].astype(int)
        lines = yield from continued(opened, language, questions, temperature=0)
    except Refusal:  # The scores overflow, which the reply says already.
        return None
    answers = rows.t[:, language.question - 1 :].astype(int)
    return [
        Written(prompt=language.written(question), text=line, wanted=language.written(answer))
        for question, line, answer in zip(questions, lines, answers, strict=True)
    ]


class WordMap(TypedDict):
    tokens: list[int]
    """Those that are drawn: the commonest."""
    points: WireArray
    """From −1 to 1: the vectors' directions, seen along their two principal components."""
    captured: float
    neighbours: list[list[int]]
    """For each of them, the tokens whose vectors point most nearly its way, the nearest first."""
    cosines: WireArray


def directions(vectors: Array) -> Array:
    scaled = vectors / (np.abs(vectors).max() or 1)
    unit: Array = scaled / np.linalg.norm(scaled, axis=1, keepdims=True).clip(1e-300)
    return unit


def word_map(opened: OpenRun) -> Job[WordMap | None]:
    data = opened.data
    if not data.language:
        return None
    yield
    unit = directions(opened.network.chain[0].params[0])
    counts = np.bincount(data.train.x.astype(int).ravel(), minlength=len(unit))
    drawn = np.sort(np.argsort(-counts, kind="stable")[:TOKENS_DRAWN])
    cosines = unit[drawn] @ unit.T
    cosines[np.arange(len(drawn)), drawn] = -np.inf
    nearest = np.argsort(-cosines, axis=1, kind="stable")[:, : min(NEIGHBOURS, len(unit) - 1)]
    points, captured = flatten(unit[drawn], like=unit[drawn, :2])
    return {
        "tokens": drawn.tolist(),
        "points": points,
        "captured": captured,
        "neighbours": nearest.tolist(),
        "cosines": np.take_along_axis(cosines, nearest, axis=1),
    }


class Fading(TypedDict):
    layer: int
    state: WireArray
    """At 0, 1, 2 … steps back from the token that is scored: the share of h's gradient left."""
    cell: WireArray | None
    """The same for an LSTM's c."""


def shares_going_back(gradients: list[Array], last: Indices) -> Array:
    """`last` is each sample's scored step.

    Only lines that reach all the way back count, so that the curve can't jump where one ends.
    """
    furthest = np.sort(last)[-min(FEWEST_FOLLOWED, (len(last) + 1) // 2)]
    (lines,) = np.nonzero(last >= furthest)
    steps = last[lines] - np.arange(furthest + 1)[:, np.newaxis]
    left = np.hypot.reduce(np.abs(gradients), axis=2)[steps, lines].sum(axis=1)
    shares: Array = np.divide(left, left[0], out=np.zeros_like(left), where=left[0] > 0)
    return np.nan_to_num(shares)


def recurrent_layers(opened: OpenRun) -> dict[int, Recurrent]:
    """By place, where each step has a target of its own."""
    chain = enumerate(opened.network.chain if opened.data.train.t.ndim > 1 else [])
    return {place: layer for place, layer in chain if isinstance(layer, Recurrent)}


def last_scored(t: Array) -> Indices:
    last: Indices = (np.arange(t.shape[1]) * (t != UNSCORED)).max(axis=1)
    return last


def longest_lines(t: Array, count: int) -> Indices:
    """They reach furthest back. Among equals, the choice is random but always the same."""
    shuffled = stream(0, "sample").permutation(len(t))
    return shuffled[np.argsort(-last_scored(t)[shuffled], kind="stable")[:count]]


def pass_back_last_tokens(opened: OpenRun, x: Array, t: Array) -> Indices:
    """Only each line's last token is scored, so that no other loss adds to what is passed back."""
    last = last_scored(t)
    opened.trainer.rehearse(x, np.where(np.arange(t.shape[1]) == last[:, np.newaxis], t, UNSCORED))
    return last


def fading_in(opened: OpenRun, x: Array, t: Array) -> dict[int, Array]:
    """For each sample and step, the length of the gradient of h, or of an LSTM's c."""
    if layers := recurrent_layers(opened):
        pass_back_last_tokens(opened, x, t)
    return {
        place: np.nan_to_num(np.linalg.norm(getattr(layer, "dc", layer.dh), axis=2).T)
        for place, layer in layers.items()
    }


def through_time(opened: OpenRun) -> Job[list[Fading] | None]:
    if not (layers := recurrent_layers(opened)):
        return None
    yield
    train = opened.data.train
    rows = longest_lines(train.t, rows_at_once(opened.cost, ROWS_FOLLOWED))
    last = pass_back_last_tokens(opened, train.x[rows], train.t[rows])
    return [
        {
            "layer": place,
            "state": shares_going_back(layer.dh, last),
            "cell": shares_going_back(layer.dc, last) if isinstance(layer, TimeLSTM) else None,
        }
        for place, layer in layers.items()
    ]
