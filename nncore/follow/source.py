"""A file's text, and the few changes that let the tape follow it."""

import ast
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from typing import Any


def display_path(path: str | Path) -> str:
    """A path as the user would type it."""
    path = Path(path)
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@dataclass
class Source:
    """A notebook's cells are joined. `cells` has each line's cell, and its line within that."""

    path: Path
    lines: list[str]
    cells: list[tuple[int, int]] = field(default_factory=list)
    compiled: dict[bool, CodeType] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def place(self, line: int) -> dict[str, Any]:
        line = min(line, len(self.lines))
        place = {
            "file": display_path(self.path),
            "line": line,
            "code": self.lines[line - 1].strip(),
        }
        if self.cells:
            place["cell"], place["line"] = self.cells[line - 1]
        return place

    def with_line(self, line: int, text: str) -> "Source":
        return Source(self.path, [*self.lines[: line - 1], text, *self.lines[line:]], self.cells)

    def tree(self) -> ast.Module:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(self.text, str(self.path))

    def code(self, followed: bool) -> CodeType:
        if followed not in self.compiled:
            tree = instrumented(self.tree()) if followed else self.tree()
            self.compiled[followed] = compile(tree, str(self.path), "exec", dont_inherit=True)
        return self.compiled[followed]


def instrumented(tree: ast.Module) -> ast.Module:
    """`plain.dot(x)` and `float(x)` would take numbers off the tape, and `return dout` would
    leave no trace on it."""

    def through(hook: str, node: ast.expr, *more: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(ast.Name(hook, ast.Load()), [node, *more], []), node)

    def names(target: ast.expr) -> Any:
        return tuple(map(names, target.elts)) if type(target) is ast.Tuple else ast.unparse(target)

    for node in list(ast.walk(tree)):
        match node:
            case ast.Call(func=ast.Attribute(attr="dot") as method):
                method.value = through("__dotted__", method.value)
            case ast.Assign(targets=[target, *_], value=value):
                name, parts = names(target), ast.walk(value)
                like = (ast.unparse(each) for each in parts if type(each) is type(target))
                node.value = through("__named__", value, *map(ast.Constant, (name, name in like)))
            case ast.Call(ast.Name(id="float") | ast.Attribute(attr="float32" | "float64"), [_]):
                node.func, node.args = ast.Name("__as_float__", ast.Load()), [node.func, *node.args]
            case ast.FunctionDef(body=[*_, ast.Return(value=ast.Name() as given) as last]):
                if given.id in (each.arg for each in node.args.args):
                    last.value = through("__returned__", given)
    return ast.fix_missing_locations(tree)
