"""Loss and accuracy over a split, without the penalty."""

import math
from typing import NamedTuple

import numpy as np
from typing_extensions import TypedDict

from nncore import Network
from nncore.arrays import Array, Indices
from nncore.functions import log_softmax
from nncore.stack import Stack

from ..data.dataset import Split
from ..jobs import Job
from ..limits import LIMITS
from ..wire import finite_or_none
from .open_run import OpenRun
from .pairs import pair_chances, score_of_pairs, token_shares
from .sizes import PRODUCTS_PER_SLICE, rows_per_slice

SAMPLE_SIZES = (2000, 1000)
# These may take a few slices. Any dense network gets the first.
SMALL_SAMPLE_SIZES, PRODUCTS_PER_SMALL_SAMPLE = (500, 200, 100, 50), 130_000_000
TIE = 1e-12


class Figures(TypedDict):
    train_loss: float | None
    test_loss: float | None
    train_accuracy: float | None
    test_accuracy: float | None
    train_error: float | None
    """A regression's root mean square error, in the target's own units."""
    test_error: float | None


class Metrics(Figures):
    sampled: bool


class Score(NamedTuple):
    """Each is one number, or one for each network of a stack."""

    loss: Array
    accuracy: Array


def predicted_classes(scores: Array) -> Indices:
    """The class with the highest score, or the first of those that only rounding tells apart."""
    # NumPy is slow to reduce many short rows, so the classes become the leading axis.
    by_class, count = scores.T.copy(), scores.shape[-1]
    near = by_class >= np.maximum.reduce(by_class) - TIE
    from_end = np.arange(count, 0, -1, dtype=np.min_scalar_type(count))
    first: Indices = ((count - np.maximum.reduce((near.T * from_end).T).T) % count).astype(int)
    return first


def score(opened: OpenRun, split: Split, others: Network | Stack | None = None) -> Job[Score]:
    """Of the run's network, or of `others` of its shape."""
    network = others or opened.network
    stack = network.flat.shape[:-1]
    rows = rows_per_slice(math.prod(stack) * opened.cost.products)
    loss, right = np.zeros(stack), np.zeros(stack)
    count, classes = network.loss_layer.count(split.t), network.loss_layer.classes
    for start in range(0, len(split), rows):
        if start:
            yield
        t = split.t[start : start + rows]
        s, losses = network.evaluate(split.x[start : start + rows], t)
        loss += (losses / count).reshape(*stack, -1).sum(axis=-1)
        right += (predicted_classes(s) == classes(t)).reshape(*stack, -1).sum(axis=-1)
    return Score(loss, right / count)


def score_alike(opened: OpenRun, s: Array, split: Split) -> Score:
    """The score of giving the same scores `s` for every input."""
    if opened.data.language:
        shares = token_shares(split, len(s))
        return Score(-shares @ log_softmax(s), shares[s.argmax()])
    losses = opened.network.loss_layer.sample_losses(np.tile(s, (len(split), 1)), split.t)
    return Score(losses.mean(), np.mean(split.t.argmax(axis=1) == s.argmax()))


def best_guess(opened: OpenRun, split: Split) -> Array:
    """The scores that predict the mean target, as a network of dead units does."""
    if opened.data.language:
        return np.log(token_shares(split, opened.data.outputs, unseen=0.5))
    mean: Array = split.t.mean(axis=0)
    share = mean.clip(1e-12, 1 - 1e-12)
    # With no squashing, with softmax, and with a sigmoid.
    candidates = mean, np.log(share), np.log(share / (1 - share))
    losses = [score_alike(opened, s, split).loss for s in candidates]
    return candidates[np.nan_to_num(losses, nan=np.inf).argmin()]


def guessing_loss(opened: OpenRun, split: Split) -> float:
    return float(score_alike(opened, best_guess(opened, split), split).loss)


def guessing(opened: OpenRun) -> Figures:
    """The figures of ignoring the inputs, and always giving the training rows' mean target."""
    train, test = opened.data.train, opened.data.test
    s = best_guess(opened, train)
    tested = score_alike(opened, s, test) if len(test) else None
    return figures_of(opened, score_alike(opened, s, train), tested)


def counting_pairs(opened: OpenRun) -> Figures | None:
    """The figures of a table of pairs from all the training text, on the curves' own samples."""
    data = opened.data
    if not data.language or data.language.predicts != "next":
        return None
    chances, (train, test) = pair_chances(data.train, data.outputs), splits_of(opened, sample=True)
    tested = Score(*score_of_pairs(chances, test)) if len(test) else None
    return figures_of(opened, Score(*score_of_pairs(chances, train)), tested)


def sample_of(opened: OpenRun, split: Split) -> Split:
    """The fixed part of a large split that is quick to measure: all of a small one."""
    products = opened.cost.products
    affordable = [n for n in SAMPLE_SIZES if n * products <= PRODUCTS_PER_SLICE]
    affordable += [n for n in SMALL_SAMPLE_SIZES if n * products <= PRODUCTS_PER_SMALL_SAMPLE]
    return split.sample(max(affordable, default=SMALL_SAMPLE_SIZES[-1]))


def can_measure_all(opened: OpenRun) -> bool:
    rows = len(opened.data.train) + len(opened.data.test)
    return rows * opened.cost.products <= LIMITS.exact_products


def splits_of(opened: OpenRun, sample: bool) -> tuple[Split, Split]:
    train, test = opened.data.train, opened.data.test
    return (sample_of(opened, train), sample_of(opened, test)) if sample else (train, test)


def figures_of(opened: OpenRun, train: Score, test: Score | None) -> Figures:
    def accuracy(split: Score | None) -> float | None:
        measured = split and opened.data.task == "classification" and np.isfinite(split.loss)
        return float(split.accuracy) if split and measured else None

    def error(split: Score | None) -> float | None:
        squared = opened.spec.net.loss == "squared_error" and not opened.has_user_model
        if not (split and squared and opened.data.task == "regression"):
            return None
        target, outputs = opened.spec.data.scaled_target, len(opened.data.output_names)
        return finite_or_none(
            (2 * float(split.loss) / outputs) ** 0.5 * (target.scale if target else 1)
        )

    return {
        "train_loss": finite_or_none(train.loss),
        "test_loss": finite_or_none(test.loss) if test else None,
        "train_accuracy": accuracy(train),
        "test_accuracy": accuracy(test),
        "train_error": error(train),
        "test_error": error(test),
    }


def metrics_of(opened: OpenRun, train: Score, test: Score | None, sampled: bool) -> Metrics:
    return {**figures_of(opened, train, test), "sampled": sampled}


def measure(opened: OpenRun, *, sample: bool = False) -> Job[Metrics]:
    train, test = splits_of(opened, sample)
    train_score = yield from score(opened, train)
    test_score = (yield from score(opened, test)) if len(test) else None
    sampled = train is not opened.data.train or test is not opened.data.test
    return metrics_of(opened, train_score, test_score, sampled)
