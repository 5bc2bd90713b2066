"""The changes that mend a run."""

from typing import Any

import numpy as np

from ..engine.first_weights import scaled_init
from ..engine.rates import to_one_digit
from .findings import Cure
from .measurements import Measurements

HEAVY_PENALTY = 0.005
NARROW = 4
RULES = {"xavier": "Xavier", "he": "He"}


def gentler(measured: Measurements, rate: float) -> float:
    """The usual rate, if that is well under the one that failed, or else a fifth of that one."""
    usual = measured.usual_rate
    return usual if rate >= 3 * usual or not rate else to_one_digit(rate / 5)


def without_heavy_penalties(measured: Measurements) -> dict[str, Any]:
    """A penalty can outweigh the data, and then no other cure works until it goes."""
    penalties = {
        "train.l1": measured.opened.spec.train.l1,
        "train.l2": measured.opened.spec.train.l2,
    }
    return {path: 0.0 for path, strength in penalties.items() if strength > HEAVY_PENALTY}


def set_rate(rate: float, verb: str) -> Cure:
    about = "Training goes on from here, at the new rate."
    return Cure(f"{verb} the rate to {rate:g}", about, {"train.lr": rate})


def retreat(measured: Measurements) -> Cure:
    """Go back to before the rate was too high, since it has wrecked the weights."""
    curve, lighter = measured.curve, without_heavy_penalties(measured)
    highest = float(np.max([measured.opened.rate, *curve.last(20).rate]))
    rate = measured.usual_rate if lighter else gentler(measured, highest)
    too_high = np.append(curve.rate, np.inf) > 2 * rate
    sound = int(too_high.argmax())
    step = int(curve.step[sound - 1]) if sound and not lighter else 0
    where = f"update {step:,}, before the rate was raised" if step else "the first weights"
    about = f"Return to {where}, with this rate{' and no penalty' if lighter else ''}."
    label = f"{'Rewind' if step else 'Restart'} at rate {rate:g}"
    return Cure(label, about, {"train.lr": rate, **lighter}, step)


def afresh(measured: Measurements, activation: str | None = None) -> Cure | None:
    """Start again with first weights that suit the activation, which may be a new one."""
    net = measured.opened.spec.net
    if measured.opened.has_user_model:
        return None
    present = set(net.activations)
    init = scaled_init([activation] if activation else present)
    settings: dict[str, Any] = {"net.init": init, "train.lr": None}
    label, changes = f"{RULES[init]} weights", [f"{RULES[init]}'s first weights"]
    if activation and present != {activation}:
        settings["net.activation"] = activation
        label = activation.replace("_relu", " ReLU")
        changes.append(label)
    elif init == net.init:
        settings["net.seed"] = (net.seed + 1) % 2**32
        label = "new weights"
    # In a very narrow layer, one unlucky neuron brings the fault back.
    if min(net.hidden) < NARROW:
        settings["net.hidden"] = [max(width, NARROW) for width in net.hidden]
        label += ", wider"
        changes.append(f"at least {NARROW} neurons a layer")
    if lighter := without_heavy_penalties(measured):
        changes.append("no penalty")
    about = f"A new run with {', '.join(changes)} and a rate to suit. Undo brings this one back."
    return Cure(f"Restart with {label}", about, settings | lighter)


def revive(measured: Measurements) -> Cure | None:
    """A leak lets some gradient through. Where that wasn't enough, tanh has no off side at all."""
    return afresh(
        measured, "tanh" if "leaky_relu" in measured.opened.spec.net.activations else "leaky_relu"
    )


def regularise(measured: Measurements, step: int) -> Cure:
    """A penalty is a prior, so it counts for more the fewer the rows and the noisier they are."""
    noise = measured.curve.since(step).test[0]
    prior = 2 if measured.opened.data.task == "regression" else 0.9
    strength = max(
        prior * noise / len(measured.opened.data.train), 3 * measured.opened.spec.train.l2
    )
    l2 = to_one_digit(strength)
    about = f"Return to update {step:,}, where the test loss was lowest, and penalise big weights."
    return Cure(f"Rewind and set L2 to {l2:g}", about, {"train.l2": l2}, step)
