"""How the lab reads a cell, in forms that an export can carry, so that no rule is written twice."""

import ast
import inspect
from dataclasses import dataclass

from ..data.tables import cells
from ..data.tables.columns import Column
from ..spec.table import CategoryColumn


def source_of(wanted: list[str]) -> str:
    """The source of these functions of `cells`, after the constants that they use."""
    source, needed, parts = inspect.getsource(cells), set(wanted), []
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef) and node.name in needed:
            parts.append(f"\n\n{ast.get_source_segment(source, node)}")
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in needed:
            parts.append(f"{ast.get_source_segment(source, node)}")
        else:
            continue
        needed |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    return "\n".join(reversed(parts))


@dataclass(frozen=True)
class Category:
    """A text column. A slot is a place in `step.categories`, or −1 for a text that has none."""

    step: CategoryColumn
    slots: dict[str, int]
    """For every spelling in the file, and every way to write a gap."""
    kind = "category"

    @property
    def name(self) -> str:
        return self.step.name

    @property
    def folded_slots(self) -> dict[str, int]:
        """For other spellings, by `cells.folded`, unless that could mean either of two texts."""
        found: dict[str, set[int]] = {}
        for text, slot in self.slots.items():
            if text not in cells.MISSING or text in self.step.categories:
                found.setdefault(cells.folded(text), set()).add(slot)
        return {text: min(slots) for text, slots in found.items() if len(slots) == 1}

    @property
    def unseen(self) -> float:
        """Each input for a new text. Where one input tells two apart, 0 would mean the other."""
        return 0.5 if len(self.step.categories) == 1 else 0.0


def category_of(step: CategoryColumn, column: Column) -> Category:
    inputs = step.slots(column.aliases)
    slots = dict.fromkeys(sorted(cells.MISSING), inputs.get(step.fill, -1))
    slots |= dict.fromkeys(column.levels, -1) | inputs
    return Category(step, {old: slots.get(new, -1) for old, new in column.aliases.items()} | slots)
