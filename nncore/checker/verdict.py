"""The verdict on a part that ran."""

import re

import numpy as np

from ..messages import say
from . import habits
from .arguments import described
from .causes import explain
from .doubts import doubt_about, firm_doubt, is_fused
from .holdings import is_float
from .passes import Setup
from .places import place_in
from .report import Finding, Report
from .trial import Trial

MAY_CHANGE_NOTHING = re.compile(
    r"ident|linear|blank|input|^no(?!rm)|pass|flat|shape|drop", re.IGNORECASE
)


def report_on(trial: Trial, others: list[Trial]) -> Report:
    setup, done, part = trial.setup, trial.plain, trial.setup.part
    place = place_in(part, part.backward or part.forward)
    if part.has_other_half and len(trial.faults) == 1 and is_fused(trial):
        note = Finding("half_a_step", say("checker.half_a_step"), place)
        return Report(part.name, "right", summary_of(setup), [], [note])
    if not trial.passes and (doubt := firm_doubt(trial)):
        return Report(part.name, "unchecked", doubt)
    findings = list(habits.malformed_lists(setup))
    if findings:  # Only dx can still be judged fairly.
        trial.claims = [each for each in trial.claims if not each.is_weight]
    manners = list(habits.changed_arrays(done))
    if setup.has_lists and not trial.crash:
        manners += habits.rebound_grads(done)
    changes_something = any(each.kind.startswith("changed") for each in manners) and setup.is_plain
    if not (trial.passes or changes_something or (findings and trial.crash)):
        unwritten = manners and all(claim.listed for claim in trial.faults)
        wrong = [] if unwritten and not trial.crash else explain(trial, others[:6])
        if wrong and not wrong[0].fix and (doubt := doubt_about(trial)):
            return Report(part.name, "unchecked", doubt)
        findings += wrong
    notes: list[Finding] = []
    if trial.passes and not (findings or manners):
        for each in habits.left_from_earlier(trial):
            # An optimiser in another file may be the one that zeroes them.
            (manners if setup.has_lists or each.kind != "piles_up" else notes).append(each)
        notes += habits.harmless_habits(done) if part.backward else []
    if is_unbounded(setup) and not findings:
        large = sorted(habits.on_large_inputs(setup, trial.passes), key=lambda each: each.kind)
        (manners if large and large[-1].kind == "overflow" else notes).extend(large[-1:])
    noted = {"no_dx": trial.spares_dx, "random": done.draws and not setup.has_lists}
    for kind in filter(None, [trial.convention, *filter(noted.get, noted)]):
        notes.append(Finding(kind, say(f"checker.{kind}"), place))
    is_strict = setup.is_plain and done.result is not None
    (findings if is_strict else notes).extend(manners)
    if findings:
        return Report(part.name, "wrong", summary_of(setup), findings, notes)
    reason = why_not_right(trial)
    return Report(
        part.name, "unchecked" if reason else "right", reason or summary_of(setup), [], notes
    )


def report_on_forward(setup: Setup) -> Report:
    """It has no way back, so only an overflow can be found."""
    found = habits.on_large_inputs(setup, backward=False) if is_unbounded(setup) else ()
    if overflows := [each for each in found if each.kind == "overflow"][:1]:
        return Report(setup.part.name, "wrong", summary_of(setup), overflows)
    return Report(setup.part.name, "unchecked", say("checker.forward_only"))


def is_unbounded(setup: Setup) -> bool:
    made_up = setup.form != "given" and not setup.bounded and is_float(setup.x)
    return made_up and not hasattr(setup.layer, "layers") and np.ndim(setup.x) < 4


def why_not_right(trial: Trial) -> str | None:
    done, setup = trial.plain, trial.setup
    if done.draws and setup.has_lists:
        return say("checker.random")
    if missing := [claim.name for claim in trial.claims if not claim.right]:
        return say("checker.no_gradient_found", names=", ".join(missing))
    unchanged = done.result is done.world[setup.x_name] and done.gives([setup.x])
    is_empty = hasattr(setup.layer, "layers")
    if unchanged and (is_empty or not MAY_CHANGE_NOTHING.search(setup.part.name)):
        if setup.part.is_class and setup.part.home.__subclasses__():
            return say("checker.base_class")
        return say("checker.holds_no_layers" if is_empty else "checker.changes_nothing")
    if not any(claim.at and not claim.true.idle for claim in trial.claims):
        return say("checker.nothing_to_compare")
    return None


def summary_of(setup: Setup) -> str:
    inputs = described({name: each for name, each in setup.inputs.items() if np.ndim(each)})
    if setup.built_from:
        return say("checker.tried_built", built=described(setup.built_from), inputs=inputs)
    is_instance = setup.part.is_class and setup.built_from is None
    return say("checker.tried_instance" if is_instance else "checker.tried", inputs=inputs)
