"""Slips in Adam and its kin, such as `beta * m + (1 + beta) * g`.

Most only change the size of a step, so no gradient shows them, and the constants are Python
numbers, which the tape doesn't see. A slip is a line that is one operator from the textbook's.
"""

import ast
import re
from collections.abc import Iterator

from nncore.follow.graph import Line, members
from nncore.follow.mends import Mend, operator_edits

from .running import Sources
from .updates import Round

NAME = r"[\w.]+(?:\[[^]]*\])*"
AVERAGE = re.compile(
    rf"^(?P<memory>{NAME}) = (?P<decay>{NAME}) \* (?P=memory) \+ \(1(\.0)? - (?P=decay)\) \* "
    rf"({NAME}( \*\* 2| \* {NAME})?|\({NAME} \* {NAME}\)|np\.\w+\({NAME}(, 2)?\))$"
)
STEP = re.compile(rf" / \(np\.sqrt\({NAME}\) \+ (\de-\d+|[\w.]*eps\w*)\)")


def slips_in_averages(round: Round, sources: Sources) -> Iterator[Mend]:
    graph = round.graph
    last_use = max(update.use for update in round.updates)
    ran = dict.fromkeys(graph.line(index) for index in members(round.fed) if index > last_use)
    lines = {line: written(sources[line[0]].lines[line[1] - 1]) for line in ran if line[0]}
    forms = {line: [AVERAGE] for line in lines}
    for average in filter(None, map(AVERAGE.match, lines.values())):
        memory, decay = map(re.escape, average.group("memory", "decay"))
        corrected = re.compile(rf"{memory} / \(1(\.0)? - {decay} \*\* ({NAME}|\({NAME} \+ 1\))\)")
        for each in forms.values():
            each.append(corrected)
    for line in {graph.line(update.step) for update in round.updates} & forms.keys():
        forms[line].append(STEP)
    for line, text in lines.items():
        yield from mends_towards(
            [form for form in forms[line] if not form.search(text)], line, sources
        )


def mends_towards(forms: list[re.Pattern[str]], line: Line, sources: Sources) -> Iterator[Mend]:
    source = sources[line[0]]
    text = source.lines[line[1] - 1]
    if re.search(r"\( *1|sqrt", text):
        for cause, edited in operator_edits(source, line[1]):
            if any(form.search(written(edited)) for form in forms):
                yield Mend(line, cause, edited)


def written(line: str) -> str:
    """With the usual spaces and no needless brackets, if the line is a whole statement."""
    try:
        return ast.unparse(ast.parse(line.strip()))
    except SyntaxError:
        return ""
