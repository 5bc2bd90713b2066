"""SciPy's functions, written with NumPy's so that the tape follows them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..tape.products import slide
from ..tape.recording import plain
from .following import Follower, Stop

STEPS, RATE = 5, 0.01


def convolve(tape: Follower, a: Any, b: Any, mode: str = "full", **method: Any) -> Any:
    return slide(tape, a, np.flip(b), mode)


def logsumexp(tape: Follower, a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    most = np.max(plain(a), axis, keepdims=True)
    result = np.log(np.sum(np.exp(a - most), axis, keepdims=True)) + most
    return result if keepdims else np.squeeze(result, axis)


def softmax(tape: Follower, a: Any, axis: Any = None) -> Any:
    powers = np.exp(a - np.max(plain(a), axis, keepdims=True))
    return powers / np.sum(powers, axis, keepdims=True)


def descend(tape: Follower, gradient: Callable[[Any], Any], x: Any) -> None:
    """A minimiser only needs to be given true gradients, which plain steps show as well."""
    x = tape.recorded(x).astype(float).ravel()
    for _ in range(STEPS):
        x = x - RATE * np.ravel(gradient(x))
    raise Stop


def minimize(
    tape: Follower, fun: Any, x0: Any, args: Any = (), method: Any = None, jac: Any = None, **_: Any
) -> None:
    if not jac:
        raise Stop  # It nudges, so there is no gradient to check.
    fmin(tape, fun, x0, jac if callable(jac) else None, args)


def fmin(tape: Follower, f: Any, x0: Any, fprime: Any = None, args: Any = (), **_: Any) -> None:
    args = args if isinstance(args, tuple) else (args,)

    def gradient(x: Any) -> Any:
        result = f(x, *args)
        if not (fprime or isinstance(result, tuple | list)):
            raise Stop
        return fprime(x, *args) if fprime else result[1]

    descend(tape, gradient, x0)


SCIPY: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("convolve", "convolve2d", "fftconvolve"), convolve),
    "correlate": lambda tape, a, b, mode="full", **method: slide(tape, a, b, mode),
    "correlate2d": lambda tape, a, b, mode="full", **fill: slide(tape, a, b, mode, late=True),
    "logsumexp": logsumexp,
    "log_softmax": lambda tape, a, axis=None: a - logsumexp(tape, a, axis, keepdims=True),
    "softmax": softmax,
    "minimize": minimize,
    **dict.fromkeys(("fmin_cg", "fmin_bfgs"), fmin),
    **dict.fromkeys(
        ("fmin_tnc", "fmin_l_bfgs_b"),
        lambda tape, func, *args, **options: fmin(tape, func, *args, **options),
    ),
}
