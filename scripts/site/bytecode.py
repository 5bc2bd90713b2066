"""Compiling Python ahead, with Pyodide's own compiler. A browser would take seconds over it."""

import hashlib
import json
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile

from .files import NODE_MODULES, ROOT, Files

CACHE = (ROOT / "build" / "site-bytecode").resolve()
AS_WRITTEN, WITHOUT_DOCSTRINGS = 0, 2


def bytecode(files: Files, optimize: int) -> Files:
    """Each module's .pyc, under the path of its source. Only what has changed is compiled."""
    compiler = (NODE_MODULES / "pyodide" / "package.json").read_bytes()
    names = {
        path: hashlib.sha256(b"%b%b%d%b" % (compiler, path.encode(), optimize, source)).hexdigest()
        for path, source in files.items()
        if path.endswith(".py")
    }
    CACHE.mkdir(parents=True, exist_ok=True)
    work = [
        (name, path, files[path].hex(), optimize)
        for path, name in names.items()
        if not (CACHE / name).exists()
    ]
    if work:
        with NamedTemporaryFile("w", dir=CACHE) as listed:
            json.dump(work, listed)
            listed.flush()
            script = Path(__file__).with_name("compile.js")
            subprocess.run(["node", script, listed.name], check=True)
    return {path: (CACHE / name).read_bytes() for path, name in names.items()}


def compiled(others: Files, own: Files) -> Files:
    """Our sources stay beside their bytecode, since the page shows them. Others' don't."""
    files = {path: content for path, content in others.items() if not path.endswith(".py")} | own
    for path, code in bytecode(others, WITHOUT_DOCSTRINGS).items():
        files[f"{path}c"] = code
    for path, code in bytecode(own, AS_WRITTEN).items():
        folder, _, name = path.removesuffix(".py").rpartition("/")
        files[f"{folder}/__pycache__/{name}.cpython-314.pyc"] = code
    return files
