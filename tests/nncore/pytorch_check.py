"""The layers against PyTorch's. `make test-pytorch` runs it."""

from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from torch.nn import functional

from nncore import (
    BatchNormalization,
    Convolution,
    Network,
    Pooling,
    TimeLSTM,
    TimeRNN,
    TimeSoftmaxWithLoss,
)
from nncore.builder import Builder
from tests.nncore.sequences import TOKENS, batch_for
from tests.nncore.sliding import convolutions, poolings


def check_agrees(layer, theirs, x, rng):
    tensors = [torch.tensor(array, requires_grad=True) for array in (x, *layer.params)]
    y, expected = layer.forward(x), theirs(*tensors)
    dout = rng.standard_normal(y.shape)
    expected.backward(torch.tensor(dout))
    ours = [y, layer.backward(dout), *layer.grads]
    for array, tensor in zip(ours, [expected, *(each.grad for each in tensors)], strict=True):
        np.testing.assert_allclose(array, tensor.detach().numpy(), rtol=0, atol=1e-9, strict=True)


@settings(max_examples=300)
@given(convolutions())
def test_convolution(case):
    x, W, b, stride, pad, rng = case
    theirs = partial(functional.conv2d, stride=stride, padding=pad)
    check_agrees(Convolution(W, b, stride, pad), theirs, x, rng)


@settings(max_examples=300)
@given(poolings())
def test_pooling(case):
    x, height, width, stride, pad, rng = case
    theirs = partial(functional.max_pool2d, kernel_size=(height, width), stride=stride, padding=pad)
    check_agrees(Pooling(height, width, stride, pad), theirs, x, rng)


@given(convolutions().filter(lambda case: case[0][:, 0].size > 1))
def test_batch_norm_over_channels(case):
    x, *_, rng = case

    def theirs(x, gamma, beta):
        return functional.batch_norm(x, None, None, gamma, beta, training=True)

    check_agrees(BatchNormalization(*rng.standard_normal((2, x.shape[1]))), theirs, x, rng)


def in_torchs_order(gates):
    f, g, i, o = gates.chunk(4, dim=-1)
    return torch.cat([i, f, g, o], dim=-1)


@pytest.mark.parametrize("kind", [TimeRNN, TimeLSTM])
@pytest.mark.parametrize(("N", "T", "D", "H"), [(1, 1, 1, 1), (3, 9, 4, 5)])
def test_recurrent_layers_agree(kind, N, T, D, H):
    rng, is_lstm = np.random.default_rng(0), kind is TimeLSTM
    module = (torch.nn.LSTM if is_lstm else torch.nn.RNN)(D, H, batch_first=True).double()

    def theirs(x, *params):
        Wx, Wh, b = map(in_torchs_order, params) if is_lstm else params
        held = {"weight_ih_l0": Wx.T, "weight_hh_l0": Wh.T, "bias_ih_l0": b, "bias_hh_l0": 0 * b}
        return torch.func.functional_call(module, held, x)[0]

    layer = kind(*(rng.standard_normal((*rows, kind.gates * H)) for rows in ([D], [H], [])))
    check_agrees(layer, theirs, rng.standard_normal((N, T, D)), rng)


@pytest.mark.parametrize("heads", [1, 2, 6])
def test_a_gpt_and_its_loss_agree(heads):
    rng, (x, t) = np.random.default_rng(0), batch_for("gpt")
    block = {"kind": "transformer", "heads": heads}
    listed = [{"kind": "embedding", "size": 6}, {"kind": "positions"}, block]
    builder = Builder(x.shape[1:], draw=rng.standard_normal, vocabulary=TOKENS)
    layers = builder.build([*listed, {"kind": "affine", "size": TOKENS}])
    network = Network(layers, TimeSoftmaxWithLoss())

    tensors = [torch.tensor(param, requires_grad=True) for param in network.params]
    E, P, g1, c1, W1, b1, W2, b2, g2, c2, W3, b3, W4, b4, W5, b5 = tensors
    h = functional.embedding(torch.tensor(x), E) + P
    projected = functional.layer_norm(h, [6], g1, c1) @ W1 + b1
    q, k, v = (each.unflatten(2, (heads, -1)).transpose(1, 2) for each in projected.chunk(3, 2))
    attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
    h = h + attended.transpose(1, 2).flatten(2) @ W2 + b2
    s = (h + (functional.layer_norm(h, [6], g2, c2) @ W3 + b3).relu() @ W4 + b4) @ W5 + b5
    loss = functional.cross_entropy(s.transpose(1, 2), torch.tensor(t), ignore_index=-1)
    loss.backward()

    ours = [network.predict(x), network.forward(x, t)]
    network.backward()
    theirs = [s, loss, *(each.grad for each in tensors)]
    for array, tensor in zip([*ours, *network.grads], theirs, strict=True):
        np.testing.assert_allclose(array, tensor.detach().numpy(), rtol=0, atol=1e-9)
