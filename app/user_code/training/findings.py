"""What was found, in words, and with the program's own names and numbers."""

import ast
from typing import Any

import numpy as np

from nncore.follow.graph import Line, name_of
from nncore.follow.mends import Mend
from nncore.messages import paragraph, say

from .fitting import Comparison, Fit, own_gradient
from .trial import Trial
from .updates import Update

Finding = dict[str, Any]


def finding(trial: Trial, kind: str, line: Line, message: str, mend: Mend | None = None) -> Finding:
    cause = say(f"programs.cause_{mend.cause}") if mend else ""
    file, number = mend.line if mend else line
    return {
        "kind": kind,
        "message": paragraph(message, cause),
        **trial.sources[file].place(number),
        "cause": cause,
        "fix": mend.text.strip() if mend else None,
    }


def parameter_name(trial: Trial, update: Update) -> str:
    """What the update's line assigns to. If it updates many, the name that this one first had."""
    graph = trial.graph
    others = trial.first.updates if trial.first else []
    twins = [each for each in others if graph.site(each.step) == graph.site(update.step)]
    first = next((each for each in twins if name_of(each.new) == name_of(update.old)), update)
    if len(twins) > 1:
        for _, ids, _, name in trial.tape.names[:2000]:
            if ids.shape == first.old.shape and name_of(ids) == name_of(first.old):
                return name
    (file, line), targets = graph.line(update.step), []
    for node in trial.sources[file].nodes:
        if (
            isinstance(node, ast.AugAssign | ast.Assign)
            and node.lineno <= line <= vars(node)["end_lineno"]
        ):
            targets.append(node.targets[0] if isinstance(node, ast.Assign) else node.target)
    if not targets:
        return trial.sources[file].lines[line - 1].strip()
    # One line may hold a statement for each.
    sites = sorted({graph.site(e.step) for e in others if graph.line(e.step) == (file, line)})
    own = sites.index(graph.site(update.step)) if graph.site(update.step) in sites else 0
    return ast.unparse(targets[own if len(targets) == len(sites) else 0])


def name_of_loss(name: str) -> str:
    return say(f"programs.loss_{name}")


def describe(trial: Trial, comparison: Comparison) -> str:
    """The fault that is nearest to the loss, as the others follow from it."""
    fit = max(comparison.faults, key=lambda each: each.update.use)
    sentences = [describe_fit(trial, fit, comparison.signed_factor)]
    if fit.fault == "factor" and fit.reading:
        ratio = abs(fit.reading.factor / comparison.factor)
        sentences.append(say("programs.factor_on_some", factor=f"{ratio:.4g}"))
    if trial.nudges and fit.fault in ("gradient", "factor", "climbs"):
        sentences.append(say("programs.fresh_weights"))
    if comparison.loss.name:
        sentences.append(say("programs.assumed", loss=name_of_loss(comparison.loss.name)))
    return paragraph(*sentences)


def describe_fit(trial: Trial, fit: Fit, factor: float) -> str:
    name, graph = parameter_name(trial, fit.update), trial.graph
    if fit.fault == "climbs":
        changes = graph.values(fit.update.new) - graph.values(fit.update.old)
        cell = np.unravel_index(np.argmax(changes * fit.true), fit.true.shape)
        numbers = {"change": f"{changes[cell]:+.4g}", "true": f"{fit.true[cell]:+.4g}"}
        return say("programs.update_climbs", name=name, cell=list(map(int, cell)), **numbers)
    if fit.fault not in ("gradient", "factor"):
        return say(f"programs.update_{fit.fault}", name=name)
    mine = graph.values(fit.reading.ids if fit.reading else own_gradient(graph, fit.update))
    true = fit.true * factor
    cell = np.unravel_index(np.argmax(np.nan_to_num(np.abs(mine - true), nan=np.inf)), true.shape)
    numbers = {"mine": f"{mine[cell]:.4g}", "true": f"{true[cell]:.4g}"}
    return say("programs.gradient_differs", name=name, cell=list(map(int, cell)), **numbers)
