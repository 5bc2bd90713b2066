import sys

import pytest

from backprop_lab.cli.timeout import within
from backprop_lab.errors import Refusal
from backprop_lab.user_code.loader import Loader, text_of
from tests.own.files import write


@pytest.fixture
def load(tmp_path):
    """`load(source, "x")` gives the file's variables, once those named have been made."""
    loaders = []

    def run(source, *names, file="net.py", seconds=20):
        loaders.append(Loader(write(tmp_path, source, file), seconds, within))
        return vars(loaders[-1].load(lambda _: set(names))) | {"loader": loaders[-1]}

    yield run
    for loader in reversed(loaders):
        loader.unload()


def test_a_loop_that_builds_the_data_runs_and_one_that_trains_does_not(load):
    source = """
x = []
for i in range(3):
    x.append(i)
def epoch():
    model.backward()
for i in range(3):
    x = x[::-1]
    epoch()
x.clear()
"""
    assert load(source, "x")["x"] == [0, 1, 2]


def test_a_model_under_the_main_guard_is_found_with_the_constants_it_needs(load):
    source = "K = 2\ndef make(): return 3 * K\nif __name__ == '__main__':\n  m = make()\n  1 / 0"
    assert load(source, "m")["m"] == 6


def test_a_sibling_is_loaded_without_its_own_training_or_plots(load, tmp_path):
    sibling = "import pylab\nHALF = 0.5\nwhile HALF:\n    net.backward()\npylab.show()"
    write(tmp_path, sibling, "common/numbers_i_like.py")
    source = "import sys\nsys.path.append('..')\nfrom common.numbers_i_like import *\nx = HALF"
    assert load(source, "x", file="ch01/net.py")["x"] == 0.5


def test_a_relative_import_finds_a_sibling(load, tmp_path):
    write(tmp_path, "K = 7", "sizes.py")
    assert load("from .sizes import K")["K"] == 7


def test_a_syntax_error_in_a_sibling_is_reported_at_its_own_line(load, tmp_path):
    write(tmp_path, "a = 1\nb = = 2", "broken.py")
    with pytest.raises(Refusal, match=r"broken\.py, line 2: syntax error"):
        load("import broken")


@pytest.mark.parametrize(
    ("statement", "failure"),
    [
        ("x = 1\nwhile x: x += 1", "line 2 was stopped"),
        ("x = input()", "line 1 raises EOFError"),
        ("import sys; x = sys.exit()", "line 1 raises SystemExit"),
    ],
)
def test_a_statement_that_fails_or_never_ends_is_noted_and_passed(load, statement, failure):
    values = load(f"{statement}\ny = 2", "x", "y", seconds=1)
    assert values["y"] == 2
    assert failure in values["loader"].failures["x"]


def test_dataclasses_postponed_annotations_and_argparse_work(load):
    source = """
from __future__ import annotations
import argparse, dataclasses
@dataclasses.dataclass
class Size:
    n: NotDefined = 3
parser = argparse.ArgumentParser()
parser.add_argument("--n", default=4)
x = Size(parser.parse_args().n).n
"""
    assert load(source, "x")["x"] == 4


def test_the_plotting_stand_in_is_gone_after_unloading(load):
    load("import matplotlib.pyplot as plt")["loader"].unload()
    assert "matplotlib" not in sys.modules


def test_a_file_imports_the_package_that_it_is_in(load, tmp_path):
    write(tmp_path, "K = 7", "kit/sizes.py")
    assert load("from kit.sizes import K", file="kit/layers.py")["K"] == 7


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
def test_a_file_is_read_however_its_editor_saved_it(load, tmp_path, encoding):
    words = "全连接层的反向传播需要计算权重和偏置的梯度"
    (tmp_path / "saved.py").write_bytes(f"# {words}\r\nNOTE = '{words}'\r\n".encode(encoding))
    assert load("from saved import NOTE")["NOTE"] == words


def test_a_plus_before_a_word_is_not_taken_for_utf7(tmp_path):
    source = "plan = TV+Internet\n"
    assert text_of(write(tmp_path, source)) == source
