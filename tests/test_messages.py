"""The catalogue and the code agree, and no sentence is left in the code."""

import ast
import json
import re
from pathlib import Path

import pytest

from nncore.messages import (
    CATALOGUES,
    PLACEHOLDER,
    listed,
    page_sentences,
    paragraph,
    say,
    speaking,
)

ROOT = Path(__file__).parents[1]
TREES = {
    path: ast.parse(path.read_bytes())
    for top in ("app", "nncore")
    for path in sorted((ROOT / top).rglob("*.py"))
}
SCRIPTS = "".join(path.read_text("utf-8") for path in ROOT.glob("static/**/*.js"))
PYTHON = "".join(path.read_text("utf-8") for path in [*TREES, *ROOT.glob("templates/*.html")])
PYTHONS = {
    f"{path.stem}.{key}": sentence
    for path in CATALOGUES.glob("en/*.json")
    for key, sentence in json.loads(path.read_bytes()).items()
}
SIDES = {"page": (SCRIPTS, page_sentences()), "python": (PYTHON, PYTHONS)}
SENTENCE = re.compile(r"\b[A-Z][a-z']+ [a-z]|[a-z]{2} [a-z]+[.?!]$")


def ids_of(catalogue):
    return {re.sub("_(one|other)$", "", key) for key in catalogue} | set(catalogue)


def written_ids(source, catalogue):
    """Patterns for the strings that begin with an area's name. A template matches many ids."""
    areas = "|".join({key.partition(".")[0] for key in catalogue})
    found = re.findall(rf"""["'`]((?:{areas})\.(?:\w|\$?\{{[^{{}}]*\}})+)["'`]""", source)
    return {re.sub(r"\$?\{[^{}]*\}", r"\\w+", text.replace(".", r"\.", 1)) for text in found}


@pytest.mark.parametrize("side", SIDES)
def test_every_id_that_is_said_has_an_entry(side):
    source, catalogue = SIDES[side]
    said = re.findall(r"""\bsay(?:InParts)?\(\s*["']([\w.]+)["']""", source)
    assert len(said) > 100
    assert set(said) - ids_of(catalogue) == set()


@pytest.mark.parametrize("side", SIDES)
def test_every_entry_is_said_somewhere(side):
    source, catalogue = SIDES[side]
    used = re.compile(f"(?:{'|'.join(written_ids(source, catalogue))})(?:_one|_other)?")
    assert [key for key in catalogue if not used.fullmatch(key)] == []


def test_python_gives_each_sentence_the_values_that_it_needs():
    lacking = []
    for path, tree in TREES.items():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            given = {keyword.arg for keyword in call.keywords}
            if ast.unparse(call.func) != "say" or None in given:
                continue
            key = getattr(call.args[0], "value", "")
            sentence = PYTHONS.get(key) or PYTHONS.get(f"{key}_other", "")
            if {name for name, _ in PLACEHOLDER.findall(sentence)} - given:
                lacking.append((path.name, key))
    assert lacking == []


def for_programmers(node):
    """Docstrings, assertions, and what --help and the manual's table of limits are made from."""
    if isinstance(node, ast.Call):
        return re.fullmatch(r"typer\.[A-Z]\w+|option|limit|fixed", ast.unparse(node.func))
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return docstring or isinstance(node, ast.Assert)


def texts_in(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not for_programmers(node):
        for child in ast.iter_child_nodes(node):
            yield from texts_in(child)


def test_no_sentence_is_written_in_python():
    found = [
        (path.name, text)
        for path, tree in TREES.items()
        for text in texts_in(tree)
        if SENTENCE.search(text)
    ]
    assert found == []


def test_a_value_stays_text_and_a_count_is_grouped():
    assert say("stages.through_forward", layer="{{layer}} \\1") == "Forward through {{layer}} \\1"
    assert "250,000 parameters" in say("advice.narrowed", width=5, limit=250_000)


def test_sentences_are_spaced_in_english_and_not_in_chinese():
    assert paragraph("One.", None, "", "Two.") == "One. Two."
    assert paragraph("一。", "二。") == "一。二。"


def test_a_list_has_the_languages_comma_and_dots_for_what_is_left_out():
    assert listed([1, 2], 2) == "1, 2"
    with speaking("zh"):
        assert listed(["甲", "乙", "丙"], 2) == "甲、乙、…"
