"""What a network of some shape costs, in memory and in work that can't be interrupted."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nncore import Layer, Network
from nncore.arrays import Array, Shape, written
from nncore.axes import MAPS
from nncore.builder import Builder
from nncore.layers import check_batch_size
from nncore.messages import say
from nncore.recurrent import Recurrent
from nncore.tree import chain_of
from nncore.windows import Windows

from ..errors import Refusal
from ..limits import LIMITS
from ..memory import reserve
from .outline import Outline

PRODUCTS_PER_SLICE = 40_000_000
PRODUCTS_PER_LOOK = 64_000_000
# Whatever the batch size, so many images must fit the limits, as a network's health needs them.
FEWEST_ROWS = 16
# Moving a cell of a map takes as long as this many multiplications inside a matrix product.
PRODUCTS_PER_CELL = 4
# The rows of a sequence are short, and are normalised, masked and put through softmax.
PRODUCTS_PER_CELL_OF_SEQUENCE, PRODUCTS_PER_GATE = 20, 40
# A window's cell is held twice, as a value and as a gradient.
CELLS_PER_NEURON = 7
# The weights, their gradients, the optimiser's memory, and the copies for undoing and replying.
BYTES_PER_PARAMETER = 8 * 12
# A neuron's value for one row: its sum, its output and what is kept for going back.
BYTES_PER_VALUE = 8 * 4
# In a step's batch there are also gradients, slopes and masks, and a copy of each for the reply.
BYTES_PER_BATCH_VALUE = 8 * 14


class Cost(NamedTuple):
    """Of one sample's way forward."""

    products: int
    """The work, in multiplications. In a dense network there is one for each parameter."""
    neurons: int
    """The memory, in what a neuron and its activation hold."""
    values: int
    """How many the layers give together."""


def rows_per_slice(products: int) -> int:
    """How many rows can be measured before others get a turn."""
    return max(1, PRODUCTS_PER_SLICE // (products + 5000))


def rows_at_once(cost: Cost, wanted: int) -> int:
    """How many of the `wanted` rows to look at in one pass, forward and back."""
    return min(wanted, max(FEWEST_ROWS, PRODUCTS_PER_LOOK // (cost.products + 1)))


def shape_of(params: Iterable[tuple[str, Array]]) -> str:
    """Such as 2-4-3: the width that each matrix of weights takes, and then the outputs.

    Filters come before those, as 8@5×5. Positions and a recurrent layer's Wh take no new input.
    """
    shapes = [param.shape for name, param in params if not name.startswith(("P", "Wh"))]
    filters = [f"{shape[0]}@{written(shape[2:])}" for shape in shapes if len(shape) == 4]
    matrices = [shape for shape in shapes if len(shape) == 2]
    widths = [*(shape[0] for shape in matrices), *(shape[1] for shape in matrices[-1:])]
    return "-".join(map(str, [*filters, *widths]))


def cost_of_users(network: Network) -> Cost:
    """For a user's layers, each of which knows the `shape` of its output."""
    products = neurons = values = 0
    for layer in network.chain:
        shape = getattr(layer, "shape", (1,))
        places = math.prod(shape[1:] if layer.axes == MAPS else shape[:-1])
        products += places * sum(each.size for each in layer.params)
        neurons += math.prod(shape) if layer.params else 0
        values += math.prod(shape)
    return Cost(products, neurons, values)


def cost_of(chain: Sequence[Layer], shape: Shape, shapes: Mapping[Layer, Shape]) -> Cost:
    """`shape` is the input's. A layer that isn't in `shapes` gives as many values as it takes."""
    per_cell = PRODUCTS_PER_CELL if Builder.has_maps(shape) else PRODUCTS_PER_CELL_OF_SEQUENCE
    products = neurons = values = 0
    for layer in chain:
        if layer.window:
            windows = Windows((1, *shape), layer.window)
            products += PRODUCTS_PER_CELL * windows.size
            neurons += (math.prod(windows.padded_shape) + windows.size) // CELLS_PER_NEURON
        shape = shapes.get(layer, shape)
        size = math.prod(shape)
        values += size
        products += per_cell * size * (len(shape) > 1)
        if layer.params:
            # A weight is used once for each place where its neuron or filter stands.
            places = size // shape[0 if Builder.has_maps(shape) else -1]
            products += places * sum(param.size for param in layer.params)
            neurons += size * (layer.params[0].ndim > 1)
        if isinstance(layer, Recurrent):
            products += PRODUCTS_PER_GATE * layer.gates * size
            neurons += layer.gates * size
    # The costs of a neuron allow for three layers: its Affine, its activation and dropout.
    return Cost(products, max(neurons, values // 3), values)


def make_room(outline: Outline, inputs: Shape, rows: int, batch_size: int) -> Cost:
    """Refuse a network that is past a limit, or for which there is no memory just now."""
    chain = list(chain_of(outline.layers, set()))
    params = [pair for layer in chain for pair in zip(layer.param_names, layer.params, strict=True)]
    shape, parameters = shape_of(params), outline.parameters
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
    cost = cost_of(chain, inputs, outline.shapes)
    products, neurons = cost.products, math.prod(inputs) + cost.neurons
    most, limit, counted = min(
        (LIMITS.batch_values // neurons, LIMITS.batch_values, "neurons"),
        (LIMITS.batch_products // products, LIMITS.batch_products, "parameters"),
    )
    if any(len(each) > 1 for each in (inputs, *outline.shapes.values())):
        counted = "maps" if len(inputs) > 1 else "tokens"
        if most < FEWEST_ROWS:
            times = math.ceil(
                FEWEST_ROWS * max(neurons / LIMITS.batch_values, products / LIMITS.batch_products)
            )
            message = say(f"runs.sample_too_large_{counted}", shape=shape, times=times)
            raise Refusal("too_large", message)
    if batch_size > most:
        values = {"batch_size": batch_size, "shape": shape, "limit": limit, "most": most}
        raise Refusal("too_large", say(f"runs.batch_too_large_{counted}", **values))
    measured = min(rows, max(rows_per_slice(products), FEWEST_ROWS))
    per_neuron = max(BYTES_PER_BATCH_VALUE * batch_size, BYTES_PER_VALUE * measured)
    reserve("network", BYTES_PER_PARAMETER * parameters + per_neuron * neurons)
    return cost
