"""The verdict on a program: right, wrong with its findings, or unchecked with the reason."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from nncore.checker.report import Verdict
from nncore.follow.blame import same
from nncore.follow.following import Stop, TooLarge
from nncore.follow.graph import Line, members
from nncore.follow.mends import Mend, candidates
from nncore.follow.source import Source
from nncore.messages import say

from ..time_limit import TookTooLong, Within
from .blame import Blame
from .doubts import doubt_about, escape_in
from .fitting import Comparison, Fit, own_gradient
from .habits import crossed_broadcast, read_too_late, softmax_across_batch, unaccounted
from .losses import own_losses
from .refusals import declined, where, why_it_ended
from .running import Runner, lines_of
from .source import read_source
from .trial import SECONDS_TO_RUN, Trial
from .updates import Round, Update

Finding = dict[str, Any]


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
    """That with the loss by which a line was found wrong."""


def judge_program(path: Path, within: Within) -> Judgement:
    return judge_source(read_source(path.resolve()), within)


def judge_source(source: Source, within: Within) -> Judgement:
    if reason := declined(source):
        return Judgement("unchecked", reason)
    with np.errstate(all="ignore"):
        trial = Trial(source.path, {str(source.path): source}, within)
        judged = trial.with_fresh_weights().past_blank_sample() if trial.round else trial
        judgement = Judge(judged).judgement()
    frames = (frame for stack in trial.tape.stacks for frame in stack)
    judgement.classes = {frame.function.partition(".")[0] for frame in frames}
    judgement.trial = judged
    return judgement


class Judge:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.sources, self.graph = trial, trial.sources, trial.graph

    def finding(self, kind: str, line: Line, message: str, fix: str | None = None) -> Finding:
        place = self.sources[line[0]].place(line[1])
        return {"kind": kind, "message": message, **place, "fix": fix and fix.strip()}

    def judgement(self) -> Judgement:
        round = self.trial.round
        if not round:
            return self.without_updates()
        frames = self.graph.tape.stacks[round.end]
        imported = sum(frame.function == "<module>" for frame in frames) > 1
        main = self.sources[str(self.trial.path)].tree()
        if imported and any(isinstance(each, ast.ClassDef) for each in main.body):
            return Judgement("unchecked", say("programs.no_training"), trains=False)
        judgement = self.of_updates(round)
        for update in round.updates:
            file, line = self.graph.line(update.step)
            entry = {"name": self.name(update), "shape": list(update.old.shape)}
            judgement.parameters.append(entry | self.sources[file].place(line))
        return judgement

    def of_updates(self, round: Round) -> Judgement:
        graph, comparison = self.graph, self.trial.comparison
        if crossed := crossed_broadcast(round):
            message = say("programs.crossed_broadcast", size=crossed[1])
            return wrong(self.finding("broadcast", graph.line(crossed[0]), message))
        if (softmax := softmax_across_batch(round)) is not None:
            message = say("programs.softmax_across_batch")
            return wrong(self.mended("axis", graph.line(softmax), message))
        if round.tangled:
            return Judgement("unchecked", say("programs.tangled"))
        if self.trial.unknown:
            return Judgement("unchecked", say("programs.no_rule", name=self.trial.unknown))
        if comparison and self.trial.passes:
            return self.right(comparison)
        if escape := escape_in(round):
            return Judgement(
                "unchecked", say("programs.escapes", place=where(self.sources, escape))
            )
        if not comparison:
            return Judgement("unchecked", say("programs.no_loss"))
        if late := list(read_too_late(round)):
            return wrong(*self.updated_too_soon(late))
        if not comparison.faults:
            return self.partly_followed(comparison)
        return self.of_faults(comparison)

    def without_updates(self) -> Judgement:
        error = self.trial.ending
        lines = lines_of(error, self.sources) if error else []
        if isinstance(error, ValueError) and lines and self.fails_alike(error, lines[0]):
            recent = [self.graph.line(i) for i in reversed(range(len(self.graph.parents)))]
            if mend := self.mend(list(dict.fromkeys(lines[:2] + recent))[:6]):
                fault = say("programs.crashes", place=where(self.sources, lines[0]), cause=error)
                message = f"{fault} {say(f'programs.cause_{mend.cause}')}"
                return wrong(self.finding("shape", mend.line, message, mend.fix))
        reason = why_it_ended(error, self.sources, SECONDS_TO_RUN)
        trains = isinstance(error, TooLarge | TookTooLong | FileNotFoundError)
        return Judgement("unchecked", reason, trains=trains)

    def fails_alike(self, error: BaseException, line: Line) -> bool:
        """Whether the error is the program's own, and no effect of the tape."""
        plain = Runner(self.trial.path, self.sources, None, self.trial.within).run_main(3)
        if not isinstance(plain, type(error)):
            return False
        return lines_of(plain, self.sources)[:1] == [line]

    def right(self, comparison: Comparison) -> Judgement:
        graph, loss, round = self.graph, comparison.loss, comparison.loss.round
        line, notes = graph.line(loss.operation), []
        values = {"count": len(comparison.fits), "place": where(self.sources, line)}
        if loss.name:
            summary = say("programs.right_for_usual_loss", loss=name_of_loss(loss.name), **values)
            if own := own_losses(round):
                message = say("programs.prints_another_loss", loss=name_of_loss(loss.name))
                notes.append(self.finding("another_loss", graph.line(own[0].operation), message))
        else:
            summary = say("programs.right", **values)
            if not same(comparison.factor, 1):
                message = say("programs.one_multiple", factor=f"{abs(comparison.factor):.4g}")
                notes.append(self.finding("factor", line, message))
        for frozen in dict.fromkeys(map(graph.line, unaccounted(comparison)[1])):
            notes.append(self.finding("never_updated", frozen, say("programs.never_updated")))
        return Judgement("right", summary, warnings=notes)

    def partly_followed(self, comparison: Comparison) -> Judgement:
        replaced = list(dict.fromkeys(map(self.graph.line, unaccounted(comparison)[0])))
        if not replaced:
            return Judgement("unchecked", say("programs.too_few_numbers"))
        if mend := self.mend(replaced):
            return wrong(self.finding("update", mend.line, say("programs.replaces"), mend.fix))
        place = where(self.sources, replaced[0])
        return Judgement("unchecked", say("programs.changed_otherwise", place=place))

    def updated_too_soon(self, late: list[tuple[Update, int]]) -> Iterator[Finding]:
        pairs = {(self.graph.line(u.step), self.graph.line(reader)): u for u, reader in late}
        for (written, read), update in pairs.items():
            name, place = self.name(update), where(self.sources, read)
            message = say("programs.updated_too_soon", name=name, place=place)
            yield self.finding("updated_too_soon", written, message)
            yield self.finding("updated_too_soon", read, say("programs.reads_new", name=name))

    def of_faults(self, comparison: Comparison) -> Judgement:
        rivals = [comparison] if comparison.evidence else comparison.rivals
        blame = max(map(Blame, rivals), key=lambda each: len(each.matches))
        comparison, doubt = blame.comparison, doubt_about(blame, self.sources)
        forward = set(
            map(
                self.graph.line,
                members(self.graph.behind(each.operation for each in own_losses(blame.round))),
            )
        )
        mend = self.mend(
            [each for each in blame.lines() if each not in forward or not doubt], not doubt
        )
        if doubt and not (mend and doubt_yields(comparison)):
            return Judgement("unchecked", doubt)
        fit = max(comparison.faults, key=lambda each: each.update.use)
        sentences = [self.describe(fit, comparison)]
        if mend:
            sentences.append(say(f"programs.cause_{mend.cause}"))
        if comparison.loss.name:
            sentences.append(say("programs.assumed", loss=name_of_loss(comparison.loss.name)))
        kind = mend.cause if mend else str(fit.fault)
        line = mend.line if mend else blame.first_line()
        return wrong(self.finding(kind, line, " ".join(sentences), mend.fix if mend else None))

    def describe(self, fit: Fit, comparison: Comparison) -> str:
        name, graph = self.name(fit.update), self.graph
        if fit.fault in ("drifts", "grows"):
            return say(f"programs.update_{fit.fault}", name=name)
        factor = comparison.signed_factor
        mine = graph.values(fit.reading.ids if fit.reading else own_gradient(graph, fit.update))
        true = fit.true * factor
        cell = np.unravel_index(
            np.argmax(np.nan_to_num(np.abs(mine - true), nan=np.inf)), true.shape
        )
        if fit.fault == "climbs":
            cell = np.unravel_index(np.abs(true).argmax(), true.shape)
            change = graph.values(fit.update.new[cell]) - graph.values(fit.update.old[cell])
            numbers = {"change": f"{change:+.4g}", "true": f"{fit.true[cell]:+.4g}"}
            return say("programs.update_climbs", name=name, cell=list(map(int, cell)), **numbers)
        values = {"cell": list(map(int, cell)), "mine": f"{mine[cell]:.4g}"}
        text = say("programs.gradient_differs", name=name, true=f"{true[cell]:.4g}", **values)
        if fit.reading:
            ratio = f"{abs(fit.reading.factor / factor):.4g}"
            return f"{text} {say('programs.factor_on_some', factor=ratio)}"
        return text

    def name(self, update: Update) -> str:
        """What the update's line assigns to."""
        file, line = self.graph.line(update.step)
        text = self.sources[file].lines[line - 1].strip()
        for node in ast.walk(self.sources[file].tree()):
            if isinstance(node, ast.AugAssign | ast.Assign) and node.lineno == line:
                return ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        return text

    def mended(self, kind: str, line: Line, message: str) -> Finding:
        mend = self.mend([line])
        return self.finding(kind, line, message, mend.fix if mend else None)

    def mend(self, lines: list[Line], wide: bool = True) -> Mend | None:
        """The first small edit with which the program passes."""
        trial = self.trial
        trained = len(trial.round.updates) if trial.round else 0
        trained += bool(trial.comparison and unaccounted(trial.comparison)[0])
        known = trial.comparison
        like = known.loss if known and known.evidence and not known.loss.name else None
        for mend, edited in candidates(self.sources, lines, wide):
            other = trial.again(edited, trial.nudges, like)
            ran = other.ending is None or isinstance(other.ending, Stop)
            whole = ran and other.round and len(other.round.updates) >= trained
            if whole and other.round and other.passes and not softmax_across_batch(other.round):
                own_loss = other.comparison and not other.comparison.loss.name
                if not known or known.evidence or own_loss or known.right:
                    return mend
        return None


def doubt_yields(comparison: Comparison) -> bool:
    """One small edit that makes every gradient exact settles a doubt, unless it only turns the
    program round: it may climb on purpose."""
    return not all(fit.fault == "climbs" for fit in comparison.fits)


def wrong(*findings: Finding) -> Judgement:
    return Judgement("wrong", "", list(findings))


def name_of_loss(name: str) -> str:
    return say(f"programs.loss_{name}")
