"""A file's text, and the few changes that let the tape follow it."""

import ast
import re
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import CodeType
from typing import Any

NEW = re.compile(r"^(new|updated)_|_(new|updated)$")
"""A worked example keeps the old weights, as in `W_new = W - rate * dW`."""
MATRIX = re.compile(r"\b(asmatrix|matrix|mat)\(")


def display_path(path: str | Path) -> str:
    """A path as the user would type it."""
    path = Path(path)
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@dataclass
class Source:
    """A notebook's cells are joined. `cells` has each line's cell, and its line within that.
    `values` stand in for expressions, each known by its line and its text."""

    path: Path
    lines: list[str]
    cells: list[tuple[int, int]] = field(default_factory=list)
    values: dict[tuple[int, str], Any] = field(default_factory=dict)
    limits: dict[int, int] = field(default_factory=dict)
    """The most times that the loop at each line may go round."""
    statements: dict[tuple[Any, ...], ast.stmt] = field(default_factory=dict)
    """As instrumented. Edited copies share this, as they differ in one statement."""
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
        return replace(self, lines=[*self.lines[: line - 1], text, *self.lines[line:]], compiled={})

    def with_value(self, line: int, text: str, value: Any) -> "Source":
        return replace(self, values=self.values | {(line, text): value}, statements={}, compiled={})

    def with_limit(self, line: int, passes: int) -> "Source":
        return replace(self, limits=self.limits | {line: passes}, statements={}, compiled={})

    def tree(self) -> ast.Module:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(self.text, str(self.path))

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree()))

    @cached_property
    def has_matrices(self) -> bool:
        return bool(MATRIX.search(self.text))

    def code(self, followed: bool) -> CodeType:
        if followed not in self.compiled:
            tree = self.tree()
            tree.body = list(map(self.prepared, tree.body)) if followed else tree.body
            self.compiled[followed] = compile(tree, str(self.path), "exec", dont_inherit=True)
        return self.compiled[followed]

    def prepared(self, statement: ast.stmt) -> ast.stmt:
        """A failed import is passed over, and so is a notebook's statement, as in Jupyter."""
        start = statement.lineno
        key = (start, statement.col_offset, *self.lines[start - 1 : statement.end_lineno])
        if key not in self.statements:
            if self.values or self.limits:
                statement = Substitution(self.values, self.limits).visit(statement)
            new = instrumented(
                MatrixProducts().visit(statement) if self.has_matrices else statement
            )
            imports = isinstance(new, ast.Import | ast.ImportFrom)
            if (imports or self.cells) and getattr(new, "module", "") != "__future__":
                names = [each.asname or each.name for each in vars(new)["names"]] if imports else []
                guard = expression(f"__may_fail__((globals(), {names}))", statement)
                new = ast.copy_location(ast.With([ast.withitem(guard)], [new]), statement)
            self.statements[key] = ast.fix_missing_locations(new)
        return self.statements[key]


def expression(text: str, place: ast.AST) -> ast.expr:
    tree = ast.parse(text, mode="eval").body
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return tree


class MatrixProducts(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        call = ast.Call(expression("__times__", node), [node.left, node.right], [])
        return ast.copy_location(call, node) if isinstance(node.op, ast.Mult) else node


class Substitution(ast.NodeTransformer):
    def __init__(self, values: dict[tuple[int, str], Any], limits: dict[int, int]) -> None:
        self.values, self.lines, self.limits = values, {line for line, _ in values}, limits

    def visit(self, node: ast.AST) -> Any:
        here = isinstance(node, ast.Constant | ast.Call) and node.lineno in self.lines
        if here and (key := (vars(node)["lineno"], ast.unparse(node))) in self.values:
            return ast.copy_location(ast.Constant(self.values[key]), node)
        node = self.generic_visit(node)
        if isinstance(node, ast.For | ast.While) and node.lineno in self.limits:
            return limited(node, self.limits[node.lineno])
        return node


def limited(loop: ast.For | ast.While, passes: int) -> ast.For:
    count, counter = expression(f"[0] * {passes}", loop), ast.Name("__pass__", ast.Store())
    if isinstance(loop, ast.While):
        body = [ast.If(loop.test, [ast.Pass()], [ast.Break()]), *loop.body]
        return ast.copy_location(ast.For(counter, count, body, loop.orelse), loop)
    loop.target = ast.Tuple([counter, loop.target], ast.Store())
    loop.iter = ast.Call(expression("__builtins__['zip']", loop), [count, loop.iter], [])
    return loop


def instrumented(tree: ast.stmt) -> ast.stmt:
    """`plain.dot(x)` and `float(x)` would take numbers off the tape, and `return dout` would
    leave no trace on it."""

    def through(hook: str, node: ast.expr, *more: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(ast.Name(hook, ast.Load()), [node, *more], []), node)

    def names(target: ast.expr) -> Any:
        return tuple(map(names, target.elts)) if type(target) is ast.Tuple else ast.unparse(target)

    for node in list(ast.walk(tree)):
        match node:
            case ast.Assign(targets=[_, _, *_] as targets, value=ast.Constant() as number):
                # In `w = b = 0`, each is a number of its own.
                node.targets = [ast.Tuple(targets, ast.Store())]
                numbers = ast.copy_location(ast.Tuple([number] * len(targets), ast.Load()), number)
                node.value = through("__named__", numbers, ast.Constant(names(node.targets[0])))
            case ast.Call(func=ast.Attribute(attr="dot") as method):
                method.value = through("__dotted__", method.value)
            case ast.Assign(targets=[target, *_], value=value):
                name, parts = names(target), ast.walk(value)
                like = {ast.unparse(each) for each in parts if type(each) is type(target)}
                replaces = isinstance(name, str) and bool({name, NEW.sub("", name)} & like)
                node.value = through("__named__", value, *map(ast.Constant, (name, replaces)))
            case ast.Call(
                ast.Name(id="float") | ast.Attribute(attr="float32" | "float64" | "longdouble"), [_]
            ):
                node.func, node.args = ast.Name("__as_float__", ast.Load()), [node.func, *node.args]
            case ast.FunctionDef(body=[*_, ast.Return(value=ast.Name() as given) as last]):
                if given.id in (each.arg for each in node.args.args):
                    last.value = through("__returned__", given)
    return tree
