"""Stand-ins for plotting libraries, so that a file loads without them and opens no window."""

from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any, Self

import numpy as np

PLOTTING = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "japanize_matplotlib"}
WINDOWS = {"tkinter", "turtle"}
PYLAB = "plt figure subplot plot scatter imshow title xlabel ylabel legend grid axis show"


class Anything:
    """Whatever is asked of it, the answer is itself. It unpacks as `fig, ax` does."""

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        """A decorator leaves its function as it is."""
        return args[0] if len(args) == 1 and isinstance(args[0], FunctionType) else self

    def __add__(self, other: Any) -> Self:
        return self

    __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __add__

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __format__(self, form: str) -> str:
        return ""

    def __getattr__(self, name: str) -> Self:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __getitem__(self, key: Any) -> Self:
        return self

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (Anything,)

    def __iter__(self) -> Iterator[Self]:
        return iter((self, self))


class PlottingLoader:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = Anything().__getattr__
        if module.__name__ == "pylab":  # It is NumPy too.
            names = {name: getattr(each, name) for each in (np, np.random) for name in each.__all__}
            names |= dict.fromkeys(PYLAB.split(), Anything()) | {"np": np, "random": np.random}
            vars(module).update({n: value for n, value in names.items() if not n.startswith("_")})


def plotting_spec(name: str) -> ModuleSpec | None:
    if name.partition(".")[0] not in PLOTTING | WINDOWS:
        return None
    return ModuleSpec(name, PlottingLoader(), is_package=True)  # type: ignore[arg-type]
