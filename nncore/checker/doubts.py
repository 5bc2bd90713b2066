"""Reasons why a part that disagrees with its true gradients may still be as its author meant."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from ..follow.blame import multiple, same
from ..messages import say
from .holdings import is_float
from .parts import is_stub
from .passes import Crash, Pass, equal
from .stand_ins import StandIn, has_stand_ins
from .trial import Trial

TRUNCATION = re.compile(r"trunc|bptt", re.IGNORECASE)
ON_PURPOSE = re.compile(r"[Rr]evers|[Ss]top_?[Gg]rad|[Dd]etach|STE|[Ss]traight")
WANTS_MORE_AXES = re.compile(r"tuple index out|too many indices|not enough values|AxisError")
"""The layers of one model may agree on a `dout` that has more axes than the output."""


def is_a_typo(crash: Crash, text: str) -> bool:
    """An error that no other input would cure, nor a model that sets the part up first."""
    error = crash.error
    if isinstance(error, AttributeError):
        set_elsewhere = re.search(rf"\.{error.name}\b[\w., ]*=(?!=)|def {error.name}\b", text)
        return not (
            set_elsewhere
            or error.obj is None
            or isinstance(error.obj, np.ndarray | int | str | float | tuple | StandIn)
        )
    lacks_self = crash.method != "__init__" and re.search(r"takes \d+ positional", str(crash))
    if type(error) is NameError:  # Unless its import has failed, or its decorator's.
        return not re.search(rf"(import .*\b|\ndef ){error.name}\b(?! as)", text)
    return bool(lacks_self)


def is_softmax(y: np.ndarray) -> bool:
    return bool(y.ndim and y.min() > 0 and any(np.allclose(y.sum(axis), 1) for axis in (0, -1)))


def is_fused(trial: Trial) -> bool:
    """A softmax that passes `dout` on, or a loss that gives y − t: each is half of one step."""
    setup, done = trial.setup, trial.plain
    said = [claim.value for claim in trial.faults if claim.fits and claim.path == setup.x_name]
    if not said:
        return False
    y = np.asarray(done.outputs[0])
    if y.ndim and done.douts and equal(said[0], done.douts[0]):
        return is_softmax(y)
    for name in (name for name, role in setup.roles.items() if role in ("target", "other")):
        t, x = np.asarray(setup.inputs.get(name)), setup.x
        t = np.eye(x.shape[-1])[t] if setup.form == "labels" and not setup.samples else t
        if setup.bounded and t.shape == x.shape and (factor := multiple(said[0], x - t) or 0) > 0:
            return any(same(factor, 1 / count) for count in (1, *x.shape, x.size))
    return False


def ignored_inputs(trial: Trial) -> list[str]:
    """A made-up array that changes nothing may have taken the place of a flag."""
    setup, ignored = trial.setup, []
    for name, value in setup.inputs.items() if setup.form != "given" else ():
        if setup.roles[name] == "other":
            with suppress(Crash):
                other = Pass(replace(setup, inputs=setup.inputs | {name: 0 * value})).forward()
                ignored += [name] * other.gives(trial.plain.outputs)
    return ignored


def firm_doubt(trial: Trial) -> str | None:
    """One that no mend settles."""
    part = trial.setup.part
    if is_fused(trial):
        return say("checker.fused")
    on_x = [claim for claim in trial.faults if claim.path == trial.setup.x_name and claim.fits]
    if on_x and (on_x[0].true.idle or ON_PURPOSE.search(part.name)):
        return say("checker.stands_in_for_slope")
    unwritten = is_stub(part.function(part.backward)) and not trial.setup.is_plain
    if (unwritten and part.is_class) or (
        trial.crash and isinstance(trial.crash.error, NotImplementedError)
    ):
        return say("checker.forward_only")
    if ignored := ignored_inputs(trial):
        return say("checker.backward_needs_more", arguments=", ".join(ignored))
    if "target" in trial.setup.handed.values() and not trial.crash:
        telling = (each for each in trial.claims if each.factor and each.true.values.size > 1)
        return None if any(telling) else say("checker.no_loss_fits")
    return None


def doubt_about(trial: Trial) -> str | None:
    setup, crash = trial.setup, trial.crash
    if setup.part.guessed:
        return say(
            "checker.names_say_nothing", forward=setup.part.forward, backward=setup.part.backward
        )
    if setup.has_guesses and not any(claim.factor == 1 for claim in trial.claims):
        return say("checker.backward_needs_more", arguments=", ".join(setup.handed))
    if has_stand_ins(setup.layer):
        return say("checker.needs_its_own_layers")
    if crash:
        misfit = isinstance(crash.error, ValueError | IndexError) and bool(trial.plain.douts)
        misfit &= not WANTS_MORE_AXES.search(str(crash))
        # Broadcasting may have let forward take more axes than it was written for.
        usual_input = np.ndim(setup.x) < 3 or setup.form == "given"
        is_owed = trial.is_meant or (usual_input and (misfit or setup.has_lists))
        sure = is_owed or is_a_typo(crash, trial.code.text)
        return None if sure else say("checker.backward_cannot_run", error=str(crash))
    has_weights = any(claim.is_weight for claim in trial.claims)
    if has_weights and trial.plain.douts and is_softmax(np.asarray(trial.plain.outputs[0])):
        return say("checker.fused")  # What it is handed may be the gradient of its scores.
    floats = {id(each): each for each in setup.numbers.values() if is_float(each)}
    if any(np.may_share_memory(*pair) for pair in combinations(floats.values(), 2)):
        return say("checker.views")
    if any(TRUNCATION.search(name) for name in getattr(setup.layer, "__dict__", ())):
        return say("programs.may_be_truncated")
    suspects = trial.suspects(trial.faults)
    for index in suspects.unsound if suspects else []:
        operation = trial.graph.operations[index]
        makers = (maker for slot in trial.graph.parents[index] for maker in slot)
        limits = operation.function in (np.maximum, np.minimum)
        if suspects and limits and any(maker in suspects.matches for maker in makers):
            return say("programs.may_be_clipped")
    if all(
        claim.fits and nearly(claim.true.pick(claim.value), claim.true.values)
        for claim in trial.faults
    ):
        return say("checker.nearly")
    return None


def nearly(mine: np.ndarray, true: np.ndarray) -> bool:
    return bool(np.linalg.norm(mine - true) < 3e-3 * np.linalg.norm(true))
