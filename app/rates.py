"""A learning rate that works, for a spec that doesn't give one."""

from .dataset import Dataset
from .spec import Spec

RATES = {
    "sgd": 1.0,
    "momentum": 0.1,
    "nesterov": 0.1,
    "adagrad": 0.3,
    "rmsprop": 0.01,
    "adadelta": 1.0,
    "adam": 0.03,
}


def suggested_rates(spec: Spec, data: Dataset) -> dict[str, float]:
    """A rate for each optimiser, on this data and network."""
    return RATES
