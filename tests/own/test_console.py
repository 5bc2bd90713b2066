"""Commands work on a console whose encoding lacks their symbols."""

import os
import subprocess
import sys

import pytest

from tests.own.files import edited, run, write
from tests.servers import running

WINDOWS = os.environ | {"PYTHONIOENCODING": "cp1252"}
NO_TRANSPOSE = 'print("Wᵀ")\n' + edited("dout @ W.T", "dout @ W")


def test_symbols_are_spelt_out_and_letters_that_the_console_has_are_kept():
    code = "from backprop_lab.console import *; spell_out_missing_symbols(); print(%a)"
    command = [sys.executable, "-c", code % "é: −x₁·Wᵀ, e⁻ˣ, 中"]
    assert subprocess.check_output(command, env=WINDOWS) == b"\xe9: -x1\xb7W.T, e-x, \\u4e2d\n"


def test_show_serves_a_model_with_a_missing_transpose(tmp_path):
    with running("show", write(tmp_path, NO_TRANSPOSE), env=WINDOWS, encoding="cp1252") as server:
        assert server.process.poll() is None


@pytest.mark.parametrize(
    ("args", "status", "printed"),
    [
        (["check", "net.py"], 1, "W.T"),
        (["data", "t.csv"], 0, "x1"),
        (["train", "t.csv"], 0, "loss"),
    ],
)
def test_the_other_commands_finish(tmp_path, args, status, printed):
    write(tmp_path, NO_TRANSPOSE)
    write(tmp_path, "x₁,类\n" + "".join(f"{i / 7},{'甲乙'[i % 2]}\n" for i in range(30)), "t.csv")
    done = run(*args, cwd=tmp_path, env=WINDOWS, encoding="cp1252")
    assert (done.returncode, printed in done.stdout) == (status, True), done.stderr
