"""The working of any cell of a layer, of any rank, from a tape of the layer's own code."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array, Indices
from nncore.attention import Softmax
from nncore.explanations import sentence_id
from nncore.layers import Layer
from nncore.messages import say
from nncore.tape import NoRule, Recorded, Tape
from nncore.tape.working import linear_working
from nncore.trace import trace

from ..engine.open_run import OpenRun
from ..engine.recording import SAMPLES_SHOWN, all_finite
from ..errors import Refusal
from ..jobs import Job
from ..memory import reserve
from ..schema import quoted
from .layer_tape import CANNOT_FOLLOW, CARRIED, LayerTape, on_rows
from .probe import forward_stages
from .recorded import Phase
from .token_loss import TokenLoss, layers_with_cells
from .worked import NamedArray, Sheet, WorkedCell

MOST_NUMBERS = 12_000_000
BYTES_PER_NUMBER = 32
MOST_WINDOWS = 4


class CellWorking(WorkedCell):
    sentence: str
    """Empty for a cell that was asked for, whose topic has one."""


class Cells(TypedDict):
    workings: list[CellWorking]
    """One for each cell that was asked for, and then those of the running state that they move."""


class Passage(NamedTuple):
    """What went through one layer. It has no `dy` until the way back."""

    x: Array
    y: Array
    dy: Array | None = None
    grads: Sequence[Array] = ()


def passage(opened: OpenRun, place: int, backward: bool, probed: Array | None) -> Passage:
    network = opened.network
    if probed is not None:
        values = [probed, *(stage.values for stage in forward_stages(opened, probed))]
        return Passage(values[place], values[place + 1])
    x, t = opened.trainer.next_batch()
    count = 2 * (len(network.chain) + 1) - place if backward else place + 1
    with opened.trainer.rehearsal():
        stages = list(islice(trace(network, x, t), count))
    x, y = [x, *(stage.values for stage in stages)][place : place + 2]
    if not backward:
        return Passage(x, y)
    return Passage(x, y, stages[-2].values, list(stages[-1].grads.values()))


def work_cells(
    opened: OpenRun,
    place: int,
    phase: Phase,
    sample: int,
    cells: Sequence[tuple[str, int]],
    probed: Array | None = None,
) -> Job[Cells]:
    """A cell is an array, as the layer's code names it, and a place in its flattened sample."""
    t = opened.trainer.next_batch()[1] if probed is None else None
    layers = layers_with_cells(opened.network, t)
    if place >= len(layers):
        raise Refusal("invalid", say("inspect.no_such_layer", count=len(layers)))
    layer, passed = layers[place], passage(opened, place, phase == "backward", probed)
    if not all_finite([passed.x, passed.y, passed.dy, *passed.grads]):
        raise Refusal("overflow", say("inspect.cell_overflows"))
    yield
    taped = TapedPassage(layer, passed, min(sample, len(passed.x) - 1))
    workings = []
    for name, cell in cells:
        yield
        workings.append(taped.working(name, cell))
    workings += taped.running_state(workings[0])
    if not all_finite(terms["values"] for each in workings for terms in each["terms"].values()):
        raise Refusal("overflow", say("inspect.cell_overflows"))
    return {"workings": workings}


class TapedPassage:
    """Unless the layer mixes its samples, the tape has only the chosen one, whatever the batch."""

    def __init__(self, layer: Layer, passed: Passage, sample: int) -> None:
        self.layer, self.passed = layer, passed
        self.alone = not (layer.training and layer.least_batch > 1)
        recorded = self.recorded(slice(sample, sample + 1)) if self.alone else None
        self.alone = recorded is not None
        recorded = recorded or self.recorded(slice(None))
        if not recorded:
            raise Refusal("invalid", say("inspect.cell_not_followed"))
        self.taped, self.sample = recorded, 0 if self.alone else sample
        self.arrays = dict(self.named_arrays())
        self.shares: list[list[Array]] | None = None

    def recorded(self, rows: slice) -> LayerTape | None:
        """None unless it gives what the layer gave."""
        x, y, dy, _ = self.passed
        try:
            with np.errstate(all="ignore"):
                dy = None if dy is None else dy[rows]
                taped = LayerTape(on_rows(self.layer, rows), x[rows], dy, MOST_NUMBERS, names=True)
        except CANNOT_FOLLOW as error:
            if isinstance(error, NoRule) and error.args == ("size",):
                raise Refusal("invalid", say("inspect.cell_too_large")) from None
            return None
        reserve("tape", BYTES_PER_NUMBER * taped.tape.size)
        gap = np.abs(taped.tape.values[taped.ids["y"]] - y[rows]).max()
        return taped if gap <= 1e-9 * np.abs(y[rows]).max() else None

    def named_arrays(self) -> Iterator[tuple[str, NamedArray]]:
        """What the layer takes and gives, and then what its attributes and variables hold."""
        taped, named = self.taped, set(self.taped.ids)
        for name, ids in taped.ids.items():
            yield name, NamedArray(ids, name in ("x", "y", "dx", "dy", *CARRIED.values()))
        for each in taped.tape.operations if isinstance(self.layer, Softmax | TokenLoss) else []:
            if each.function is np.maximum and each.kind != "elementwise" and "max" not in named:
                named.add("max")  # The largest score, which softmax takes off them all.
                ids = np.arange(each.ids.start, each.ids.stop).reshape(each.shape)
                yield "max", NamedArray(ids, True, phase="forward")
        x, backward = taped.ids["x"], self.passed.dy is not None
        for name, value in taped.variables:
            if isinstance(value, Recorded) and value.dtype.kind == "f" and name not in named:
                named.add(name)
                ids = laid_out_like(taped.tape, value.ids, x)
                # The way back only links to what the way forward worked out.
                phase: Phase = "backward" if ids.max() >= taped.first_backward else "forward"
                step = (phase == "backward") == backward
                yield name, NamedArray(ids, ids.ndim > 1 and len(ids) == len(x), step, phase)

    def working(self, name: str, cell: int) -> CellWorking:
        array, tape, ids = self.arrays.get(name), self.taped.tape, self.taped.ids
        size = array.ids[0].size if array and array.per_sample else array.ids.size if array else 0
        if not array or cell >= size:
            raise Refusal("invalid", say("inspect.no_such_cell", name=quoted(name), cell=cell))
        sheet, place = (
            Sheet(tape, self.arrays, self.sample),
            cell + array.per_sample * self.sample * size,
        )
        if name == "dx" and self.chooses() and not isinstance(self.layer, TokenLoss):
            tree, outputs = linear_working(tape, int(array.ids.flat[place]), ids["dy"], ids["y"])
            for output in outputs if len(outputs) <= MOST_WINDOWS else []:
                sheet.add("y", output)
            sheet.add(name, place, tree)
        else:
            sheet.add(name, place)
        gradients = [f"d{each}" for each in self.layer.param_names]
        if self.alone and name in gradients:
            k = gradients.index(name)
            shares = np.array([each[k].flat[cell] for each in self.gradients_by_sample()])
            sheet.add_other_samples(shares, self.passed.grads[k].flat[cell])
        return {**sheet.reply, "sentence": ""}

    def chooses(self) -> bool:
        """Whether `backward` compares values. What it chose says more than the comparisons do."""
        operations, first = self.taped.tape.operations, self.taped.first_backward
        return any(each.first >= first and each.dtype == bool for each in operations)

    def gradients_by_sample(self) -> list[list[Array]]:
        (x, _, dy, _), layer = self.passed, self.layer
        if self.shares is None and dy is not None:
            self.shares = []
            for n in range(min(len(x), SAMPLES_SHOWN)):
                layer.forward(x[n : n + 1])
                layer.backward(dy[n : n + 1])
                self.shares.append([grad.copy() for grad in layer.grads])
        return self.shares or []

    def running_state(self, first: CellWorking) -> list[CellWorking]:
        """The state that moves with a cell is where that cell's statistics are in their arrays."""
        moved = [name for name in self.taped.results if name.startswith("running_")]
        if not moved or self.passed.dy is not None:
            return []
        shape = list(self.arrays[moved[0]].ids.shape)
        alike = [name for name, array in first["arrays"].items() if array["shape"] == shape]
        cells = [each["cells"][0] for each in first["terms"].values() if each["array"] in alike]
        arrays = {name: each._replace(step=False) for name, each in self.arrays.items()}
        sheet = Sheet(self.taped.tape, arrays, self.sample)
        for name in moved if cells else []:
            sheet.add(name, cells[0])
        sentence = say(sentence_id(type(self.layer), "running"))
        return [{**sheet.reply, "sentence": sentence}] if cells else []


def laid_out_like(tape: Tape, ids: Indices, x: Indices) -> Indices:
    """An array with a number for each of x's, in x's shape, wherever the code moved its axes."""
    sources = ids.ravel()
    while ids.size == x.size and sources.max() > x.max():
        operation = tape.maker_of(int(sources.min()))
        if operation.kind != "elementwise" or sources.max() >= operation.ids.stop:
            return ids
        operands = (np.ravel(each)[sources - operation.first] for each in operation.operands)
        sources = max(operands, key=np.ptp)  # The others are repeated, as a mean is.
    laid = np.full(x.size, -1)
    if ids.size == x.size:
        laid[sources - x.min()] = ids.ravel()
    return ids if (laid < 0).any() else laid.reshape(x.shape)
