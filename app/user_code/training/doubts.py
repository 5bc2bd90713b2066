"""Reasons why a program that disagrees with the true gradients may still be as its author meant.

One small edit that makes every gradient exact settles most of them.
"""

import re
from collections.abc import Iterator

import numpy as np

from nncore.follow.graph import Line, bits, is_scalar, members
from nncore.messages import say

from .blame import Blame
from .first_step import false_slope
from .fitting import compare, is_called_loss
from .losses import from_own_delta, meetings
from .optimisers import LONGEST_OPTIMISER, descends
from .readings import names_a_rate
from .refusals import where
from .running import Sources
from .trial import Trial, is_idle
from .updates import LIMITS, SCALINGS, SUMS, Round

TRUNCATION = re.compile(r"trunc(?!.?norm)|max\( *-?[01], *\w+ *-|detach|stop.?grad", re.IGNORECASE)
NEARLY = 0.03


def doubt_about(blame: Blame, trial: Trial) -> str | None:
    if escape := escape_in(blame.round):
        return say("programs.escapes", place=where(trial.sources, escape))
    if trial.cut:
        return say("programs.differs_when_cut")
    return next(doubts(blame, trial), None)


def doubts(blame: Blame, trial: Trial) -> Iterator[str]:
    comparison, graph, sources = blame.comparison, blame.graph, trial.sources
    faults = comparison.faults
    kinds = {fit.fault for fit in faults}
    if not (comparison.evidence or contradicts_itself(blame, sources)):
        yield say("programs.no_loss_fits")
    numbers = [fit.update for fit in comparison.fits if fit.update.is_number]
    if len({int(each.uses[0].flat[0]) for each in numbers}) < len(numbers):
        yield say("programs.tangled")
    if may_be_a_reward(blame, sources):
        yield say("programs.may_be_a_reward")
    if any(fit.idle for fit in faults) or samples_its_neurons(blame):
        yield say("programs.no_true_gradient")
    if kinds <= {"drifts", "grows", "turns_back"} and all(
        descends(graph, fit.update, fit.true) for fit in faults
    ):
        yield say("programs.unusual_update", place=where(sources, graph.line(blame.first)))
    if kinds == {"factor"} and trial.scaled:
        yield say("programs.factor_when_scaled")
    if "factor" in kinds and any(scales_on_purpose(blame, i, sources) for i in blame.rescaled[:1]):
        yield say("programs.may_be_clipped")
    if "gradient" not in kinds:
        return
    # No formula is rounded by way of a wrong product.
    rounded = is_nearly_right(blame) and not graph.products >> blame.first & 1
    if rounded and (comparison.evidence or not false_slope(blame.round, sources)):
        yield say("programs.nearly_right")
    if comparison.loss.has_tie() and comparison.loss.split_ties:
        yield say("programs.tied_maximum")
    if shares_weights(blame) and any(TRUNCATION.search(each.text) for each in sources.values()):
        yield say("programs.may_be_truncated")
    for index in blame.unsound[:12]:
        yield from doubts_about_step(blame, index, sources)
    new_path = is_idle(trial.comparisons[:-1]) > is_idle(trial.comparisons)
    if (
        blame.round.before
        and not new_path
        and any(fit.tested for fit in comparison.fits if fit.fault)
    ):
        yield say("programs.differs_later")


def doubts_about_step(blame: Blame, index: int, sources: Sources) -> Iterator[str]:
    graph, round = blame.graph, blame.round
    operation, parents = graph.operations[index], graph.parents[index]
    given = [any(maker in blame.matches for maker in makers) for makers in parents]
    if any(given) and operation.function in (*LIMITS, np.sign):
        yield say("programs.may_be_clipped")
    if any(given) and operation.function in SUMS and not (all(given) or round.new >> index & 1):
        added = operation.operands[given.index(False)]
        from_gradient = graph.behind_ids(added) & bits(blame.matches)
        if round.varies(added) and not from_gradient:
            yield say("programs.extra_term", place=where(sources, graph.line(index)))
    for ids, makers in zip(operation.operands, parents, strict=True):
        unused = not any(blame.loss.forward >> each & 1 for each in makers)
        if unused and operation.kind == "product" and graph.is_drawn(ids) > round.varies(ids):
            yield say("programs.random_feedback")


def escape_in(round: Round) -> Line | None:
    """Where numbers that depend on the weights left the tape, if some may have come back."""
    graph = round.graph
    for count, ids, stack in graph.tape.escapes[:2000]:
        if count <= round.end and round.varies(ids):
            later = (graph.operations[i] for i in members(round.fed >> count << count)[:200])
            news = (graph.values(each.ids) for each in later if not each.operands)
            values = graph.values(ids)
            if any(
                np.ptp(new) if ids.size > 1 else values.item() in new for new in news if new.size
            ):
                return stack[0].file, stack[0].line
    return None


def contradicts_itself(blame: Blame, sources: Sources) -> bool:
    """No parameter fits any loss, but no other loss would explain that either."""
    products = blame.graph.products
    past_a_layer = any(match.telling and products >> i & 1 for i, match in blame.matches.items())
    if past_a_layer and any(products >> index & 1 for index in blame.unsound):
        return True
    if false_slope(blame.round, sources):
        return True
    if not goes_wrong_after_the_loss(blame):
        return False
    if is_called_loss(blame.comparison.loss, sources):
        return True
    loss = from_own_delta(blame.round) if len(meetings(blame.round)) == 1 else None
    own = compare(loss, sources) if loss else None
    return bool(
        own and own.evidence and any(f.fault == "gradient" and not f.idle for f in own.fits)
    )


def goes_wrong_after_the_loss(blame: Blame) -> bool:
    """The loss's own gradient is there, and next meets something that the targets have no part in.
    Another loss, such as a weighted one, would have differed before that."""
    graph, round = blame.graph, blame.round
    met = [meeting.operation for meeting in meetings(round)[:1]]
    targets = [each.targets for each in meetings(round)[:1] if each.targets is not None]
    for index in blame.unsound:
        operation, parents = graph.operations[index], graph.parents[index]
        given = [any(maker in blame.matches for maker in makers) for makers in parents]
        # Numbers that the targets have no part in can match only by chance.
        if any(given) and all(graph.ancestors[index] >> each & 1 for each in met):
            if operation.kind == "product":
                return True
            other = operation.operands[given.index(True) - 1]
            by_targets = any(graph.behind_ids(other) >> each & 1 for each in met)
            between = members(graph.behind_ids(other) >> met[0] << met[0])[:40] if met else []
            reads = (ids for i in between for ids in graph.operations[i].operands)
            by_targets |= any(np.isin(ids.flat[0], each) for ids in reads for each in targets)
            a_weight = len(np.unique(other)) < other.size
            return round.varies(other) and not (by_targets or a_weight)
    return False


def samples_its_neurons(blame: Blame) -> bool:
    """As a Boltzmann machine does."""
    graph = blame.graph
    return any(
        graph.operations[index].dtype.kind == "b"
        and any(
            graph.operations[makers[0]].kind == "draw"
            and not blame.round.varies(graph.ids(makers[0]))
            for makers in graph.parents[index]
        )
        and graph.ancestors[index] & blame.round.old
        for index in members(blame.loss.forward)
    )


def may_be_a_reward(blame: Blame, sources: Sources) -> bool:
    loss = blame.comparison.loss
    climbs = all(fit.fault == "climbs" for fit in blame.comparison.fits)
    return climbs and loss.name is None and not is_called_loss(loss, sources)


def scales_on_purpose(blame: Blame, index: int, sources: Sources) -> bool:
    """By a rate, or by a norm."""
    operation = blame.graph.operations[index]
    by_norm = any(is_scalar(ids) and blame.round.varies(ids) for ids in operation.operands)
    line, updates = blame.graph.line(index), blame.round.updates
    named = names_a_rate(sources, line) and all(blame.graph.line(u.step) != line for u in updates)
    return operation.function in SCALINGS and (named or (by_norm and operation.shape != (1, 1)))


def is_nearly_right(blame: Blame) -> bool:
    """A small number that keeps a division safe, or a rounded constant, changes little."""

    readings = [fit.reading for fit in blame.comparison.fits if fit.reading]
    wanted, scales = abs(blame.comparison.factor), any(each.free for each in readings)

    def error(mine: np.ndarray, true: np.ndarray) -> float:
        factor = np.linalg.norm(mine) / np.linalg.norm(true)
        if blame.comparison.evidence and not scales and abs(factor / wanted - 1) > 3 * NEARLY:
            return 1
        cosine = np.vdot(mine, true) / (np.linalg.norm(mine) * np.linalg.norm(true))
        return float(np.nan_to_num(np.sqrt(abs(1 - cosine**2)), nan=1))

    graph = blame.graph
    return all(
        any(
            error(graph.values(ids), fit.true) < NEARLY
            for ids, _ in graph.walk_back(fit.update.new, LONGEST_OPTIMISER)
        )
        for fit in blame.comparison.faults
    ) and any(fit.true.size > 2 for fit in blame.comparison.faults)


def shares_weights(blame: Blame) -> bool:
    """Whether one instruction reads a failing parameter many times, as a loop over time does."""
    graph = blame.graph
    for fit in blame.comparison.faults[:8]:
        makers = graph.makers(fit.update.old)
        for site in graph.readers[makers[0]]:
            reads = [i for i in graph.site_readers[site] if blame.loss.forward >> i & 1]
            if sum(graph.parents[i][site[3]] == makers for i in reads) > 1:
                return True
    return False
