"""Stand-ins for plotting libraries, so that a file loads without them and opens no window."""

from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Self

PLOTTING = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "japanize_matplotlib"}
WINDOWS = {"tkinter", "turtle"}


class Anything:
    """Whatever is asked of it, the answer is itself. It unpacks as `fig, ax` does."""

    def __call__(self, *args: Any, **keywords: Any) -> Self:
        return self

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


def plotting_spec(name: str) -> ModuleSpec | None:
    if name.partition(".")[0] not in PLOTTING | WINDOWS:
        return None
    return ModuleSpec(name, PlottingLoader(), is_package=True)  # type: ignore[arg-type]
