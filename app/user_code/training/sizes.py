"""Runs a program as if some of its numbers were others: smaller sizes, or no limit on time.

A name is only a hint as to what may be changed. A wrong guess stops the program, and is taken back.
"""

import ast
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from nncore.follow.following import TooLarge
from nncore.follow.graph import Line
from nncore.follow.source import Source

from ..time_limit import TookTooLong
from .loops import busiest_loop, calls_of, with_loops_cut
from .trial import NUMBERS_PER_OPERATION, Trial

ROLES = {
    "fixed": r"epoch|iter|seed|every|interval|warm|head(s|_?num|_?count)|n_?head|^h$|class|label",
    "depth": r"(n|num|number)_?(of_)?(\w+_)?(layers?|blocks?)$|^layers$|^depth$",
    "batch": r"batch|^bs$|^b$",
    "length": r"seq|block_?size|context|ctx|time_?s|max_?len|^t$|unroll|n(um)?_steps",
    "samples": r"sample|points|examples|n(um)?_(train|data)|^[nm]$",
    "width": r"hid|emb|dim|^d_|_d$|^[cd]$|units|neuron|nodes|filter_?n|filters|channels|width|vec",
}
SMALL = {"depth": 2, "batch": 3, "length": 6, "samples": 60}
LARGE, NO_LIMIT = 32, 10**6
MOST_TRIES, SECONDS_TO_SCALE = 7, 20
MANY_SAMPLES, FEW_SAMPLES, LONG_SEQUENCE = 2000, 100, 50
SIDE_WORK = re.compile(
    r"check|numeric|plot|test|eval|accura|sample|generate|print|show|draw|display|visual|save"
    r"|^(os\.system|time\.|plt\.|logg)",
    re.IGNORECASE,
)
UPDATES = re.compile(r"rate|lr|\beta\b|alpha|update|optimi|[-+]= *[\d.e-]+ *\*", re.IGNORECASE)
TRUNCATION = re.compile(r"trunc|bptt|horizon|steps?_?back|back_?steps|^k\d?$", re.IGNORECASE)


class Literal(NamedTuple):
    file: str
    line: int
    value: int
    name: str


def literals(file: str, source: Source) -> Iterator[Literal]:
    """Whole numbers, each with the name that it is given, if any."""
    names: dict[ast.AST, str] = {}

    def give(target: ast.AST | None, value: ast.AST | None) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts, strict=False):
                give(*pair)
        elif target and value:
            names[value] = re.findall(r"\w+", "_ " + ast.unparse(target).partition(":")[0])[-1]

    for node in source.nodes:
        match node:
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, value):
                give(target, value)
            case ast.keyword("default", value) | ast.keyword(None, value):
                pass
            case ast.keyword(name, value):
                names[value] = str(name)
            case ast.Call(ast.Attribute(attr="add_argument"), [flag, *_], keywords):
                for each in keywords:
                    give(flag, each.value)
            case ast.Dict(keys, values):
                for pair in zip(keys, values, strict=True):
                    give(*pair)
            case ast.arguments(args=args, defaults=defaults):
                for argument, default in zip(reversed(args), reversed(defaults), strict=False):
                    give(argument, default)
            case ast.Constant(value=int(number)) if number > 1:
                yield Literal(file, node.lineno, number, names.get(node, "").lower())


def role_of(literal: Literal) -> str:
    return next((role for role, words in ROLES.items() if re.search(words, literal.name)), "other")


def as_if(trial: Trial, changes: dict[Literal, int], **settings: float) -> Trial:
    sources = dict(trial.sources)
    for each, value in changes.items():
        sources[each.file] = sources[each.file].with_value(each.line, str(each.value), value)
    return replace(trial, sources=sources, nudges=[], length=0, **settings)  # type: ignore[arg-type]


def smaller_sizes(trial: Trial, divisor: int) -> dict[Literal, int]:
    """Widths are all divided alike, which keeps a width a multiple of its number of heads."""
    found = [each for file, source in trial.sources.items() for each in literals(file, source)]
    seen = {length for operation in trial.tape.operations for length in operation.shape}
    widths = [each.value for each in found if role_of(each) == "width" and each.value >= 64]
    divisor *= 2 if min(widths, default=0) >= 256 else 1
    changes = {}
    for each in found:
        if (role := role_of(each)) in SMALL and each.value > SMALL[role]:
            changes[each] = 2 if role == "batch" and in_loops(trial) else SMALL[role]
        elif each.value >= LARGE and (role == "width" or (role == "other" and each.value in seen)):
            changes[each] = max(each.value // divisor, 4)
    # A size may be written out again, as in `/ 32`.
    named = {each.value: new for each, new in changes.items() if each.name and each.value >= LARGE}
    return changes | {
        each: named[each.value] for each in found if not each.name and each.value in named
    }


def in_loops(trial: Trial) -> bool:
    """Whether it takes its time over many small operations, which narrower layers won't spare."""
    return trial.tape.held < NUMBERS_PER_OPERATION * len(trial.tape.operations) / 10


def is_too_large(trial: Trial) -> bool:
    return not trial.first and isinstance(trial.ending, TooLarge | TookTooLong | MemoryError)


def scaled_down(trial: Trial) -> Trial | None:
    divisor, kept = 8, set[int]()
    deadline = time.process_time() + SECONDS_TO_SCALE
    for _ in range(MOST_TRIES):
        changes = smaller_sizes(trial, divisor)
        changes = {each: new for each, new in changes.items() if each.value not in kept}
        if not changes or time.process_time() > deadline:
            return None
        small = as_if(trial, changes, share=1 / 3 if divisor == 8 and not in_loops(trial) else 1)
        if small.first or isinstance(small.ending, AttributeError | NameError | OSError):
            return small
        if is_too_large(small):
            if divisor > 8 or isinstance(small.ending, TookTooLong):
                return small
            divisor *= 2
            continue
        # What the data decides, such as the number of pixels, must stay as it is.
        told = set(map(int, re.findall(r"\d+", str(small.ending))))
        guesses = (
            {each.value for each in changes if each.value in told},
            {each.value for each in changes if role_of(each) == "other"}
            - {each.value for each in changes if role_of(each) != "other"},
            {each.value for each, new in changes.items() if new in told},
            {each.value for each in changes if role_of(each) != "batch"},
            {each.value for each in changes},
        )
        kept |= next(filter(None, guesses))
    return None


def without_side_work(trial: Trial, lines: Iterable[Line]) -> Trial | None:
    """Without the first call on these lines that only reports or tests, as a plot does."""
    for file, line in lines:
        source = trial.sources.get(file)
        for node in source.nodes if source else ():
            here = isinstance(node, ast.Call) and node.lineno <= line <= vars(node)["end_lineno"]
            if source and here and SIDE_WORK.search(ast.unparse(vars(node)["func"])):
                edited = source.with_value(vars(node)["lineno"], ast.unparse(node), 0.0)
                return replace(trial, sources=trial.sources | {file: edited})
    return None


def speaks_of_updates(trial: Trial) -> bool:
    return any(UPDATES.search(source.text) for source in trial.sources.values())


def with_axis_cut(trial: Trial, shortest: int, few: int) -> Trial | None:
    """The data may decide the size, as when all of MNIST is one batch, or a series one sequence."""
    if trial.tape.longest < shortest or isinstance(trial.ending, TookTooLong):
        return None
    assignments = replace(trial.assignments, samples=(trial.tape.longest, few))
    small = replace(trial, assignments=assignments)
    if not small.first and trial.tape.longest > MANY_SAMPLES:
        # Fewer samples may make no whole batch.
        small = as_if(small, smaller_sizes(trial, 8))
    return small if small.first else None


def with_fewer_passes(trial: Trial) -> Trial | None:
    """One loop may fill the tape, by going over the steps of a sequence or over the samples."""
    if not (loop := busiest_loop(trial.tape.stacks, trial.sources)):
        return None
    small = replace(trial, sources=with_loops_cut(trial.sources, [loop]), share=trial.share / 2)
    if small.first and small.passes:
        return small
    fits = small.first and small.comparison and small.comparison.evidence
    return with_axis_cut(trial, LONG_SEQUENCE, SMALL["length"]) or (small if fits else None)


def made_to_fit(trial: Trial) -> Trial:
    calls = calls_of(trial.tape.stacks[-1]) if trial.tape.stacks else ()
    if is_too_large(trial) and (lighter := without_side_work(trial, calls)):
        trial = lighter if lighter.first or is_too_large(lighter) else trial
    if not is_too_large(trial):
        return trial
    small = with_fewer_passes(trial) or with_axis_cut(trial, MANY_SAMPLES, FEW_SAMPLES)
    small = small or scaled_down(trial)
    worth_more = isinstance(trial.ending, TooLarge) and speaks_of_updates(trial)
    return small or (replace(trial, share=1) if worth_more else trial)


def untruncated(trial: Trial) -> Trial | None:
    """Backpropagation through time may be cut short on purpose, after a number of steps."""
    changes = {
        each: NO_LIMIT
        for file, source in trial.sources.items()
        for each in literals(file, source)
        if TRUNCATION.search(each.name)
        or re.search(rf"range\(.*\b(max|min)\(.*\b{each.value}\b", source.lines[each.line - 1])
    }
    return as_if(trial, changes) if changes else None
