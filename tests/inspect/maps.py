"""A small network of every layer that works on maps, and the same in PyTorch."""

import torch
from torch.nn import functional

LAYERS = [
    {"kind": "conv", "filters": 3, "size": 3, "pad": 1},
    {"kind": "batch_norm"},
    {"kind": "relu"},
    {"kind": "pool", "size": 3, "stride": 2, "pad": 1},
    {"kind": "conv", "filters": 4, "size": 2, "stride": 2, "pad": 1},
    {"kind": "tanh"},
]
SPEC = {
    "data": {"name": "digits"},
    "net": {"layers": LAYERS},
    "train": {"lr": 0.5, "batch_size": 6},
}
CONVOLUTION, BATCH_NORM, POOLING, STRIDED, FLATTEN = 0, 1, 3, 4, 6


def by_pytorch(params, x, targets):
    """By place, with the input at −1, and by name: tensors that hold their gradients."""
    p = {
        name: torch.tensor(each, dtype=torch.float64, requires_grad=True)
        for name, each in params.items()
    }
    layers = [
        lambda x: functional.conv2d(x, p["W1"], p["b1"], padding=1),
        lambda x: functional.batch_norm(x, None, None, p["gamma1"], p["beta1"], training=True),
        torch.relu,
        lambda x: functional.max_pool2d(x, 3, 2, 1),
        lambda x: functional.conv2d(x, p["W2"], p["b2"], stride=2, padding=1),
        torch.tanh,
        lambda x: x.flatten(1),
        lambda x: x @ p["W3"] + p["b3"],
    ]
    values = [torch.tensor(x, dtype=torch.float64, requires_grad=True)]
    for layer in layers:
        values.append(layer(values[-1]))
        values[-1].retain_grad()
    functional.cross_entropy(values[-1], torch.tensor(targets, dtype=torch.float64)).backward()
    return dict(enumerate(values, start=-1)) | p
