import pytest

from backprop_lab.cli.timeout import within
from backprop_lab.user_code.training.verdict import judge_program


@pytest.fixture
def judge(tmp_path):
    def judge(text):
        (tmp_path / "net.py").write_text(text)
        return judge_program(tmp_path / "net.py", within)

    return judge
