"""Python's files for the browser: compiled, tried on the first screen, and packed."""

import gzip
import io
import json
import re
import subprocess
import zipfile
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from backprop_lab.browser import TEACHERS_LESSONS
from backprop_lab.lessons import library
from nncore.messages import languages

from .bytecode import compiled
from .files import NODE_MODULES, PACKAGES, ROOT, Files, files_in

Recorded = dict[str, list[dict[str, str]]]
"""By language, the first screen's calls with their replies."""

PYODIDE = NODE_MODULES / "pyodide"
LIBRARY = "/lib/python3.14/"
INSTALLED = f"{LIBRARY}site-packages/"
UNWANTED = re.compile(
    r"(^|/)(tests|include|bin|f2py|_pyinstaller|_examples|[^/]*\.dist-info)/|^pydantic/v1/"
    r"|^numpy/(_core/lib|random/lib)/|^pygments/lexers/(?!__init__|_mapping|python\.py)"
    r"|^onnx/(?!onnx_ml_pb2\.py)"  # Its messages are all that the export uses.
    r"|\.(pyi|pxd|pyx|c|h|a|typed|md)$|_tests\.cpython|linux-musl\.so$"
)
OWN_PACK_BYTES = 500_000


def others_files() -> Files:
    with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as archive:
        names = [name for name in archive.namelist() if not name.endswith(("/", "README.txt"))]
        standard = {LIBRARY + name: archive.read(name) for name in names}
    packages = files_in(PACKAGES).items()
    return standard | {
        INSTALLED + path: each for path, each in packages if not UNWANTED.search(path)
    }


def own_files(lessons: Path | None) -> Files:
    lab = f"{INSTALLED}backprop_lab/"
    files = files_in(ROOT / "nncore", f"{INSTALLED}nncore/") | files_in(ROOT / "app", lab)
    files |= files_in(ROOT / "templates", f"{lab}templates/")
    if lessons:  # Whatever else is in a teacher's folder mustn't be published.
        for path in library.files_in(lessons).values():
            files[f"{lab}{TEACHERS_LESSONS.name}/{path.name}"] = path.read_bytes()
    return {path: each for path, each in files.items() if not re.match(f"{lab}(api|cli)/", path)}


def runtime() -> Files:
    """Pyodide asks for its library's archive and its list of packages. Both are empty here."""
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    zipfile.ZipFile(archive := io.BytesIO(), "w").close()
    return {
        "pyodide.asm.wasm": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
        "pyodide-lock.json": json.dumps(lock).encode(),
        "python_stdlib.zip": archive.getvalue(),
    }


def end_to_end(files: Files) -> tuple[dict[str, int], bytes]:
    return {path: len(content) for path, content in files.items()}, b"".join(files.values())


def rehearse(files: Files) -> dict[str, Any]:
    """Run the page's own engine on these files, for the calls it makes and the files `opened`."""
    sizes, content = end_to_end(files)
    given = runtime() | {"sizes.json": json.dumps(sizes).encode(), "files": content}
    with TemporaryDirectory() as folder:
        for name, each in given.items():
            Path(folder, name).write_bytes(each)
        command = ["node", str(Path(__file__).with_name("rehearse.js")), folder, *languages()]
        subprocess.run(command, check=True)
        found: dict[str, Any] = json.loads(Path(folder, "rehearsal.json").read_bytes())
    return found


def pack_for(path: str, size: int) -> str:
    """Its package's, so that a table doesn't wait for the lessons, nor an export for MNIST."""
    if not path.startswith(INSTALLED):
        return "library"
    package, *_ = path.removeprefix(INSTALLED).split("/")
    return Path(path).stem if package == "nncore" and size > OWN_PACK_BYTES else Path(package).stem


def build(lessons: Path | None) -> tuple[Files, Recorded]:
    files = compiled(others_files(), own_files(lessons))
    rehearsal = rehearse(files)
    first = set(rehearsal["opened"])
    packs: dict[str, Files] = defaultdict(dict)
    for path, content in files.items():
        packs["first" if path in first else pack_for(path, len(content))][path] = content
    site, index = runtime(), {}
    for name, pack in packs.items():
        index[name], content = end_to_end(pack)
        site[f"{name}.pack"] = gzip.compress(content, compresslevel=6, mtime=0)
    first_bytes = len(site["first.pack"]) + len(site["pyodide.asm.wasm"])
    site["index.json"] = json.dumps({"firstBytes": first_bytes, "packs": index}).encode()
    return {f"python/{name}": content for name, content in site.items()}, rehearsal["recorded"]
