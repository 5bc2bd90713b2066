"""The mathematics of Backprop Lab: layers, losses, optimisers and a trainer, in NumPy alone."""

from typing import TYPE_CHECKING

from .activations import (
    ACTIVATIONS,
    ELU,
    GELU,
    LeakyReLU,
    Linear,
    ReLU,
    Sigmoid,
    SiLU,
    Sin,
    Softplus,
    Tanh,
)
from .attention import CausalSelfAttention, TransformerBlock
from .convolution import Convolution, Flatten, Pooling
from .datasets import DATASETS, load_data
from .embedding import Average, Embedding, Positions
from .functions import cross_entropy_error, sigmoid, softmax
from .gradients import numerical_gradient, relative_error
from .layers import Affine, Dropout, Layer, MatMul
from .losses import (
    LOSSES,
    SigmoidSquaredError,
    SigmoidWithLoss,
    SoftmaxWithLoss,
    SquaredError,
    TimeSoftmaxWithLoss,
)
from .network import Network, TwoLayerNet, dense_layers
from .normalization import BatchNormalization, LayerNorm
from .optimizers import OPTIMIZERS, SGD, AdaDelta, AdaGrad, Adam, Momentum, Nesterov, RMSprop
from .recurrent import TimeLSTM, TimeRNN
from .sequential import Residual, Sequential
from .trace import trace
from .trainer import Trainer

if TYPE_CHECKING:
    from .checker import check_layer
else:

    def __getattr__(name: str) -> object:
        """The checker takes longer to import than all the rest, so it waits until it is wanted."""
        if name != "check_layer":
            raise AttributeError(f"module 'nncore' has no attribute {name!r}")
        from .checker import check_layer

        return check_layer


__all__ = [
    "ACTIVATIONS",
    "DATASETS",
    "ELU",
    "GELU",
    "LOSSES",
    "OPTIMIZERS",
    "SGD",
    "AdaDelta",
    "AdaGrad",
    "Adam",
    "Affine",
    "Average",
    "BatchNormalization",
    "CausalSelfAttention",
    "Convolution",
    "Dropout",
    "Embedding",
    "Flatten",
    "Layer",
    "LayerNorm",
    "LeakyReLU",
    "Linear",
    "MatMul",
    "Momentum",
    "Nesterov",
    "Network",
    "Pooling",
    "Positions",
    "RMSprop",
    "ReLU",
    "Residual",
    "Sequential",
    "SiLU",
    "Sigmoid",
    "SigmoidSquaredError",
    "SigmoidWithLoss",
    "Sin",
    "SoftmaxWithLoss",
    "Softplus",
    "SquaredError",
    "Tanh",
    "TimeLSTM",
    "TimeRNN",
    "TimeSoftmaxWithLoss",
    "Trainer",
    "TransformerBlock",
    "TwoLayerNet",
    "check_layer",
    "cross_entropy_error",
    "dense_layers",
    "load_data",
    "numerical_gradient",
    "relative_error",
    "sigmoid",
    "softmax",
    "trace",
]
