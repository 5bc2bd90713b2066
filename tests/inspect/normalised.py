"""A network with both normalisations and a shortcut, and its mathematics apart from nncore."""

import numpy as np

from tests import reference

BLOCK = [{"kind": "layer_norm"}, {"kind": "affine", "size": 3}, {"kind": "tanh"}]
LAYERS = [
    *[{"kind": "affine", "size": 3}, {"kind": "batch_norm"}, {"kind": "sigmoid"}],
    {"kind": "residual", "layers": BLOCK},
]
BATCH_NORM, BRANCH, LAYER_NORM, ADD = 1, 3, 4, 7


def standardised(x, axis):
    centred = x - x.mean(axis, keepdims=True)
    return centred / np.sqrt((centred**2).mean(axis, keepdims=True) + 1e-5)


def outputs(params, x, nudge=lambda place, value: value):
    """Each layer's output. `nudge` may change one before the next layer takes it."""
    p, found = {name: np.asarray(each) for name, each in params.items()}, []
    functions = [
        lambda x: x @ p["W1"] + p["b1"],
        lambda x: p["gamma1"] * standardised(x, 0) + p["beta1"],
        reference.logistic,
        lambda x: x,
        lambda x: p["gamma2"] * standardised(x, 1) + p["beta2"],
        lambda x: x @ p["W2"] + p["b2"],
        np.tanh,
        lambda x: x + found[BRANCH - 1],
        lambda x: x @ p["W3"] + p["b3"],
    ]
    for place, function in enumerate(functions):
        x = nudge(place, function(np.asarray(x)))
        found.append(x)
    return found


def loss(scores, t):
    return reference.loss("softmax_cross_entropy", scores, np.asarray(t))


def parameter_gradient(params, x, t, name):
    return reference.gradient(lambda p: loss(outputs(params | {name: p}, x)[-1], t), params[name])


def output_gradient(params, x, t, layer):
    def loss_with(value):
        return loss(outputs(params, x, lambda k, usual: value if k == layer else usual)[-1], t)

    return reference.gradient(loss_with, outputs(params, x)[layer])
