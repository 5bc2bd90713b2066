"""Tables of the kinds that people bring, each with a known rule and some noise."""

from collections.abc import Callable

import numpy as np

Columns = dict[str, np.ndarray]


def named(x: np.ndarray, target: np.ndarray) -> Columns:
    return {f"x{i}": column.round(4) for i, column in enumerate(x.T)} | {"target": target}


def yes_or_no(random: np.random.Generator, odds: np.ndarray) -> np.ndarray:
    return np.where(random.logistic(size=len(odds)) < odds, "yes", "no")


def weak_signal(random: np.random.Generator) -> Columns:
    x = random.normal(size=(700, 20))
    return named(x, yes_or_no(random, x[:, :4].sum(axis=1) * 0.6 - 1))


def many_categories(random: np.random.Generator) -> Columns:
    codes = random.integers(5, size=(1000, 12))
    odds = random.normal(0, 0.5, (12, 5))[np.arange(12), codes].sum(axis=1)
    columns = {f"x{i}": np.array(list("abcde"))[column] for i, column in enumerate(codes.T)}
    return columns | {"target": yes_or_no(random, odds)}


def ring(random: np.random.Generator) -> Columns:
    x = random.normal(size=(600, 4))
    return named(x, yes_or_no(random, 6 * (x[:, 0] ** 2 + x[:, 1] ** 2 - 1.4)))


def six_clusters(random: np.random.Generator) -> Columns:
    centres = random.integers(12, size=1500)
    x = random.normal(0, 1.3, (12, 8))[centres] + random.normal(size=(1500, 8))
    return named(x, np.array(list("abcdef"))[centres % 6])


def no_signal(random: np.random.Generator) -> Columns:
    return named(random.normal(size=(400, 10)), random.normal(size=400).round(3))


def straight_line(random: np.random.Generator) -> Columns:
    x = random.normal(size=(300, 6))
    return named(x, (x @ np.arange(6) * 100 + random.normal(5000, 20, 300)).round())


def noisy_line(random: np.random.Generator) -> Columns:
    x = random.normal(size=(150, 12))
    return named(x, (x[:, :5].sum(axis=1) + random.normal(0, 1.5, 150)).round(2))


def curved(random: np.random.Generator) -> Columns:
    """Friedman's first regression problem."""
    x = random.uniform(size=(3000, 10))
    a, b, c, d, e = x.T[:5]
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return named(x, (y + random.normal(size=3000)).round(2))


def skewed_prices(random: np.random.Generator) -> Columns:
    x = random.normal(size=(500, 5))
    return named(x, np.exp(12 + 0.2 * x.sum(axis=1) + random.normal(0, 0.1, 500)).round())


MAKERS: list[Callable[[np.random.Generator], Columns]] = [
    *(weak_signal, many_categories, ring, six_clusters),
    *(no_signal, straight_line, noisy_line, curved, skewed_prices),
]


def generated_tables() -> dict[str, str]:
    """Each table's name, and its text."""
    tables = {}
    for make in MAKERS:
        columns = make(np.random.default_rng(0))
        rows = [list(columns), *zip(*(each.tolist() for each in columns.values()), strict=True)]
        tables[f"{make.__name__}.csv"] = "\n".join(",".join(map(str, row)) for row in rows)
    return tables
