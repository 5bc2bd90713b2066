"""Layers that read a sequence a step at a time: x is (samples, steps, inputs).

The state begins at 0 for each sequence. Inside, the arrays have the step as their first axis.
"""

from collections.abc import Iterator

import numpy as np

from .arrays import Array, as_array, rows
from .axes import SEQUENCE
from .embedding import check_sequences
from .functions import sigmoid
from .layers import Layer
from .messages import say


class Recurrent(Layer):
    """Every step works out a = x·Wx + h·Wh + b with the same weights, so each of their gradients
    is a sum over time.

    After `backward`, `dh[t]` is the whole gradient of the state at step t, and `da[t]` that of a.
    """

    param_names = ("Wx", "Wh", "b")
    axes = SEQUENCE
    gates = 1
    """How many sums each neuron has."""
    x: Array
    h_before: Array
    h: Array
    dh: list[Array]
    da: Array

    def __init__(self, Wx: Array, Wh: Array, b: Array) -> None:
        super().__init__(Wx, Wh, b)
        Wx, Wh, b = self.params
        sums = (self.gates * len(Wh),) if Wh.ndim else None
        if not Wx.shape[1:] == Wh.shape[1:] == b.shape == sums:
            shapes = {"wx": Wx.shape, "wh": Wh.shape, "b": b.shape}
            width = f"{self.gates}H".removeprefix("1")
            raise ValueError(say("words.wrong_recurrent_shapes", **shapes, width=width))

    def steps_first(self, x: Array) -> Array:
        check_sequences(self, x, len(self.params[0]))
        return np.swapaxes(as_array(x), 0, 1).copy()

    def grads_by_step(self) -> Iterator[list[Array]]:
        """Each step's share of dWx, dWh and db. The shares add up to `grads`."""
        for x, h, da in zip(self.x, self.h_before, self.da, strict=True):
            yield [x.T @ da, h.T @ da, da.sum(axis=0)]


class TimeRNN(Recurrent):
    """hₜ = tanh(xₜ·Wx + hₜ₋₁·Wh + b).

    At each step back the gradient is multiplied by 1 − h² and by Whᵀ, so it tends to fade.
    """

    def forward(self, x: Array) -> Array:
        Wx, Wh, b = self.params
        self.x = self.steps_first(x)
        T, N, _ = self.x.shape
        from_x = (rows(self.x) @ Wx + b).reshape(T, N, -1)
        h = [np.zeros_like(from_x[0])]
        for t in range(T):
            h.append(np.tanh(from_x[t] + h[-1] @ Wh))
        states = np.stack(h)
        self.h_before, self.h = states[:-1], states[1:]
        return np.swapaxes(self.h, 0, 1)

    def backward(self, dout: Array) -> Array:
        Wx, Wh, _ = self.params
        slope, self.dh, das = 1 - self.h**2, list[Array](), list[Array]()
        from_later = np.zeros_like(self.h[0])
        for t in reversed(range(len(self.x))):
            dh = dout[:, t] + from_later
            da = dh * slope[t]
            from_later = da @ Wh.T
            self.dh.insert(0, dh)
            das.insert(0, da)
        self.da = np.stack(das)
        da = rows(self.da)  # One row for each step of each sample, so the products sum over both.
        self.grads[0][...] = rows(self.x).T @ da
        self.grads[1][...] = rows(self.h_before).T @ da
        self.grads[2][...] = da.sum(axis=0)
        return np.swapaxes((da @ Wx.T).reshape(self.x.shape), 0, 1)


class TimeLSTM(Recurrent):
    """cₜ = f·cₜ₋₁ + g·i and hₜ = o·tanh(cₜ), where a = xₜ·Wx + hₜ₋₁·Wh + b holds four sums.

    The gates f, i and o are sigmoids of theirs, and the new content g is a tanh. At each step back
    the cell's gradient is only multiplied by f, so it lasts for as long as that gate is open.
    """

    gates = 4

    def forward(self, x: Array) -> Array:
        Wx, Wh, b = self.params
        self.x = self.steps_first(x)
        T, N, _ = self.x.shape
        from_x = (rows(self.x) @ Wx + b).reshape(T, N, -1)
        h = [np.zeros_like(from_x, shape=(N, len(Wh)))]
        c, self.kept = h[0], []
        for t in range(T):
            a_f, a_g, a_i, a_o = np.split(from_x[t] + h[-1] @ Wh, 4, axis=1)
            f, g, i, o = sigmoid(a_f), np.tanh(a_g), sigmoid(a_i), sigmoid(a_o)
            old, new = f * c, g * i
            c = old + new
            tanh_c = np.tanh(c)
            h.append(o * tanh_c)
            self.kept.append((f, g, i, o, old, new, tanh_c))
        states = np.stack(h)
        self.h_before, self.h = states[:-1], states[1:]
        return np.swapaxes(self.h, 0, 1)

    def backward(self, dout: Array) -> Array:
        Wx, Wh, _ = self.params
        self.dh, self.dc, das = list[Array](), list[Array](), list[Array]()
        dh_later = dc_later = np.zeros_like(self.h_before[0])
        for t in reversed(range(len(self.x))):
            (f, g, i, o, old, new, tanh_c), h = self.kept[t], self.h[t]
            dh = dout[:, t] + dh_later
            dc = dc_later + dh * (o - h * tanh_c)  # o·(1 − tanh² c)
            da_f, da_g = dc * old * (1 - f), dc * (i - new * g)  # i·(1 − g²)
            da_i, da_o = dc * new * (1 - i), dh * h * (1 - o)
            da = np.concatenate([da_f, da_g, da_i, da_o], axis=1)
            dh_later, dc_later = da @ Wh.T, dc * f
            for steps, gradient in (self.dh, dh), (self.dc, dc), (das, da):
                steps.insert(0, gradient)
        self.da = np.stack(das)
        da = rows(self.da)  # One row for each step of each sample, so the products sum over both.
        self.grads[0][...] = rows(self.x).T @ da
        self.grads[1][...] = rows(self.h_before).T @ da
        self.grads[2][...] = da.sum(axis=0)
        return np.swapaxes((da @ Wx.T).reshape(self.x.shape), 0, 1)
