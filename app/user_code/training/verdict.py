"""The verdict on a program: right, wrong with its findings, or unchecked with the reason."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from nncore.checker.report import Verdict
from nncore.follow.blame import same
from nncore.follow.graph import Line, members
from nncore.follow.source import Source
from nncore.messages import say

from ..time_limit import Within
from .assignments import Assignments, stepped_names
from .averages import slips_in_averages
from .blame import Blame
from .doubts import doubt_about, escape_in, is_nearly_right, may_be_a_reward, shares_weights
from .findings import Finding, describe, finding, name_of_loss, parameter_name
from .fitting import Comparison, is_called_loss
from .habits import crossed_broadcast, read_too_late, softmax_across_batch, unaccounted
from .losses import own_losses
from .mending import mend_of
from .refusals import declined, framework_in, is_shape_error, missing_file, where, why_it_ended
from .rounds import replacements
from .running import Runner, lines_of
from .sizes import is_too_large, made_to_fit, scaled_down, speaks_of_updates, untruncated
from .source import read_source
from .trial import Trial
from .updates import Round

DEAR = 2500
"""A trial that costs more is too slow to try many mends on."""
MATRIX = re.compile(r"\b(np|numpy)\.(as)?matrix\(")
SAFETY = re.compile(r"eps|\de-\d|0\.00", re.IGNORECASE)


@dataclass
class Judgement:
    verdict: Verdict
    summary: str
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    parameters: list[Finding] = field(default_factory=list)
    trains: bool = True
    """False if the file may be one of parts."""
    classes: set[str] = field(default_factory=set)
    """Those whose methods ran."""
    trial: Trial | None = None
    """The run that was judged."""
    comparison: Comparison | None = None


def judge_program(path: Path, within: Within) -> Judgement:
    return judge_source(read_source(path.resolve()), within)


def judge_source(source: Source, within: Within) -> Judgement:
    if reason := declined(source):
        return unchecked(reason)
    with np.errstate(all="ignore"):
        trial, cut_short = settled(Trial(source.path, {str(source.path): source}, within))
        judgement = Judge(trial).judgement()
    frames = (frame for stack in trial.tape.stacks for frame in stack)
    judgement.classes = {frame.function.partition(".")[0] for frame in frames}
    judgement.trial, judgement.comparison = trial, judgement.comparison or trial.comparison
    if trial.first:
        notes = [judgement.summary, *changes_made(trial, cut_short)]
        judgement.summary = " ".join(filter(None, notes))
    return judgement


def settled(trial: Trial) -> tuple[Trial, bool]:
    """The run to judge, and whether its limit on going back through time was lifted."""
    if not trial.first and (name := missing_file([*trial.passed_over, trial.ending])):
        folders = (
            each for each in (Path.cwd(), *trial.path.parents[1:3]) if (each / name).exists()
        )
        trial = next((replace(trial, folder=each) for each in folders), trial)
    if is_too_large(trial) and trial.tape.size < DEAR * 1000:
        in_place = set(replacements(trial.graph)) & trial.tape.in_place
        if Judge(trial).replaced(in_place):
            return trial, False
    trial = with_literal_weights(made_to_fit(trial))
    if not trial.first:
        return trial, False
    failed = bool(trial.comparison and trial.comparison.faults)
    if failed and trial.cost > DEAR and (small := scaled_down(trial)):
        trial = small if small.first and small.comparison and small.comparison.faults else trial
    trial = trial.with_fresh_weights()
    known = trial.comparison
    over_time = known and known.faults and shares_weights(Blame(known))
    whole = untruncated(trial) if over_time else None
    if known and whole and whole.first and whole.first.end > known.loss.round.end:
        return whole.with_fresh_weights(), True
    return trial, False


def with_literal_weights(trial: Trial) -> Trial:
    """A worked example's weights are Python numbers, or whole ones, which the tape passes over."""
    if trial.first or trial.ending or not (names := stepped_names(trial.sources.values())):
        return trial
    other = replace(trial, assignments=Assignments(weights=names))
    return other if other.first and other.comparison else trial


def changes_made(trial: Trial, cut_short: bool) -> Iterator[str]:
    values = [
        (old, new) for each in trial.sources.values() for (_, old), new in each.values.items()
    ]
    sizes = [f"{old} → {new}" for old, new in values if old.isdigit() and new < int(old)]
    if samples := trial.assignments.samples:
        sizes.append("{} → {}".format(*samples))
    if sizes:
        yield say("programs.scaled_down", sizes=", ".join(dict.fromkeys(sizes)))
    for call in (old for old, _ in values if not old.isdigit()):
        yield say("programs.call_left_out", call=call)
    if cut_short:
        yield say("programs.untruncated")


def unchecked(reason: str, trains: bool = True) -> Judgement:
    return Judgement("unchecked", reason, trains=trains)


def wrong(*findings: Finding) -> Judgement:
    return Judgement("wrong", "", list(findings))


class Judge:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.sources, self.graph = trial, trial.sources, trial.graph

    def judgement(self) -> Judgement:
        trial, main = self.trial, self.sources[str(self.trial.path)]
        if not trial.first:
            return self.without_updates(main)
        frames = trial.tape.stacks[trial.first.end]
        imported = sum(frame.function == "<module>" for frame in frames) > 1
        if imported and any(isinstance(each, ast.ClassDef) for each in main.nodes):
            return unchecked(say("programs.no_training"), trains=False)
        judgement = self.of_updates(trial.first)
        for update in trial.first.updates:
            file, line = self.graph.line(update.step)
            entry = {"name": parameter_name(trial, update), "shape": list(update.old.shape)}
            judgement.parameters.append(entry | self.sources[file].place(line))
        return judgement

    def of_updates(self, round: Round) -> Judgement:
        trial, graph, comparison = self.trial, self.graph, self.trial.comparison
        if crossed := self.crossed(round.fed):
            return crossed
        if (softmax := softmax_across_batch(round)) is not None:
            lines = [graph.line(each) for each in (*graph.parents[softmax][1], softmax)]
            mend = mend_of(trial, lines, forward=True)
            return wrong(
                finding(trial, "axis", lines[0], say("programs.softmax_across_batch"), mend)
            )
        if round.tangled:
            return unchecked(say("programs.tangled"))
        if trial.unknown:
            return unchecked(say("programs.no_rule", name=trial.unknown))
        if slip := self.of_averages(round):
            return slip
        if comparison and trial.passes:
            return self.with_other_penalty(trial.comparisons[0]) or self.right(comparison)
        if not comparison:
            return self.without_loss(round)
        late = list(self.updated_too_soon(round))
        if comparison.faults and not late:
            return self.of_faults(comparison)
        return wrong(*late) if late else self.partly_followed(trial.comparisons[0])

    def crossed(self, among: int) -> Judgement | None:
        index = crossed_broadcast(self.graph)
        if not index or not among >> index & 1:
            return None
        message = say("programs.crossed_broadcast", size=self.graph.operations[index].shape[0])
        return wrong(finding(self.trial, "broadcast", self.graph.line(index), message))

    def without_updates(self, main: Source) -> Judgement:
        trial, graph, error = self.trial, self.graph, self.trial.ending
        lines = lines_of(error, self.sources) if error else []
        has_weights = graph.draws or graph.products
        if error and lines and has_weights and is_shape_error(error) and self.fails_alike(error):
            recent = [graph.line(i) for i in reversed(range(len(graph.parents)))]
            recent = list(dict.fromkeys(lines[:2] + recent))
            message = say("programs.crashes", place=where(self.sources, lines[0]), cause=error)
            if crossed := self.crossed(-1):
                return crossed
            if mend := mend_of(trial, recent[:12], forward=True):
                return wrong(finding(trial, "shape", mend.line, message, mend))
            # With the first product done, the data isn't to blame.
            if (
                graph.draws
                and graph.products.bit_count() > 1
                and speaks_of_updates(trial)
                and not trial.passed_over
            ):
                return wrong(finding(trial, "shape", lines[0], message))
        elif replaced := self.replaced(replacements(graph)):
            return replaced
        if framework := framework_in(main):
            return unchecked(framework)
        if any(MATRIX.search(each.text) for each in self.sources.values()) and not error:
            return unchecked(say("programs.matrix"), trains=False)
        too_large = is_too_large(trial) and speaks_of_updates(trial)
        trains = too_large or bool(missing_file([error, *trial.passed_over]))
        return unchecked(why_it_ended(error, trial.passed_over, self.sources), trains)

    def fails_alike(self, error: BaseException) -> bool:
        """Whether the error is the program's own, and no effect of the tape."""
        if self.trial.scaled or self.trial.passed_over:
            return True
        plain = Runner(self.trial.path, self.sources, None, self.trial.within).run_main(
            3, self.trial.folder
        )
        return bool(
            plain and lines_of(plain, self.sources)[:1] == lines_of(error, self.sources)[:1]
        )

    def replaced(self, operations: Iterable[int]) -> Judgement | None:
        operations = set(operations)
        operations = operations & self.trial.tape.in_place or operations
        firsts = {self.graph.line(each): each for each in sorted(operations, reverse=True)}
        lines, known = sorted(firsts, key=firsts.__getitem__)[:8], bool(self.trial.first)
        length = 0 if known else 3 * max(firsts.values(), default=0) + 60
        mend = mend_of(self.trial, lines, wide=known, length=length) if length < DEAR else None
        if not mend:
            return None
        return wrong(finding(self.trial, "update", mend.line, say("programs.replaces"), mend))

    def without_loss(self, round: Round) -> Judgement:
        if escape := escape_in(round):
            return unchecked(say("programs.escapes", place=where(self.sources, escape)))
        last_use = max(each.use for each in round.updates)
        lines = [self.graph.line(i) for i in members(round.fed) if i > last_use]
        if mend := mend_of(self.trial, list(dict.fromkeys(lines))[:8], wide=False):
            return wrong(finding(self.trial, mend.cause, mend.line, say("programs.no_error"), mend))
        return unchecked(say("programs.no_loss"))

    def with_other_penalty(self, comparison: Comparison) -> Judgement | None:
        """The updates descend the loss with some other penalty. That is a slip, if one edit makes
        them descend the very loss that is computed."""
        for rival in comparison.rivals[:1]:
            total, term = rival.loss, comparison.loss
            inside = not term.name and total.forward >> term.operation & 1
            if (
                inside
                and total.operation > term.operation
                and rival.faults
                and is_called_loss(rival.loss, self.sources)
            ):
                lines = Blame(rival).lines()[:6]
                if mend := mend_of(self.trial, lines, wide=False, like=rival.loss):
                    message = describe(self.trial, rival)
                    found = wrong(finding(self.trial, mend.cause, mend.line, message, mend))
                    found.comparison = rival
                    return found
        return None

    def of_averages(self, round: Round) -> Judgement | None:
        for mend in slips_in_averages(round, self.sources):
            file, line = mend.line
            sources = self.sources | {file: self.sources[file].with_line(line, mend.text)}
            if replace(self.trial, sources=sources).passes:
                message = say("programs.average_is_off")
                return wrong(finding(self.trial, "average", mend.line, message, mend))
        return None

    def right(self, comparison: Comparison) -> Judgement:
        trial, graph, first = self.trial, self.graph, self.trial.comparisons[0]
        # A program may compute its loss only after an update.
        own = [each for each in trial.comparisons if each.right and not each.loss.name]
        comparison = own[0] if own else comparison
        loss, notes = comparison.loss, []
        line = graph.line(loss.operation)
        values = {"count": len(first.fits), "place": where(self.sources, line)}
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

    def partly_followed(self, comparison: Comparison) -> Judgement:
        replaced = unaccounted(comparison)[0]
        if not replaced:
            return unchecked(say("programs.too_few_numbers"))
        place = where(self.sources, self.graph.line(replaced[0]))
        return self.replaced(replaced) or unchecked(say("programs.changed_otherwise", place=place))

    def updated_too_soon(self, round: Round) -> Iterator[Finding]:
        line = self.graph.line
        pairs = {
            (line(update.step), line(reader)): update for update, reader in read_too_late(round)
        }
        for (written, read), update in pairs.items():
            name, place = parameter_name(self.trial, update), where(self.sources, read)
            message = say("programs.updated_too_soon", name=name, place=place)
            yield finding(self.trial, "updated_too_soon", written, message)
            yield finding(
                self.trial, "updated_too_soon", read, say("programs.reads_new", name=name)
            )

    def of_faults(self, comparison: Comparison) -> Judgement:
        rivals = [comparison] if comparison.evidence else comparison.rivals or [comparison]
        blame = max(map(Blame, rivals), key=lambda each: len(each.matches))
        comparison, doubt = blame.comparison, doubt_about(blame, self.sources, self.trial.scaled)
        if doubt and may_be_a_reward(blame, self.sources):
            return unchecked(doubt)
        lines: list[Line] = blame.lines()
        if nearly := bool(doubt) and is_nearly_right(blame):
            lines = [
                (f, n) for f, n in lines if f and not SAFETY.search(self.sources[f].lines[n - 1])
            ]
        first = comparison.loss.round is self.trial.first
        like = comparison.loss if first and not (doubt or comparison.loss.name) else None
        mend = mend_of(
            self.trial, lines, like=like, wide=not doubt or (nearly and bool(comparison.evidence))
        )
        if doubt and (not mend or mend.cause in ("extra", "number")):
            return unchecked(doubt)
        kind = mend.cause if mend else str(comparison.faults[0].fault)
        message = describe(self.trial, comparison)
        judgement = wrong(finding(self.trial, kind, blame.first_line(), message, mend))
        judgement.comparison = comparison
        return judgement
