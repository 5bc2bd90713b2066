"""Steps that go through one of the built-in scripts, in place of the network."""

from dataclasses import dataclass

from nncore.messages import say

from ..graph.opening import built_in
from .figures import Figures
from .replies import ScriptSteps


@dataclass(frozen=True)
class ScriptPlan:
    """A step starts when `from_line` has first run, and ends when `to_line` next has."""

    name: str
    from_line: int | None
    to_line: int | None


def steps_of(plan: ScriptPlan) -> ScriptSteps:
    listing = built_in(plan.name).listing()
    lines = [step and step["line"] for step in listing["steps"]]

    def step_at(line: int | None, earliest: int) -> int:
        if line is not None and line not in lines[earliest:]:
            known = ", ".join(str(each) for each in dict.fromkeys(lines[earliest:]) if each)
            raise ValueError(say("lessons.line_has_no_step", line=line, known=known))
        return earliest if line is None else lines.index(line, earliest)

    start = step_at(plan.from_line, 0)
    return {"name": plan.name, "start": start, "goal": step_at(plan.to_line, start)}


def script_figures(plan: ScriptPlan) -> Figures:
    """Its arrays in its first update, by name. One that is set twice has its later value."""
    program = built_in(plan.name)
    walk, findings = program.walk, program.judgement.findings
    assert walk
    assert walk.gradients
    values = walk.nodes.tape.values
    updated = [node for step in walk.steps if step.phase == "update" for node in step.made]
    before = [*walk.drawn, *(node for step in walk.steps for node in step.made)]
    named = [node for node in before if node.name and node not in updated]
    return {
        "value": {node.name: values[node.ids].tolist() for node in named},
        "grad": {node.name: walk.gradients.of(node).tolist() for node in walk.drawn if node.name},
        "new": {node.name: values[node.ids].tolist() for node in updated if node.name},
        "wrong_line": findings[0]["line"] if findings else 0,
        "mend": findings[0]["fix"] if findings else "",
    }
