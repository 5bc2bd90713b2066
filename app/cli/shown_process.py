"""What `show` calls in a confined process, which lives for one version of the user's file."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nncore.follow.source import display_path
from nncore.messages import say

from ..errors import Refusal
from ..graph.listing import Program, follow_program
from ..graph.replies import GraphStep, Listing, Look
from ..user_code.training.source import read_source
from ..user_code.watching import Stamps, WatchedFile
from .timeout import within


class Followed(NamedTuple):
    listing: Listing
    report: list[str]
    trains: bool
    reached_its_end: bool


@cache
def program_in(path: Path) -> Program:
    return follow_program(read_source(path), within)


def follow(path: Path) -> tuple[Followed, list[Path]]:
    try:
        program = program_in(path)
    except OSError as error:
        message = say("user_code.unreadable", file=display_path(path), cause=error)
        raise Refusal("no_file", message) from None
    judgement = program.judgement
    reached_its_end = bool(judgement.trial and not judgement.trial.ending)
    followed = Followed(program.listing(), program.report(), judgement.trains, reached_its_end)
    return followed, [source.path for source in program.sources.values()]


def view(path: Path, look: Look) -> GraphStep:
    with np.errstate(all="ignore"):
        return program_in(path).view(look)


def load_model(path: Path, name: str) -> tuple[Refusal | None, list[Path]]:
    stamps = Stamps(path)
    try:
        WatchedFile(path, name, within, stamps)
    except Refusal as refusal:
        return refusal, list(stamps.known)
    return None, list(stamps.known)
