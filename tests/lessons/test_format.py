import re
from pathlib import Path

import pytest

from backprop_lab.lessons import rehearse
from backprop_lab.lessons.expressions import as_html, written
from backprop_lab.lessons.steps import mark

BEGINNING = 'title = "Mine"\n[[step]]\ntitle = "First"\n[[step]]\ntitle = "Second"\n'
CLAIM = '[[step.claim]]\nsays = "So."\ncheck = '

MISTAKES = {
    "text = 'open": ["isn't valid TOML"],
    "text = no\nwhy = 'x'": ["line 6"],
    "txt = 'a'": ["step 2", "no key 'txt'", "text"],
    "to_update = 'many'": ["step 2, to_update", "integer"],
    "to_update = 1000000": ["step 2, to_update", "100000"],
    "to_update = 9\n[[step]]\ntitle = 'Third'\nto_update = 5": ["step 3", "already at update 9"],
    "[[step]]\ntext = 'a'": ["step 3, title", "missing"],
    "text = '{{ loss'": ["step 2, text", "end of"],
    "text = '{{ los }}'": ["step 2, text", "'los' is undefined"],
    "why = '{{ h[9] }}'": ["step 2, why", "no element 9"],
    "why = '{{ 1 / updates }}'": ["step 2, why", "division by zero"],
    "why = '{{ 9 ** (9 ** 9) }}'": ["step 2, why", "can't be worked out"],
    "why = '{{ W1 | size }}'": ["step 2, why", "No filter named 'size'"],
    "why = '{{ size.__globals__ }}'": ["step 2, why", "unsafe"],
    "why = \"{% include 'other.toml' %}\"": ["step 2, why", "can't be worked out"],
    "setup.net.hiden = [3]": ["step 2", "no key 'hiden'"],
    "setup.net.hidden = [512, 512]": ["step 2", "parameters"],
    "change.net.hidden = [3]": ["step 2", "can't change during a run"],
    "weights.W1 = [[1]]": ["step 2", "W1", "(2, 4)"],
    "weights.W9 = [[1]]": ["step 2", "W1, b1, W2, b2"],
    "to_stage = 'Sigmoid'": ["step 2", "Forward through Sigmoid"],
    "from_stage = 'Update'\nto_stage = 'Batch'": ["step 2", "comes before"],
    "pick = 'h.4'": ["step 2", "like h.0"],
    "pick = 'W1.5.0'": ["step 2", "no parameter 'W1.5.0'"],
    "name = 'loss'": ["step 2", "already has a meaning"],
    "question = 'What?'": ["step 2", "choices or numbers"],
    "question = 'What?'\nnumbers.h = 'h'": ["step 2, numbers", "isn't one number"],
    "question = 'What?'\nchoices = { A = 'true', B = 'true' }": ["step 2, choices", "2 of them"],
    f"{CLAIM}'loss'": ["step 2, claim 1", "isn't true or false"],
    f"{CLAIM}'los'": ["step 2, claim 1", "'los' is undefined"],
    f"{CLAIM}'loss <'": ["step 2, claim 1, check"],
    f"{CLAIM}'loss > 0'\n{CLAIM}'loss < 0'": ["step 2, claim 2", "false in the run"],
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_with_its_file_and_place(tmp_path, mistake):
    path = tmp_path / "mine.toml"
    path.write_text(BEGINNING + mistake, encoding="utf-8")
    (problem,) = rehearse(path)
    assert problem.startswith("mine.toml")
    assert all(words in problem for words in MISTAKES[mistake]), problem


def test_a_byte_order_mark_is_read_and_utf16_is_refused(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(BEGINNING, encoding="utf-8-sig")
    assert rehearse(path) == []
    path.write_text(BEGINNING, encoding="utf-16")
    assert rehearse(path) == ["mine.toml: It isn't UTF-8 text. Save it as UTF-8."]


def test_a_step_that_overflows_is_judged_on_its_last_finite_run(tmp_path):
    path = tmp_path / "mine.toml"
    steps = f"setup.train.l2 = 3\nto_update = 5000\n{CLAIM}'0 < updates < 5000 and loss > 1e9'"
    path.write_text(BEGINNING + steps, encoding="utf-8")
    assert rehearse(path) == []


def test_the_example_in_the_manual_is_a_good_lesson(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    path = tmp_path / "example.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1], encoding="utf-8")
    assert rehearse(path) == []


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "{{ '<img src=x onerror=alert(1)>' | safe }}",
        "[here](javascript:alert(1))",
        "```<b>\n<b>\n```",
    ],
)
def test_markup_in_a_lesson_stays_text(text):
    assert set(re.findall(r"<(\w+)", as_html(text, {}))) <= {"p", "pre", "code"}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.54643252, "0.5464"),
        (-2.0, "−2"),
        (-0.0, "0"),
        (3.51019e-5, "3.51e−5"),
        (16255.4, "16,255"),
        (10000, "10,000"),
        ([1.5, -1], "(1.5, −1)"),
    ],
)
def test_numbers_are_written_to_four_digits(value, text):
    assert written(value) == text


@pytest.mark.parametrize(
    ("guess", "within", "verdict"),
    [(0.036, None, "right"), (0.04, None, "wrong"), (-0.0364, None, "sign"), (0.04, 0.01, "right")],
)
def test_a_typed_number_may_be_rounded_but_not_wrong(guess, within, verdict):
    assert mark(guess, 0.03635, within, [0.03635]) == verdict
