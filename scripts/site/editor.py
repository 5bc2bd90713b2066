"""The Your code page's libraries and examples, as one module."""

import json
import re
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from .files import NODE_MODULES, ROOT

ENTRY = "static/editor/bundled.js"
PACKAGE = re.compile(r"node_modules/((?:@[^/]+/)?[^/]+)/")


class Bundle(NamedTuple):
    code: bytes
    packages: list[str]
    """Those of npm's that went into it, whose licences the site must carry."""


@cache
def bundle() -> Bundle:
    with TemporaryDirectory() as folder:
        code, record = Path(folder, "code.js"), Path(folder, "record.json")
        options = ["--bundle", "--minify", "--format=esm", "--loader:.py=text", "--log-level=error"]
        outputs = [f"--outfile={code}", f"--metafile={record}"]
        subprocess.run(
            [NODE_MODULES / ".bin/esbuild", ENTRY, *options, *outputs], cwd=ROOT, check=True
        )
        inputs = " ".join(json.loads(record.read_bytes())["inputs"])
        return Bundle(code.read_bytes(), sorted(set(PACKAGE.findall(inputs))))
