"""`python -m benchmarks [PART …]` measures the named parts, or all, and prints Markdown tables."""

import os
import platform
import sys
from importlib import import_module
from importlib.metadata import version

PARTS = ("trainer", "live", "sweep", "start", "tables", "features", "classroom")

if __name__ == "__main__":
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part {unknown.pop()!r}. Use any of {', '.join(PARTS)}.")
    print(
        f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}, "
        f"Python {platform.python_version()}, NumPy {version('numpy')}"
    )
    for part in sys.argv[1:] or PARTS:
        import_module(f"benchmarks.{part}").main()
