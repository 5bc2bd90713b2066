"""The table's formulas, evaluated as the page receives them, against the classes they describe."""

import operator

import numpy as np
import pytest

from backprop_lab.inspect.formulas import equation, topic_reply
from nncore import ACTIVATIONS, LOSSES, OPTIMIZERS, SGD, Affine, Dropout, MatMul, Network, Trainer
from nncore.explanations import EXPLANATIONS, PENALTY, activation

# Every array is laid out (sample, input, output), with 1 for an axis that it lacks.
OPERATIONS = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"**": operator.pow, "neg": operator.neg, "ln": np.log, "max": np.maximum, "min": np.minimum},
    **{name: getattr(np, name) for name in ["exp", "sqrt", "tanh", "sin", "cos", "abs", "sign"]},
    "if": lambda then, tested, otherwise: np.where(tested > 0, then, otherwise),
    "sum_n": lambda terms: terms.sum(axis=0, keepdims=True),
    "sum_i": lambda terms: terms.sum(axis=1, keepdims=True),
    "sum_j": lambda terms: terms.sum(axis=2, keepdims=True),
}
rng = np.random.default_rng(0)


def evaluate(tree, values, definitions):
    if isinstance(tree, str):
        return values[tree] if tree in values else evaluate(definitions[tree], values, definitions)
    if isinstance(tree, list):
        return OPERATIONS[tree[0]](*(evaluate(each, values, definitions) for each in tree[1:]))
    return tree


def confirm(topics, values):
    """Every formula whose left side is in `values` gives that value. Returns those left sides."""
    confirmed = set()
    for topic in topics:
        equations = [
            equation(each) for each in (*topic.steps, *topic.formulas, *topic.details, *topic.safe)
        ]
        definitions = {each["target"]: each["tree"] for each in equations}
        for each in (each for each in equations if each["target"] in values):
            expected = values[each["target"]]
            got = evaluate(each["tree"], values | {"pi": np.pi}, definitions)
            np.testing.assert_allclose(np.broadcast_to(got, np.shape(expected)), expected, 1e-9)
            confirmed.add(each["target"])
    return confirmed


def topics_of(kind):
    return [topic for topics in EXPLANATIONS[kind].values() for topic in topics]


@pytest.mark.parametrize(
    "kind", [Affine, MatMul, Dropout, *ACTIVATIONS.values(), *LOSSES.values(), *OPTIMIZERS.values()]
)
def test_every_layer_loss_and_optimiser_has_one_sentence_for_each_topic(kind):
    phases = {"update"} if kind in OPTIMIZERS.values() else {"forward", "backward"}
    assert set(EXPLANATIONS[kind]) == phases
    for topic in topics_of(kind):
        assert topic.sentence.endswith(".")
        assert ". " not in topic.sentence


@pytest.mark.parametrize("kind", ACTIVATIONS.values())
def test_an_activations_formulas_give_what_its_layer_gives(kind):
    layer, x, dy = kind(), np.array([[-3.0, -0.4, 0.0, 0.7, 2.5]]), rng.normal(size=(1, 5))
    values = {"x": x, "y": layer.forward(x), "dy": dy, "dx": layer.backward(dy)}
    values["slope"] = layer.backward(np.ones_like(x))
    assert confirm(topics_of(kind), values) == {"y", "dx", "slope"}


@pytest.mark.parametrize("kind", [Affine, MatMul])
def test_a_dense_layers_formulas_give_what_it_gives(kind):
    x, W, b, dy = (rng.normal(size=shape) for shape in [(5, 2), (2, 3), 3, (5, 3)])
    layer = Affine(W, b) if kind is Affine else MatMul(W)
    values = {"x": x[..., None], "W": W[None], "b": b, "dy": dy[:, None]}
    values |= {"y": layer.forward(x)[:, None], "dx": layer.backward(dy)[..., None]}
    grads = {
        name: grad.reshape(1, -1, 3) for name, grad in zip(["dW", "db"], layer.grads, strict=False)
    }
    assert confirm(topics_of(kind), values | grads) == {"y", "dx", *grads}


def test_dropouts_formulas_give_what_it_gives():
    layer, (x, dy) = Dropout(0.3, rng), rng.normal(size=(2, 5, 4))
    values = {"x": x, "y": layer.forward(x), "dy": dy, "dx": layer.backward(dy)}
    assert confirm(topics_of(Dropout), values | {"mask": layer.mask}) == {"y", "dx"}


@pytest.mark.parametrize("kind", LOSSES.values())
def test_a_losss_formulas_give_what_it_gives(kind):
    layer, s, t = kind(), rng.normal(size=(5, 3)), rng.dirichlet([1, 1, 1], size=5)
    values = {"L": np.full((1, 1, 1), layer.forward(s, t)), "N": 5}
    rows = {"s": s, "t": t, "y": layer.y, "ds": layer.backward(), "top": s.max(1, keepdims=True)}
    rows["l"] = layer.sample_losses(s, t)[:, None]
    values |= {name: each[:, None] for name, each in rows.items()}
    assert confirm(topics_of(kind), values) == {"y", "l", "L", "ds"}


@pytest.mark.parametrize("kind", OPTIMIZERS.values())
def test_an_optimisers_formulas_give_its_third_update(kind):
    optimizer, w, (*earlier, g) = kind(lr=0.1), rng.normal(size=4), rng.normal(size=(3, 4))
    for grad in earlier:
        optimizer.update([w], [grad])
    state = dict(zip(kind.slots, optimizer.memory.of(w)[0], strict=True))
    state["w"] = w
    values = {name: each.copy() for name, each in state.items()} | {"g": g, "lr": 0.1, "k": 3}
    optimizer.update([w], [g])
    after = {f"{name}_new": each for name, each in state.items()}
    assert confirm(topics_of(kind), values | after) == set(after)


def test_the_penaltys_formula_gives_what_the_trainer_adds():
    w = rng.normal(size=(2, 3))
    trainer = Trainer(Network([MatMul(w)]), SGD(), np.ones((1, 2)), [0], l1=0.2, l2=0.7)
    values = {"w": w.ravel(), "l1": 0.2, "l2": 0.7, "penalty": trainer.penalty_gradient()}
    assert confirm([PENALTY], values) == {"penalty"}


def test_a_formula_that_the_page_could_not_typeset_is_refused():
    with pytest.raises(ValueError, match=r"x\[0\]"):
        equation("y = x[0]")


def test_an_activation_may_be_explained_in_words_that_are_not_in_the_catalogue():
    explanation = activation("x / 2", "1 / 2", "It halves {{x}}.", "which is a half")
    assert [topic_reply(topic)["sentence"] for (topic,) in explanation.values()] == [
        "It halves {{x}}.",
        "The gradient is multiplied by the curve's slope, which is a half.",
    ]
