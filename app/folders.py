"""Where the files that aren't Python are."""

from pathlib import Path


def folder(name: str) -> Path:
    """`static` or `templates`: inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name
