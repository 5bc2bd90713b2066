"""Tells which methods or functions make a part: one that goes forward, and one that goes back."""

import inspect
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from types import SimpleNamespace
from typing import Any

FORWARD = r"_?forwards?|\w*forward(?!_hook)\w*|fwd\w*|f_?prop"
BACKWARD = r"\w*backward\w*|bwd\w*|b_?prop|back(_?prop\w*|_?pass)?"
SLOPE = r"(compute_|get_|calc\w*_)?(grad(ient)?s?|deriv\w*|prime|delta)"
FORWARDS = (
    "forward",
    FORWARD,
    r"(compute_|get_|cal\w*_)?(loss|cost)",
    r"__call__|call|predict|query|calculate|compute|apply|activate|evaluate",
)
BACKWARDS = ("backward", BACKWARD, SLOPE, r"train(_step)?|fit")
NEARLY_INIT = r"_+(in+it|int|inti|ini)_+"


@dataclass(frozen=True)
class Part:
    """`home` is a class, or a namespace that holds two functions and stands in for an instance."""

    name: str
    home: Any
    forward: str
    backward: str | None
    guessed: bool = False
    """The names don't say that these are a forward and a backward pass."""
    comes_first: bool = False
    """Every model that is known to hold it has it first."""

    @property
    def is_class(self) -> bool:
        return isinstance(self.home, type)

    @property
    def pools(self) -> bool:
        return "pool" in self.name.lower()

    def function(self, method: str | None) -> Any:
        return inspect.unwrap(getattr(self.home, method or "", None))  # type: ignore[arg-type]


def positional(function: Any) -> list[inspect.Parameter]:
    try:
        every = inspect.signature(function).parameters.values()
    except (ValueError, TypeError):  # A built-in, or a method that has no `self`.
        return []
    return [p for p in every if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def required(function: Any) -> list[str]:
    return [p.name for p in positional(function) if p.default is p.empty]


def methods_of(cls: type) -> list[str]:
    """Its own come first, so that a typo is seen before the method that it fails to replace."""
    names = (name for owner in cls.__mro__[:-1] for name in vars(owner))
    public = (name for name in names if name == "__call__" or name[0] != "_")
    return [name for name in dict.fromkeys(public) if inspect.isroutine(getattr(cls, name))]


def first_named(names: list[str], patterns: Iterable[str]) -> str | None:
    found = (name for each in patterns for name in names if re.fullmatch(each, name, re.IGNORECASE))
    return next(found, None)


def misspellings(cls: type) -> dict[str, str]:
    """By the name that was meant."""
    typos = {}
    for proper, others in (("forward", FORWARD), ("backward", BACKWARD)):
        for name in methods_of(cls):
            near = name[0] == proper[0] and SequenceMatcher(None, name, proper).ratio() >= 0.8
            if near and proper not in vars(cls) and not first_named([name], [others]):
                typos[proper] = name
    if "__init__" not in vars(cls) and (typo := first_named([*vars(cls)], [NEARLY_INIT])):
        typos["__init__"] = typo
    return typos


def part_of(cls: type) -> Part | None:
    names, typos = methods_of(cls), misspellings(cls)
    forward = typos.get("forward") or first_named(names, FORWARDS)
    backward = typos.get("backward") or first_named(names, BACKWARDS)
    if backward and re.fullmatch(SLOPE, backward):
        forward = first_named(names, FORWARDS[2:3]) or forward
    goes_forward = "forward" in typos or bool(first_named(names, FORWARDS[:2]))
    goes_back = "backward" in typos or bool(first_named(names, BACKWARDS[:2]))
    if forward and backward:
        trains = re.fullmatch(BACKWARDS[-1], backward)
        return Part(cls.__name__, cls, forward, backward, guessed=bool(trains))
    if len(names) == 2 and (others := [each for each in names if each not in (forward, backward)]):
        forward = forward or others.pop(0)
        return Part(cls.__name__, cls, forward, backward or others[0], guessed=True)
    return (
        Part(cls.__name__, cls, forward or "forward", backward)
        if goes_forward or goes_back
        else None
    )


def forward_names(backward: str) -> Iterator[str]:
    """`conv_backward_naive` may go with `conv_forward_naive`, `conv_forward` or `conv`."""
    for word, other in (("backward", "forward"), ("back_?prop", "forward_prop"), ("bwd", "fwd")):
        if re.search(word, backward):
            name = re.sub(word, other, backward)
            yield from (name, name.rpartition("_")[0], re.sub(f"_?{word}.*", "", backward))
    if slope := re.fullmatch(rf"(\w+?)_(d|{SLOPE})|(?:d_?|{SLOPE}_)(?P<last>\w+)", backward):
        yield slope[1] or slope["last"]


def function_parts(functions: dict[str, Any]) -> Iterator[Part]:
    """Pairs of functions, and each `*_loss` that may give its gradient beside its value."""
    paired = set()
    for backward in functions:
        forward = next((name for name in forward_names(backward) if name in functions), None)
        if forward:
            home = SimpleNamespace(**{name: functions[name] for name in (forward, backward)})
            paired |= {forward, backward}
            yield Part(backward, home, forward, backward)
    for name, function in functions.items():
        if name.endswith("_loss") and name not in paired:
            yield Part(name, SimpleNamespace(**{name: function}), name, None, guessed=True)
