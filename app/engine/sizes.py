"""What a network of some shape costs, in memory and in work that can't be interrupted."""

from itertools import pairwise

from nncore import Network
from nncore.messages import say

from ..errors import Refusal
from ..limits import LIMITS
from ..memory import reserve

PRODUCTS_PER_SLICE = 40_000_000
# The weights, their gradients, the optimiser's memory, and the copies for undoing and replying.
BYTES_PER_PARAMETER = 8 * 12
# A neuron's value for one row: its sum, its output and what is kept for going back.
BYTES_PER_VALUE = 8 * 4
# In a step's batch there are also gradients, slopes and masks, and a copy of each for the reply.
BYTES_PER_BATCH_VALUE = 8 * 14


def neurons_in(network: Network) -> int:
    """How many values its layers with weights give for one row."""
    return sum(shape[-1] for shape in network.shapes.values() if len(shape) > 1)


def parameters_in(sizes: list[int]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


def rows_per_slice(parameters: int) -> int:
    """How many rows can be measured before others get a turn."""
    return max(16, PRODUCTS_PER_SLICE // (parameters + 5000))


def make_room(sizes: list[int], rows: int, batch_size: int) -> None:
    """Refuse a network that is past a limit, or for which there is no memory just now."""
    shape, neurons = "-".join(map(str, sizes)), sum(sizes)
    parameters = parameters_in(sizes)
    if parameters > LIMITS.parameters:
        raise Refusal(
            "too_large",
            say(
                "runs.too_many_parameters",
                shape=shape,
                parameters=parameters,
                limit=LIMITS.parameters,
            ),
        )
    batch_size = min(batch_size, rows)
    most, limit, counted = min(
        (LIMITS.batch_values // neurons, LIMITS.batch_values, "neurons"),
        (LIMITS.batch_products // parameters, LIMITS.batch_products, "parameters"),
    )
    if batch_size > most:
        values = {"batch_size": batch_size, "shape": shape, "limit": limit, "most": most}
        raise Refusal("too_large", say(f"runs.batch_too_large_{counted}", **values))
    measured = min(rows, rows_per_slice(parameters))
    per_neuron = max(BYTES_PER_BATCH_VALUE * batch_size, BYTES_PER_VALUE * measured)
    reserve("network", BYTES_PER_PARAMETER * parameters + per_neuron * neurons)
