import re
from pathlib import Path

import numpy as np
import pytest

from backprop_lab.jobs import finish
from backprop_lab.lessons import rehearse
from backprop_lab.lessons.figures import figures_of
from backprop_lab.lessons.library import Library, load
from backprop_lab.lessons.plan import run_after
from tests import reference

FOLDER = Path(__file__).parents[2] / "templates" / "lessons"
FILES = sorted(FOLDER.glob("*.toml"))
every_lesson = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)


def facts_after(name, step):
    planned = load(FOLDER / f"{name}.toml").steps[step - 1]
    return finish(figures_of(finish(run_after(planned.run_plan, planned.goal.update))))


def test_the_lessons_are_listed_by_their_numbers():
    numbers = [int(name.partition("-")[0]) for name in Library(FOLDER).files]
    assert numbers == sorted(numbers)
    assert len(numbers) == len(FILES)


@every_lesson
def test_every_claim_holds_and_every_question_has_one_answer(path):
    assert rehearse(path) == []


@every_lesson
def test_every_step_asks_something_and_claims_something(path):
    assert all(planned.step.question and planned.step.claim for planned in load(path).steps)


@every_lesson
def test_no_figure_is_typed_into_the_text(path):
    for step in (planned.step for planned in load(path).steps):
        texts = [step.title, step.text, step.question, step.hint, step.why, *step.choices]
        for text in [*texts, *(claim.says for claim in step.claim)]:
            # Single digits are left to names and formulas, such as W1 and 1 − y.
            assert not re.search(r"\d[.,]?\d|\d%", re.sub(r"{{.*?}}", "", text, flags=re.S))


@pytest.mark.parametrize("step", [1, 2])
def test_a_network_that_gives_fifty_fifty_on_xor_gets_half_right(step):
    assert facts_after("7-xor", step)["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("guesses", "marks"),
    [
        ([0.0822, 0.0827, -0.0226, -0.0227], ["right"] * 4),
        ([0.082, 0.083, 0.0226, -0.0228], ["right", "right", "sign", "right"]),
        ([0.0827, 0.0822, -0.0227, -0.0226], ["wrong"] * 4),
    ],
    ids=["three digits", "rounded on the way", "swapped"],
)
def test_one_neurons_gradient_does_not_pass_for_the_others(api, guesses, marks):
    step = {"lesson": "3-by-hand", "step": 2}
    run = api("lessons/open", **step)["run"]
    assert api("lessons/check", **step, run=run, guesses=guesses)["marks"] == marks


def test_the_forward_lesson_gives_the_numbers_printed_in_the_article():
    batch = facts_after("1-forward", 5)["batch"]
    assert batch["h"][0] == pytest.approx([0.54643252, -0.77875978, -0.60338164, -0.97912699])
    assert batch["a"][9] == pytest.approx([0.83793645, 0.59746609, 0.25772497, 0.52749304])


def test_the_lesson_by_hand_gives_mazurs_numbers():
    first = facts_after("3-by-hand", 6)
    assert first["y"] == pytest.approx([0.75136507, 0.772928465])
    assert first["loss"] == pytest.approx(0.298371109)
    assert first["after"]["W1"][0] == pytest.approx([0.149780716, 0.24975114])
    assert first["after"]["W2"][1] == pytest.approx([0.408666186, 0.561370121])
    assert first["after"]["loss"] == pytest.approx(0.291027774)
    assert facts_after("3-by-hand", 7)["loss"] == pytest.approx(0.0000351019, rel=1e-5)


def test_a_cut_link_leaves_the_layer_a_true_gradient_and_the_model_none():
    facts = facts_after("4-in-place", 2)
    params = {name: facts[name] for name in ("W1", "b1", "W2", "b2")}
    x, t = (np.array(facts["batch"][name]) for name in "xt")

    def loss(W1):
        scores = reference.through(reference.layers(params | {"W1": W1}, "sigmoid"), x)
        return reference.loss("softmax_cross_entropy", scores, t)

    assert np.allclose(facts["grad"]["W1"], reference.gradient(loss, np.array(facts["W1"])))
    assert not np.any(facts["model_grad"]["W1"])
    assert facts["model_grad"]["b1"] == facts["grad"]["b1"]
