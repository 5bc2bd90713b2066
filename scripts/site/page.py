"""The site's page, with its modules as they are written."""

import posixpath
import re

from backprop_lab.page import render
from nncore.messages import ENGLISH, languages

from . import editor
from .files import NODE_MODULES, ROOT, Files, files_in
from .python import Recorded

# Every host knows the type of a .js file, and not all know that of .mjs.
VENDOR = {
    "plotly.js": "plotly.js-cartesian-dist-min/plotly-cartesian.min.js",
    "python/fflate.js": "fflate/esm/browser.js",
    "python/pyodide.js": "pyodide/pyodide.mjs",
    "python/pyodide.asm.js": "pyodide/pyodide.asm.mjs",
}
IMPORT = re.compile(r'^(?:import|export) (?:[^;"]*? from )?"(\.[^"]+)";', re.MULTILINE)


def files() -> Files:
    own = files_in(ROOT / "static", "static/") | {editor.ENTRY: editor.bundle().code}
    vendor = {path: (NODE_MODULES / source).read_bytes() for path, source in VENDOR.items()}
    return {path: content for path, content in own.items() if not path.endswith(".d.ts")} | vendor


def first_modules() -> list[str]:
    """All that main.js imports, which a browser would otherwise discover a round trip at a time."""
    modules = ["main.js"]
    for module in modules:
        for address in IMPORT.findall((ROOT / "static" / module).read_text("utf-8")):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(module), address))
            if imported not in modules:
                modules.append(imported)
    return modules


def pages(recorded: Recorded, root: str) -> Files:
    """One for each language. `root` is the way from index.html to every other file."""

    def page_in(language: str) -> bytes:
        site = {"recorded": recorded[language], "modules": first_modules()}
        given = {"plotly": f"{root}plotly.js", "own": False, "program": False}
        text: str = render(language, root=root, site=site, **given)
        return text.encode()

    others = {f"languages/{code}.html": page_in(code) for code in languages() if code != ENGLISH}
    return {"index.html": page_in(ENGLISH)} | others
