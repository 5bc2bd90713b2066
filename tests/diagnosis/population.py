"""Healthy runs drawn at random, and the same runs made ill by one setting.

Health is judged by accuracy, or by the share of variance explained, and never by the diagnosis.
`python -m tests.diagnosis.population SEED COUNT` scores the diagnosis on another draw.
"""

import random
import sys
from itertools import cycle
from typing import NamedTuple

from backprop_lab.engine.open_run import OpenRun
from nncore import OPTIMIZERS
from tests.diagnosis.patient import Patient

UPDATES = 1000
DATA = [
    "spiral",
    "circle",
    "xor",
    "moons",
    "gaussians",
    "iris",
    "digits",
    "bumps",
    "curve",
    "plane",
]
ACTIVATIONS = ["relu", "tanh", "sigmoid", "leaky_relu", "elu", "gelu", "silu", "softplus"]
SHAPES = [[8], [16], [8, 8], [12, 12], [8, 8, 8]]
ILLS = [
    ("train.lr", lambda rate: [10 * rate, 30 * rate, 100 * rate, 1000 * rate]),
    ("train.l2", lambda rate: [0.03, 0.1, 0.5, 2.0]),
    ("net.init", lambda rate: ["zeros", "small", "normal"]),
    ("train.lr", lambda rate: [rate / 100, rate / 1000]),
    ("net.activation", lambda rate: ["linear", "sigmoid"]),
    ("train.batch_size", lambda rate: [1, 2]),
    ("train.l1", lambda rate: [0.02, 0.1]),
]


class Pair(NamedTuple):
    healthy: Patient
    raised: list
    """What the diagnosis said of the healthy run along the way."""
    setting: str
    ill: Patient


def quality(patient):
    """From 0 for a guess to 1 for no mistakes."""
    t = OpenRun.open(patient.run).data.train.t
    if (accuracy := patient.metrics["train_accuracy"]) is None:
        return 1 - 2 * min(patient.metrics["train_loss"], t.var()) / t.var()
    commonest = t.mean(axis=0).max()
    return (accuracy - commonest) / (1 - commonest)


def draw_settings(rng):
    activation = rng.choice(ACTIVATIONS)
    return {
        "data.name": rng.choice(DATA),
        "data.seed": rng.randrange(1000),
        "net.hidden": rng.choice(SHAPES),
        "net.activation": activation,
        "net.init": "xavier" if activation == "tanh" else "he",
        "net.seed": rng.randrange(1000),
        "train.optimizer": rng.choice(list(OPTIMIZERS)),
        "train.batch_size": rng.choice([4, 10, 10, 16, 32, 64]),
    }


def draw_pair(rng, setting, values, attempts=40):
    """A set-up that learns, and doesn't with one of `values`."""
    for _ in range(attempts):
        settings = draw_settings(rng)
        settings["train.lr"] = rate = Patient(settings).run.spec.train.lr * rng.choice([0.5, 1, 2])
        ill = Patient(settings | {setting: rng.choice(values(rate))})
        # Most set-ups shrug off a small batch or another activation, which shows early.
        if quality(ill.train(300)) > 0.7 or quality(ill.train(UPDATES - 300)) > 0.55:
            continue
        healthy = Patient(settings)
        raised = healthy.watch(UPDATES, every=UPDATES // 4)
        if quality(healthy) > 0.85:
            return Pair(healthy, raised, setting, ill)
    return None


def population(seed, count):
    rng, ills, pairs = random.Random(seed), cycle(ILLS), []
    while len(pairs) < count:
        pairs += filter(None, [draw_pair(rng, *next(ills))])
    return pairs


def outcome(pair):
    """`cured` if the right setting is named and the cure works, and else what went wrong."""
    findings = pair.ill.findings()
    if not findings or findings[0].cause != pair.setting:
        return f"named {findings[0].cause}" if findings else "silent"
    (finding,) = findings
    assert list(finding.cure.settings) == [pair.setting]
    reached = quality(pair.ill.given(finding.cure).train(2000))
    return "cured" if reached > 0.8 else f"reached {reached:.2f}"


if __name__ == "__main__":
    pairs = population(*map(int, sys.argv[1:]))
    outcomes = [outcome(pair) for pair in pairs]
    for pair, result in zip(pairs, outcomes, strict=True):
        if result != "cured" or any(pair.raised):
            print(pair.setting, result, pair.raised, pair.ill.asked)
    alarms = sum(any(pair.raised) for pair in pairs)
    print(f"Of {len(pairs)}: {outcomes.count('cured')} named and cured, {alarms} false alarms.")
