"""Right layers, in as many styles as people write them. Every class here must pass."""

from dataclasses import dataclass, field

import numpy as np


def _softmax(x):
    e = np.exp(x - x.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


class Affine:
    def __init__(self, W, b):
        self.params = [W, b]
        self.grads = [np.zeros_like(W), np.zeros_like(b)]

    def forward(self, x):
        self.x = x
        return np.dot(x, self.params[0]) + self.params[1]

    def backward(self, dout):
        self.grads[0][...] = np.dot(self.x.T, dout)
        self.grads[1][...] = dout.sum(axis=0)
        return np.dot(dout, self.params[0].T)


class TupleAffine:
    def __init__(self, weights, bias):
        self.W, self.b = weights.copy(), bias.copy()
        self.dW, self.db = np.empty_like(weights), np.empty_like(bias)
        self.params, self.grads = (self.W, self.b), (self.dW, self.db)

    def forward(self, inputs):
        self.inputs = inputs
        return np.einsum("ni,io->no", inputs, self.W) + self.b

    def backward(self, upstream):
        np.matmul(self.inputs.T, upstream, out=self.dW)
        np.copyto(self.db, upstream.sum(0))
        return upstream @ self.W.T


class Float32Affine(Affine):
    def __init__(self, W, b):
        super().__init__(W.astype("f"), b.astype("f"))

    def forward(self, x):
        return super().forward(x.astype("f"))


class PassesArgumentsOn(Affine):
    def __init__(self, *args, **keywords):
        super().__init__(*args, **keywords)


class OptionalWeights(Affine):
    def __init__(self, W=None, b=None, name="dense"):
        super().__init__(W, b)


class RowsAreOutputs(Affine):
    def forward(self, x):
        self.x = x
        return x @ self.params[0].T + self.params[1]

    def backward(self, dout):
        self.grads[0][:] = dout.T @ self.x
        self.grads[1][:] = dout.sum(axis=0)
        return dout @ self.params[0]


class SamplesAreColumns(Affine):
    def forward(self, x):
        self.x = x
        return self.params[0] @ x + self.params[1]

    def backward(self, dout):
        self.grads[0][...] = dout @ self.x.T
        self.grads[1][...] = dout.sum(axis=1, keepdims=True)
        return self.params[0].T @ dout


class DictAffine:
    def __init__(self, W, b):
        self.params = {"W": W, "b": b}
        self.grads = {"b": np.zeros_like(b), "W": np.zeros_like(W)}

    def forward(self, x):
        self.x = x
        return x @ self.params["W"] + self.params["b"]

    def backward(self, dout):
        self.grads["W"][...] = self.x.T @ dout
        self.grads["b"][...] = dout.sum(0)
        return dout @ self.params["W"].T


class AffineThenReLU(Float32Affine):
    def forward(self, x):
        self.out = np.maximum(super().forward(x), 0)
        return self.out

    def backward(self, dout):
        return super().backward(dout * (self.out > 0))


class Residual:
    def __init__(self, W):
        self.params, self.grads = [W], [np.zeros_like(W)]

    def forward(self, x):
        self.x = x
        return x + x @ self.params[0]

    def backward(self, dout):
        self.grads[0].fill(0)
        for row, back in zip(self.x, dout, strict=True):
            self.grads[0] += np.outer(row, back)
        return dout + dout @ self.params[0].T


class Embedding:
    def __init__(self, W):
        self.params, self.grads = [W], [np.zeros_like(W)]

    def forward(self, idx):
        self.idx = idx
        return self.params[0][idx]

    def backward(self, dout):
        (dW,) = self.grads
        dW[...] = 0
        np.add.at(dW, self.idx, dout)


class BatchNorm:
    def __init__(self, gamma, beta):
        self.params, self.grads = [gamma, beta], [np.zeros_like(gamma), np.zeros_like(beta)]
        self.running = 0

    def forward(self, x):
        self.running = 0.9 * self.running + 0.1 * x.mean(0)
        self.std = np.sqrt(x.var(0) + 1e-7)
        self.z = (x - x.mean(0)) / self.std
        return self.params[0] * self.z + self.params[1]

    def backward(self, dout):
        self.grads[0][...] = (dout * self.z).sum(0)
        self.grads[1][...] = dout.sum(0)
        dz = dout * self.params[0]
        return (dz - dz.mean(0) - self.z * (dz * self.z).mean(0)) / self.std


class OneSlopePReLU:
    def __init__(self, alpha):
        self.params, self.grads = [alpha], [np.zeros_like(alpha)]

    def forward(self, x):
        self.x = x
        return np.where(x > 0, x, self.params[0] * x)

    def backward(self, dout):
        self.grads[0][...] = np.sum(dout * np.minimum(self.x, 0))
        return dout * np.where(self.x > 0, 1, self.params[0])


class Sigmoid:
    def __init__(self):
        self.params, self.grads = [], []

    def forward(self, x):
        print("forward", x.shape)
        self.out = 1 / (1 + np.exp(-x))
        return self.out

    def backward(self, dout):
        return dout * self.out * (1.0 - self.out)


class Float32Inside(Sigmoid):
    def forward(self, x):
        return super().forward(x.astype(np.float32)).astype(float)


class MaskedReLU(Sigmoid):
    def forward(self, x):
        self.mask = x <= 0
        out = x.copy()
        out[self.mask] = 0
        return out

    def backward(self, dout):
        dout[self.mask] = 0
        return dout


class Float32ReLU6(Sigmoid):
    def forward(self, x):
        self.x = np.asarray(x, dtype=np.float32)
        return np.clip(self.x, 0, 6)

    def backward(self, dout):
        return dout * ((self.x > 0) & (self.x < 6))


@dataclass
class LeakyReLU:
    slope: float = 0.01
    params: list = field(default_factory=list)
    grads: list = field(default_factory=list)

    def forward(self, x):
        self.gate = np.where(x > 0, 1, self.slope)
        return x * self.gate

    def backward(self, dout):
        gate, self.gate = self.gate, None
        return dout * gate


class SlottedTanh:
    __slots__ = ("y",)
    params = grads = ()

    def forward(self, x):
        self.y = np.tanh(x)
        return self.y

    def backward(self, dout):
        return dout * (1 - self.y**2)


class Softmax(Sigmoid):
    def forward(self, x):
        self.out = _softmax(x)
        return self.out

    def backward(self, dout):
        dx = self.out * dout
        dx -= self.out * dx.sum(axis=1, keepdims=True)
        return dx


class Exp(Sigmoid):
    def forward(self, x):
        self.out = np.exp(x)
        return self.out

    def backward(self, dout):
        return dout * self.out


class Log(Sigmoid):
    def forward(self, x):
        self.x = x
        return np.log(x)

    def backward(self, dout):
        return dout / self.x


class AveragePool(Sigmoid):
    def forward(self, x):
        N, C, H, W = x.shape
        return x.reshape(N, C, H // 2, 2, W // 2, 2).mean(axis=(3, 5))

    def backward(self, dout):
        return dout.repeat(2, axis=2).repeat(2, axis=3) / 4


class Convolution(Affine):
    def forward(self, x):
        W, b = self.params
        self.shape = x.shape
        self.windows = np.lib.stride_tricks.sliding_window_view(x, W.shape[2:], axis=(2, 3))
        return np.einsum("nchwij,fcij->nfhw", self.windows, W) + b[:, None, None]

    def backward(self, dout):
        W, dx = self.params[0], np.zeros(self.shape)
        self.grads[0][...] = np.einsum("nchwij,nfhw->fcij", self.windows, dout)
        self.grads[1][...] = dout.sum(axis=(0, 2, 3))
        height, width = dout.shape[2:]
        for i, j in np.ndindex(W.shape[2:]):
            dx[..., i : i + height, j : j + width] += np.einsum("nfhw,fc->nchw", dout, W[..., i, j])
        return dx


class Multiply(Sigmoid):
    def forward(self, a, b):
        self.a, self.b = a, b
        return a * b

    def backward(self, dout):
        return dout * self.b, dout * self.a


class EitherTargets(Sigmoid):
    def forward(self, x, t):
        self.y = _softmax(x)
        self.t = t.argmax(axis=1) if t.size == self.y.size else t
        return -np.log(self.y[np.arange(len(x)), self.t] + 1e-7).sum() / len(x)

    def backward(self, dout=1):
        dx = self.y.copy()
        dx[np.arange(len(dx)), self.t] -= 1
        return dx * dout / len(dx)


class OneHotBackward(EitherTargets):
    def forward(self, x, t):
        self.rows = t
        return super().forward(x, t)

    def backward(self):
        return (self.y - self.rows) / len(self.y)


class NoEpsilon(Sigmoid):
    def forward(self, x, t):
        self.y, self.t = _softmax(x), t
        return float(-np.mean(np.sum(t * np.log(self.y), axis=1)))

    def backward(self, dout):
        return dout * (self.y - self.t) / len(self.y)


class Float32Loss(EitherTargets):
    def forward(self, x, t):
        return float(super().forward(x.astype("f"), t))


class OneScoreASample(EitherTargets):
    def forward(self, x, t):
        self.y, self.t = 1 / (1 + np.exp(-x)), t
        return -np.log(np.c_[1 - self.y, self.y][np.arange(len(x)), t] + 1e-7).mean()

    def backward(self, dout=1):
        return (self.y - self.t) * dout / len(self.t)


class ClippedProbabilities(Sigmoid):
    def forward(self, y, t):
        self.y, self.t = np.clip(y, 1e-12, 1 - 1e-12), t
        return -np.mean(t * np.log(self.y) + (1 - t) * np.log(1 - self.y))

    def backward(self, dout=1):
        return (self.y - self.t) / (self.y * (1 - self.y)) / self.y.size


class MeanSquaredError(Sigmoid):
    def forward(self, y, t):
        self.diff = y - t
        return np.mean(self.diff**2)

    def backward(self, dout=1):
        return 2 * dout * self.diff / self.diff.size


class SummedHuber(Sigmoid):
    def forward(self, y, t):
        self.d = y - t
        return np.where(abs(self.d) < 1, self.d**2 / 2, abs(self.d) - 0.5).sum()

    def backward(self, dout=1):
        return np.clip(self.d, -1, 1)


class WholeModel:
    def __init__(self):
        W1, W2 = 0.01 * np.random.randn(2, 10), 0.01 * np.random.randn(10, 3)
        self.layers = [Affine(W1, np.zeros(10)), Sigmoid(), Affine(W2, np.zeros(3))]
        self.loss_layer = EitherTargets()
        self.params = [param for layer in self.layers for param in layer.params]
        self.grads = [grad for layer in self.layers for grad in layer.grads]

    def forward(self, x, t):
        first, squash, second = self.layers
        return self.loss_layer.forward(second.forward(squash.forward(first.forward(x))), t)

    def backward(self, dout=1):
        for layer in reversed([*self.layers, self.loss_layer]):
            dout = layer.backward(dout)
