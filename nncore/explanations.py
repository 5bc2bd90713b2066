"""What each layer, loss and optimiser does, as sentences and formulas for one number.

The sentences are in `messages/en/explanations.json`. A layer needs no row here: its formulas are
then read from a tape of its own code.

A formula is written in Python's syntax. The page typesets it, and prints it again with a sample's
numbers; the tests evaluate it and compare it with the class that it describes.

    x, y, dx, dy    a layer's input and output, and the gradient of L with respect to each
    W, b, dW, db    its parameters and their gradients
    shortcut        what goes around a residual block, and dway_back the gradient that returns by it
    slope, mask     dy/dx, for a layer that treats each value alone
    s, t, l, L, N   scores, targets, one sample's loss, the mean loss and the batch size
    top             the sample's largest score
    w, g, d, lr, k  a parameter, its gradient, its direction, the rate and the update's number
    v, v_new        anything that an optimiser remembers, before and after
    sum_i, sum_j    sums over a layer's inputs and outputs; sum_n is over the samples
    x[k, r + i]     one cell, in a formula that is only read: its numbers come from the tape's ids
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

from .activations import ELU, GELU, LeakyReLU, Linear, ReLU, Sigmoid, SiLU, Sin, Softplus, Tanh
from .convolution import Convolution, Pooling
from .layers import Affine, Dropout, Layer, MatMul
from .losses import SigmoidSquaredError, SigmoidWithLoss, SoftmaxWithLoss, SquaredError
from .messages import say, sentences
from .optimizers import SGD, AdaDelta, AdaGrad, Adam, Momentum, Nesterov, RMSprop
from .sequential import Add, Branch


@dataclass(frozen=True)
class Topic:
    """One thing that a stage works out: the left side of the first of `formulas`.

    `details` define the terms that the formulas use. `safe` holds equal forms for when a formula
    would overflow. `matrices` is the first formula's right side for a whole batch.
    `values` fill the placeholders of its sentence. `steps` lead up to the formulas.
    `axes` are those of x, unless they are y's, and of each parameter. `hop` is ∂y/∂x along a path.
    `indexed` is what the page typesets over a working that was read from the tape.
    """

    message_id: str
    formulas: Sequence[str]
    details: Sequence[str] = ()
    safe: Sequence[str] = ()
    matrices: str = ""
    curve: bool = False
    values: Mapping[str, str] = field(default_factory=dict)
    steps: Sequence[str] = ()
    axes: Mapping[str, str] = field(default_factory=dict)
    hop: str = ""
    indexed: str = ""

    @property
    def sentence(self) -> str:
        return say(self.message_id, **self.values)


Explanation: TypeAlias = dict[str, list[Topic]]
"""The topics of each phase."""

SYMBOLS = {"mean": "μ", "var": "σ²", "std": "σ"}
"""The usual letters, for what a layer's code spells out."""

WEIGHT_GRADIENT = Topic("explanations.weight_gradient", ["dW = sum_n(x * dy)"], matrices="xᵀ · dy")
BIAS_GRADIENT = Topic("explanations.bias_gradient", ["db = sum_n(dy)"], matrices="Σ dy")
INPUT_GRADIENT = Topic("explanations.input_gradient", ["dx = sum_j(dy * W)"], matrices="dy · Wᵀ")


def elementwise(
    name: str,
    y: str,
    slope: str,
    where: Sequence[str] = (),
    safe: Sequence[str] = (),
    **values: str,
) -> Explanation:
    """An activation whose sentences are `forward_NAME` and `backward_NAME` in the catalogue."""
    topic = partial(Topic, details=where, safe=safe, curve=True, values=values)
    forward = topic(f"explanations.forward_{name}", [f"y = {y}"], hop="slope")
    formulas = ["dx = dy * slope", f"slope = {slope}"]
    backward = topic(f"explanations.backward_{name}", formulas, matrices="dy ⊙ slope")
    return {"forward": [forward], "backward": [backward]}


def activation(
    y: str, slope: str, does: str, passes: str, where: Sequence[str] = (), safe: Sequence[str] = ()
) -> Explanation:
    """An activation in your own words, which need no entry in the catalogue.

    `does` is a sentence. `passes` ends "The gradient is multiplied by the curve's slope, …".
    """
    return elementwise("in_users_words", y, slope, where, safe, does=does, passes=passes)


def loss(name: str, y: str, each: str, ds: str, safe: Sequence[str] = ()) -> Explanation:
    """A loss whose sentences are `forward_NAME` and `backward_NAME` in the catalogue."""
    formulas = [f"y = {y}", f"l = {each}", "L = sum_n(l) / N"]
    return {
        "forward": [Topic(f"explanations.forward_{name}", formulas, safe=safe)],
        "backward": [Topic(f"explanations.backward_{name}", [f"ds = {ds}"])],
    }


def optimizer(message_id: str, d: str, *details: str) -> Explanation:
    formulas = ["w_new = w - lr * d", f"d = {d}"]
    return {"update": [Topic(message_id, formulas, details, matrices="w − lr × d")]}


def blended(average: str, value: str, decay: float) -> str:
    return f"{average}_new = {decay} * {average} + {1 - decay:.12g} * {value}"


LOGISTIC = "1 / (1 + exp(-s))"
SAFE_LOGISTIC = "y = exp(s) / (1 + exp(s))"
HALF_SQUARES = "sum_j((y - t)**2) / 2"
VELOCITY = f"v_new = {Momentum.momentum} * v + g"

EXPLANATIONS: dict[type, Explanation] = {
    Affine: {
        "forward": [
            Topic(
                "explanations.forward_affine",
                ["y = sum_i(x * W) + b"],
                matrices="x · W + b",
                axes={"x": "ni", "W": "ij", "b": "j"},
                hop="W",
            )
        ],
        "backward": [WEIGHT_GRADIENT, BIAS_GRADIENT, INPUT_GRADIENT],
    },
    MatMul: {
        "forward": [
            Topic(
                "explanations.forward_matmul",
                ["y = sum_i(x * W)"],
                matrices="x · W",
                axes={"x": "ni", "W": "ij"},
                hop="W",
            )
        ],
        "backward": [WEIGHT_GRADIENT, INPUT_GRADIENT],
    },
    Dropout: {
        "forward": [
            Topic(
                "explanations.forward_dropout", ["y = x * mask"], matrices="x ⊙ mask", hop="slope"
            )
        ],
        "backward": [
            Topic("explanations.backward_dropout", ["dx = dy * mask"], matrices="dy ⊙ mask")
        ],
    },
    Branch: {
        "forward": [Topic("explanations.forward_branch", ["y = x", "shortcut = x"], hop="1")],
        "backward": [
            Topic(
                "explanations.backward_branch", ["dx = dy + dway_back"], matrices="dy + dway_back"
            )
        ],
    },
    Add: {
        "forward": [
            Topic(
                "explanations.forward_add", ["y = x + shortcut"], matrices="x + shortcut", hop="1"
            )
        ],
        "backward": [Topic("explanations.backward_add", ["dx = dy", "dway_back = dy"])],
    },
    Sigmoid: elementwise(
        "sigmoid", "1 / (1 + exp(-x))", "(1 - y) * y", safe=["y = exp(x) / (1 + exp(x))"]
    ),
    Tanh: elementwise("tanh", "tanh(x)", "1 - y**2"),
    ReLU: elementwise("relu", "max(x, 0)", "1 if x > 0 else 0"),
    LeakyReLU: elementwise("leaky_relu", "x if x > 0 else 0.01 * x", "1 if x > 0 else 0.01"),
    ELU: elementwise("elu", "x if x > 0 else exp(x) - 1", "1 if x > 0 else exp(x)"),
    GELU: elementwise(
        "gelu",
        "x * (1 + tanh(u)) / 2",
        "(1 + tanh(u) + x * (1 - tanh(u)**2) * q) / 2",
        where=[
            f"u = sqrt(2 / pi) * (x + {GELU.CUBIC} * x**3)",
            f"q = sqrt(2 / pi) * (1 + 3 * {GELU.CUBIC} * x**2)",
        ],
    ),
    SiLU: elementwise(
        "silu",
        "x / (1 + exp(-x))",
        "y + (1 - y) / (1 + exp(-x))",
        safe=["y = x * exp(x) / (1 + exp(x))", "slope = y + (1 - y) * exp(x) / (1 + exp(x))"],
    ),
    Softplus: elementwise(
        "softplus",
        "ln(1 + exp(x))",
        "1 / (1 + exp(-x))",
        safe=["y = x + ln(1 + exp(-x))", "slope = exp(x) / (1 + exp(x))"],
    ),
    Sin: elementwise("sin", "sin(x)", "cos(x)"),
    Linear: elementwise("linear", "x", "1"),
    SoftmaxWithLoss: loss(
        "softmax_cross_entropy",
        "exp(s) / sum_j(exp(s))",
        "-sum_j(t * ln(y))",
        "(y - t) / N",
        safe=[
            "y = exp(s - top) / sum_j(exp(s - top))",
            "l = ln(sum_j(exp(s - top))) + sum_j(t * (top - s))",
        ],
    ),
    SigmoidWithLoss: loss(
        "sigmoid_cross_entropy",
        LOGISTIC,
        "-sum_j(t * ln(y) + (1 - t) * ln(1 - y))",
        "(y - t) / N",
        safe=[SAFE_LOGISTIC, "l = sum_j(max(s, 0) - t * s + ln(1 + exp(-abs(s))))"],
    ),
    SquaredError: loss("squared_error", "s", HALF_SQUARES, "(y - t) / N"),
    SigmoidSquaredError: loss(
        "sigmoid_squared_error",
        LOGISTIC,
        HALF_SQUARES,
        "(y - t) * (1 - y) * y / N",
        safe=[SAFE_LOGISTIC],
    ),
    SGD: {
        "update": [Topic("explanations.update_sgd", ["w_new = w - lr * g"], matrices="w − lr × g")]
    },
    Momentum: optimizer("explanations.update_momentum", "v_new", VELOCITY),
    Nesterov: optimizer(
        "explanations.update_nesterov",
        f"g + {Nesterov.momentum} * v_new",
        VELOCITY,
    ),
    AdaGrad: optimizer(
        "explanations.update_adagrad",
        f"g / (sqrt(r_new) + {AdaGrad.epsilon})",
        "r_new = r + g**2",
    ),
    RMSprop: optimizer(
        "explanations.update_rmsprop",
        f"g / (sqrt(r_new) + {RMSprop.epsilon})",
        blended("r", "g**2", RMSprop.decay),
    ),
    AdaDelta: optimizer(
        "explanations.update_adadelta",
        f"g * sqrt(u + {AdaDelta.epsilon}) / sqrt(r_new + {AdaDelta.epsilon})",
        blended("r", "g**2", AdaDelta.decay),
        blended("u", "d**2", AdaDelta.decay),
    ),
    Adam: optimizer(
        "explanations.update_adam",
        f"m_hat / (sqrt(r_hat) + {Adam.epsilon})",
        blended("m", "g", Adam.beta1),
        blended("r", "g**2", Adam.beta2),
        f"m_hat = m_new / (1 - {Adam.beta1}**k)",
        f"r_hat = r_new / (1 - {Adam.beta2}**k)",
    ),
}

PENALTY = Topic("explanations.penalty", ["g = dW + penalty", "penalty = l1 * sign(w) + l2 * w"])
CLIPPING_FACTOR = ["clipping = longest / length", "length = sqrt(sum_k1(squares))"]
CLIPPING = Topic("explanations.clipping", ["g = clipping * dW", *CLIPPING_FACTOR])
CLIPPED_PENALTY = replace(
    PENALTY, formulas=["g = clipping * dW + penalty", *PENALTY.formulas[1:], *CLIPPING_FACTOR]
)
CUT_OFF = Topic("explanations.cut_off", ["w_new = w - lr * d", "d = g"], matrices="w − lr × d")
FROZEN = Topic("explanations.frozen", ["w_new = w"])

# A user's own layer or loss, whose rule f is whatever its code says.
OWN_RULE = "explanations.own_rule"
OWN_GRADIENT = "explanations.own_gradient"
UNKNOWN_LOSS: Explanation = {
    "forward": [Topic(OWN_RULE, ["y = f(s)", "L = f(s, t)"])],
    "backward": [Topic(OWN_GRADIENT, ["ds = f(s, t)"])],
}


def sentence_id(kind: type, part: str) -> str:
    """For a layer that has no row in the table. `part` is a result, such as y or dx."""
    key = f"layer_{kind.__name__.lower()}_{part}"
    return (
        f"explanations.{key}" if key in sentences("explanations") else "explanations.from_its_code"
    )


def indexed_formulas(layer: Layer) -> dict[str, str]:
    """By result, for a layer with a window. It stands at row r and column c, and has cells i, j."""
    if not isinstance(layer, Convolution | Pooling):
        return {}
    step = f"{layer.stride} * " if layer.stride > 1 else ""
    border = f" - {layer.pad}" if layer.pad else ""
    under = f"k, {step}r + i{border}, {step}c + j{border}"
    ahead = [f"{at} - {within}" + border.replace("-", "+") for at, within in ("ui", "vj")]
    over = ", ".join(f"({each}) / {layer.stride}" if step else each for each in ahead)
    if isinstance(layer, Pooling):
        return {"y": f"y[k, r, c] = max_ij(x[{under}])"}
    return {
        "y": f"y[f, r, c] = sum_kij(W[f, k, i, j] * x[{under}]) + b[f]",
        "dW": f"dW[f, k, i, j] = sum_nrc(x[n, {under}] * dy[n, f, r, c])",
        "db": "db[f] = sum_nrc(dy[n, f, r, c])",
        "dx": f"dx[k, u, v] = sum_fij(W[f, k, i, j] * dy[f, {over}])",
    }


def by_cell(layer: Layer, predicting: bool) -> Explanation:
    """Sentences for a layer whose every cell has a working of its own, which the tape gives."""
    indexed = indexed_formulas(layer)

    def topic(result: str, part: str) -> Topic:
        sentence = sentence_id(type(layer), part)
        return Topic(sentence, [f"{result} = f(x)"], indexed=indexed.get(result, ""))

    gradients = [f"d{name}" for name in (*layer.param_names, "x")]
    return {
        "forward": [topic("y", "prediction" if predicting and layer.running else "y")],
        "backward": [topic(each, each) for each in gradients],
    }


def unknown(params: Sequence[str]) -> Explanation:
    gradients = [Topic(OWN_GRADIENT, [f"d{each} = f(x, dy)"]) for each in (*params, "x")]
    return {"forward": [Topic(OWN_RULE, ["y = f(x)"])], "backward": gradients}
