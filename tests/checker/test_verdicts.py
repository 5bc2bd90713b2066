import numpy as np
import pytest

import nncore
from nncore.checker import check_layer
from tests.checker import right_layers
from tests.checker.right_layers import Affine, Sigmoid

RIGHT = [
    value
    for value in vars(right_layers).values()
    if isinstance(value, type) and value.__module__ == right_layers.__name__
]
OURS = [nncore.Affine, nncore.MatMul, *nncore.ACTIVATIONS.values(), *nncore.LOSSES.values()]


class Dropout(Sigmoid):
    def __init__(self, ratio=0.1, draw=None):
        super().__init__()
        self.ratio, self.rng = ratio, draw

    def forward(self, x):
        self.mask = ((self.rng or np.random).random(x.shape) > self.ratio) / (1 - self.ratio)
        return x * self.mask

    def backward(self, dout):
        return dout * self.mask


class Dense(Affine):
    def __init__(self, inputs, outputs):
        super().__init__(np.random.randn(inputs, outputs), np.zeros(outputs))


@pytest.mark.parametrize("cls", RIGHT + OURS, ids=lambda cls: cls.__name__)
def test_a_right_layer_passes(cls):
    assert check_layer(cls)


@pytest.mark.parametrize("layer", [Dropout, Dropout(0.001, np.random.default_rng())])
def test_a_random_layer_is_reported_as_random(layer):
    report = check_layer(layer)
    assert (report.verdict, report.findings) == ("unchecked", [])
    assert "random" in report.summary


def test_a_random_layer_with_a_wrong_gradient_is_still_caught():
    class Unscaled(Dropout):
        def backward(self, dout):
            return dout * (self.mask > 0)

    assert check_layer(Unscaled).verdict == "wrong"


def test_noise_that_cannot_be_held_fixed_is_not_called_wrong():
    class Noise(Dropout):
        def forward(self, x):
            self.mask = np.random.default_rng().random(x.shape)
            return x * self.mask

    report = check_layer(Noise)
    assert report.verdict == "unchecked"
    assert "random" in report.summary


def test_a_forward_only_layer_is_reported_as_such():
    class Half:
        def __init__(self, W, b):
            self.params = [W, b]

        def forward(self, x):
            return x @ self.params[0] + self.params[1]

    report = check_layer(Half)
    assert report.verdict == "unchecked"
    assert "forward-only" in report.summary


def test_a_layer_that_cannot_be_built_is_never_passed_and_the_report_says_what_to_supply():
    class FromTable(Affine):
        def __init__(self, table):
            super().__init__(table["first"], table["second"])

    report = check_layer(FromTable)
    assert report.verdict == "unchecked"
    assert "example = (FromTable(table), x)" in report.summary


def test_a_weight_with_no_gradient_is_not_counted_as_checked():
    class Private:
        def __init__(self, W):
            self.W = W

        def forward(self, x):
            return x @ self.W

        def backward(self, dout):
            return dout @ self.W.T

    assert check_layer(Private).verdict == "unchecked"


def test_weights_that_two_layers_share_get_the_sum_of_their_gradients():
    model, W = right_layers.WholeModel(), np.random.default_rng(0).normal(size=(3, 3))
    model.layers[::2] = Affine(W, np.zeros(3)), Affine(W, np.zeros(3))
    model.params = [param for layer in model.layers for param in layer.params]
    model.grads = [grad for layer in model.layers for grad in layer.grads]
    assert check_layer(model)
    model.grads[0] = np.zeros((3, 3))
    assert check_layer(model).verdict == "wrong"


def test_an_instance_and_the_callers_random_numbers_are_left_as_they_were():
    layer = Dense(6, 2)
    np.random.seed(5)
    assert check_layer(layer)
    assert np.random.rand() == np.random.RandomState(5).rand()
    assert not layer.params[1].any()
    assert not layer.grads[0].any()


@pytest.mark.parametrize("shape", [(4, 4), (300, 200)])
def test_a_transposed_gradient_is_caught_in_a_square_or_a_large_instance(shape):
    class Swapped(Dense):
        def backward(self, dout):
            dx = super().backward(dout)
            self.grads[0][...] = self.grads[0].T.copy()
            return dx

    assert check_layer(Dense(*shape))
    assert check_layer(Swapped(*shape)).findings[0].kind == "transpose"


def test_a_given_input_is_used_even_at_a_kink():
    assert check_layer(right_layers.LeakyReLU, np.array([[0.0, 1.0, -1.0]]))


def test_changing_dout_is_a_warning_and_not_a_fault():
    report = check_layer(right_layers.MaskedReLU)
    assert report.verdict == "right"
    assert [warning.place.code for warning in report.warnings] == ["dout[self.mask] = 0"]


def test_a_loss_must_be_right_for_each_form_of_target_that_it_takes():
    class HalfRight(right_layers.EitherTargets):
        def forward(self, x, t):
            self.one_hot = t.ndim == 2
            return super().forward(x, t)

        def backward(self, dout=1):
            return super().backward(dout) * (len(self.y) if self.one_hot else 1)

    assert check_layer(HalfRight).findings[0].kind == "missing_1_over_n"


def test_a_layer_that_makes_its_own_unseeded_generator_is_not_called_wrong():
    class OwnDraws(Dropout):
        def __init__(self):
            super().__init__(0.5, np.random.default_rng())

    class OwnWeights(Affine):
        def __init__(self):
            super().__init__(np.random.default_rng().normal(size=(3, 4)), np.zeros(4))

    assert "random" in check_layer(OwnDraws).summary
    assert check_layer(OwnWeights)


def test_a_layer_with_a_training_flag_is_tried_in_training():
    class Flagged(Dropout):
        def forward(self, x, train_flg=False):
            return super().forward(x) if train_flg else x

    assert "random" in check_layer(Flagged).summary


def test_gradients_in_a_dictionary_may_be_replaced():
    class Named:
        def __init__(self, W):
            self.params, self.grads = {"W": W}, {}

        def forward(self, x):
            self.x = x
            return x @ self.params["W"]

        def backward(self, dout):
            self.grads["W"] = self.x.T @ dout
            return dout @ self.params["W"].T

    assert check_layer(Named)


def test_a_slip_is_placed_in_the_branch_that_ran():
    class Branching(Sigmoid):
        def backward(self, dout):
            if dout.ndim == 2:
                return 3 * super().backward(dout)
            return super().backward(dout)

    assert check_layer(Branching).findings[0].place.code == "return 3 * super().backward(dout)"


def test_a_loss_may_take_its_targets_first():
    class Keras:
        def forward(self, y_true, y_pred):
            self.error = y_pred - y_true
            return np.sum(self.error**2)

        def backward(self):
            return 2 * self.error

    assert check_layer(Keras)
    assert check_layer(Keras, np.ones((2, 3)), np.zeros((2, 3)))


def test_two_gradients_may_come_in_a_list():
    class Listed(right_layers.Multiply):
        def backward(self, dout):
            return list(super().backward(dout))

    assert check_layer(Listed)


def test_a_backward_that_needs_something_unknown_is_unchecked_and_says_why():
    class Updating(Sigmoid):
        def backward(self, dout, neighbour):
            return super().backward(dout @ neighbour.W.T)

    report = check_layer(Updating)
    assert report.verdict == "unchecked"
    assert "(dout, neighbour)" in report.summary


def test_with_malformed_grads_only_dx_is_still_judged():
    class Malformed(Affine):
        def __init__(self, W, b):
            super().__init__(W, b)
            self.grads[1] = np.zeros((1, len(b)))

        def backward(self, dout):
            return -super().backward(dout)

    assert [finding.kind for finding in check_layer(Malformed).findings] == ["shape", "sign"]


def test_a_wrong_gradient_of_a_second_input_says_which_input():
    class Doubled(right_layers.Multiply):
        def backward(self, dout):
            first, second = super().backward(dout)
            return first, 2 * second

    assert (
        check_layer(Doubled).findings[0].message
        == "db is 2 times the true gradient. A constant factor is off."
    )


@pytest.mark.parametrize(
    ("layer", "inputs", "tried"),
    [
        (Sigmoid, [], "x (5, 3)"),
        (Affine, [], "W (3, 4), b (4,) and x (5, 3)"),
        (nncore.SoftmaxWithLoss, [], "s (5, 3), t (5,)"),
        (Dense(3, 2), [np.ones((2, 3))], "a copy of your instance and x (2, 3)"),
    ],
)
def test_the_summary_says_what_was_tried(layer, inputs, tried):
    assert check_layer(layer, *inputs).summary == f"Tried on {tried}."
