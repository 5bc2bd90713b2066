"""Opens the user's model in the page, from a script or inline in a notebook."""

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..data.user_source import UserSource


def show(
    model: Any, x: Any = None, t: Any = None, *, port: int = 0, browser: bool = True
) -> str | None:
    """Steps through a copy of `model`, on the data `x` and `t`, or else on the spiral.

    `model` has `layers`, each with `forward`, `backward`, `params` and `grads`, or is a function
    that returns such a model. In a notebook the page appears under the cell, and its address is
    returned. In a script the call lasts until Ctrl+C. Port 0 is any free one.
    """
    from ..user_code.user_model import UserModel

    user_model = UserModel(model, x, t)
    ipython = sys.modules.get("IPython")
    if hasattr(ipython and ipython.get_ipython(), "kernel"):
        from ..notebook import show_inline

        return show_inline(user_model, port)
    serve(user_model, port, browser)
    return None


def serve(shown: "UserSource", port: int, browser: bool) -> None:
    """Serves on loopback alone, since the page runs the user's code."""
    from ..data.user_source import here
    from .launch import launch
    from .settings import Settings

    status: dict[str, Any] = shown.status()
    for note in status["notes"] + status["slips"]:
        print(note)
    here.shown = shown
    try:
        launch(Settings(), port, 1, browser)
    finally:
        del here.shown
