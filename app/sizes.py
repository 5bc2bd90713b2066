"""What a network of some shape costs, in memory and in work that can't be interrupted."""

from itertools import pairwise

from .errors import Refusal
from .limits import LIMITS
from .memory import reserve

PRODUCTS_PER_SLICE = 40_000_000
# The weights, their gradients, the optimiser's memory, and the copies for undoing and replying.
BYTES_PER_PARAMETER = 8 * 12
# A layer's output, what it keeps for going back, and the gradient that comes back.
BYTES_PER_VALUE = 8 * 4


def rows_per_slice(parameters: int) -> int:
    """How many rows can be measured before others get a turn."""
    return max(16, PRODUCTS_PER_SLICE // (parameters + 5000))


def make_room(sizes: list[int], rows: int, batch_size: int) -> None:
    """Refuse a network that is past a limit, or for which there is no memory just now."""
    shape, neurons = "-".join(map(str, sizes)), sum(sizes)
    parameters = sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))
    if parameters > LIMITS.parameters:
        raise Refusal(
            "too_large",
            f"A {shape} network has {parameters:,} parameters, and the limit is "
            f"{LIMITS.parameters:,}. Use fewer or narrower hidden layers.",
        )
    batch_size = min(batch_size, rows)
    most, limit, what = min(
        (LIMITS.batch_values // neurons, LIMITS.batch_values, "neurons"),
        (LIMITS.batch_products // parameters, LIMITS.batch_products, "parameters"),
    )
    if batch_size > most:
        raise Refusal(
            "too_large",
            f"A batch of {batch_size:,} rows is too much for a {shape} network: the limit on "
            f"rows × {what} is {limit:,}. Use a batch size of at most {most:,}.",
        )
    at_once = max(batch_size, min(rows, rows_per_slice(parameters)))
    reserve("network", BYTES_PER_PARAMETER * parameters + BYTES_PER_VALUE * at_once * neurons)
