"""Puts a wrong gradient or an error into words, at the first wrong line, and tries to mend it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..follow.blame import same
from ..follow.graph import Line, bits, members
from ..messages import paragraph, say
from .claims import Claim
from .parts import Part
from .passes import Crash, Pass
from .places import lines_before, lines_in, lines_of_error, place_in, place_matching
from .report import Finding
from .trial import Trial

VAGUE = {"formula", "exception"}
MOST_FINDINGS = 3


def explain_crash(part: Part, crash: Crash) -> Finding:
    place, text = (
        place_in(part, crash.method, next(iter(lines_of_error(crash.error)), None)),
        str(crash),
    )
    bad_product = re.search("not aligned|mismatch in its core dimension", text)
    no_comma = place_matching(part, crash.method, r"^\s*[Ww] = self\.params\b(?!\[)")
    if no_comma.line != no_comma.method_line and (bad_product or "'list' object" in text):
        return Finding("shape", say("checker.missing_comma", error=text), no_comma)
    if bad_product and crash.method != part.forward:
        return Finding("transpose", say("checker.shapes_do_not_fit", error=text), place)
    if lost_an_axis(crash):
        return Finding("shape", say("checker.lost_axis", error=text), place)
    if bad_product or re.search("broadcast|reshape", text):
        return Finding("shape", say("checker.wrong_array_shape", error=text), place)
    return Finding("exception", say("checker.raises_error", error=text), place)


def lost_an_axis(crash: Crash) -> bool:
    """A row's sum, of shape (N,), has met the (N, D) array that it came from."""
    return bool(re.search(r"broadcast together with shapes \((\d+),\d+\) \(\1,\)", str(crash)))


def cause_of(trial: Trial, claim: Claim) -> tuple[str, str]:
    name, value, true = claim.name, claim.value, claim.true
    if claim.path.startswith("self") and not claim.listed:
        name = say(f"checker.{'update' if claim.is_update else 'gradient'}_of", name=name)
    if value is None and not claim.is_weight:
        return "no_return", say("checker.backward_returns_nothing")
    if value is None or (claim.listed and not np.any(value)):
        return "not_written", say("checker.not_written", name=name)
    if not claim.fits:
        return "shape", say("checker.wrong_shape", name=name, has=np.shape(value), wants=true.shape)
    if not np.isfinite(value).all():
        return "not_finite", say("checker.not_finite", name=name)
    if np.asarray(value).dtype.kind in "iu" and trial.plain.douts:
        return "integer", say("checker.integer_gradient", name=name)
    if true.idle:
        return "unused", say("checker.unused", name=name)
    if claim.factor and true.values.size > 1:
        return cause_of_factor(trial, name, claim.factor)
    douts = [each for each in trial.followed.douts if each.ndim] if trial.followed else []
    sources = bits(maker for each in douts for maker in trial.graph.makers(each.ids))
    if sources and trial.makers(claim) and not trial.graph.behind(trial.makers(claim)) & sources:
        return "ignores_dout", say("checker.ignores_dout", name=name)
    mine = true.pick(value)
    worst = int(np.argmax(true.excess(mine / claim.wanted)))
    cell = [int(i) for i in np.unravel_index(true.entries[worst], true.shape)]
    numbers = {"mine": f"{mine[worst]:.4g}", "true": f"{true.values[worst] * claim.wanted:.4g}"}
    return "formula", say("checker.wrong_formula", name=name, cell=cell, **numbers)


def cause_of_factor(trial: Trial, name: str, factor: float) -> tuple[str, str]:
    times, x = f"{abs(factor):.3g}", trial.setup.x
    if factor < 0:
        return "sign", say(
            f"checker.wrong_sign{'' if same(factor, 1) else '_and_size'}", name=name, times=times
        )
    counts = {
        "batch_size": np.shape(x)[trial.setup.samples or 0] if np.ndim(x) else 1,
        "output_count": np.size(x),
    }
    for meaning, count in counts.items():
        if count > 1 and same(factor, count):
            return "missing_1_over_n", say(
                f"checker.too_large_by_{meaning}", name=name, times=count
            )
        if count > 1 and same(factor, 1 / count):
            return "mean_for_sum", say(f"checker.too_small_by_{meaning}", name=name, times=count)
    if np.ndim(trial.plain.outputs[0]) == 0 and np.ndim(x) and same(factor, np.shape(x)[-1]):
        return "missing_1_over_n", say("checker.too_large_by_columns", name=name, times=times)
    return "factor", say("checker.wrong_factor", name=name, times=times)


def updated_too_soon(trial: Trial) -> Iterator[Finding]:
    """A weight's new value feeds another array's gradient."""
    part = trial.setup.part
    for update in (each for each in trial.claims if each.is_update and each.right):
        spoiled = [maker for claim in trial.faults for maker in trial.makers(claim)]
        for step in trial.makers(update)[-1:] if spoiled else []:
            graph = trial.graph
            for reader in members(graph.behind(spoiled) & bits(graph.readers[step].values()))[:1]:
                written, read = (
                    place_in(part, str(part.backward), graph.line(i)) for i in (step, reader)
                )
                place = say("checker.line", line=read.line)
                message = say("programs.updated_too_soon", name=update.name, place=place)
                yield Finding("updated_too_soon", message, written)
                yield Finding("updated_too_soon", say("programs.reads_new", name=update.name), read)


def softmax_across_batch(trial: Trial) -> Iterator[Finding]:
    """Adding a number to all scores changes nothing, but adding one to a single sample's does."""
    setup, out = trial.setup, trial.plain.outputs[0]
    if (
        setup.form == "labels"
        and not setup.holds_floats
        and np.ndim(setup.x) == 2
        and not setup.samples
    ):
        shifts = (1, np.arange(len(setup.x))[:, None])
        alike = [
            np.allclose(Pass(setup.with_x(setup.x + k)).forward().outputs[0], out) for k in shifts
        ]
        if alike == [True, False] and trial.followed:
            steps = (
                i
                for i, each in enumerate(trial.graph.operations)
                if each.function in (np.divide, np.log)
            )
            place = place_in(setup.part, setup.part.forward, trial.graph.line(next(steps, 0)))
            yield Finding("axis", say("programs.softmax_across_batch"), place)


def located(trial: Trial, claim: Claim) -> tuple[Finding, list[Line]]:
    """The finding, and the lines where a mend may lie."""
    part = trial.setup.part
    method, suspects = part.backward or part.forward, trial.suspects([claim])
    lines = [line for line in suspects.lines() if line[0]] if suspects else []
    climbs = claim.is_update and (claim.factor or 0) < 0
    if suspects and climbs and all(suspects.matches[i].factor > 0 for i in suspects.rescaled):
        lines.insert(0, trial.graph.line(suspects.last))  # No sign is wrong before the step.
    if not lines:
        stored = rf"{re.escape(claim.at[0])}.*=" if claim.at else "^$"
        place = place_matching(part, method, stored, *([] if claim.is_weight else [r"\breturn\b"]))
        lines = [(place.file or "", place.line or 0)]
    return Finding(*cause_of(trial, claim), place_in(part, method, lines[0])), lines


def slopes_kept(trial: Trial, claim: Claim) -> list[Line]:
    """Lines that ran going forward, but only for the sake of this gradient."""
    objective, graph = trial.objective(trial.seeds), trial.graph
    if not (objective and trial.followed):
        return []
    steps = members(graph.behind(trial.makers(claim)) & ~objective.forward)
    early = (i for i in steps if i < trial.followed.turn and graph.parents[i])
    return sorted({*map(graph.line, early)} - {*map(graph.line, members(objective.forward))})


def explain(trial: Trial, others: list[Trial]) -> list[Finding]:
    """If one edit mends everything, there is one slip, and it is on that line."""
    part = trial.setup.part
    if trial.crash:
        findings, lines = [explain_crash(part, trial.crash)], lines_of_error(trial.crash.error)[:2]
        lines += lines_before(trial.crash.error)
        if trial.is_meant:
            message = say("checker.one_form_only", error=str(trial.crash))
            findings = [replace(findings[0], message=message)]
        if trial.followed:
            steps = range(trial.followed.turn, len(trial.graph.operations))
            lines += map(trial.graph.line, reversed(steps[-40:]))
    elif findings := [*updated_too_soon(trial)][:2] or [*softmax_across_batch(trial)]:
        return findings
    else:
        # What is made first on the way back spoils what comes after it.
        faults = sorted(trial.faults, key=lambda claim: max(trial.makers(claim), default=1e9))
        found = [located(trial, claim) for claim in faults[:MOST_FINDINGS]]
        findings = list({each.place: each for each, _ in reversed(found)}.values())[::-1]
        findings.sort(key=lambda each: [other.place for other, _ in found].index(each.place))
        lines = [*found[0][1][:4], *slopes_kept(trial, faults[0]), *found[0][1][4:]]
    method = part.backward or part.forward
    own = lines_in(part, method)
    lines = list(dict.fromkeys(lines))
    if not (mend := trial.mend([*lines[:8], *own[::-1], *lines[8:]], others)):
        return findings
    first = replace(findings[0], place=place_in(part, method, mend.line), fix=mend.text.strip())
    if first.kind in VAGUE or (mend.cause in ("order", "transpose") and first.kind != mend.cause):
        message = paragraph(first.message, say(f"programs.cause_{mend.cause}"))
        kind = "formula" if mend.cause in ("variable", "overwrites") else mend.cause
        first = replace(first, kind=kind, message=message)
    return [first]
