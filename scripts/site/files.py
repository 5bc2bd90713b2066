"""Files in memory, by their paths, and where the site's come from."""

from pathlib import Path

Files = dict[str, bytes]

ROOT = Path(__file__).parents[2]
NODE_MODULES = ROOT / "node_modules"
PACKAGES = ROOT / "build" / "site-packages"
"""The Makefile installs wheels.txt there."""


def files_in(folder: Path, prefix: str = "") -> Files:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_bytes()
        for path in paths
        if path.parent.name != "__pycache__"
    }
