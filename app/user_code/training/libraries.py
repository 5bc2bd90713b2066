"""Stand-ins for libraries that only show progress or fetch data."""

from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from ..plotting import Anything, PlottingLoader

PROGRESS = {"tqdm", "IPython", "progressbar"}
KERAS = {"keras", "tensorflow"}
IMAGES = {
    "mnist": (60_000, 28, 28),
    "fashion_mnist": (60_000, 28, 28),
    "cifar10": (50_000, 32, 32, 3),
}
CLASSES, TEST_IMAGES = 10, 10_000


class Progress(Anything):
    """In place of a progress bar."""

    def __init__(self, iterable: Any = (), *args: Any, **options: Any) -> None:
        self.iterable = iterable

    def __call__(self, *args: Any, **options: Any) -> Any:
        return args[0] if args else self

    def __iter__(self) -> Iterator[Any]:
        yield from self.iterable

    def __getattr__(self, name: str) -> Any:
        return getattr(Anything(), name)


class ProgressLoader(PlottingLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module).update(
            ProgressBar=Progress,
            tqdm=Progress,
            tqdm_notebook=Progress,
            trange=lambda *n, **options: Progress(range(*n)),
        )


class KerasLoader(PlottingLoader):
    """Many programs use Keras only to download images. A gradient is as right on random ones."""

    def __init__(self, downloads: list[str]) -> None:
        self.downloads = downloads

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.rpartition(".")[2]

        def inner(child: str) -> Any:
            if child in {"keras", "datasets", "utils", "np_utils", *IMAGES}:
                return import_module(f"{module.__name__}.{child}")
            if child.startswith("__"):
                raise AttributeError(child)
            raise ModuleNotFoundError(child, name="tensorflow")

        vars(module).update(__getattr__=inner, to_categorical=to_categorical)
        if name in IMAGES:
            vars(module)["load_data"] = lambda *args, **options: self.load_data(name)

    def load_data(self, name: str) -> Any:
        self.downloads.append(name)
        rng, (count, *shape) = np.random.default_rng(0), IMAGES[name]
        few = rng.integers(0, 256, (1000, *shape), np.uint8) * (rng.random((1000, *shape)) < 0.2)
        images, labels = np.resize(few, (count, *shape)), rng.integers(0, CLASSES, count, np.uint8)
        labels[:CLASSES] = range(CLASSES)
        labels = labels[:, None] if name == "cifar10" else labels
        return (images, labels), (images[:TEST_IMAGES].copy(), labels[:TEST_IMAGES].copy())


def to_categorical(labels: Any, num_classes: int | None = None) -> Any:
    labels = np.asarray(labels, int)
    labels = labels[..., 0] if labels.ndim > 1 and labels.shape[-1] == 1 else labels
    return np.eye(num_classes or labels.max() + 1)[labels]


def library_spec(name: str, downloads: list[str]) -> ModuleSpec | None:
    top = name.partition(".")[0]
    if top not in PROGRESS | KERAS:
        return None
    loader = KerasLoader(downloads) if top in KERAS else ProgressLoader()
    return ModuleSpec(name, loader, is_package=True)  # type: ignore[arg-type]
