"""What each layer, loss and optimiser does, as sentences and formulas for one number.

A formula is written in Python's syntax. The page typesets it, and prints it again with a sample's
numbers; the tests evaluate it and compare it with the class that it describes.

    x, y, dx, dy    a layer's input and output, and the gradient of L with respect to each
    W, b, dW, db    its parameters and their gradients
    slope, mask     dy/dx, for a layer that treats each value alone
    s, t, l, L, N   scores, targets, one sample's loss, the mean loss and the batch size
    top             the sample's largest score
    w, g, d, lr, k  a parameter, its gradient, its direction, the rate and the update's number
    v, v_new        anything that an optimiser remembers, before and after
    sum_i, sum_j    sums over a layer's inputs and outputs; sum_n is over the samples
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from .activations import ELU, GELU, LeakyReLU, Linear, ReLU, Sigmoid, SiLU, Sin, Softplus, Tanh
from .layers import Affine, Dropout, MatMul
from .losses import SigmoidSquaredError, SigmoidWithLoss, SoftmaxWithLoss, SquaredError
from .optimizers import SGD, AdaDelta, AdaGrad, Adam, Momentum, Nesterov, RMSprop


@dataclass(frozen=True)
class Topic:
    """One thing that a stage works out: the left side of the first of `formulas`.

    `details` define the terms that the formulas use. `safe` holds equal forms for when a formula
    would overflow. `matrices` is the first formula's right side for a whole batch.
    """

    sentence: str
    formulas: Sequence[str]
    details: Sequence[str] = ()
    safe: Sequence[str] = ()
    matrices: str = ""
    curve: bool = False


Explanation: TypeAlias = dict[str, list[Topic]]
"""The topics of each phase."""

WEIGHT_GRADIENT = Topic(
    "A weight's gradient is what went in times the gradient that came back, added up over the "
    "batch.",
    ["dW = sum_n(x * dy)"],
    matrices="xᵀ · dy",
)
BIAS_GRADIENT = Topic(
    "The same bias was added to every sample, so its gradient is the sum of all of theirs.",
    ["db = sum_n(dy)"],
    matrices="Σ dy",
)
INPUT_GRADIENT = Topic(
    "An input fed every neuron, so it collects all their gradients, each times the weight between.",
    ["dx = sum_j(dy * W)"],
    matrices="dy · Wᵀ",
)


def activation(
    y: str, slope: str, does: str, passes: str, where: Sequence[str] = (), safe: Sequence[str] = ()
) -> Explanation:
    forward = Topic(does, [f"y = {y}"], where, safe, curve=True)
    sentence = f"The gradient is multiplied by the curve's slope, {passes}."
    formulas = ["dx = dy * slope", f"slope = {slope}"]
    backward = Topic(sentence, formulas, where, safe, matrices="dy ⊙ slope", curve=True)
    return {"forward": [forward], "backward": [backward]}


def loss(
    y: str, each: str, ds: str, does: str, safe: Sequence[str] = (), times: str = ""
) -> Explanation:
    sentence = f"The gradient is prediction minus target{times}, over N because L is a mean of N."
    forward = Topic(does, [f"y = {y}", f"l = {each}", "L = sum_n(l) / N"], safe=safe)
    return {"forward": [forward], "backward": [Topic(sentence, [f"ds = {ds}"])]}


def optimizer(does: str, d: str, *details: str) -> Explanation:
    formulas = ["w_new = w - lr * d", f"d = {d}"]
    return {"update": [Topic(does, formulas, details, matrices="w − lr × d")]}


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
                "Each neuron multiplies every input by a weight, adds them up, and adds its bias.",
                ["y = sum_i(x * W) + b"],
                matrices="x · W + b",
            )
        ],
        "backward": [WEIGHT_GRADIENT, BIAS_GRADIENT, INPUT_GRADIENT],
    },
    MatMul: {
        "forward": [
            Topic(
                "Each neuron multiplies every input by a weight, and adds them up.",
                ["y = sum_i(x * W)"],
                matrices="x · W",
            )
        ],
        "backward": [WEIGHT_GRADIENT, INPUT_GRADIENT],
    },
    Dropout: {
        "forward": [
            Topic(
                "A random mask silences some values in training, and scales up the rest to keep "
                "the mean.",
                ["y = x * mask"],
                matrices="x ⊙ mask",
            )
        ],
        "backward": [
            Topic(
                "The gradient meets the same mask: a value that was silenced gets none.",
                ["dx = dy * mask"],
                matrices="dy ⊙ mask",
            )
        ],
    },
    Sigmoid: activation(
        "1 / (1 + exp(-x))",
        "(1 - y) * y",
        "The sigmoid squeezes each value to between 0 and 1, which lets the network bend.",
        "which is at most 0.25, and near 0 where it is flat",
        safe=["y = exp(x) / (1 + exp(x))"],
    ),
    Tanh: activation(
        "tanh(x)",
        "1 - y**2",
        "Tanh squeezes each value to between −1 and 1, which lets the network bend.",
        "which is at most 1, and near 0 where it is flat",
    ),
    ReLU: activation(
        "max(x, 0)",
        "1 if x > 0 else 0",
        "ReLU keeps a positive value and turns a negative one into 0.",
        "so it passes whole where the input was positive, and stops elsewhere",
    ),
    LeakyReLU: activation(
        "x if x > 0 else 0.01 * x",
        "1 if x > 0 else 0.01",
        "Leaky ReLU keeps a positive value and shrinks a negative one to a hundredth.",
        "so a hundredth of it passes even where the input was negative",
    ),
    ELU: activation(
        "x if x > 0 else exp(x) - 1",
        "1 if x > 0 else exp(x)",
        "ELU keeps a positive value and eases a negative one toward −1.",
        "which is 1 for a positive input and fades for a negative one",
    ),
    GELU: activation(
        "x * (1 + tanh(u)) / 2",
        "(1 + tanh(u) + x * (1 - tanh(u)**2) * q) / 2",
        "GELU is a smooth ReLU: it lets through more of a value the larger that value is.",
        "which goes smoothly from about 0 to about 1",
        where=[
            f"u = sqrt(2 / pi) * (x + {GELU.CUBIC} * x**3)",
            f"q = sqrt(2 / pi) * (1 + 3 * {GELU.CUBIC} * x**2)",
        ],
    ),
    SiLU: activation(
        "x / (1 + exp(-x))",
        "y + (1 - y) / (1 + exp(-x))",
        "SiLU multiplies each value by its own sigmoid, which makes a smooth ReLU.",
        "which goes smoothly from about 0 to about 1",
        safe=["y = x * exp(x) / (1 + exp(x))", "slope = y + (1 - y) * exp(x) / (1 + exp(x))"],
    ),
    Softplus: activation(
        "ln(1 + exp(x))",
        "1 / (1 + exp(-x))",
        "Softplus is a ReLU with its corner rounded off, so it is always above 0.",
        "which is the sigmoid of the input",
        safe=["y = x + ln(1 + exp(-x))", "slope = exp(x) / (1 + exp(x))"],
    ),
    Sin: activation(
        "sin(x)",
        "cos(x)",
        "The sine, in radians, folds each value into a wave between −1 and 1.",
        "which swings between −1 and 1",
    ),
    Linear: activation(
        "x",
        "1",
        "Each value passes unchanged, so this layer can't help the network to bend.",
        "which is always 1",
    ),
    SoftmaxWithLoss: loss(
        "exp(s) / sum_j(exp(s))",
        "-sum_j(t * ln(y))",
        "(y - t) / N",
        "Softmax turns scores into probabilities, and the loss is small when the true class gets "
        "a high one.",
        safe=[
            "y = exp(s - top) / sum_j(exp(s - top))",
            "l = ln(sum_j(exp(s - top))) + sum_j(t * (top - s))",
        ],
    ),
    SigmoidWithLoss: loss(
        LOGISTIC,
        "-sum_j(t * ln(y) + (1 - t) * ln(1 - y))",
        "(y - t) / N",
        "Each score becomes its own probability, and the loss is small when each is near its "
        "target.",
        safe=[SAFE_LOGISTIC, "l = sum_j(max(s, 0) - t * s + ln(1 + exp(-abs(s))))"],
    ),
    SquaredError: loss(
        "s",
        HALF_SQUARES,
        "(y - t) / N",
        "The scores are the prediction, and the loss is half the squared distance to the target.",
    ),
    SigmoidSquaredError: loss(
        LOGISTIC,
        HALF_SQUARES,
        "(y - t) * (1 - y) * y / N",
        "Each score goes through a sigmoid, and the loss is half the squared distance to the "
        "target.",
        safe=[SAFE_LOGISTIC],
        times=", times the sigmoid's slope",
    ),
    SGD: {
        "update": [
            Topic(
                "Every weight and bias moves against its gradient, scaled by the learning rate η.",
                ["w_new = w - lr * g"],
                matrices="w − lr × g",
            )
        ]
    },
    Momentum: optimizer(
        "Each parameter follows a velocity v, which remembers earlier gradients.", "v_new", VELOCITY
    ),
    Nesterov: optimizer(
        "Each parameter follows its gradient plus the velocity v that it is about to have.",
        f"g + {Nesterov.momentum} * v_new",
        VELOCITY,
    ),
    AdaGrad: optimizer(
        "Each parameter slows down as r, the sum of its squared gradients, grows.",
        f"g / (sqrt(r_new) + {AdaGrad.epsilon})",
        "r_new = r + g**2",
    ),
    RMSprop: optimizer(
        "Each gradient is divided by its recent size, so all parameters move at a like pace.",
        f"g / (sqrt(r_new) + {RMSprop.epsilon})",
        blended("r", "g**2", RMSprop.decay),
    ),
    AdaDelta: optimizer(
        "Each gradient is scaled by the size of recent moves, u, over that of recent gradients, r.",
        f"g * sqrt(u + {AdaDelta.epsilon}) / sqrt(r_new + {AdaDelta.epsilon})",
        blended("r", "g**2", AdaDelta.decay),
        blended("u", "d**2", AdaDelta.decay),
    ),
    Adam: optimizer(
        "Each parameter follows its average gradient, m, over the root of its average square, r.",
        f"m_hat / (sqrt(r_hat) + {Adam.epsilon})",
        blended("m", "g", Adam.beta1),
        blended("r", "g**2", Adam.beta2),
        f"m_hat = m_new / (1 - {Adam.beta1}**k)",
        f"r_hat = r_new / (1 - {Adam.beta2}**k)",
    ),
}

PENALTY = Topic(
    "The penalty pulls each weight toward 0, as a term of its own.",
    ["g = dW + penalty", "penalty = l1 * sign(w) + l2 * w"],
)
CUT_OFF = Topic(
    "The optimiser reads d where it expects the gradient, and a layer has put its own elsewhere.",
    ["w_new = w - lr * d", "d = g"],
    matrices="w − lr × d",
)
FROZEN = Topic("This parameter is frozen, so the update leaves it alone.", ["w_new = w"])

# A user's own layer or loss, whose rule f is whatever its code says.
OWN_RULE = "The rule f is this layer's own code, which the Code tab shows as it ran."
OWN_GRADIENT = "This gradient is what the layer's own code gave, and the Check tab tests it."
UNKNOWN: Explanation = {
    "forward": [Topic(OWN_RULE, ["y = f(x)"])],
    "backward": [Topic(OWN_GRADIENT, [f"{each} = f(x, dy)"]) for each in ("dW", "db", "dx")],
}
UNKNOWN_LOSS: Explanation = {
    "forward": [Topic(OWN_RULE, ["y = f(s)", "L = f(s, t)"])],
    "backward": [Topic(OWN_GRADIENT, ["ds = f(s, t)"])],
}

# Names in nncore's code that the book spells another way.
SPELLINGS = {
    "dot": "dot(a, b) is the book's np.dot(a, b).",
    "mT": "W.mT is the book's W.T, in a form that also suits a stack of networks.",
    "dot_transposed": "dot_transposed(x, dout) is the book's np.dot(x.T, dout).",
    "batch_sum": "batch_sum(dout) is the book's np.sum(dout, axis=0).",
    "fill_grads": "fill_grads is the half of the book's backward that writes dW and db.",
    "ONE": "ONE is 1.0, kept as an array because NumPy is quicker with it.",
    "HALF": "HALF is 0.5, kept as an array because NumPy is quicker with it.",
    "ZERO": "ZERO is 0.0, kept as an array because NumPy is quicker with it.",
    "sigmoid": "sigmoid(x) is the book's 1 / (1 + np.exp(-x)), in a form that can't overflow.",
    "softplus": "softplus(x) is np.log(1 + np.exp(x)), in a form that can't overflow.",
    "log_softmax": "log_softmax(s) is the book's np.log(y), exact even where y rounds to 0.",
    "over_outputs": "over_outputs(terms) is np.sum(terms, axis=1).",
    "over_batch": "Multiplying by over_batch(dout, N) is the book's * dout / batch_size.",
    "target_rows": "target_rows turns class numbers into the book's one-hot rows.",
    "direction": "The book's SGD is params[i] -= lr * grads[i]. Here param is every parameter in "
    "one array, and only the direction differs between optimisers.",
    "blend": "blend(a, value, decay) is a = decay * a + (1 - decay) * value, in place.",
}
