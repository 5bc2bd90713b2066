"""The verdict on a program whose updates were seen."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from nncore.follow.blame import same
from nncore.follow.graph import bits, members
from nncore.messages import paragraph, say
from nncore.tape import NoRule

from .averages import slips_in_averages
from .blame import Blame
from .doubts import doubt_about, escape_in, is_nearly_right, may_be_a_reward
from .findings import Finding, describe, finding, name_of_loss, parameter_name
from .first_step import drops_the_sign, false_slope
from .fitting import Comparison, compare, is_called_loss
from .habits import read_too_late, row_by_similarity, softmax_across_batch, unaccounted
from .judgement import Judgement, unchecked, wrong
from .losses import Loss, own_losses
from .mending import mend_of
from .refusals import where
from .slopes import call_on_output
from .trial import Trial
from .untrained import crossed, replaced
from .updates import SCALINGS, Round

SAFETY = re.compile(r"eps|\de-\d|0\.00", re.IGNORECASE)


def of_updates(trial: Trial, round: Round) -> Judgement:
    comparison = trial.comparison
    if found := crossed(trial, round.fed) or of_softmax(trial, round):
        return found
    if round.tangled:
        return unchecked(say("programs.tangled"))
    if trial.unknown:
        return unchecked(say("programs.no_rule", name=trial.unknown))
    if found := of_averages(trial, round):
        return found
    if comparison and trial.passes:
        return with_other_penalty(trial) or right_so_far(trial) or right(trial, comparison)
    if not comparison:
        return without_loss(trial, round)
    if late := list(updated_too_soon(trial, round)):
        return wrong(*late)
    return of_faults(trial, comparison) if comparison.faults else partly_followed(trial)


def of_softmax(trial: Trial, round: Round) -> Judgement | None:
    if (softmax := softmax_across_batch(round)) is None:
        return None
    lines = [trial.graph.line(each) for each in (*trial.graph.parents[softmax][1], softmax)]
    mend = mend_of(trial, lines, forward=True)
    return wrong(finding(trial, "axis", lines[0], say("programs.softmax_across_batch"), mend))


def of_averages(trial: Trial, round: Round) -> Judgement | None:
    for mend in slips_in_averages(round, trial.sources):
        file, line = mend.line
        sources = trial.sources | {file: trial.sources[file].with_line(line, mend.text)}
        if replace(trial, sources=sources).passes:
            return wrong(finding(trial, "average", mend.line, say("programs.average_is_off"), mend))
    return None


def without_loss(trial: Trial, round: Round) -> Judgement:
    if escape := escape_in(round):
        return unchecked(say("programs.escapes", place=where(trial.sources, escape)))
    last_use = max(each.use for each in round.updates)
    lines = [trial.graph.line(i) for i in members(round.fed) if i > last_use]
    if mend := mend_of(trial, list(dict.fromkeys(lines))[:8], wide=False):
        return wrong(finding(trial, mend.cause, mend.line, say("programs.no_error"), mend))
    return unchecked(say("programs.no_loss"))


def with_other_penalty(trial: Trial) -> Judgement | None:
    """The updates descend the loss with some other penalty. That is a slip, if one edit makes
    them descend the very loss that is computed."""
    term, graph = trial.comparisons[0].loss, trial.graph

    def reads_weights(index: int) -> bool:
        return any(bits(makers) & term.old for makers in graph.parents[index])

    def is_penalised(total: Loss) -> bool:
        more = members(total.forward & ~term.forward)
        same_network = total.forward & graph.products == term.forward & graph.products
        return (
            same_network and any(map(reads_weights, more)) and is_called_loss(total, trial.sources)
        )

    for total in islice(filter(is_penalised, [] if term.name else own_losses(term.round)), 1):
        try:
            rival = compare(total, trial.sources)
        except NoRule:
            continue
        if not rival.faults:
            continue
        # A penalty's gradient looks sound at any strength, so its line is sought by what it reads.
        blame = Blame(rival)
        scalings = (i for i in blame.backward if graph.operations[i].function in SCALINGS)
        lines = [*map(graph.line, filter(reads_weights, scalings)), *blame.lines()]
        if mend := mend_of(trial, list(dict.fromkeys(lines))[:6], wide=False, like=total):
            found = finding(trial, mend.cause, mend.line, describe(trial, rival), mend)
            return wrong(found, comparison=rival)
    return None


def right_so_far(trial: Trial) -> Judgement | None:
    if (index := row_by_similarity(trial.comparisons[0])) is None:
        return None
    place, count = where(trial.sources, trial.graph.line(index)), len(trial.comparisons)
    return unchecked(say("programs.row_by_similarity", place=place, count=count))


def right(trial: Trial, comparison: Comparison) -> Judgement:
    graph, first = trial.graph, trial.comparisons[0]
    # A program may compute its loss only after an update.
    own = [each for each in trial.comparisons if each.right and not each.loss.name]
    comparison = own[0] if own else comparison
    loss, notes = comparison.loss, []
    line = graph.line(loss.operation)
    values = {"count": len(first.fits), "place": where(trial.sources, line)}
    printed = own_losses(loss.round)
    if loss.name:
        summary = say("programs.right_for_usual_loss", loss=name_of_loss(loss.name), **values)
        if printed and not loss.round.before:
            message = say("programs.prints_another_loss", loss=name_of_loss(loss.name))
            notes.append(finding(trial, "another_loss", printed[0].line, message))
    else:
        summary = say("programs.right", **values)
        if not same(comparison.factor, 1):
            message = say("programs.one_multiple", factor=f"{abs(comparison.factor):.4g}")
            notes.append(finding(trial, "factor", line, message))
    for frozen in dict.fromkeys(map(graph.line, unaccounted(first)[1])):
        notes.append(finding(trial, "never_updated", frozen, say("programs.never_updated")))
    return Judgement("right", summary, warnings=notes)


def partly_followed(trial: Trial) -> Judgement:
    if not (others := unaccounted(trial.comparisons[0])[0]):
        return unchecked(say("programs.too_few_numbers"))
    place = where(trial.sources, trial.graph.line(others[0]))
    return replaced(trial, others) or unchecked(say("programs.changed_otherwise", place=place))


def updated_too_soon(trial: Trial, round: Round) -> Iterator[Finding]:
    line = trial.graph.line
    pairs = {(line(update.step), line(reader)): update for update, reader in read_too_late(round)}
    for (written, read), update in pairs.items():
        name, place = parameter_name(trial, update), where(trial.sources, read)
        message = say("programs.updated_too_soon", name=name, place=place)
        yield finding(trial, "updated_too_soon", written, message)
        yield finding(trial, "updated_too_soon", read, say("programs.reads_new", name=name))


def of_faults(trial: Trial, comparison: Comparison) -> Judgement:
    sources = trial.sources
    rivals = [comparison] if comparison.evidence else comparison.rivals or [comparison]
    blame = max(map(Blame, rivals), key=lambda each: len(each.matches))
    comparison, doubt = blame.comparison, doubt_about(blame, trial)
    if doubt and may_be_a_reward(blame, sources):
        return unchecked(doubt)
    lines = blame.lines()
    if nearly := bool(doubt) and is_nearly_right(blame):
        lines = [(f, n) for f, n in lines if f and not SAFETY.search(sources[f].lines[n - 1])]
    first = comparison.loss.round is trial.first
    like = comparison.loss if first and not (doubt or comparison.loss.name) else None
    wide = not doubt or (nearly and bool(comparison.evidence))
    mend = mend_of(trial, lines, like=like, wide=wide)
    if not (mend or comparison.evidence) and (index := drops_the_sign(blame.round)):
        found = finding(trial, "sign", trial.graph.line(index), say("programs.drops_the_sign"))
        return wrong(found, comparison=comparison)
    if doubt and (not mend or mend.cause in ("extra", "number")):
        return unchecked(doubt)
    kind = mend.cause if mend else str(comparison.faults[0].fault)
    slope = None if comparison.evidence else false_slope(blame.round, sources)
    line, message = slope or blame.first_line(), describe(trial, comparison)
    if not mend:
        call = call_on_output(blame)
        why = say("programs.call_on_output") if call else say("programs.line_unsure")
        line, message = call or line, paragraph(message, why)
    found = finding(trial, kind, line, message, mend)
    return wrong(found, comparison=comparison)
