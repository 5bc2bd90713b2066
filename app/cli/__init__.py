"""The `backprop-lab` command. Each command imports what it needs, so that all start quickly."""

import gc
import json
import os
import sys

import typer

from ..console import spell_out_missing_symbols

BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def commands() -> typer.Typer:
    """They import NumPy, which reads its number of threads once, as it loads."""
    from .check import check
    from .data import data
    from .export import export
    from .serve import serve
    from .show import show
    from .train import train

    program = typer.Typer(
        help="A debugger for neural networks, in the browser.",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for command in (serve, data, train, export, check, show):
        program.command()(command)
    return program


def main() -> None:
    # One thread gives the same bits on every run, and is faster on matrices this small.
    os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))
    # Importing makes many objects and no garbage, and collecting often costs a tenth of the start.
    gc.set_threshold(50_000)
    spell_out_missing_symbols()
    args = sys.argv[1:]
    if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help")):
        args.insert(0, "serve")
    from ..errors import Refusal

    try:
        commands()(args, prog_name="backprop-lab")
    except Refusal as refusal:
        if "--json" in args:
            print(json.dumps(refusal.reply()))
        print(refusal.message, file=sys.stderr)
        raise SystemExit(2) from None
