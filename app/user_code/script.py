"""Chooses which of a file's top-level statements to run: those that the wanted names need.

A learner's file also trains, plots and saves. None of that should happen again because it was
checked, and least of all should it save untrained weights over trained ones.
"""

import __future__

import ast
import dis
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
SCOPES = (*DEFINITIONS, ast.Lambda)

TRAINING = re.compile(
    r"back_?(w\w+|prop\w*)|fit|train|train_(model|loop|step|epoch|net\w*)|gradient"
)
SETTING_UP = re.compile(r"sys\.path\.\w+|os\.chdir|site\.addsitedir|.*\.seed")
SAVING = re.compile(r"save|dump|write|export|plot|show|draw", re.IGNORECASE)


def executed(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run when `node` does, which leaves out the bodies that it only defines."""
    yield node
    if not isinstance(node, SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from executed(child)


def names_in(code: CodeType, *operations: str) -> set[str]:
    found = {each.argval for each in dis.get_instructions(code) if each.opname in operations}
    inner = (names_in(each, *operations) for each in code.co_consts if isinstance(each, CodeType))
    return found.union(*inner)


def root_of(node: ast.AST) -> str:
    """`model`, for `model.layers[0].W`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def calls_in(nodes: Iterable[ast.AST]) -> set[str]:
    return {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}


def binds(node: ast.stmt) -> set[str]:
    """The names that a statement defines or assigns into. A loop's counter is not a result."""
    names = set()
    for part in executed(node):
        if isinstance(part, DEFINITIONS):
            names.add(part.name)
        elif isinstance(part, ast.Assign | ast.AugAssign | ast.AnnAssign):
            stored = (n for n in ast.walk(part) if isinstance(getattr(n, "ctx", None), ast.Store))
            names.update(map(root_of, stored))
    return names


def is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and bool(
        re.search(r"__name__ ==|== __name__", ast.unparse(node.test))
    )


def is_endless(node: ast.AST) -> bool:
    always = isinstance(node, ast.While) and isinstance(node.test, ast.Constant)
    return always and not any(isinstance(part, ast.Break) for part in executed(node))


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    code: CodeType
    guarded: bool
    """It is under `if __name__ == "__main__"`."""

    @property
    def essential(self) -> bool:
        """Nothing in the file can be trusted without its imports and definitions."""
        parts = executed(self.node)
        loops = isinstance(self.node, ast.For | ast.While)
        return not loops and any(isinstance(part, IMPORTS + DEFINITIONS) for part in parts)


class Script:
    def __init__(self, source: str, filename: str, main: bool) -> None:
        tree = ast.parse(source, filename)
        whole = compile(tree, filename, "exec", dont_inherit=True)
        flags = whole.co_flags & __future__.annotations.compiler_flag
        self.statements: list[Statement] = []
        for node in tree.body:
            guarded = main and is_main_guard(node)
            for each in node.body if isinstance(node, ast.If) and guarded else [node]:
                code = compile(ast.Module([each], []), filename, "exec", flags, dont_inherit=True)
                self.statements.append(Statement(each, code, guarded))
        self.reads = {s: names_in(s.code, "LOAD_NAME", "LOAD_GLOBAL") for s in self.statements}
        self.functions = {
            s.node.name: s for s in self.statements if isinstance(s.node, ast.FunctionDef)
        }
        self.modules = {
            (alias.asname or alias.name).partition(".")[0]
            for node in executed(tree)
            if isinstance(node, ast.Import)
            for alias in node.names
        }
        self.training = [s for s in self.statements if self.trains(executed(s.node), set())]
        self.writes = {s: binds(s.node) | self.side_effects(s) for s in self.statements}

    def trains(self, nodes: Iterable[ast.AST], seen: set[str]) -> bool:
        for called in calls_in(nodes) - seen:
            seen.add(called)
            if called in self.functions:
                body = self.functions[called].node
                parts = (p for child in ast.iter_child_nodes(body) for p in executed(child))
                if self.trains(parts, seen):
                    return True
            elif TRAINING.fullmatch(called.rpartition(".")[2]):
                return True
        return False

    def side_effects(self, statement: Statement) -> set[str]:
        """What its bare calls may change. Once training has begun, they only report on it."""
        if self.training and statement.node.lineno > self.training[0].node.lineno:
            return set()
        names = set()
        for part in executed(statement.node):
            if not isinstance(part, ast.Expr) or not isinstance(part.value, ast.Call):
                continue
            called, root = ast.unparse(part.value.func), root_of(part.value.func)
            if SAVING.search(called):
                continue
            if called in self.functions:
                names |= names_in(self.functions[called].code, "STORE_GLOBAL")
                names.update(map(root_of, part.value.args))
            elif "." in called and root not in self.modules:
                names.add(root)
        return names - {""}

    @property
    def names(self) -> set[str]:
        return set().union(*self.writes.values())

    def classes_and_instances(self) -> set[str]:
        """The classes, and whatever is made from them."""
        names = {
            p.name for s in self.statements for p in executed(s.node) if isinstance(p, ast.ClassDef)
        }
        makers = names | {name for name, s in self.functions.items() if self.reads[s] & names}
        made = [s for s in self.statements if isinstance(s.node, ast.Assign | ast.AnnAssign)]
        return names.union(*(self.writes[s] for s in made if self.reads[s] & makers))

    def needed_for(self, wanted: set[str]) -> list[Statement]:
        runnable = [
            s
            for s in self.statements
            if s not in self.training and not any(map(is_endless, executed(s.node)))
        ]
        setting_up = {s for s in runnable if self.sets_up(s)}
        while True:
            chosen = setting_up | {s for s in runnable if self.writes[s] & wanted}
            more = wanted.union(*(self.reads[s] for s in chosen))
            if more == wanted:
                return [s for s in runnable if s in chosen or s.essential]
            wanted = more

    def sets_up(self, statement: Statement) -> bool:
        if not isinstance(statement.node, ast.Expr | ast.If | ast.AugAssign):
            return False
        calls = calls_in(executed(statement.node))
        return "sys" in self.writes[statement] or any(map(SETTING_UP.fullmatch, calls))
