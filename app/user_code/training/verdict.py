"""The verdict on a program: right, wrong with its findings, or unchecked with the reason."""

import ast
from pathlib import Path

import numpy as np

from nncore.follow.source import Source
from nncore.messages import paragraph, say

from ..time_limit import Within
from .findings import finding, parameter_name
from .habits import overflow_in
from .judgement import Judgement, unchecked
from .later import may_train_more, next_network
from .refusals import declined, where
from .settling import changes_made, first_trial, settled
from .sizes import is_too_large
from .source import read_source
from .trained import of_updates
from .trial import DEAR, Trial
from .untrained import without_updates

MOST_NETWORKS = 3


def judge_program(path: Path, within: Within) -> Judgement:
    return judge_source(read_source(path.resolve()), within)


def judge_source(source: Source, within: Within) -> Judgement:
    if reason := declined(source):
        return unchecked(reason)
    with np.errstate(all="ignore"):
        return with_later_networks(judge_network(first_trial(source, within)))


def with_later_networks(judgement: Judgement) -> Judgement:
    """A file may train a baseline first, and then the network that it is about."""
    last = judgement
    for _ in range(MOST_NETWORKS - 1):
        if not (last.verdict == "right" and last.trial and may_train_more(last.trial)):
            break
        following = next_network(last.trial) if last.trial.cost < DEAR else None
        if not following or is_too_large(following):
            judgement.summary = paragraph(judgement.summary, say("programs.no_later_network"))
            break
        if not following.first:
            break
        last = judge_network(following)
        if not (last.parameters and last.trial and last.trial.first):
            break
        if last.verdict == "wrong":
            return last
        line = last.trial.graph.line(last.trial.first.end)
        if last.verdict == "right":
            judgement.parameters += last.parameters
            judgement.classes |= last.classes
            place = where(last.trial.sources, line)
            also = say("programs.later_network_right", place=place)
            judgement.summary = paragraph(judgement.summary, also)
        else:
            message = paragraph(say("programs.later_network_unchecked"), last.summary)
            judgement.warnings.append(finding(last.trial, "later_network", line, message))
    return judgement


def judge_network(as_written: Trial) -> Judgement:
    trial, cut_short = settled(as_written)
    judgement = judge_trial(trial)
    frames = (frame for stack in trial.tape.stacks for frame in stack)
    judgement.classes = {frame.function.partition(".")[0] for frame in frames}
    judgement.trial, judgement.comparison = trial, judgement.comparison or trial.comparison
    if trial.first:
        judgement.summary = paragraph(judgement.summary, *changes_made(trial, cut_short))
    if as_written.first and (index := overflow_in(as_written.first)):
        line = as_written.graph.line(index)
        judgement.warnings.append(finding(as_written, "overflow", line, say("programs.overflows")))
    return judgement


def judge_trial(trial: Trial) -> Judgement:
    if not trial.first:
        return without_updates(trial)
    frames = trial.tape.stacks[trial.first.end]
    imported = sum(frame.function == "<module>" for frame in frames) > 1
    if imported and any(isinstance(each, ast.ClassDef) for each in trial.main.nodes):
        return unchecked(say("programs.no_training"), trains=False)
    judgement = of_updates(trial, trial.first)
    for update in trial.first.updates:
        file, line = trial.graph.line(update.step)
        entry = {"name": parameter_name(trial, update), "shape": list(update.old.shape)}
        judgement.parameters.append(entry | trial.sources[file].place(line))
    return judgement
