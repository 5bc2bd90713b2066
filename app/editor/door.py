"""What static/editor/worker.js loads. Importing it changes the interpreter for good."""

import os
import sys
from pathlib import Path
from tempfile import mkdtemp

from ..user_code.read_only import refuse_changes
from .workspace import Workspace

BRIDGES = ("js", "pyodide_js", "pyodide.code", "pyodide.http")
"""The modules that lead to the browser."""

workspace = Workspace(Path(mkdtemp()))
os.chdir(workspace.folder)
answer = workspace.door.answer
refuse_changes(lambda: workspace.timeout.deadline is not None)
sys.modules.update(dict.fromkeys(BRIDGES, None))  # type: ignore[arg-type]
