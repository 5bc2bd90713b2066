"""No command harms a file, and `train` saves however it is told to stop."""

import errno
import json
import os
import pty
import resource
import signal
import subprocess
from itertools import permutations
from pathlib import Path

import pytest

from backprop_lab.cli import output
from backprop_lab.cli.output import check_output, write_output
from backprop_lab.errors import Refusal
from backprop_lab.export.writers import exported
from backprop_lab.jobs import finish
from backprop_lab.spec import Spec
from backprop_lab.storage.saved import load_saved
from backprop_lab.training import start
from tests.files.cases import command
from tests.servers import COMMAND

SAMPLE = Path(__file__).parents[1] / "release" / "format-1" / "runs" / "format-1.json"
OLD, NEW = b"step,rate,train_loss\n0,1,2\n", b"step,rate,train_loss\n0,1,2\n1,1,0.5\n"
TARGETS = {"script": "numpy", "onnx": "onnx", "predictions": "predictions", "curves": "curves"}
SOMEONES = {
    "data.csv": b"length,split,kind\n1,train,a\n",
    "log.csv": b"step,loss\n1,2\n",
    "model.py": b'"""My network, to check in Backprop Lab."""\n',
    "settings.json": b'{"spec": "mine"}',
    "model.onnx": b"\x08\x08\x12\x07pytorch",
    "book.xlsx": b"PK\x03\x04\0\xff" + b"x" * 200_000,
}


@pytest.fixture(scope="module")
def ours():
    saved = load_saved(SAMPLE)
    return {"run": SAMPLE.read_bytes()} | {
        kind: finish(exported(saved.run, to, saved.history.curves)) for kind, to in TARGETS.items()
    }


@pytest.fixture
def file(tmp_path):
    (tmp_path / "curves.csv").write_bytes(OLD)
    return tmp_path / "curves.csv"


def test_each_kind_of_file_is_replaced_by_its_own_kind_alone(ours, file):
    for kind, content in ours.items():
        file.write_bytes(content)
        write_output(file, kind, b"new")
        assert file.read_bytes() == b"new"
    for kind, other in permutations(ours, 2):
        file.write_bytes(ours[other])
        with pytest.raises(Refusal, match="would overwrite"):
            write_output(file, kind, b"new")
        assert file.read_bytes() == ours[other]


@pytest.mark.parametrize(("to", "kind"), [("pytorch", "script"), ("predictions", "predictions")])
def test_a_regressions_exports_are_known_too(file, to, kind):
    run = finish(start(Spec.read({"data": {"name": "plane"}})))["run"]
    file.write_bytes(finish(exported(run, to, {})))
    write_output(file, kind, b"new")
    assert file.read_bytes() == b"new"


@pytest.mark.parametrize("name", SOMEONES)
def test_someones_own_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_bytes(SOMEONES[name])
    for kind in ("run", *TARGETS):
        with pytest.raises(Refusal, match=f"would overwrite .*{name}"):
            check_output(tmp_path / name, kind)


@pytest.mark.parametrize("args", [["train"], ["export", "--to", "predictions"]])
def test_the_commands_leave_another_table_alone(tmp_path, args):
    (tmp_path / "data.csv").write_bytes(SOMEONES["data.csv"])
    done = command(*args, SAMPLE, "--out", "data.csv", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "data.csv").read_bytes()) == (2, SOMEONES["data.csv"])


@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_file_keeps_its_mode_and_its_links(file, link, mode):
    other = file.with_name("other.csv")
    file.chmod(mode)
    os.utime(file, (0, 0))
    link(other, file)
    write_output(other, "curves", NEW)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (NEW, mode)
    assert other.samefile(file)
    assert file.stat().st_mtime > 0
    assert sorted(file.parent.iterdir()) == [file, other]


def test_a_new_file_gets_the_usual_mode_and_an_empty_one_is_filled(file):
    new, empty = file.with_name("new.csv"), file.with_name("empty.csv")
    empty.touch()
    for path in (new, empty):
        write_output(path, "curves", NEW)
        assert (path.read_bytes(), path.stat().st_mode) == (NEW, file.stat().st_mode)


def test_an_export_can_go_down_a_pipe():
    done = command("export", SAMPLE, "--to", "curves", "--out", "/dev/stdout")
    assert done.stdout.startswith("step,")


def test_a_write_that_is_cut_short_leaves_the_old_file_and_nothing_else(file):
    def allow_little():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    # The limit would also cut short any bytecode that Python wrote.
    options = {"preexec_fn": allow_little, "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}}
    done = command("export", SAMPLE, "--to", "curves", "--out", file, **options)
    assert (done.returncode, "can't be written" in done.stderr) == (2, True)
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], OLD)


def test_a_hard_linked_file_is_put_back_when_the_disk_fills(file, monkeypatch):
    def overwrite(path, content, whole=output.overwrite):
        if (path, content) == (file, NEW):
            whole(path, content[:-3])
            raise OSError(errno.ENOSPC, "No space left on device")
        whole(path, content)

    file.with_name("other.csv").hardlink_to(file)
    monkeypatch.setattr(output, "overwrite", overwrite)
    with pytest.raises(Refusal, match="No space left"):
        write_output(file, "curves", NEW)
    assert file.read_bytes() == OLD


def endless_training(out):
    return [*COMMAND, "train", SAMPLE, "--epochs", "100000000", "--out", out]


def wait_for_progress(terminal):
    shown = b""
    while b"loss" not in shown:
        shown += os.read(terminal, 1000)


@pytest.mark.parametrize("closes_terminal", [False, True])
def test_training_is_saved_when_it_is_killed_or_its_terminal_closes(tmp_path, closes_terminal):
    ours, theirs = pty.openpty()
    out, env = tmp_path / "run.json", os.environ | {"TERM": "xterm"}
    with subprocess.Popen(endless_training(out), stdout=theirs, stderr=theirs, env=env) as process:
        os.close(theirs)
        try:
            wait_for_progress(ours)
            if closes_terminal:
                os.close(ours)
            process.send_signal(signal.SIGHUP if closes_terminal else signal.SIGTERM)
            assert process.wait(60) == 1
        finally:
            process.kill()
    if not closes_terminal:
        os.close(ours)
    assert load_saved(out).step > json.loads(SAMPLE.read_bytes())["step"]
