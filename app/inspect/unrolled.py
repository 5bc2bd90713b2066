"""A recurrent layer in the next update, a step at a time."""

import numpy as np
from typing_extensions import TypedDict

from nncore import TimeLSTM
from nncore.messages import say
from nncore.recurrent import Recurrent

from ..engine.open_run import OpenRun
from ..engine.recording import all_finite
from ..errors import Refusal
from ..schema import quoted
from ..wire import WireArray


class Unrolled(TypedDict):
    values: dict[str, WireArray]
    """Of one sample, with a row for each step: h, and an LSTM's c, f, g, i and o."""
    gradients: dict[str, WireArray]
    """Of h and any c: all that reaches them, from above and from later steps. And of the sums a."""
    share_lengths: dict[str, WireArray]
    """For each parameter, the length of each step's share of its gradient, over the whole batch."""
    shares: WireArray | None
    """Each step's share of the gradient of the one number that was named. They add up to it."""


def unroll(opened: OpenRun, place: int, sample: int, name: str, cell: int) -> Unrolled:
    network = opened.network
    layer = network.chain[place] if place < len(network.chain) else None
    if not isinstance(layer, Recurrent):
        raise Refusal("invalid", say("words.not_recurrent", place=place))
    names = network.layer_params[place]
    if name and (name not in names or cell >= layer.params[names.index(name)].size):
        raise Refusal("invalid", say("inspect.no_such_cell", name=quoted(name), cell=cell))
    x, t = opened.trainer.next_batch()
    opened.trainer.rehearse(x, t)

    n, gradients = min(sample, len(x) - 1), {"h": np.array(layer.dh), "a": layer.da}
    values = {"h": layer.h}
    if isinstance(layer, TimeLSTM):
        f, g, i, o, old, new, _ = map(np.array, zip(*layer.kept, strict=True))
        values |= {"c": old + new, "f": f, "g": g, "i": i, "o": o}
        gradients["c"] = np.array(layer.dc)
    lengths: dict[str, list[float]] = {each: [] for each in names}
    shares = []
    for grads in layer.grads_by_step():
        for each, grad in zip(names, grads, strict=True):
            lengths[each].append(float(np.linalg.norm(grad)))
            shares += [grad.flat[cell]] if each == name else []
    share_lengths = {each: np.array(steps) for each, steps in lengths.items()}
    if not all_finite([*values.values(), *gradients.values(), *share_lengths.values()]):
        raise Refusal("overflow", say("inspect.cell_overflows"))
    return {
        "values": {key: array[:, n] for key, array in values.items()},
        "gradients": {key: array[:, n] for key, array in gradients.items()},
        "share_lengths": share_lengths,
        "shares": np.array(shares) if name else None,
    }
