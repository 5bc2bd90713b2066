"""The examples and commands of the release's manual. manual/ has each page's code blocks."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import httpx
import pytest

from tests.manual import EXAMPLE, run_examples
from tests.release.recorded import MANUAL
from tests.servers import COMMAND, running

PAGES = {path.name: path.read_text(encoding="utf-8") for path in sorted(MANUAL.glob("*.md"))}
# The rest of the shell's lines call Docker, which tests/deploy covers.
LINE = re.compile(r"^(?:\$ )?((?:\w+=\S+ )*(?:backprop-lab|python) .*)$", re.MULTILINE)
PROGRAMS = {"backprop-lab": COMMAND, "python": (sys.executable,)}
SERVERS = [line for page in PAGES.values() for line in LINE.findall(page) if " serve" in line]


def run(line, folder):
    program, *args = shlex.split(line, comments=True)
    command = [*PROGRAMS[program], *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.fixture
def folder(tmp_path):
    """It has the files that the commands name."""
    shutil.copytree(MANUAL, tmp_path, dirs_exist_ok=True)
    (lesson,) = re.findall(r"^```toml\n(.*?)^```", PAGES["lessons.md"], re.MULTILINE | re.DOTALL)
    (tmp_path / "momentum.toml").write_text(lesson, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("page", [name for name in PAGES if EXAMPLE.search(PAGES[name])])
def test_the_python_examples_run(page, server, tmp_path):
    run_examples(PAGES[page], server.url, tmp_path)


@pytest.mark.parametrize(("page", "made"), [("own-data.md", "run.json"), ("saving.md", "model.py")])
def test_the_commands_for_tables_and_files_run_in_turn(page, made, folder):
    for line in LINE.findall(PAGES[page]):
        done = run(line, folder)
        assert done.returncode == 0, (line, done.stderr)
    assert (folder / made).exists()


def test_the_example_lesson_rehearses(folder):
    (line,) = LINE.findall(PAGES["lessons.md"])
    done = run(line, folder)
    assert done.stdout == "[]\n", done.stderr


def test_check_names_the_same_line_and_the_same_cure(folder):
    page = PAGES["own-layers.md"]
    (line,) = LINE.findall(page)
    done = run(line, folder)
    assert done.returncode == 1, done.stderr
    for quoted in re.findall(r"^ *(\w+: wrong|\w+ \| .*)$", page, re.MULTILINE):
        assert quoted in done.stdout


@pytest.mark.parametrize("line", SERVERS)
def test_the_commands_that_serve_give_the_page(line):
    # A test has no reason to listen beyond this machine.
    variables, _, args = line.replace("0.0.0.0", "127.0.0.1").partition("backprop-lab ")
    env = os.environ | dict(each.split("=") for each in variables.split())
    with running(*args.split(), env=env) as server:
        assert httpx.get(server.url, trust_env=False, timeout=60).status_code == 200
