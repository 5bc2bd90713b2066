"""The layers against PyTorch's. `make test-pytorch` runs it."""

from functools import partial

import numpy as np
import torch
from hypothesis import given, settings
from torch.nn import functional

from nncore import BatchNormalization, Convolution, Pooling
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
