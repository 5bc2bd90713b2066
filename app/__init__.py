"""Backprop Lab: what a run is, and what can be done to one."""

import sys
from pathlib import Path
from typing import Any


def show(
    model: Any, x: Any = None, t: Any = None, *, port: int = 0, browser: bool = True
) -> str | None:
    """Steps through a copy of `model`, on the data `x` and `t`, or else on the spiral.

    `model` has `layers`, each with `forward`, `backward`, `params` and `grads`, or is a function
    that returns such a model. It may instead be the path of a file, which opens as it does with
    `backprop-lab show`. In a notebook the page appears under the cell, and its address is
    returned. In a script the call lasts until Ctrl+C. Port 0 is any free one.
    """
    # Importing the package must not import a door, since a browser has none of these.
    from .api.launch import serve_user_code
    from .cli.shown_file import open_file
    from .graph.shown import UserCode
    from .user_code.user_model import UserModel

    if isinstance(model, str | Path):
        code = open_file(Path(model))
    else:
        code = UserCode(UserModel(model, x, t))
    ipython = sys.modules.get("IPython")
    if hasattr(ipython and ipython.get_ipython(), "kernel"):
        from .notebook import show_inline

        return show_inline(code, port)
    serve_user_code(code, port, browser)
    return None
