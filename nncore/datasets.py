"""The built-in data.

A new set is a function here, a line in `DATASETS`, and its words in `messages/en/choices.json`.
Each function takes a size, a number of classes, a noise level and a random stream. It gives `x`
and `t`, where a flat `t` holds classes and a column holds values to predict.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices
from .messages import say
from .streams import stream

Points: TypeAlias = tuple[Array, Array | Indices]
Rng: TypeAlias = np.random.Generator


def share_out(size: int, classes: int) -> tuple[Indices, Array]:
    """Each point's class, and how far along its class it comes, from 0 up to 1."""
    counts = [size // classes + (k < size % classes) for k in range(classes)]
    along = np.concatenate([np.arange(count) / max(count, 1) for count in counts])
    return np.repeat(np.arange(classes), counts), along


def polar(radius: Array | float, angle: Array) -> Array:
    return np.stack([radius * np.sin(angle), radius * np.cos(angle)], axis=1)


def spiral(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """Arms that wind out from the centre, after Saitoh's Deep Learning from Scratch 2."""
    arm, r = share_out(size, classes)
    between_arms = 4 if classes == 3 else 2 * math.pi / classes
    return polar(r, between_arms * arm + 4 * r + noise * rng.standard_normal(size)), arm


def circle(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """A disc inside rings, which no straight line can part."""
    ring, _ = share_out(size, classes)
    radius = (ring + rng.uniform(0.1, 0.7, size)) / (classes - 0.3)
    x = polar(radius, rng.uniform(0, 2 * math.pi, size))
    return x + noise / classes * rng.standard_normal(x.shape), ring


def xor(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """Opposite corners share a class."""
    x = rng.uniform(0.06, 1, (size, 2)) * rng.choice([-1, 1], (size, 2))
    return x + noise / 2 * rng.standard_normal(x.shape), (x[:, 0] * x[:, 1] < 0).astype(int)


def gaussians(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """One round cloud for each class, which straight lines can part."""
    cloud, _ = share_out(size, classes)
    centres = polar(0.65, 2 * math.pi * cloud / classes + math.pi / 4)
    return centres + (0.04 + noise) * rng.standard_normal((size, 2)), cloud


def moons(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """Two crescents, each reaching into the other."""
    moon, along = share_out(size, 2)
    upper = polar(0.6, math.pi * (along - 0.5)) - (0.3, 0.15)
    x = upper * (1 - 2 * moon[:, None])
    return x + 0.6 * noise * rng.standard_normal(x.shape), moon


def noisy(values: Array, noise: float, rng: Rng) -> Array:
    column: Array = (values + noise * rng.standard_normal(len(values)))[:, None]
    return column


def plane(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """A height that rises evenly across the square."""
    x = rng.uniform(-1, 1, (size, 2))
    return x, noisy(x.mean(axis=1), noise, rng)


def bumps(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """Two hills and two hollows."""
    x = rng.uniform(-1, 1, (size, 2))
    corners = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]])
    distances = ((x[:, None] - corners / 2) ** 2).sum(axis=2)
    return x, noisy(np.exp(-distances / 0.18) @ corners.prod(axis=1), noise, rng)


def curve(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """A wave along one input."""
    x = rng.uniform(-1, 1, (size, 1))
    return x, noisy(0.6 * np.sin(5 * x[:, 0]) + 0.3 * x[:, 0], noise, rng)


def packaged(name: str) -> Points:
    """A table in `data/`, whose last column is the class. `data/README.md` gives the credits."""
    with files(__package__).joinpath("data", name).open() as file:
        table = np.loadtxt(file, delimiter=",")
    return table[:, :-1], table[:, -1].astype(int)


def iris(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """150 flowers of three species, measured by E. Anderson and published by R. A. Fisher."""
    return packaged("iris.csv")


def digits(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """1,797 handwritten digits of 8×8 pixels, collected by E. Alpaydin and C. Kaynak."""
    x, t = packaged("digits.csv")
    return x / 16, t


def mnist(size: int, classes: int, noise: float, rng: Rng) -> Points:
    """The first 5,000 training and 1,000 test digits of LeCun, Cortes and Burges, 28×28 each."""
    return of_mnist("images").reshape(-1, 28 * 28) / 255, of_mnist("labels").astype(int)


def of_mnist(name: str) -> Array:
    with files(__package__).joinpath("data", "mnist.npz").open("rb") as file, np.load(file) as held:
        array: Array = held[name]
    return array


@dataclass(frozen=True)
class DataSource:
    """`classes` is the default, and None for regression. Real data has no noise to set."""

    make: Callable[[int, int, float, Rng], Points]
    classes: int | None
    noise: float | None
    any_classes: bool = False
    input_ids: tuple[str, ...] = ()
    class_ids: tuple[str, ...] = ()
    image: tuple[int, int, int] | None = None
    """The channels, rows and columns that a row of `x` holds."""
    test_rows: int | None = None
    """How many of the last rows are for testing, where the set comes with its own split."""
    cover: Callable[[], Array] | None = None
    """One image to show the set by, where all of it takes long to load."""

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(say(f"core.input_{each}") for each in self.input_ids)

    @property
    def class_names(self) -> tuple[str, ...]:
        """A numeral is its own name."""
        return tuple(
            each if each.isdigit() else say(f"core.class_{each}") for each in self.class_ids
        )


DATASETS: dict[str, DataSource] = {
    "spiral": DataSource(spiral, 3, 0.2, any_classes=True),
    "circle": DataSource(circle, 2, 0.1, any_classes=True),
    "xor": DataSource(xor, 2, 0.05),
    "gaussians": DataSource(gaussians, 3, 0.15, any_classes=True),
    "moons": DataSource(moons, 2, 0.1),
    "plane": DataSource(plane, None, 0.05),
    "bumps": DataSource(bumps, None, 0.05),
    "curve": DataSource(curve, None, 0.1),
    "iris": DataSource(
        iris,
        3,
        None,
        input_ids=("sepal_length", "sepal_width", "petal_length", "petal_width"),
        class_ids=("setosa", "versicolor", "virginica"),
    ),
    "digits": DataSource(digits, 10, None, class_ids=tuple("0123456789"), image=(1, 8, 8)),
    "mnist": DataSource(
        mnist,
        10,
        None,
        class_ids=tuple("0123456789"),
        image=(1, 28, 28),
        test_rows=1000,
        cover=lambda: of_mnist("cover") / 255,
    ),
}


def load_data(
    name: str = "spiral",
    size: int = 300,
    *,
    classes: int | None = None,
    noise: float | None = None,
    seed: int = 0,
) -> Points:
    """A built-in set's `x` and `t`."""
    source = DATASETS[name]
    level = source.noise if noise is None else noise
    return source.make(size, classes or source.classes or 1, level or 0.0, stream(seed, "data"))


def split_rows(
    count: int, test_share: float, seed: int, labels: ArrayLike | None = None
) -> tuple[Indices, Indices]:
    """Row numbers for training and for testing. With `labels`, each class gives its share.

    Training always keeps at least one row of each class.
    """
    order = stream(seed, "split").permutation(count)
    groups = np.zeros(count, dtype=int) if labels is None else np.asarray(labels)
    order = order[np.argsort(groups[order], kind="stable")]
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    # Rounding the running total, not each class, keeps the whole split at its share.
    wanted = np.diff(np.floor(np.cumsum(sizes) * test_share + 0.5), prepend=0)
    tested = np.repeat(np.minimum(wanted, sizes - 1), sizes)
    is_test = np.arange(count) - np.repeat(starts, sizes) < tested
    return np.sort(order[~is_test]), np.sort(order[is_test])
