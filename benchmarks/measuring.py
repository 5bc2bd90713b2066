"""Timing things side by side, and printing the result."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter


def seconds(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def side_by_side(trials: Mapping[str, Callable[[], float]], rounds: int = 5) -> dict[str, float]:
    """The median of each trial's figure. They take turns, so that noise falls on all alike."""
    results = [{name: trial() for name, trial in trials.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(each[name] for each in results[1:]) for name in trials}


def print_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
