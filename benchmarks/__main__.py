"""`python -m benchmarks [PART …]` measures the named parts, or all, and prints Markdown tables.

After `models` may come a folder of tables to use in place of the generated ones.
"""

import os
import platform
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

PARTS = (
    "trainer",
    "api",
    "live",
    "large",
    "images",
    "words",
    "sweep",
    "start",
    "tables",
    "models",
    "features",
    "classroom",
    "site",
)

if __name__ == "__main__":
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    folders = [Path(each) for each in sys.argv[1:] if each not in PARTS and Path(each).is_dir()]
    parts = [each for each in sys.argv[1:] if Path(each) not in folders]
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"There is no part {unknown.pop()!r}. Use any of {', '.join(PARTS)}.")
    print(
        f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}, "
        f"Python {platform.python_version()}, NumPy {version('numpy')}"
    )
    for part in parts or (["models"] if folders else PARTS):
        import_module(f"benchmarks.{part}").main(*(folders[:1] if part == "models" else []))
