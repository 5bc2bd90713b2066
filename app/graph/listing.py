"""A program as the page shows it: its text, the check's verdict, and its walk."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nncore.follow.following import TooLarge
from nncore.follow.graph import Line
from nncore.follow.source import Source, display_path
from nncore.messages import paragraph, say, sentences

from ..errors import Refusal
from ..inspect.listing import tokens_of
from ..user_code.time_limit import TookTooLong, Within
from ..user_code.training.findings import Finding
from ..user_code.training.judgement import Judgement
from ..user_code.training.refusals import where
from ..user_code.training.verdict import judge_source
from .labels import label_of
from .program import ProgramWalk
from .replies import GraphStep, ListedFile, ListedFinding, ListedStep, Listing, Look
from .trials import (
    WatchedTrial,
    first_comparison,
    mended_trial,
    ran_alike,
    same_round,
    watched_again,
    whole_loss,
)
from .view import view_of
from .walk import Step, Walk


@dataclass
class Program:
    sources: dict[str, Source]
    judgement: Judgement
    walk: Walk | None = None
    """None if nothing ran that can be drawn."""
    notes: list[str] = field(default_factory=list)

    @cached_property
    def version(self) -> str:
        texts = [self.judgement.summary, *(each.text for each in self.sources.values())]
        return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:16]

    def view(self, look: Look) -> GraphStep:
        if not self.walk:
            raise Refusal("no_graph", self.judgement.summary)
        return view_of(self.walk, look, lambda file, line: self.sources[file].lines[line - 1])

    def line_of(self, finding: Finding) -> tuple[str, int]:
        """In the file's joined text, where a finding counts within a cell."""
        file, source = next(
            each for each in self.sources.items() if display_path(each[1].path) == finding["file"]
        )
        within_cell = finding.get("cell", 0), finding["line"]
        return file, source.cells.index(within_cell) + 1 if source.cells else finding["line"]

    def report(self) -> list[str]:
        """The verdict, for the terminal."""
        found = [
            say(
                "requests.fault_at",
                place=where(self.sources, self.line_of(each)),
                fault=each["message"],
            )
            for each in self.judgement.findings
        ]
        return [*found, *filter(None, [self.judgement.summary])]

    def listing(self) -> Listing:
        judgement, walk = self.judgement, self.walk
        return {
            "version": self.version,
            "name": next(iter(self.sources.values())).path.name,
            "verdict": judgement.verdict,
            "summary": judgement.summary,
            "files": list(map(listed_file, self.sources.values())),
            "steps": [self.listed_step(walk, step) for step in walk.steps] if walk else [],
            "culprit": walk.culprit if walk else None,
            "findings": list(map(self.listed_finding, judgement.findings)),
            "warnings": list(map(self.listed_finding, judgement.warnings)),
            "notes": self.notes,
            "loss": walk.loss if walk else None,
        }

    def listed_finding(self, finding: Finding) -> ListedFinding:
        file, line = self.line_of(finding)
        place = self.sources[file].place(line)
        return {
            "file": list(self.sources).index(file),
            "line": line,
            "place": say("graph.line_of_cell" if "cell" in place else "graph.line", **place),
            "message": finding["message"],
            "fix": finding["fix"],
        }

    def listed_step(self, walk: Walk, step: Step) -> ListedStep | None:
        if not step.visit:
            return None
        marks = [walk.marks[node].right for node in step.made if node in walk.marks]
        return {
            "file": list(self.sources).index(step.visit.file),
            "line": step.visit.statement.line,
            "last_line": step.visit.statement.last_line,
            "mark": ("right" if all(marks) else "wrong") if marks else None,
        }


def listed_file(source: Source) -> ListedFile:
    lines: list[list[tuple[str, str]]] = [[]]
    for kind, text in tokens_of(source.text.rstrip()):
        first, *others = text.split("\n")
        lines[-1].append((kind, first))
        lines += [[(kind, each)] for each in others]
    path = display_path(source.path)
    return {"name": source.path.name, "path": path, "lines": lines, "cells": source.cells}


def follow_program(source: Source, within: Within, judgement: Judgement | None = None) -> Program:
    """It runs the program to check it, unless that is done, and once more to watch its lines."""
    judgement = judgement or judge_source(source, within)
    trial = judgement.trial
    program = Program({str(source.path): source}, judgement)
    if trial is None:
        return program
    program.sources = trial.sources
    if not trial.round and isinstance(trial.ending, TooLarge | TookTooLong | MemoryError):
        return program
    finding = next(iter(judgement.findings), None)
    with np.errstate(all="ignore"):
        # The program's own first weights may hide its mistake, so that is shown on the check's.
        watched = watched_again(trial) if finding else watched_again(trial, nudges=[])
        if finding and not ran_alike(watched, trial):
            program.notes.append(say("graph.ran_differently"))
            return program
        if finding:
            walk = wrong_walk(watched, judgement, program.line_of(finding), finding["fix"])
        else:
            walk = ProgramWalk(watched, first_comparison(watched), None).walk
    if len(walk.steps) > 1 and walk.drawn:
        program.walk = walk
        if finding and watched.nudges and say("programs.fresh_weights") not in finding["message"]:
            program.notes.append(say("graph.fresh_weights"))
        if finding and walk.culprit is not None:
            tell_mistake(walk, walk.culprit, finding, program.listed_finding(finding)["place"])
    return program


def wrong_walk(trial: WatchedTrial, judgement: Judgement, line: Line, fix: str | None) -> Walk:
    blamed = judgement.comparison
    mended = mended_trial(trial, line, fix) if blamed and fix else None
    passed = same_round(mended, blamed) if mended and blamed else None
    meant = ProgramWalk(mended, passed, None).walk if mended and passed else None
    return ProgramWalk(trial, blamed and whole_loss(blamed, trial, passed), line, meant).walk


def tell_mistake(walk: Walk, culprit: int, finding: Finding, place: str) -> None:
    """A line that only makes a slope shows its mistake in the first gradient that comes of it."""
    step, cause = walk.steps[culprit], f"cause_{finding['kind']}"
    later = (node for each in walk.steps[culprit:] for node in each.values)
    spoiled = next((n for n in later if n in walk.marks and not walk.marks[n].right), None)
    step.sentence = finding["message"]
    if not step.made:  # It stopped the program, or only handed something on.
        step.title, step.through = say("graph.line_title_wrong", place=place), []
    if spoiled and step.phase == "backward":
        step.values = list(dict.fromkeys([spoiled, *step.values]))
        step.sentence = say("graph.first_wrong")
        step.through = next(each.through for each in walk.steps if spoiled in each.made)
        if cause in sentences("programs"):
            step.sentence = paragraph(step.sentence, say(f"programs.{cause}"))
        if spoiled not in step.made:
            name = label_of(spoiled, walk.nodes.tape)
            step.sentence += " " + say("graph.first_shows_in", name=name)
