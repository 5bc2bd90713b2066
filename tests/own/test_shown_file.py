"""Whatever a shown file does, the server goes on, says why, and runs it again when it is saved."""

import re
from pathlib import Path

import pytest

from backprop_lab.cli.shown_file import open_file
from backprop_lab.errors import Refusal
from backprop_lab.jobs import advance, finish
from backprop_lab.operations import OPERATIONS
from backprop_lab.operations.operation import Host
from tests.graph.test_programs import MODEL, TEXTS, XOR
from tests.own.files import write

DISASTERS = {
    "__import__('ctypes').string_at(0)": "Segmentation fault",
    "bytearray(10 * 2**30)": "memory|too much",
}


def job(code, name, **request):
    operation = OPERATIONS[name]
    host = Host(user_source=code.model, program=code.program)
    return operation.perform(operation.request.read(request), host)


def listing(code):
    return finish(job(code, "program"))["listing"]


@pytest.mark.parametrize(
    ("text", "has_model", "has_program"),
    [(XOR, False, True), (MODEL, True, False), (TEXTS["attention"], False, True)],
    ids=["a script", "a model", "a model with no layers"],
)
def test_show_chooses_between_the_lab_and_the_lines(tmp_path, text, has_model, has_program):
    (tmp_path / "mine.py").write_text(text)
    code = open_file(tmp_path / "mine.py")
    assert (bool(code.model), bool(code.program)) == (has_model, has_program)


def test_a_file_with_neither_is_refused(tmp_path):
    (tmp_path / "mine.py").write_text("x = 1")
    with pytest.raises(Refusal, match="no NumPy array was updated"):
        open_file(tmp_path / "mine.py")


def test_a_program_that_crashes_or_eats_memory_says_so_and_a_save_runs_it_again(tmp_path):
    code = open_file(write(tmp_path, "import os; os._exit(3)"))
    assert "ended Python" in listing(code)["summary"]
    for statement, words in DISASTERS.items():
        write(tmp_path, XOR.replace("    loss = ", f"    {statement}\n    loss = "))
        assert re.search(words, listing(code)["summary"])
    write(tmp_path, XOR)
    culprit = listing(code)["culprit"]
    assert finish(job(code, "program/step", step=culprit))["step"] == culprit


def test_an_endless_program_holds_nothing_up_and_a_save_cuts_it_short(tmp_path):
    code, here = open_file(write(tmp_path, XOR)), Path.cwd()
    write(tmp_path, "sum(range(10**18))")
    asking = job(code, "program")
    for _ in range(3):
        advance(asking)()
        assert Path.cwd() == here
    write(tmp_path, XOR)
    assert finish(asking)["listing"]["verdict"] == "wrong"


def test_a_model_outlasts_a_save_that_crashes_and_follows_the_file_that_it_imports(tmp_path):
    code = open_file(write(tmp_path, MODEL))
    write(tmp_path, "import ctypes; end = ctypes.string_at(0)", "helper.py")
    write(tmp_path, "import helper\n" + MODEL)
    assert "Segmentation fault" in finish(job(code, "own"))["error"]
    assert finish(job(code, "start", spec={"data": {"name": "own"}}))["run"].params
    write(tmp_path, "", "helper.py")
    assert finish(job(code, "own"))["error"] == ""
    code.model.loader.unload()
