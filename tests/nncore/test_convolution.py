import numpy as np
import pytest
from hypothesis import given

from nncore import (
    SGD,
    Affine,
    BatchNormalization,
    Convolution,
    Flatten,
    Network,
    Pooling,
    ReLU,
    Trainer,
    check_layer,
    programs,
)
from nncore.tape import Tape
from tests.nncore.sliding import convolutions, poolings


def places(shape, height, width, stride):
    """Each place of the output, with its window in the padded input."""
    for r, top in enumerate(range(0, shape[2] - height + 1, stride)):
        for c, left in enumerate(range(0, shape[3] - width + 1, stride)):
            yield r, c, np.s_[top : top + height], np.s_[left : left + width]


def bordered(x, pad, value):
    padded = np.pad(x, [(0, 0), (0, 0), (pad, pad), (pad, pad)], constant_values=value)
    return padded, np.s_[:, :, pad : pad + x.shape[2], pad : pad + x.shape[3]]


def close(actual, expected):
    assert actual.shape == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-10)


@given(convolutions())
def test_convolution_agrees_with_a_loop_over_its_places(case):
    x, W, b, stride, pad, rng = case
    layer = Convolution(W, b, stride, pad)
    y = layer.forward(x)
    dout = rng.standard_normal(y.shape)
    padded, inside = bordered(x, pad, 0)
    expected, dW, dx = np.full(y.shape, np.nan), np.zeros(W.shape), np.zeros(padded.shape)
    for r, c, down, across in places(padded.shape, *W.shape[2:], stride):
        window = padded[:, :, down, across]
        expected[:, :, r, c] = np.einsum("nkij,fkij->nf", window, W) + b
        dW += np.einsum("nkij,nf->fkij", window, dout[:, :, r, c])
        dx[:, :, down, across] += np.einsum("fkij,nf->nkij", W, dout[:, :, r, c])
    close(y, expected)
    close(layer.backward(dout), dx[inside])
    close(layer.grads[0], dW)
    close(layer.grads[1], dout.sum(axis=(0, 2, 3)))


@given(poolings())
def test_pooling_gives_the_whole_gradient_to_the_first_largest_cell(case):
    x, height, width, stride, pad, rng = case
    layer = Pooling(height, width, stride, pad)
    y = layer.forward(x)
    dout = rng.standard_normal(y.shape)
    padded, inside = bordered(x, pad, -np.inf)
    expected, dx = np.full(y.shape, np.nan), np.zeros(padded.shape)
    for r, c, down, across in places(padded.shape, height, width, stride):
        for n, k in np.ndindex(x.shape[:2]):
            window = padded[n, k, down, across]
            expected[n, k, r, c] = window.max()
            dx[n, k, down, across].flat[window.argmax()] += dout[n, k, r, c]
    close(y, expected)
    close(layer.backward(dout), dx[inside])


def test_batch_norm_takes_each_cell_of_a_channel_as_a_sample():
    rng = np.random.default_rng(0)
    x, dout = rng.standard_normal((2, 3, 4, 5, 4))
    on_maps, on_rows = (BatchNormalization(np.arange(1.0, 5), np.arange(4.0)) for _ in range(2))

    def cells(maps):
        return maps.transpose(0, 2, 3, 1).reshape(-1, 4)

    for training in (True, False):
        on_maps.training = on_rows.training = training
        close(cells(on_maps.forward(x)), on_rows.forward(cells(x)))
        close(cells(on_maps.backward(dout)), on_rows.backward(cells(dout)))
        close(np.array(on_maps.grads + on_maps.running), np.array(on_rows.grads + on_rows.running))


def small_layers():
    rng = np.random.default_rng(1)
    W1, W2 = rng.standard_normal((3, 2, 3, 2)), rng.standard_normal((12, 2))
    convolution = Convolution(W1, rng.standard_normal(3), pad=1)
    return [convolution, ReLU(), Pooling(2, 3, 2), Flatten(), Affine(W2, np.zeros(2))]


@pytest.mark.parametrize("most_replayed", [0, 1_000_000])
def test_the_trainer_takes_the_step_of_a_loop_by_hand_and_leaves_backward_whole(
    monkeypatch, most_replayed
):
    monkeypatch.setattr(programs, "MOST_NUMBERS", most_replayed)
    monkeypatch.setattr(programs, "PROGRAMS", {})
    x, t = np.random.default_rng(2).standard_normal((4, 2, 4, 5)), [0, 1, 1, 0]
    trained, by_hand = Network(small_layers()), Network(small_layers())
    Trainer(trained, SGD(0.1), x, t).train(1)
    by_hand.forward(x, t)
    by_hand.backward()
    close(trained.flat, by_hand.flat - 0.1 * by_hand.flat_grads)
    trained.forward(x, t)
    assert trained.backward().shape == x.shape


@pytest.mark.parametrize("place", [0, 2, 3])
def test_the_tape_follows_both_passes_and_the_checker_finds_them_right(place):
    x = np.random.default_rng(3).standard_normal((2, 2, 4, 5))
    layer, twin, tape = small_layers()[place], small_layers()[place], Tape()
    twin.params, twin.grads = (list(map(tape.input, each)) for each in (twin.params, twin.grads))
    y = layer.forward(x)
    close(twin.forward(tape.input(x)).values, y)
    close(twin.backward(tape.input(y)).values, layer.backward(y))
    assert not tape.looked
    assert check_layer(small_layers()[place], x)


MAPS, FILTERS = np.zeros((1, 2, 4, 4)), np.zeros((3, 2, 3, 3))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Convolution(FILTERS, np.zeros(2)), "one number for each filter"),
        (lambda: Convolution(FILTERS, np.zeros(3)).forward(MAPS[0]), "samples, channels"),
        (lambda: Convolution(FILTERS, np.zeros(3)).forward(MAPS[:, :1]), "have 2 channels"),
        (lambda: Convolution(FILTERS, np.zeros(3), stride=0).forward(MAPS), "stride is 0"),
        (lambda: Pooling(5, 2, 1).forward(MAPS), "5×2 doesn't fit on a map of 4×4"),
        (lambda: Pooling(2, 2, 1, pad=2), "wholly outside"),
        (lambda: Affine(np.zeros((32, 2)), np.zeros(2)).forward(MAPS), "needs a Flatten"),
    ],
)
def test_a_wrong_shape_is_refused_with_its_cause(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
