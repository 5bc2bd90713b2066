"""Reasons why a program that disagrees with the true gradients may still be as its author meant."""

import re

import numpy as np

from nncore.follow.graph import Line, members
from nncore.messages import say

from .blame import Blame
from .losses import LOSS_WORDS, meetings
from .running import Sources
from .updates import LIMITS, Round

TRUNCATION = re.compile(r"trunc|bptt|max\(0, *\w+ *-", re.IGNORECASE)


def escape_in(round: Round) -> Line | None:
    """Where numbers that depend on the weights left the tape, before the updates were done."""
    graph = round.graph
    for count, ids, stack in graph.tape.escapes:
        if count <= round.end and round.varies(ids):
            used_later = any(
                graph.operations[i].kind in ("constant", "input") and graph.operations[i].shape
                for i in members(round.fed >> count << count)
            )
            if used_later or round.fed >> graph.makers(ids)[-1] & 1 or ids.size > 1:
                return stack[0].file, stack[0].line
    return None


def is_called_loss(blame: Blame, sources: Sources) -> bool:
    loss = blame.comparison.loss
    frames = blame.graph.tape.stacks[loss.operation][:2]
    texts = (f"{each.function} {sources[each.file].lines[each.line - 1]}" for each in frames)
    return loss.name is None and any(map(LOSS_WORDS.search, texts))


def goes_wrong_after_the_loss(blame: Blame) -> bool:
    """The loss's own gradient is there, and next meets something that the targets have no part in.
    Another loss, such as a weighted one, would have differed before that."""
    graph, round = blame.graph, blame.round
    met = [meeting.operation for meeting in meetings(round)[:1]]
    for index in blame.unsound:
        operation, parents = graph.operations[index], graph.parents[index]
        given = [any(maker in blame.matches for maker in makers) for makers in parents]
        if any(given):
            if operation.kind == "product":
                return True
            other = operation.operands[given.index(True) - 1]
            by_targets = any(graph.behind_ids(other) >> each & 1 for each in met)
            return round.varies(other) and not by_targets
    return False


def doubt_about(blame: Blame, sources: Sources) -> str | None:
    comparison, graph, round = blame.comparison, blame.graph, blame.round
    faults = comparison.faults
    if not (
        comparison.evidence or (is_called_loss(blame, sources) and goes_wrong_after_the_loss(blame))
    ):
        return say("programs.no_loss_fits")
    climbs = all(fit.fault == "climbs" for fit in comparison.fits)
    if climbs and comparison.loss.name is None and not is_called_loss(blame, sources):
        return say("programs.may_be_a_reward")
    if any(fit.idle for fit in faults):
        return say("programs.no_true_gradient")
    if all(fit.fault != "gradient" for fit in faults):
        return None
    forward = members(comparison.loss.forward)
    shared = any(
        sum(
            bool(set(graph.makers(fit.update.old)) & set(slot))
            for i in forward
            for slot in graph.parents[i]
        )
        > 1
        for fit in faults[:8]
    )
    if shared and any(TRUNCATION.search(source.text) for source in sources.values()):
        return say("programs.may_be_truncated")
    if any(has_tie(blame, index) for index in forward):
        return say("programs.tied_maximum")
    for index in blame.unsound[:3]:
        operation = graph.operations[index]
        on_gradient = any(m in blame.matches for slot in graph.parents[index] for m in slot)
        if on_gradient and operation.function in (*LIMITS, np.sign, np.absolute):
            return say("programs.may_be_clipped")
        for ids in operation.operands:
            unused = not any(comparison.loss.forward >> each & 1 for each in graph.makers(ids))
            if unused and operation.kind == "product" and graph.is_drawn(ids) > round.varies(ids):
                return say("programs.random_feedback")
    return None


def has_tie(blame: Blame, index: int) -> bool:
    operation = blame.graph.operations[index]
    if operation.kind != "reduction" or operation.function not in LIMITS:
        return False
    best = blame.graph.values(blame.graph.ids(index))
    winners = (blame.graph.values(operation.operands[0]) == best) & (best != 0)
    softmax = any(
        blame.graph.operations[each].function is np.subtract
        for each in blame.graph.readers[index].values()
    )
    return not softmax and bool(winners.sum(operation.axes).max() > 1)
