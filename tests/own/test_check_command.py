import csv
import json

import pytest

from backprop_lab.cli import check, confined
from tests.own.files import EXAMPLES, LAYERS, SOFTSIGN_DX, edited, line_of, run, write

NOISY = """
import atexit, os, sys, threading, time
import matplotlib.pyplot as plt
from matplotlib import cm
print("hello")
atexit.register(print, "goodbye")
threading.Thread(target=time.sleep, args=(1000,)).start()
name = input("Your name? ")
width = [os.write(1, b"raw"), print("loud", file=sys.__stdout__), 4][-1]
model = TwoLayerNet(2, width, 3)
fig, (left, right) = plt.subplots(1, 2)
while True:
    model.forward(np.ones((1, 2)), np.zeros(1, int))
    model.backward()
np.save("weights.npy", model.params[0])
plt.show()
sys.exit(3)
"""


def verdicts(result):
    return {layer["name"]: layer["verdict"] for layer in json.loads(result.stdout)["layers"]}


def test_the_right_example_passes_with_status_0():
    result = run("check", EXAMPLES / "two_layer_net.py", "--json")
    names = ["Affine", "Softsign", "SoftmaxWithLoss", "TwoLayerNet"]
    assert (result.returncode, verdicts(result)) == (0, dict.fromkeys(names, "right"))


def test_each_slip_in_the_wrong_example_is_named_with_status_1():
    result = run("check", EXAMPLES / "slips.py", "--json")
    layers = json.loads(result.stdout)["layers"]
    kinds = {layer["name"]: [each["kind"] for each in layer["findings"]] for layer in layers}
    assert result.returncode == 1
    assert kinds == {
        "Tanh": ["sign"],
        "MatMul": ["rebound"],
        "Dense": ["mean_for_sum"],
        "CrossEntropy": ["missing_1_over_n"],
    }


def test_the_text_names_line_and_cause_and_spares_the_model(tmp_path):
    write(tmp_path, edited(SOFTSIGN_DX, f"-{SOFTSIGN_DX}"))
    result = run("check", "net.py", cwd=tmp_path)
    assert f"net.py:{line_of(SOFTSIGN_DX)}" in result.stdout
    assert "A sign is wrong" in result.stdout
    assert "TwoLayerNet" not in result.stdout


def test_a_noisy_endless_file_gives_one_object_and_saves_nothing(tmp_path):
    result = run("check", write(tmp_path, LAYERS + NOISY), "--json", cwd=tmp_path)
    assert set(verdicts(result).values()) == {"right"}
    assert (result.returncode, result.stderr) == (0, "")
    assert [file.name for file in tmp_path.iterdir()] == ["net.py"]


def test_a_model_with_another_constructor_and_no_instance_is_built(tmp_path):
    result = run("check", write(tmp_path, LAYERS), "--json")
    assert (result.returncode, verdicts(result)["TwoLayerNet"]) == (0, "right")


def test_an_example_in_the_file_supplies_an_input_that_cannot_be_guessed(tmp_path):
    picky = edited("self.scale = 1 +", "assert x.shape[1] == 17\n        self.scale = 1 +", LAYERS)
    assert verdicts(run("check", write(tmp_path, picky), "--json"))["Softsign"] == "unchecked"
    supplied = write(tmp_path, picky + "example = (Softsign(), np.random.randn(2, 17))")
    assert verdicts(run("check", supplied, "--json"))["Softsign"] == "right"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\nclass A:\n    def forward(self x): pass", ["net.py, line 3", "syntax error"]),
        ("class SGD:\n    def update(self): pass", ["has no layers", "forward"]),
        ("import no_such_thing\n" + LAYERS, ["line 1", "no_such_thing", "missing"]),
        ("import os\nEND = os._exit(0)\nclass A:\n    forward = END", ["ended Python"]),
        (None, ["does not exist"]),
    ],
)
def test_a_file_that_cannot_be_checked_gets_a_message_and_status_2(tmp_path, source, words):
    file = write(tmp_path, source) if source else tmp_path / "net.py"
    result = run("check", file, "--json")
    assert result.returncode == 2
    assert json.loads(result.stdout)["error"]["message"] == result.stderr.strip()
    assert all(word in result.stderr for word in words)
    assert "Traceback" not in result.stderr


def test_a_folder_gets_a_row_for_each_file_whatever_the_others_do(tmp_path):
    write(tmp_path, LAYERS, "ann/net.py")
    write(tmp_path, edited(SOFTSIGN_DX, f"-{SOFTSIGN_DX}", LAYERS), "=bob.py")
    write(tmp_path, "import ctypes; ctypes.string_at(0)", "crash.py")
    write(tmp_path, "x = bytearray(10 * 2**30)", "greedy.py")
    write(tmp_path, "", ".hidden/net.py")
    before = sorted(tmp_path.rglob("*"))
    result = run("check", ".", "--csv", cwd=tmp_path)
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert [(row["file"], row["verdict"], row["line"]) for row in rows] == [
        ("'=bob.py", "wrong", str(line_of(SOFTSIGN_DX))),
        ("crash.py", "unchecked", ""),
        ("greedy.py", "unchecked", ""),
        ("ann/net.py", "right", ""),
    ]
    assert (result.returncode, sorted(tmp_path.rglob("*"))) == (1, before)


def test_several_files_are_right_if_one_is_and_none_is_wrong(tmp_path):
    result = run("check", write(tmp_path, LAYERS), tmp_path / "gone.py", "--json")
    reply = json.loads(result.stdout)
    assert [each["verdict"] for each in reply["files"]] == ["right", "unchecked"]
    assert (reply["verdict"], result.returncode) == ("right", 0)


def test_a_file_that_hangs_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(confined, "MOST_SECONDS", 1)
    reply = check.check_apart(write(tmp_path, "while True: pass"))
    assert (reply["verdict"], "stopped after 1 s" in reply["summary"]) == ("unchecked", True)


def test_the_terminal_gets_no_backticks():
    printed = run("check", EXAMPLES / "slips.py").stdout
    assert '"self.grads[0][...] ="' in " ".join(printed.split())
    assert "`" not in printed
