"""The examples in a page of a manual, and how to run them."""

import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_examples(page: str, url: str, folder: Path) -> None:
    """Run the page's Python blocks as one script in `folder`, against the server at `url`."""
    code = "\n".join(EXAMPLE.findall(page)).replace("http://127.0.0.1:8000/", url)
    (folder / "example.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "example.py"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
