"""One call forward and one back, on a copy of the part, with plain arrays or on the tape."""

import copy
import dis
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, update_wrapper
from typing import Any, Self

import numpy as np

from ..follow.following import Follower
from ..tape import Recorded
from ..tape.recording import plain
from .arguments import RATE, role_of, setting, target_forms
from .holdings import held, is_float, is_number, numbers_in
from .parts import Part, positional, required
from .randomness import generators_among, restart, states_of

OUTPUT_NAMES = ("output", "outputs", "out", "y", "a", "A", "activation", "result", "loss")
GUESSES = ("number", "store", "x")
"""For an argument of `backward` whose name says nothing. A store is a dictionary for gradients."""


class Crash(Exception):
    """The user's method raised."""

    def __init__(self, method: str, error: BaseException) -> None:
        super().__init__(f"{type(error).__name__}: {str(error).strip().rstrip('.')}")
        self.method, self.error = method, error


def call(method: str, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    """By place as far as the arguments go without a gap, and from there by name."""
    known = positional(function)
    gap = (i for i, p in enumerate(known) if p.name not in arguments or p.kind is p.KEYWORD_ONLY)
    named = {p.name: arguments[p.name] for p in known[next(gap, 99) :] if p.name in arguments}
    try:
        return function(*(arguments[name] for name in arguments if name not in named), **named)
    except (Exception, SystemExit) as error:
        raise Crash(method, error) from error


@dataclass(frozen=True, eq=False)
class Setup:
    """A part, ready to run. A path leads to an array from `self`, or from an input's name."""

    part: Part
    layer: Any
    roles: dict[str, str]
    built_from: dict[str, Any] | None = None
    """The made-up arguments of its constructor, unless the instance is the user's."""
    inputs: dict[str, Any] = field(default_factory=dict)
    later: dict[str, Any] | None = None
    """Those of a second batch, of another size."""
    form: str = ""
    """Of the targets."""
    samples: int | None = 0
    bounded: bool = False
    watched: list[str] = field(default_factory=list)
    """The paths of the arrays that have a gradient."""
    handed: dict[str, str] = field(default_factory=dict)
    """What each argument of `backward` stands for."""
    generators: list[np.random.BitGenerator] = field(default_factory=list)
    """Those that its modules hold."""

    @property
    def x_name(self) -> str:
        return next(name for name, role in self.roles.items() if role == "x")

    @property
    def x(self) -> Any:
        return self.inputs.get(self.x_name)

    def with_x(self, x: Any) -> Self:
        return replace(self, inputs=self.inputs | {self.x_name: x})

    @property
    def numbers(self) -> dict[str, Any]:
        return numbers_in({**self.inputs, "self": self.layer})

    @property
    def holds_floats(self) -> bool:
        return any(is_float(value) for _, value in held(self.layer))

    @cached_property
    def is_plain(self) -> bool:
        """It has `forward`, and a `backward` that takes `dout` alone. Any model may call such a
        layer, so it is held to what any model would need."""
        names = self.part.is_class and (self.part.forward, self.part.backward) == (
            "forward",
            "backward",
        )
        return names and set(self.handed.values()) <= {"dout"}

    @property
    def has_guesses(self) -> bool:
        return any(each in GUESSES for each in self.handed.values())

    @property
    def has_lists(self) -> bool:
        return self.is_plain and isinstance(getattr(self.layer, "grads", None), list | tuple)


def wraps_forward(layer: Any, forward: str) -> bool:
    """Its `__call__` goes forward, and keeps something more for the way back."""
    code = getattr(type(layer).__call__, "__code__", None)
    if not code or forward not in code.co_names:
        return False
    stores = any(each.opname == "STORE_ATTR" for each in dis.get_instructions(code))
    return stores and len(required(layer)) in (0, len(required(getattr(layer, forward))))


def copies(numbers: dict[str, Any]) -> dict[str, Any]:
    return {path: copy.copy(value) for path, value in numbers.items()}


def equal(a: Any, b: Any) -> bool:
    if isinstance(a, Recorded) and isinstance(b, Recorded):
        return bool(np.array_equal(a.ids, b.ids))
    return bool(np.array_equal(plain(a), plain(b), equal_nan=True))


class Pass:
    """`nudges` are added to arrays first, by their paths. `layer` is used as it is, not copied."""

    def __init__(
        self,
        setup: Setup,
        tape: Follower | None = None,
        nudges: dict[str, Any] | None = None,
        layer: Any = None,
    ) -> None:
        self.setup, self.tape = setup, tape
        floats = filter(is_float, setup.numbers.values()) if tape else ()
        swapped = {id(each): tape.follow(each) for each in floats} if tape else {}
        self.world = copy.deepcopy(setup.inputs, swapped)
        self.world["self"] = copy.deepcopy(setup.layer, swapped) if layer is None else layer
        self.arrays = numbers_in(self.world)
        for path, nudge in (nudges or {}).items():
            self.arrays[path] += nudge
        self.start = copies(self.arrays)
        self.outputs: list[Any] = []
        self.returned: dict[str, Any] = {}
        self.douts: list[Any] = []

    def call(self, method: str, arguments: dict[str, Any]) -> Any:
        layer = self.world["self"]
        function = getattr(layer, method)
        if method == self.setup.part.forward and wraps_forward(layer, method):
            function = update_wrapper(partial(layer), function)
        return call(method, function, arguments)

    def changed_since(self, arrays: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
        now = numbers_in(self.world)
        return {
            path: copy.copy(value)
            for path, value in now.items()
            if value is not arrays.get(path) or not equal(value, values[path])
        }

    def forward(self, watch_draws: bool = False) -> Self:
        setup, layer = self.setup, self.world["self"]
        generators = setup.generators + generators_among(value for _, value in held(layer))
        restart(generators, 0)
        states = watch_draws and states_of(generators)
        result = self.call(setup.part.forward, {name: self.world[name] for name in setup.inputs})
        self.draws = watch_draws and states != states_of(generators)
        self.result, self.cache = result, None
        results = list(result) if isinstance(result, tuple) else [result]
        self.output_path = "returned[0]" if isinstance(result, tuple) else "returned"
        if result is None:
            results = self.left_on_self()
        elif len(results) > 1 and setup.part.backward is None:
            self.returned = copies(numbers_in({"returned": results[1:]}))
            results = results[:1]
        elif len(results) > 1:
            needs = required(getattr(layer, setup.part.backward or ""))
            losses = [i for i, each in enumerate(results) if is_number(each) and not np.ndim(each)]
            if any(role_of(name) == "cache" for name in needs):
                self.cache = results.pop()
            elif losses and not needs:  # It gives its predictions too.
                results, self.output_path = [results[losses[0]]], f"returned[{losses[0]}]"
        self.outputs = [copy.copy(each) for each in results if is_number(each)]
        return self

    def left_on_self(self) -> list[Any]:
        """The output, if its name tells it, or if nothing else was worked out."""
        inputs = [self.start.get(name) for name in self.setup.inputs]
        changed = self.changed_since(self.arrays, self.start)
        left = [path for path in changed if re.fullmatch(r"self\.\w+", path)]
        named = [f"self.{name}" for name in OUTPUT_NAMES if f"self.{name}" in left]
        made = [p for p in left if not any(equal(changed[p], x) for x in inputs if x is not None)]
        if not named and len(made) != 1:
            return []
        self.output_path = (named or made)[0]
        return [changed[self.output_path]]

    @property
    def is_finite(self) -> bool:
        return all(np.isfinite(each).all() for each in self.outputs)

    def gives(self, outputs: list[Any]) -> bool:
        return len(outputs) == len(self.outputs) and all(map(equal, self.outputs, outputs))

    @property
    def target(self) -> Any:
        """For a `backward` that takes targets, where `forward` took none."""
        forms = target_forms(np.shape(self.outputs[0]), -1 if self.setup.samples == 0 else 0)
        return forms.get("one_hot", forms["binary"]).astype(float)

    def argument(self, name: str, meaning: str) -> Any:
        x = self.world[self.setup.x_name]
        match meaning:
            case "dout":
                dout = gradient_from_above(self.outputs[len(self.douts)], len(self.douts))
                self.douts.append(self.tape.recorded(dout) if self.tape else dout)
                return copy.copy(self.douts[-1])
            case "softmax":
                odds = np.exp(x - x.max(-1, keepdims=True))
                return odds / odds.sum(-1, keepdims=True)
            case "out":
                return copy.copy(self.outputs[0])
            case "cache" | "target":
                return getattr(self, meaning)
            case "x":
                return x
            case "rate" | "number":
                return RATE
            case "store":
                return self.world.setdefault(name, {})
            case "setting":
                return setting(name)
        return self.world[meaning.removeprefix("input:")]

    def backward(self) -> Self:
        self.turn = len(self.tape.operations) if self.tape else 0
        arrays = numbers_in(self.world)
        self.middle, self.douts = copies(arrays), []
        if method := self.setup.part.backward:
            self.handed = {
                name: self.argument(name, each) for name, each in self.setup.handed.items()
            }
            result = self.call(method, self.handed)
            result = float(result) if type(result) is int else result  # The slope of a line.
            self.returned = copies(numbers_in({"returned": result}))
        self.left = self.changed_since(arrays, self.middle)
        self.end = copies(numbers_in(self.world))
        return self


def gradient_from_above(out: Any, seed: int) -> Any:
    """1 for a loss. Else uneven numbers, since ones would hide a `dout` that is never used."""
    if np.ndim(out) == 0:
        return 1.0
    rng = np.random.default_rng(seed + 1)
    dout = rng.uniform(0.5, 1.5, np.shape(out)) * rng.choice([-1, 1], np.shape(out))
    return dout.astype(out.dtype) if is_float(out) else dout
