"""How to call one of the user's layers, and where it keeps its arrays, as the check found them."""

import ast
import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from nncore.checker.arguments import RATE, role_of, setting
from nncore.checker.claims import Claim
from nncore.checker.feeding import roles_in
from nncore.checker.holdings import is_float, numbers_in
from nncore.checker.parts import Part, required
from nncore.checker.trial import Trial


class Weight(NamedTuple):
    path: str
    gradients: list[str]
    """The paths of those that add up to its gradient."""
    rate: float | None = None
    """If `backward` updates it, the gradient is its step over this rate."""


@dataclass(frozen=True)
class Wiring:
    """A path starts at `self`, or at what a method `returned`."""

    part: Part
    roles: dict[str, str]
    handed: dict[str, str]
    weights: list[Weight] = field(default_factory=list)
    output: str = "returned"
    dx: str = "returned"
    random: bool = False
    elementwise: bool = False
    running: dict[str, Any] = field(default_factory=dict)
    """By attribute, the first values of the averages that it predicts with."""

    def settings(self, training: bool) -> dict[str, Any]:
        values = {name: setting(name) for name, role in self.roles.items() if role == "setting"}
        return {name: training if value is True else value for name, value in values.items()}


@cache
def steps_of(path: str) -> list[tuple[str, Any]]:
    steps = re.findall(r"\.(\w+)|\[([^\]]+)\]", path)
    return [(name, key and ast.literal_eval(key)) for name, key in steps]


def at(path: str, layer: Any, returned: Any = None) -> Any:
    """What the path leads to, or None."""
    value = layer if path.startswith("self") else returned
    try:
        for name, key in steps_of(path):
            value = getattr(value, name) if name else value[key]
    except (AttributeError, LookupError, TypeError):
        return None
    return value


def listed_weights(layer: Any) -> list[Weight]:
    """Those in `params`: its own, or else those of the layers that it holds."""
    found: dict[int, Weight] = {}
    for path, array in numbers_in({"self": layer}).items():
        if (home := re.fullmatch(r"(.*)\.params(\[[^.]*\])", path)) and is_float(array):
            weight = found.setdefault(id(array), Weight(path, []))
            if path.count(".") == weight.path.count("."):
                weight.gradients.append(f"{home[1]}.grads{home[2]}")
    return list(found.values())


def weight_of(claim: Claim, layer: Any) -> Weight:
    rates = (value for name, value in vars(layer).items() if role_of(name) == "rate" and value)
    return Weight(claim.path, claim.at, next(rates, RATE) if claim.is_update else None)


def treats_values_alone(trial: Trial) -> bool:
    """Then each true dx is its own dout times a slope, whatever the other douts are."""
    x, outputs = trial.setup.x_name, trial.plain.outputs
    if trial.setup.watched != [x] or np.shape(outputs[0]) != np.shape(trial.setup.x):
        return False
    douts = np.random.default_rng(0).uniform(1, 2, (2, *np.shape(outputs[0])))
    truths = (trial.true_gradients([dout])[x] for dout in douts)
    one, other = (true.values / true.pick(dout) for true, dout in zip(truths, douts, strict=True))
    return bool(np.allclose(one, other, 1e-3, 1e-6))


def wiring_of(part: Part, layer: Any, trial: Trial | None) -> Wiring:
    """With no trial to go by, it is taken to be written as ours are."""
    listed = listed_weights(layer)
    if trial is None:
        needs = required(getattr(layer, part.backward or "", None))[:1]
        roles = roles_in(getattr(layer, part.forward, None))
        return Wiring(part, roles, dict.fromkeys(needs, "dout"), listed)
    setup, done = trial.setup, trial.plain
    kept = [each for each in trial.claims if each.is_weight and each.at and not each.listed]
    weights = {each.path: each for each in listed}
    for claim in sorted(kept, key=lambda each: not each.is_update, reverse=True):
        if is_float(at(claim.path, layer)) and not (claim.is_update and weights.get(claim.path)):
            weights[claim.path] = weight_of(claim, layer)
    dx = [path for each in trial.claims if each.path == setup.x_name for path in each.at]
    return Wiring(
        part,
        setup.roles,
        setup.handed,
        list(weights.values()),
        output=done.output_path,
        dx=next(iter(dx), "returned"),
        random=done.draws,
        elementwise=treats_values_alone(trial),
    )
