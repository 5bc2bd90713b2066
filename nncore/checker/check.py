"""Finds a way to run a part that its code accepts, and gives the verdict."""

import inspect
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from itertools import islice
from typing import Any, Protocol

import numpy as np

from ..messages import say
from . import habits
from .arguments import ACTIVATIONS, spread_values
from .causes import explain, explain_crash, lost_an_axis
from .doubts import doubt_about, firm_doubt, is_a_typo
from .holdings import is_float
from .live_code import LiveCode
from .parts import Part, misspellings, part_of, required
from .passes import Crash, Pass, Setup
from .places import lines_of_error, place_in
from .randomness import seeded
from .report import Finding, Report
from .setups import (
    constructor_of,
    described,
    needs_probabilities,
    on_probabilities,
    setups_for,
    ways_back,
    with_fresh_weights,
)
from .trial import Trial

MOST_SETUPS = 12
BASE_CLASS = re.compile(
    r"Layer|Module|Loss|Activation|Function|Op\w*|Node|Model|\w*(Base|Abstract)\w*"
)
MAY_CHANGE_NOTHING = re.compile(r"ident|linear|input|none|noop|pass|flat|shape|drop", re.IGNORECASE)


def check_layer(layer: Any, *inputs: Any) -> Report:
    """Checks a layer, given as a class or as an instance, which is left unchanged.

    A class is built for you. `inputs` are the arguments of `forward`; leave them out unless the
    report asks for them. In a test:

        assert check_layer(Affine)
    """
    cls = layer if isinstance(layer, type) else type(layer)
    part = part_of(cls) or Part(cls.__name__, cls, "forward", None)
    return check_part(part, None if layer is cls else layer, inputs)


def check_part(part: Part, layer: Any = None, inputs: tuple[Any, ...] = ()) -> Report:
    return examine(part, layer, inputs)[0]


def examine(part: Part, layer: Any, inputs: tuple[Any, ...]) -> tuple[Report, Trial | None]:
    """The report, and the trial that it rests on."""
    layer = layer if part.is_class else part.home
    code, quiet = LiveCode(part.home, layer, inputs), redirect_stdout(io.StringIO())
    with (
        seeded(0, code.generators),
        quiet,
        np.errstate(all="ignore"),
        warnings.catch_warnings(action="ignore"),
    ):
        examination = Examination(part, layer, inputs, code)
        try:
            report = examination.report()
        except Exception as error:  # Such as a layer of tensors, which NumPy can't compare.
            summary = say("checker.could_not_examine", error=f"{type(error).__name__}: {error}")
            report = Report(part.name, "unchecked", summary)
    typos = [
        Finding("misspelt", say("checker.misspelt", name=name, proper=proper), place_in(part, name))
        for proper, name in (misspellings(part.home) if part.is_class else {}).items()
    ]
    if typos:
        summary = "" if report.verdict == "unchecked" else report.summary
        report = Report(part.name, "wrong", summary, typos + report.findings, report.warnings)
    return report, examination.trial


class Examination:
    def __init__(self, part: Part, layer: Any, inputs: tuple[Any, ...], code: LiveCode) -> None:
        self.part, self.layer, self.inputs, self.code = part, layer, inputs, code
        self.crashes: list[Crash] = []
        self.trial: Trial | None = None
        self.silent = False
        """`forward` ran, and gave nothing."""
        self.unfed: Setup | None = None
        """`forward` ran, but nothing is known that `backward` could be handed."""

    def unchecked(self, reason: str, **values: Any) -> Report:
        return Report(self.part.name, "unchecked", say(f"checker.{reason}", **values))

    def runnable(self) -> Iterator[Setup]:
        """Those that `forward` accepts, once for each way in which `backward` might be called."""
        for setup in setups_for(self.part, self.layer, self.inputs, self.crashes):
            setup = replace(setup, generators=self.code.generators)
            try:
                done = Pass(setup).forward()
                if done.outputs and needs_probabilities(setup, done):
                    done = Pass(setup := on_probabilities(setup)).forward()
                self.silent |= not done.outputs or (done.result is None and setup.has_lists)
                if self.silent and done.result is None and setup.has_lists:
                    return
                if not (done.outputs and done.is_finite and np.size(done.outputs[0])):
                    continue
                setup = with_fresh_weights(setup)
            except Crash as crash:
                self.crashes.append(crash)
                if lost_an_axis(crash) and len(setup.inputs) == 1 and not setup.holds_floats:
                    raise
                continue
            if not setup.watched or (np.size(setup.x) < 2 and not self.inputs):
                continue
            self.unfed = setup
            for handed in ways_back(setup, done.outputs):
                is_loss = np.ndim(done.outputs[0]) == 0 or "dout" not in handed.values()
                others = [name for name, role in setup.roles.items() if role in ("target", "other")]
                if is_loss:
                    roles = setup.roles | dict.fromkeys(others[-1:], "target")
                    watched = [path for path in setup.watched if path not in others[-1:]]
                    yield replace(setup, handed=handed, roles=roles, watched=watched)
                elif setup.form not in ("one_hot", "binary") and (
                    setup.form != "labels" or re.match(r"i|t|\w*(ids|idx)", others[-1])
                ):
                    yield replace(setup, handed=handed)

    def report(self) -> Report:
        part = self.part
        if not hasattr(part.home, part.forward):
            return self.unchecked("no_forward")
        if part.is_class and (inspect.isabstract(part.home) or Protocol in part.home.__bases__):
            return self.unchecked("base_class")
        setups = islice(self.runnable(), MOST_SETUPS)
        try:
            first = next(setups, None)
        except Crash as crash:
            return Report(
                part.name, "wrong", say("checker.could_not_run"), [explain_crash(part, crash)]
            )
        if first is None:
            return self.report_on_unrunnable()
        if not Pass(first).forward().gives(Pass(first).forward().outputs):
            return self.unchecked("unrepeatable")
        if part.backward is None and not Pass(first).forward().returned:
            findings = (
                [*habits.on_large_inputs(first, backward=False)] if is_unbounded(first) else []
            )
            if overflows := [each for each in findings if each.kind == "overflow"][:1]:
                return Report(part.name, "wrong", summary_of(first), overflows)
            return self.unchecked("forward_only")
        with suppress(Crash):
            trials = [trial := Trial(first, self.code)]
            for setup in setups:
                if not trials[-1].settles_it and is_another_reading(trials[0], setup):
                    trials.append(Trial(setup, self.code))
                elif trials[-1].settles_it and not is_twin(trials[-1], setup):
                    break
                elif trials[-1].settles_it and (twin := Trial(setup, self.code)).faults:
                    return self.report_on(twin, [])
        trial = min(trials, key=lambda each: distance(each, first))
        others = [each for each in trials if each is not trial]
        for setup in variations(trial, self.code.text) if trial.passes else ():
            with suppress(Crash):
                if Pass(setup).forward().is_finite and (other := Trial(setup, self.code)).faults:
                    return self.report_on(other, [])
        return self.report_on(trial, others)

    def report_on(self, trial: Trial, others: list[Trial]) -> Report:
        self.trial, setup, done, name = trial, trial.setup, trial.plain, self.part.name
        if not trial.passes and (doubt := firm_doubt(trial)):
            return Report(name, "unchecked", doubt)
        findings = list(habits.malformed_lists(setup))
        if findings:  # Only dx can still be judged fairly.
            trial.claims = [each for each in trial.claims if not each.is_weight]
        manners = list(habits.changed_arrays(done))
        if setup.has_lists and not trial.crash:
            manners += habits.rebound_grads(done)
        changes_something = (
            any(each.kind.startswith("changed") for each in manners) and setup.is_plain
        )
        if not (trial.passes or changes_something or (findings and trial.crash)):
            unwritten = manners and all(claim.listed for claim in trial.faults)
            wrong = [] if unwritten and not trial.crash else explain(trial, others[:6])
            if wrong and not wrong[0].fix and (doubt := doubt_about(trial)):
                return Report(name, "unchecked", doubt)
            findings += wrong
        notes: list[Finding] = []
        if trial.passes and not (findings or manners):
            manners += habits.left_from_earlier(trial)
            notes += habits.harmless_habits(done) if self.part.backward else []
        if is_unbounded(setup) and not findings:
            large = sorted(habits.on_large_inputs(setup, trial.passes), key=lambda each: each.kind)
            (manners if large and large[-1].kind == "overflow" else notes).extend(large[-1:])
        if trial.convention:
            place = place_in(self.part, self.part.backward or self.part.forward)
            notes.append(Finding(trial.convention, say(f"checker.{trial.convention}"), place))
        is_strict = setup.is_plain and done.result is not None
        (findings if is_strict else notes).extend(manners)
        if findings:
            return Report(name, "wrong", summary_of(setup), findings, notes)
        reason = why_not_right(trial)
        return Report(
            name, "unchecked" if reason else "right", reason or summary_of(setup), [], notes
        )

    def report_on_unrunnable(self) -> Report:
        part, crashes = self.part, self.crashes
        is_base = part.is_class and (part.home.__subclasses__() or BASE_CLASS.fullmatch(part.name))
        unwritten = any(isinstance(each.error, NotImplementedError) for each in crashes)
        if self.unfed:
            needs = required(getattr(self.unfed.layer, part.backward or "", None))
            return self.unchecked("backward_needs_more", arguments=", ".join(needs))
        if is_base and (self.silent or unwritten or part.home.__subclasses__()):
            return self.unchecked("base_class")
        if unwritten:
            return self.unchecked("not_implemented")
        if self.silent and not part.guessed and not crashes:
            finding = Finding(
                "no_return", say("checker.forward_returns_nothing"), place_in(part, part.forward)
            )
            return Report(part.name, "wrong", say("checker.no_output"), [finding])
        given = bool(self.inputs) and all(each.method != "__init__" for each in crashes)
        sure = [each for each in crashes if given or is_a_typo(each, self.code.text)]
        if sure and not part.guessed:
            return Report(
                part.name, "wrong", say("checker.could_not_run"), [explain_crash(part, sure[0])]
            )
        if part.backward is None:
            return self.unchecked("forward_only")
        forward = getattr(part.home, part.forward)
        made = (
            f"{part.name}({', '.join(required(constructor_of(part.home)))})"
            if part.is_class
            else part.forward
        )
        example = ", ".join([made, *(each for each in required(forward) if each != "self")])
        return self.unchecked("needs_example", example=example)


def is_another_reading(first: Trial, setup: Setup) -> bool:
    """Whether the first trial may have failed only for being fed in a way that wasn't meant."""
    before = first.setup
    if is_float(before.x) and not is_float(setup.x):
        return False
    misfit = (
        first.passes or first.crash or any(claim.at and not claim.fits for claim in first.faults)
    )
    alike = described(setup.inputs) == described(before.inputs) and setup.form == before.form
    in_columns = setup.samples == 1 and "target" in (*setup.roles.values(), *setup.handed.values())
    return bool(misfit or in_columns or (alike and setup.handed != before.handed))


def distance(trial: Trial, first: Setup) -> tuple[Any, ...]:
    """How far a trial is from passing. Other weights for the same input count only if they pass."""
    other_weights = trial.setup.layer is not first.layer and np.shape(trial.setup.x) == np.shape(
        first.x
    )
    misfits = sum(not claim.fits for claim in trial.faults)
    empty = not (trial.crash or any(not claim.true.idle for claim in trial.claims))
    more_axes = bool(trial.crash) and np.ndim(trial.setup.x) > np.ndim(first.x)
    reached = max(lines_of_error(trial.crash.error) if trial.crash else (), default=("", 0))[1]
    wrong = sum(not claim.right for claim in trial.claims)
    return (
        not trial.settles_it,
        empty,
        other_weights,
        bool(trial.crash),
        more_axes,
        -reached,
        misfits > 0,
        wrong,
    )


def is_twin(trial: Trial, setup: Setup) -> bool:
    """A loss needs to take only one form of target, but must be right for each that it takes."""
    if (trial.setup.form, setup.form) != ("labels", "one_hot"):
        return False
    one, other = trial.plain.outputs[0], Pass(setup).forward().outputs[0]
    return np.shape(one) == np.shape(other) and bool(np.allclose(one, other))


def variations(trial: Trial, text: str) -> Iterator[Setup]:
    """Other branches: more axes, another batch size and range, and each named activation."""
    setup = trial.setup
    if setup.form != "given" and trial.plain.gives([setup.x]):  # As Flatten does, on rows.
        yield setup.with_x(spread_values((2, 3, 4, 5), 2))
    if setup.later and not setup.holds_floats and np.ndim(setup.x) < 4:
        yield replace(setup, inputs=setup.later)
    for name, value in setup.inputs.items():
        for word in ACTIVATIONS[1:] if value is ACTIVATIONS[0] else ():
            if re.search(rf"""["']{word}["']""", text):
                yield replace(setup, inputs=setup.inputs | {name: word})


def is_unbounded(setup: Setup) -> bool:
    made_up = setup.form != "given" and not setup.bounded and is_float(setup.x)
    return made_up and not hasattr(setup.layer, "layers") and np.ndim(setup.x) < 4


def why_not_right(trial: Trial) -> str | None:
    done, setup = trial.plain, trial.setup
    if done.draws:
        return say("checker.random")
    if missing := [claim.name for claim in trial.claims if not claim.right]:
        return say("checker.no_gradient_found", names=", ".join(missing))
    unchanged = done.result is done.world[setup.x_name] and done.gives([setup.x])
    if unchanged and not MAY_CHANGE_NOTHING.search(setup.part.name):
        return say("checker.changes_nothing")
    if not any(claim.at and not claim.true.idle for claim in trial.claims):
        return say("checker.nothing_to_compare")
    return None


def summary_of(setup: Setup) -> str:
    inputs = described({name: each for name, each in setup.inputs.items() if np.ndim(each)})
    if setup.built_from:
        return say("checker.tried_built", built=described(setup.built_from), inputs=inputs)
    is_instance = setup.part.is_class and setup.built_from is None
    return say("checker.tried_instance" if is_instance else "checker.tried", inputs=inputs)
