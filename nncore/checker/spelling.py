"""Tells which classes are layers, and what they call `forward` and `backward`."""

import re
from difflib import SequenceMatcher

from ..messages import say
from .places import place_in
from .report import Finding

OTHER_NAMES = {
    "forward": {"fwd", "feedforward", "feed_forward"},
    "backward": {"bwd", "back", "backprop", "back_prop", "backpropagate", "backpropagation"},
}
NEARLY_INIT = re.compile(r"_+(in+it|int|inti|ini)_+", re.IGNORECASE)


def resembles(name: str, proper: str) -> bool:
    name = name.lower()
    if proper in name or name in OTHER_NAMES[proper]:
        return True
    return name[0] == proper[0] and SequenceMatcher(None, name, proper).ratio() >= 0.7


def method_name(cls: type, proper: str) -> str | None:
    """The name under which the class has the method. A typo beats an inherited method."""
    inherited = callable(getattr(cls, proper, None))
    for owner in cls.__mro__:
        if inherited and proper in vars(owner):
            return proper
        for name, value in vars(owner).items():
            # `_backward` beside an inherited `backward` is a hook that the parent calls.
            hook = inherited and (proper in name or name in OTHER_NAMES[proper])
            if callable(value) and resembles(name, proper) and not hook:
                return name
    return None


def is_layer_class(cls: type) -> bool:
    names = [method_name(cls, "forward"), method_name(cls, "backward")]
    return "forward" in names or "backward" in names or all(names)


def misspellings(cls: type) -> list[Finding]:
    names = {proper: method_name(cls, proper) for proper in ("forward", "backward")}
    if "__init__" not in vars(cls):
        names["__init__"] = next(filter(NEARLY_INIT.fullmatch, vars(cls)), None)
    findings = []
    for proper, name in names.items():
        if name not in (proper, None):
            message = say("checker.misspelt", name=name, proper=proper)
            findings.append(Finding("misspelt", message, place_in(cls, str(name))))
    return findings
