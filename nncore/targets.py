"""Targets come as class indices or as rows. The losses work on rows, shaped like the scores."""

import math
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices, is_array
from .messages import say

UNSCORED = -1
"""In place of a token to predict: padding, or a part of the question."""


def one_hot(labels: ArrayLike, classes: int) -> Array:
    """A row for each label, with 1 in its class's place."""
    flat = np.asarray(labels).ravel()
    valid = (flat >= 0) & (flat < classes) & (flat == np.floor(flat))
    if not valid.all():
        label = f"{flat[~valid][0]:g}"
        raise ValueError(
            say("core.label_not_a_class", label=label, count=classes, last=classes - 1)
        )
    rows = np.zeros((len(flat), classes))
    rows[np.arange(len(flat)), flat.astype(int)] = 1
    return rows


def is_recorded(t: Any, shape: tuple[int, ...]) -> TypeGuard[Array]:
    """Targets on a tape are rows that were checked. To check them again would look at them."""
    return is_array(t) and not isinstance(t, np.ndarray) and t.shape == shape


def as_rows(t: ArrayLike, shape: tuple[int, ...]) -> Array:
    """`t` with a row for each sample. One number a sample, for several outputs, is a class."""
    if is_recorded(t, shape):
        return t
    targets = np.asarray(t, dtype=float)
    samples, outputs = math.prod(shape[:-1]), shape[-1]
    if targets.shape == shape:
        return targets
    if targets.size == samples and outputs > 1:
        return one_hot(targets, outputs).reshape(shape)
    if targets.size == samples * outputs and 1 in (samples, outputs):
        return targets.reshape(shape)
    raise ValueError(
        say(
            "core.wrong_target_shape",
            shape=shape,
            t_shape=targets.shape,
            outputs=outputs,
            samples=samples,
        )
    )


def as_class_rows(t: ArrayLike, shape: tuple[int, ...]) -> Array:
    """Like `as_rows`, where each row must share a probability of 1 among the classes."""
    if is_recorded(t, shape):
        return t
    if shape[-1] == 1 and np.ndim(t) < len(shape):
        t = one_hot(t, 1)
    rows = as_rows(t, shape)
    wrong = (np.abs(rows.sum(axis=-1) - 1) > 1e-6) | (rows < 0).any(axis=-1)
    if wrong.any():
        row = rows.reshape(-1, rows.shape[-1])[wrong.argmax()]
        raise ValueError(say("core.row_not_probabilities", row=row.tolist()[:12]))
    return rows


def as_probability_rows(t: ArrayLike, shape: tuple[int, ...]) -> Array:
    """Like `as_rows`, where each target must be a probability of its own."""
    if is_recorded(t, shape):
        return t
    rows = as_rows(t, shape)
    outside = rows[(rows < 0) | (rows > 1)]
    if outside.size:
        raise ValueError(say("core.target_not_a_probability", value=f"{outside[0]:g}"))
    return rows


def as_tokens(tokens: Any, count: int, least: int = 0) -> Indices:
    """Places in a vocabulary of `count`. NumPy would take −1 for the last, and cut 2.5 to 2."""
    if not is_recorded(tokens, np.shape(tokens)):
        tokens = np.asarray(tokens)
        valid = (tokens >= least) & (tokens < count) & (tokens == np.floor(tokens))
        if not valid.all():
            raise ValueError(
                say("words.not_a_token", token=f"{tokens[~valid][0]:g}", last=count - 1)
            )
    whole: Indices = tokens.astype(int)
    return whole


def as_token_targets(t: ArrayLike, shape: tuple[int, ...]) -> Indices:
    """The token that each row of scores should predict, or `UNSCORED`."""
    if np.shape(t) != shape[:-1]:
        raise ValueError(say("words.wrong_target_shape", shape=shape, t_shape=np.shape(t)))
    return as_tokens(t, shape[-1], least=UNSCORED)


def marked(tokens: Array, count: int) -> Array:
    """A one-hot row for each token. That of an unscored step is all 0."""
    rows: Array = tokens[..., np.newaxis] == np.arange(count)
    return rows
