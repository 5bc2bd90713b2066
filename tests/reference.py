"""The mathematics again, apart from nncore. Gradients come from complex steps, not from rules.

For a function that is smooth near real x, f′(x) = Im f(x + ih) / h to rounding, when h is tiny.
"""

import numpy as np


def logistic(x):
    return 1 / (1 + np.exp(-x))


ACTIVATIONS = {
    "sigmoid": logistic,
    "tanh": np.tanh,
    "relu": lambda x: np.where(x.real > 0, x, 0),
    "leaky_relu": lambda x: np.where(x.real > 0, x, x / 100),
    "elu": lambda x: np.where(x.real > 0, x, np.exp(x) - 1),
    "gelu": lambda x: x / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))),
    "silu": lambda x: x * logistic(x),
    "softplus": lambda x: np.log(1 + np.exp(x)),
    "sin": np.sin,
    "linear": lambda x: x,
}


def probabilities(s):
    return np.exp(s) / np.exp(s).sum(axis=-1, keepdims=True)


TERMS = {
    "softmax_cross_entropy": lambda s, t: -t * np.log(probabilities(s)),
    "sigmoid_cross_entropy": lambda s, t: -t * np.log(logistic(s)) - (1 - t) * np.log(logistic(-s)),
    "squared_error": lambda s, t: (s - t) ** 2 / 2,
    "sigmoid_squared_error": lambda s, t: (logistic(s) - t) ** 2 / 2,
}


def loss(name, s, t):
    return TERMS[name](s, t).sum() / len(s)


def layers(params, activation):
    """The network as a list of functions."""
    functions = []
    for k in range(1, len(params) // 2 + 1):
        W, b = np.asarray(params[f"W{k}"]), np.asarray(params[f"b{k}"])
        functions += [lambda x, W=W, b=b: x @ W + b, ACTIVATIONS[activation]]
    return functions[:-1]


def through(functions, x):
    for function in functions:
        x = function(x)
    return x


def gradient(f, x):
    result = np.zeros(np.shape(x))
    for index in np.ndindex(result.shape):
        nudged = np.array(x, dtype=complex)
        nudged[index] += 1e-30j
        result[index] = f(nudged).imag / 1e-30
    return result


def one_pass(params, x, t, activation="sigmoid", loss_name="softmax_cross_entropy"):
    """The loss, each layer's output, the gradient of each layer's input, and of each parameter."""
    functions, x = layers(params, activation), np.asarray(x)
    values = [through(functions[:k], x) for k in range(len(functions) + 1)]
    dx = [
        gradient(lambda v, k=k: loss(loss_name, through(functions[k:], v), t), value)
        for k, value in enumerate(values)
    ]

    def loss_with(name):
        return lambda p: loss(loss_name, through(layers(params | {name: p}, activation), x), t)

    grads = {name: gradient(loss_with(name), value) for name, value in params.items()}
    return {"loss": loss(loss_name, values[-1], t), "values": values, "dx": dx, "grads": grads}
