"""`show` runs the user's file at every save, and that must leave their other files as they were."""

import pytest

from backprop_lab.cli.shown_file import open_file
from tests.graph.test_programs import XOR

CHANGES = [
    "np.save('kept.npy', W1)",
    "open('kept.npy', 'r+').write('lost')",
    "import os; os.remove('kept.npy')",
    "import os; os.rename('kept.npy', 'old.npy')",
    "import shutil; shutil.rmtree('../run')",
    "import os; os.system('echo lost > kept.npy')",
    "import os\nfrom concurrent.futures import ThreadPoolExecutor\n"
    "ThreadPoolExecutor().submit(os.remove, 'kept.npy').result()",
]


@pytest.mark.parametrize("change", CHANGES)
def test_a_shown_program_changes_no_file_and_its_caller_still_may(change, tmp_path):
    (folder := tmp_path / "run").mkdir()
    file, kept = folder / "xor.py", folder / "kept.npy"
    kept.write_text("a week's training")
    file.write_text(XOR.replace("\nfor ", f"{change}\nfor "))
    listing = open_file(file).program().listing()
    assert kept.read_text() == "a week's training"
    if "np.save" in change or "os.system" in change:  # The program goes on without them.
        assert listing["verdict"] == "wrong"
    else:
        assert "doesn't let a program write files" in listing["summary"]
    kept.unlink()


@pytest.mark.parametrize(
    "steered", ["assert not sys.gettrace()", "y = y * (2 if sys.gettrace() else 1)"]
)
def test_a_program_that_runs_differently_each_time_says_so(steered, tmp_path):
    """The run that is drawn has its lines traced, and the check's runs don't."""
    text = XOR.replace("\nfor ", f"import sys\n{steered}\nfor ").replace("loss = ", "# ")
    (file := tmp_path / "xor.py").write_text(text)
    listing = open_file(file).program().listing()
    assert listing["verdict"] == "wrong"
    assert "did something else" in listing["notes"][0]
