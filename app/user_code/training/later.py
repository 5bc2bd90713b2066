"""Runs a program on to the next network that it trains, with the loops of the last cut short."""

import ast
import re
from dataclasses import replace
from itertools import pairwise

from .loops import calls_of, loops_round, with_loops_cut
from .sizes import UPDATES
from .trial import Trial


def may_train_more(trial: Trial) -> bool:
    """By its text."""
    return not trial.steps and (trains_again(trial) or has_idle_update(trial))


def next_network(trial: Trial) -> Trial:
    assert trial.first
    stacks, updates = trial.tape.stacks, trial.first.updates
    around = (set(loops_round(stacks[i], trial.sources)) for u in updates for i in (u.use, u.step))
    earlier = trial.earlier | {calls_of(stacks[each.step]) for each in updates}
    sources = with_loops_cut(trial.sources, set.intersection(*around))
    return replace(trial, sources=sources, earlier=earlier, nudges=[], length=0, share=1 / 6)


def trains_again(trial: Trial) -> bool:
    """Whether a later line makes a call that is named like one that led to the update."""
    assert trial.first
    stack = trial.tape.stacks[trial.first.end]
    for called, caller in pairwise(stack):
        call = re.compile(rf"(?<!def )\b{re.escape(called.function.rpartition('.')[2])}\(")
        later = trial.sources[caller.file].lines[caller.line :]
        if any(call.search(line.partition("#")[0]) for line in later):
            return True
    return False


def has_idle_update(trial: Trial) -> bool:
    """Whether a line that didn't run looks like an update, and comes after those that did."""
    assert trial.first
    ran = {frame[:2] for stack in set(trial.tape.stacks) for frame in stack}
    file, last = trial.graph.line(trial.first.end)
    for each, source in trial.sources.items():
        for node in source.nodes:
            match node:
                case ast.AugAssign(old, ast.Add() | ast.Sub(), ast.BinOp() as change):
                    pass
                case ast.Assign([new], ast.BinOp(old, ast.Add() | ast.Sub(), change)):
                    if ast.unparse(new) != ast.unparse(old):
                        continue
                case _:
                    continue
            idle = (each, node.lineno) not in ran and (each != file or node.lineno > last)
            if idle and UPDATES.search(f"-= {ast.unparse(change)}"):
                return True
    return False
