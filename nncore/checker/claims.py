"""Pairs each array with what `backward` says its gradient is, wherever that was put.

It may be in `grads`, be returned, be left in an attribute, or show only in how the array changed.
"""

import math
import re
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any

import numpy as np

from ..arrays import Array
from ..follow.blame import same
from .arguments import WEIGHTS, role_of
from .holdings import last_name
from .passes import Pass, equal
from .slopes import Slopes

GRADIENT = re.compile(r"^_*d|grad|nabla|delta|err", re.IGNORECASE)
PENALTY = re.compile(r"l[12]|reg|decay|lamb|wd", re.IGNORECASE)


@dataclass(eq=False)
class Claim:
    """About the array at `path`. The gradient is the sum of those at the paths `at`."""

    path: str
    true: Slopes
    is_weight: bool
    at: list[str] = field(default_factory=list)
    value: Any = None
    listed: bool = False
    """It is in `grads`, at the array's place in `params`."""
    is_update: bool = False
    wanted: float = 1.0
    """The factor that the part's conventions put on it."""

    @property
    def fits(self) -> bool:
        has, wants = np.shape(self.value), self.true.shape
        if self.is_weight:  # An update broadcasts (4,) to (1, 4).
            has, wants = (tuple(dropwhile(lambda n: n == 1, each)) for each in (has, wants))
        return self.value is not None and has == wants

    @property
    def factor(self) -> float | None:
        return self.true.factor_in(self.true.pick(self.value) / self.wanted) if self.fits else None

    @property
    def right(self) -> bool:
        return self.factor == 1 or (self.value is None and self.true.idle)

    @property
    def name(self) -> str:
        if self.listed and self.at:
            return self.at[0].removeprefix("self.")
        return (
            f"d{last_name(self.path)}" if "." not in self.path else self.path.removeprefix("self.")
        )


def step_as_gradient(step: Array, penalties: list[Array], true: Slopes) -> Any:
    """An update's step, without its rate or any penalty. Adam's first step has only signs."""
    picked, moving = true.pick(step), np.abs(true.values) > 1e-3 * np.abs(true.values).max()
    gradient = np.zeros(step.size)
    gradient[true.entries] = true.values
    if (
        moving.sum() > 2
        and np.ptp((picked * np.sign(true.values))[moving]) < 0.02 * np.abs(picked).max()
    ):
        return gradient.reshape(step.shape) * np.sign(picked @ true.values)
    terms = np.transpose([true.values, *map(true.pick, penalties)])[:, : max(len(picked) - 1, 1)]
    rate, *shares = np.linalg.lstsq(terms, np.nan_to_num(picked))[0]
    # A share of all of it is an overwritten weight.
    decay = sum(k * each for k, each in zip(shares, penalties, strict=False) if 0 < k < 0.99)
    return (step - decay) / (abs(rate) or 1)


def listed_paths(done: Pass, aliases: list[str]) -> list[str]:
    """Where the outermost `params` that holds an array has its gradient. A shared one has two."""
    homes = [found for path in aliases if (found := re.fullmatch(r"(.*)\.params(\[.*\])", path))]
    for home in dict.fromkeys(each[1] for each in homes):
        keys = [each[2] for each in homes if each[1] == home]
        paths = [f"{home}.grads{key}" for key in keys]
        if any(path in done.end for path in paths) or (home == "self" and done.setup.has_lists):
            if home == "self":
                return paths
            return [
                f"{each[1]}.grads{each[2]}"
                for each in homes
                if each[1].count(".") == home.count(".")
            ]
    return []


def is_named_for(path: str, weight: str) -> bool:
    name = re.escape(last_name(weight))
    name = f"({name}|{name[0]})" if name.startswith(("weight", "bias")) else name
    pattern = rf"_?(d|grads?|nabla|g)_?{name}|{name}_grad\w*"
    keyed = re.search(rf"(returned|grad\w*).*\['([^']*\W)?{name}'\]$", path)
    (holder, _, last), (owner, _, own) = path.rpartition("."), weight.rpartition(".")
    if holder == owner and own in ("value", "data", "params") and re.fullmatch("grads?", last):
        return True
    near = path.startswith(("returned", "grad")) or holder == owner
    return near and bool(keyed or re.fullmatch(pattern, last_name(path), re.IGNORECASE))


def claims_in(done: Pass, truth: dict[str, Slopes]) -> list[Claim]:
    """Without the arrays that need no gradient and were given none."""
    setup, claims, updates = done.setup, [], []
    own = {path for path, a in done.arrays.items() if any(a is done.arrays[p] for p in truth)}
    made = done.returned | {p: v for p, v in reversed(done.left.items()) if p not in own}
    # One that rounds its input to look its weights up owes that no gradient.
    looks_up = any(not true.idle for path, true in truth.items() if path not in setup.inputs)
    settings = getattr(setup.layer, "__dict__", {})
    has_penalty = any(PENALTY.search(name) and np.any(value) for name, value in settings.items())
    for path, true in truth.items():
        if looks_up and path == setup.x_name and true.idle:
            continue
        is_weight = path not in setup.inputs or setup.roles.get(path) in WEIGHTS
        claims.append(claim := Claim(path, true, is_weight))
        aliases = [p for p, a in done.arrays.items() if a is done.arrays[path]]
        if at := listed_paths(done, aliases):
            claim.at, claim.listed = at, True
            parts = [done.end[each] for each in at if each in done.end]
            claim.value = sum(parts[1:], parts[0]) if parts else None
        old: Any = done.middle.get(path)
        moved = [p for p in aliases if p in done.left and not equal(done.left[p], old)]
        if is_weight and moved and not setup.has_lists:
            new = done.left[moved[0]]
            terms = [old, np.sign(old)] if has_penalty else [old]
            step = step_as_gradient(old - new, terms, true) if np.shape(new) == old.shape else new
            updates.append(Claim(path, true, True, moved[:1], step, is_update=True))
    if not done.douts and np.ndim(done.outputs[0]) and gives_slope(done):
        made = {
            p: v * slope_seed(done) if np.shape(v) in ((), np.shape(done.outputs[0])) else v
            for p, v in made.items()
        }
    free = {path: value for path, value in made.items() if not any(path in c.at for c in claims)}
    assign(done, claims, free)
    if has_penalty:
        for claim in (each for each in claims if each.is_weight and each.fits and not each.factor):
            claim.value = without_penalty(claim, done.middle[claim.path])
    # What an optimiser keeps, such as a velocity, may look like a gradient, and need not be one.
    updated = {each.path for each in updates}
    gradients = [c for c in claims if c.path not in updated or c.right]
    return [
        c for c in gradients if c.at or (is_owed(done, c, claims) and c.path not in updated)
    ] + updates


def without_penalty(claim: Claim, weights: Array) -> Any:
    """Many layers add their L2 or L1 penalty's gradient, which their output knows nothing of."""
    true, penalties = claim.true, (weights, np.sign(weights))
    excess = np.nan_to_num(true.pick(claim.value) - true.values)
    rates = np.linalg.lstsq(np.transpose([true.pick(each) for each in penalties]), excess)[0]
    rest = claim.value - np.tensordot(np.maximum(rates, 0), penalties, 1).reshape(
        np.shape(claim.value)
    )
    return rest if len(excess) > 2 and true.factor_in(true.pick(rest)) == 1 else claim.value


def gives_slope(done: Pass) -> bool:
    """With no `dout` and no targets, what `backward` gives can only be dy/dx."""
    return "target" not in (*done.setup.handed.values(), *done.setup.roles.values())


def slope_seed(done: Pass) -> Any:
    shape = np.shape(done.outputs[0])
    return np.random.default_rng(1).uniform(0.5, 1.5, shape)


def assign(done: Pass, claims: list[Claim], free: dict[str, Any]) -> None:
    """First by value, then by name, by shape, and at last by order."""
    inputs = [each for each in claims if not each.is_weight]
    in_order = dict(zip(inputs, done.returned, strict=False))
    alike = len(inputs) == len(done.returned) > 1 == len({each.true.shape for each in inputs})

    def by_value(claim: Claim, path: str) -> bool:
        others = (each for each in claims if each is not claim and each.is_weight)
        taken = any(is_named_for(path, each.path) for each in others)
        return (
            claim.factor is not None and not claim.true.idle and (not taken or by_name(claim, path))
        )

    def exactly(claim: Claim, path: str) -> bool:
        return by_value(claim, path) and claim.factor == 1

    def by_name(claim: Claim, path: str) -> bool:
        return is_named_for(path, claim.path) and claim.is_weight

    def by_shape(claim: Claim, path: str) -> bool:
        return claim.fits and (path in done.returned or bool(GRADIENT.search(last_name(path))))

    def by_order(claim: Claim, path: str) -> bool:
        is_x = claim.path == done.setup.x_name and not is_model(done, claims)
        if path in done.returned:
            return is_x or len(done.returned) == len(claims) > 1
        return is_x and (claim.fits or bool(GRADIENT.search(last_name(path))))

    def as_multiple(claim: Claim, path: str) -> bool:
        return claim.true.values.size > 1 and by_value(claim, path)

    for test in (exactly, by_name, as_multiple, by_shape, by_order):
        for claim in (each for each in claims if not each.at):
            for path, claim.value in free.items():
                elsewhere = not claim.is_weight and done.returned and path not in done.returned
                misplaced = alike and not claim.is_weight and in_order[claim] != path
                if not (elsewhere or misplaced) and test(claim, path):
                    claim.at = [path]
                    del free[path]
                    break
            else:
                claim.value = None


def is_model(done: Pass, claims: list[Claim]) -> bool:
    """Nothing comes before it, so it need not hand a gradient back to the data."""
    weights = [each for each in claims if each.is_weight]
    matrices = sum(sum(length > 1 for length in each.true.shape) > 1 for each in weights)
    held = any(each not in done.setup.inputs for each in done.setup.watched)
    ends_in_loss = np.ndim(done.outputs[0]) == 0 or "target" in done.setup.handed.values()
    return hasattr(done.setup.layer, "layers") or matrices > 1 or (held and ends_in_loss)


def is_owed(done: Pass, claim: Claim, claims: list[Claim]) -> bool:
    if claim.is_weight:
        name = last_name(claim.path)
        return role_of(name) in WEIGHTS or bool(re.search(r"param|weight|bias|\b[Ww]", claim.path))
    return claim.path == done.setup.x_name and not is_model(done, claims)


def allow_conventions(done: Pass, claims: list[Claim]) -> str | None:
    """Sets the factors that are a matter of convention, and names one that deserves a note."""
    setup, out = done.setup, done.outputs[0]
    gradients = [each for each in claims if not each.is_update and not each.true.idle]
    factors = [each.factor for each in gradients if each.factor and each.true.values.size > 1]
    if "target" in setup.handed.values():
        for each in gradients if factors else []:
            each.wanted = factors[-1]
    elif np.ndim(out) and not done.douts and not gives_slope(done):
        # A loss for each sample may stand for their sum or their mean.
        means = (1 / count for count in (*np.shape(out), np.size(out)))
        for each in gradients:
            each.wanted = next((k for k in means if same(k, (factors or [1])[0])), 1)
    elif not setup.has_lists and factors:
        weights = [each for each in gradients if each.is_weight]
        for count in np.shape(setup.x):
            if (
                count > 1
                and weights
                and all(
                    math.isclose((each.factor or 0) * count, 1, rel_tol=2e-3) for each in weights
                )
            ):
                for each in weights:
                    each.wanted = 1 / count
                return "averages"
        if np.ndim(out) == 0 and np.ndim(setup.x) == 2 and same(factors[0], setup.x.shape[-1]):
            for each in gradients:
                each.wanted = setup.x.shape[-1]
            return "one_output"
    return None
