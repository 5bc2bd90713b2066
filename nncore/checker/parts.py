"""Tells which methods or functions make a part: one that goes forward, and one that goes back."""

import dis
import inspect
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import update_wrapper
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
SLOPE_FLAG = re.compile(r"(is_|get_|return_)?(deriv\w*|der|prime|grad(ient)?|diff|backward)")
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
    has_other_half: bool = False
    """The code around it has the softmax or the loss that would share one step back with it."""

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


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", "_", name).lstrip("_")


def is_stub(function: Any) -> bool:
    """Its body is `pass`, or raises NotImplementedError."""
    if not inspect.isfunction(function):
        return False
    steps = (each for each in dis.get_instructions(function) if "LOAD" in each.opname)
    loaded = [each.argval for each in steps if each.argval is not None]
    gives_nothing = not loaded and not any(function.__code__.co_consts[1:])
    return gives_nothing or loaded[:1] == ["NotImplementedError"]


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
    own = [name for name in names if name in vars(cls)]
    if any(is_stub(getattr(cls, name)) for name in set(names) - set(own)) and len(own) == 2:
        unnamed = not (first_named(own, FORWARDS) or "forward" in typos)
        names = own if unnamed and first_named(own, [r"back\w*"]) else names
    if not first_named(names, FORWARDS):
        names += [name for name in vars(cls) if re.fullmatch("_(for|back)wards?", name)]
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
    pattern = rf"(\w+?)_(d|der|back|diff|{SLOPE})|(?:d_?|{SLOPE}_?)(?P<last>\w+)"
    if slope := re.fullmatch(pattern, backward):
        yield slope[1] or slope["last"]


def pairs_among(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    plain = {snake_case(name).lower(): name for name in names}
    for backward in plain:
        if forward := next((name for name in forward_names(backward) if name in plain), None):
            yield plain[forward], plain[backward]


def static_methods(cls: type) -> dict[str, Any]:
    """A class may be no more than a drawer of functions."""
    kinds = (staticmethod, classmethod)
    names = [name for name, each in vars(cls).items() if isinstance(each, kinds)]
    return {} if part_of(cls) and not names[2:] else {name: getattr(cls, name) for name in names}


def with_flag(function: Any, flag: str, value: bool) -> Any:
    signature = inspect.signature(function)
    others = [each for each in signature.parameters.values() if each.name != flag]
    flagged = update_wrapper(lambda *a, **k: function(*a, **k, **{flag: value}), function)
    vars(flagged)["__signature__"] = signature.replace(parameters=others)
    return flagged


def function_parts(functions: dict[str, Any]) -> Iterator[Part]:
    """Pairs of functions, those with a flag for their slope, and each `*_loss` that may give its
    gradient beside its value."""
    pairs = list(pairs_among(functions))
    for forward, backward in pairs:
        home = SimpleNamespace(**{name: functions[name] for name in (forward, backward)})
        yield Part(backward, home, forward, backward)
    for name, function in functions.items():
        if any(name in pair for pair in pairs):
            continue
        last = positional(function)[1:][-1:]
        if last and last[0].default is False and SLOPE_FLAG.fullmatch(flag := last[0].name):
            slope = f"{name}_derivative"
            both = {name: with_flag(function, flag, False), slope: with_flag(function, flag, True)}
            yield Part(name, SimpleNamespace(**both), name, slope, guessed=flag.startswith("grad"))
        elif name.endswith("_loss"):
            names_one = any(re.match("d(x|out|W)$|grad", n) for n in function.__code__.co_varnames)
            yield Part(name, SimpleNamespace(**{name: function}), name, None, guessed=not names_one)
