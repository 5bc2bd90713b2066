"""Right parts in other people's conventions. The comment on a line is a slip to plant there."""

import numpy as np
from scipy.special import erf, j0, j1


class LeftOnSelf:
    def __init__(self, n_in, n_out):
        self.weights, self.biases = 0.01 * np.random.randn(n_in, n_out), np.zeros((1, n_out))

    def forward(self, inputs, training):
        self.inputs = inputs
        self.output = inputs.dot(self.weights) + self.biases

    def backward(self, dvalues):
        self.dweights = self.inputs.T @ dvalues  # .T @ → @
        self.dbiases = dvalues.sum(axis=0, keepdims=True)  # sum → mean
        self.dinputs = dvalues @ self.weights.T  # = d → = -d


class LossForEachSample:
    def forward(self, y_pred, y_true):
        return ((y_true - y_pred) ** 2).mean(axis=1)

    def backward(self, dvalues, y_true):
        self.dinputs = 2 * (dvalues - y_true) / dvalues.size  # ) / → ) *


class UpdatesOneColumn:
    def __init__(self, inputs, outputs):
        self.W, self.b = np.random.randn(outputs, inputs), np.zeros((outputs, 1))

    def forward_propagation(self, x):
        self.x = x
        return self.W @ x + self.b

    def backward_propagation(self, error, learning_rate):
        before = self.W.T @ error
        self.W -= learning_rate * error @ self.x.T  # -= → +=
        self.b -= learning_rate * error  # * → /
        return before


class Scale:
    def __init__(self, gamma):
        self.gamma, self.b = gamma, 0

    def forward_pass(self, x):
        self.x = x
        return self.gamma * x + self.b

    def backward_pass(self, dout):
        self.grads = {"gamma": (dout * self.x).sum(0), "b": dout.sum()}  # t.sum() → t.mean()
        return dout * self.gamma  # * self.gamma → * 1


class WithPenalty:
    def __init__(self, n_in, n_out, l2=0.01):
        self.W, self.l2 = np.random.randn(n_in, n_out), l2

    def forward(self, x):
        self.x = x
        return x @ self.W

    def backward(self, dout):
        self.dW = self.x.T @ dout + self.l2 * self.W  # + → -
        return dout @ self.W.T


class WithItsOwnOptimiser:
    def __init__(self, n_in, n_out):
        self.W, self.m = np.random.randn(n_in, n_out), np.zeros((n_in, n_out))

    def forward(self, x):
        self.x = x
        return x @ self.W

    def backward(self, dout, lr):
        dx, self.m = dout @ self.W.T, 0.9 * self.m + 0.1 * self.x.T @ dout
        self.W -= lr * self.m / (np.abs(self.m) + 1e-8)  # -= → +=
        return dx


class GivesSlope:
    def __call__(self, x):
        return np.tanh(x)

    def derivative(self, x):
        return 1 - np.tanh(x) ** 2  # - → +


class NamesInGerman:
    def hin(self, x):
        self.y = np.exp(x)
        return self.y

    def zurueck(self, d):
        return d * self.y  # * → /


class TwoOutputs:
    def forward(self, x, c):
        self.x, self.c = x, c
        return x * c, np.sin(c)

    def backward(self, dh, dc):
        dx = dh * self.c
        return dx, dh * self.x + dc * np.cos(self.c)  # + → -


class OverTime:
    def forward(self, xs):
        return np.cumsum(xs, axis=1)

    def backward(self, dhs):
        dxs, dh = np.empty_like(dhs), 0
        for t in reversed(range(dhs.shape[1])):  # reversed → list
            dh += dhs[:, t]  # += → =
            dxs[:, t] = dh
        return dxs


class WithNoRuleOnTheTape:
    def forward(self, x):
        self.x = x
        return j0(x) + erf(x)

    def backward(self, dout):
        return dout * (2 / np.sqrt(np.pi) * np.exp(-(self.x**2)) - j1(self.x))  # - j1 → + j1


class WholeModelFromTargets:
    def __init__(self, sizes):
        self.W1, self.W2 = (np.random.randn(*sizes[i : i + 2]) for i in (0, 1))

    def predict(self, x):
        return np.tanh(x @ self.W1) @ self.W2

    def backprop(self, x, y):
        hidden = np.tanh(x @ self.W1)
        miss = hidden @ self.W2 - y
        blame = miss @ self.W2.T * (1 - hidden**2)  # **2 → *2
        return x.T @ blame, hidden.T @ miss


class ForOneRowAtATime:
    def __init__(self, in_dims, out_dims):
        self.w, self.bias = np.ones((in_dims, out_dims)), np.zeros((1, out_dims))

    def fwd_step(self, row):
        self.row = row
        return row @ self.w + self.bias

    def back_prop(self, error, step):
        before = error @ self.w.T
        self.w -= step * self.row.T @ error  # -= → +=
        self.bias -= step * error
        return before


class WithAnyActivation:
    def __init__(self, fn, fn_prime):
        self.fn, self.slope = fn, fn_prime

    def forward(self, z):
        self.z = z
        return self.fn(z)

    def backward(self, error, _):
        return error * self.slope(self.z)  # * → +


class ToldItsBatchShape:
    def build(self, input_size):
        self.gain = np.ones(input_size[1])

    def forward(self, x):
        self.x = x
        return x * self.gain

    def backward(self, dout, gradients):
        gradients["gain"] = (dout * self.x).sum(axis=0)  # axis=0 → axis=1
        return dout * self.gain


class WithABranchForSequences:
    def __init__(self, W):
        self.W = W

    def forward(self, x):
        self.x = x
        return x @ self.W

    def backward(self, dout):
        if dout.ndim == 3:
            self.dW = np.einsum("ntd,ntm->dm", self.x, dout)
        else:
            self.dW = self.x.T @ dout  # x.T → x
        return dout @ self.W.T


class LossBesideItsPredictions:
    def forward(self, x, t):
        self.error = np.tanh(x) - t
        self.slope = 1 - np.tanh(x) ** 2
        return np.tanh(x), np.sum(self.error**2)

    def backward(self):
        return 2 * self.error * self.slope  # 2 * → 2 +


class LossHandedItsOwnSoftmax:
    def forward(self, scores, y_true):
        self.output = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
        return -np.log(self.output[range(len(scores)), y_true]).sum()

    def backward(self, y_pred, y_true):
        self.dscores = y_pred - np.eye(y_pred.shape[1])[y_true]  # - → +


def linear_forward(A, W, b):
    return W @ A + b, (A, W)


def linear_backward(dZ, cache):
    A, W = cache
    dW = dZ @ A.T / A.shape[1]  # A.T → A
    db = dZ.sum(axis=1, keepdims=True) / A.shape[1]
    return W.T @ dZ, dW, db


def pool_forward(x, pool_param):
    size = pool_param["pool_height"]
    N, C, H, W = x.shape
    return x.reshape(N, C, H // size, size, W // size, size).mean(axis=(3, 5)), size


def pool_backward(dout, cache):
    return dout.repeat(cache, 2).repeat(cache, 3) / cache**2  # / → *


def hinge_loss(x, y):
    margins = np.maximum(0, x - x[np.arange(len(x)), y][:, None] + 1)
    dx = 1.0 * (margins > 0)
    dx[np.arange(len(x)), y] -= dx.sum(axis=1)  # -= → +=
    return margins.sum(), dx


class Sequential:
    def __init__(self):
        self.layers = []

    def forward(self, x):
        for layer in self.layers:
            x = layer.forward(x, training=True)
        return x

    def backward(self, grad, lr):
        for layer in reversed(self.layers):  # reversed(self.layers) → self.layers
            grad = layer.backward(grad, lr)
        return grad


class HandedAnActivation:
    def __init__(self, n_in, n_out, activation, rng):
        self.W, self.activation = rng.normal(size=(n_in, n_out)), activation

    def forward(self, x):
        self.x, self.z = x, x @ self.W
        return self.activation.activate(self.z)

    def backward(self, dout):
        dz = dout * self.activation.derivative(self.z)  # t * s → t / s
        self.dW = self.x.T @ dz
        return dz @ self.W.T


class KeepsItsSlopeWhenCalled:
    def __call__(self, x):
        self.slope = 1 - np.tanh(x) ** 2  # 1 - → 1 +
        return self.forward(x)

    def forward(self, x):
        return np.tanh(x)

    def backward(self, dout):
        return dout * self.slope


class MakesItsWeightsLate:
    def __init__(self, _numberOfUnits):
        self.units, self.mMatrix = _numberOfUnits, None

    def feedforward(self, x):
        if self.mMatrix is None:
            self.mMatrix = np.random.randn(x.shape[1], self.units)
        self.x = x
        return x @ self.mMatrix

    def backprop(self, dout, _learningRate):
        dx = dout @ self.mMatrix.T
        self.mMatrix -= _learningRate * self.x.T @ dout  # -= → +=
        return dx


class PenaltyThatIsOffByDefault:
    def __init__(self, n_in, n_out, l2=0):
        self.W, self.l2 = np.random.randn(n_in, n_out), l2

    def forward(self, x):
        self.x = x
        return x @ self.W

    def backward(self, dout):
        self.dW = self.x.T @ dout + self.l2 * self.W  # + s → - s
        return dout @ self.W.T


class DropsSome:
    def __init__(self, rate):
        self.keep = 1 - rate

    def forward(self, x):
        self.mask = np.random.binomial(1, self.keep, x.shape)
        return x * self.mask / self.keep

    def backward(self, dout):
        return dout * self.mask / self.keep  # / → *


class Linear:
    def __call__(self, x):
        return x

    def derivative(self, x):
        return 1


class DrawerOfFunctions:
    @staticmethod
    def sigmoid(z):
        return 1 / (1 + np.exp(-z))

    @staticmethod
    def sigmoidPrime(sig_z):
        return sig_z * (1 - sig_z)  # 1 - → 1 +

    @staticmethod
    def step(z):
        return z > 0


def softsign(x, derivative=False):
    if derivative:
        return 1 / (1 + abs(x)) ** 2  # 1 / → 1 *
    return x / (1 + abs(x))
