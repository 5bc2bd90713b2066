"""The verdict on a program in which no update was seen: it crashed, replaces its weights, or
doesn't train."""

from collections.abc import Iterable

from nncore.messages import say

from .findings import finding
from .first_step import SLOPE
from .habits import crossed_broadcast
from .judgement import Judgement, unchecked, wrong
from .mending import mend_of
from .refusals import framework_in, is_shape_error, missing_file, where, why_it_ended
from .rounds import replacements
from .running import Runner, lines_of
from .sizes import is_too_large, speaks_of_updates
from .trial import DEAR, Trial


def without_updates(trial: Trial) -> Judgement:
    if found := crashed(trial) if is_own_shape_error(trial) else replaced(trial):
        return found
    if not trial.downloads and (framework := framework_in(trial.main)):
        return unchecked(framework)
    too_large = is_too_large(trial) and speaks_of_updates(trial)
    trains = too_large or bool(missing_file([trial.ending, *trial.passed_over]))
    return unchecked(why_it_ended(trial.ending, trial.passed_over, trial.sources), trains)


def is_own_shape_error(trial: Trial) -> bool:
    """Whether the network's shapes don't fit, by no effect of the tape."""
    error, graph = trial.ending, trial.graph
    if not (error and is_shape_error(error) and (graph.draws or graph.products)):
        return False
    if not (line := lines_of(error, trial.sources)[:1]):
        return False
    if trial.scaled or trial.passed_over:
        return True
    plain = Runner(trial.path, trial.sources, None, trial.within).run_main(3, trial.folder)
    return bool(plain and lines_of(plain, trial.sources)[:1] == line)


def crashed(trial: Trial) -> Judgement | None:
    assert trial.ending
    if found := crossed(trial):
        return found
    graph, lines = trial.graph, lines_of(trial.ending, trial.sources)
    message = say("programs.crashes", place=where(trial.sources, lines[0]), cause=trial.ending)
    recent = [graph.line(i) for i in reversed(range(len(graph.parents)))]
    if mend := mend_of(trial, list(dict.fromkeys(lines[:2] + recent))[:12], forward=True):
        return wrong(finding(trial, "shape", mend.line, message, mend))
    # With the first product done, the data isn't to blame.
    past_the_data = graph.draws and graph.products.bit_count() > 1
    as_meant = not (trial.passed_over or trial.answers or trial.cut)
    goes_back = speaks_of_updates(trial) or SLOPE.search(trial.main.text)
    if past_the_data and as_meant and goes_back:
        return wrong(finding(trial, "shape", lines[0], message))
    return None


def crossed(trial: Trial, among: int = -1) -> Judgement | None:
    index = crossed_broadcast(trial.graph)
    if not index or not among >> index & 1:
        return None
    message = say("programs.crossed_broadcast", size=trial.graph.operations[index].shape[0])
    return wrong(finding(trial, "broadcast", trial.graph.line(index), message))


def replaced(trial: Trial, operations: Iterable[int] | None = None) -> Judgement | None:
    """The results of these operations take the place of weights."""
    graph = trial.graph
    operations = set(replacements(graph) if operations is None else operations)
    operations = operations & trial.tape.in_place or operations
    firsts = {graph.line(each): each for each in sorted(operations, reverse=True)}
    lines = sorted(firsts, key=firsts.__getitem__)
    # `W = dW` makes no operation, and only gives one's result another name.
    named = [
        stack[0][:2]
        for _, ids, stack, _ in trial.tape.names[:500]
        if ids.size and graph.makers(ids)[-1] in operations
    ]
    lines = list(dict.fromkeys([*(each for each in named if each not in lines), *lines]))[:8]
    length = 0 if trial.first else 3 * max(firsts.values(), default=0) + 60
    mend = mend_of(trial, lines, wide=bool(trial.first), length=length) if length < DEAR else None
    if not mend:
        return None
    return wrong(finding(trial, "update", mend.line, say("programs.replaces"), mend))
