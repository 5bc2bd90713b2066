"""The verdict on a part that could not be run."""

import re
from collections import Counter
from typing import Any

from ..messages import say
from .building import constructor_of
from .causes import explain_crash
from .doubts import is_a_typo
from .parts import Part, positional, required
from .passes import Crash
from .places import place_in
from .report import Finding, Report
from .search import Search

BASE_CLASS = re.compile(
    r"Layer|Module|Loss|Criterion|Activation|Function|Op\w*|Node|Model|\w*(Base|Abstract)\w*"
)


def unchecked(part: Part, reason: str, **values: Any) -> Report:
    return Report(part.name, "unchecked", say(f"checker.{reason}", **values))


def crashed(part: Part, crash: Crash) -> Report:
    return Report(part.name, "wrong", say("checker.could_not_run"), [explain_crash(part, crash)])


def report_on_unrunnable(search: Search) -> Report:
    part, crashes = search.part, search.crashes
    is_base = part.is_class and (part.home.__subclasses__() or BASE_CLASS.fullmatch(part.name))
    unwritten = any(isinstance(each.error, NotImplementedError) for each in crashes)
    if search.unfed:
        needs = required(getattr(search.unfed.layer, part.backward or "", None))
        return unchecked(part, "backward_needs_more", arguments=", ".join(needs))
    only_a_base = is_base and part.home.__subclasses__() and BASE_CLASS.fullmatch(part.name)
    if only_a_base or (is_base and (search.silent or unwritten)):
        return unchecked(part, "base_class")
    if unwritten:
        return unchecked(part, "not_implemented")
    if part.is_class and [each.name for each in positional(part.function(part.forward))] == [
        "self"
    ]:
        return unchecked(part, "takes_no_input")
    meant_to = part.backward or part.forward == "forward"
    if search.silent and meant_to and not part.guessed and not crashes:
        finding = Finding(
            "no_return", say("checker.forward_returns_nothing"), place_in(part, part.forward)
        )
        return Report(part.name, "wrong", say("checker.no_output"), [finding])
    given = bool(search.inputs) and all(each.method != "__init__" for each in crashes)
    sure = [each for each in crashes if given or is_a_typo(each, search.code.text)]
    if sure and not part.guessed:
        return crashed(part, sure[0])
    if part.backward is None:
        return unchecked(part, "forward_only")
    forward = getattr(part.home, part.forward)
    made = (
        f"{part.name}({', '.join(required(constructor_of(part.home)))})"
        if part.is_class
        else part.forward
    )
    example = ", ".join([made, *(each for each in required(forward) if each != "self")])
    if crashes:
        error, _ = Counter(map(str, crashes)).most_common(1)[0]
        return unchecked(part, "needs_example_after_error", example=example, error=error)
    return unchecked(part, "needs_example", example=example)
