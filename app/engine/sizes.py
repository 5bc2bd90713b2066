"""What a network of some shape costs, in memory and in work that can't be interrupted."""

import math
from collections.abc import Iterable
from itertools import pairwise

from nncore import Layer, Network
from nncore.arrays import Array
from nncore.layers import check_batch_size
from nncore.messages import say
from nncore.tree import chain_of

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
    """How many values its layers with parameters give for one row."""
    shapes = network.shapes
    firsts = (shapes[names[0]] for names in network.layer_params if names)
    return sum(math.prod(shape[-1:]) for shape in firsts)


def parameters_in(sizes: list[int]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


def rows_per_slice(parameters: int) -> int:
    """How many rows can be measured before others get a turn."""
    return max(16, PRODUCTS_PER_SLICE // (parameters + 5000))


def shape_of(params: Iterable[Array]) -> str:
    """Such as 2-4-3: the inputs, and then the width after each matrix of weights."""
    matrices = [param.shape for param in params if param.ndim > 1]
    return "-".join(map(str, [matrices[0][0], *(shape[-1] for shape in matrices)]))


def values_in(chain: list[Layer], width: int) -> int:
    """How many values the layers give together, for one row of `width` inputs."""
    total = 0
    for layer in chain:
        width = layer.params[0].shape[-1] if layer.params else width
        total += width
    return total


def make_room(layers: list[Layer], inputs: int, rows: int, batch_size: int) -> None:
    """Refuse a network that is past a limit, or for which there is no memory just now."""
    chain = list(chain_of(layers, set()))
    params = [param for layer in chain for param in layer.params]
    sizes = [inputs, *(param.shape[-1] for param in params if param.ndim > 1)]
    shape, parameters = shape_of(params), sum(param.size for param in params)
    # The costs of a neuron allow for three layers: its Affine, its activation and dropout.
    neurons = max(sum(sizes), values_in(chain, inputs) // 3)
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
    check_batch_size(chain, batch_size)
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
