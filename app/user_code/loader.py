"""Loads a learner's Python file, and the files beside it that it imports."""

import ast
import io
import linecache
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path, PureWindowsPath
from types import ModuleType

import chardet

from nncore.checker.randomness import seeded
from nncore.follow.source import Source, display_path
from nncore.messages import paragraph, say

from ..errors import Refusal
from .plotting import plotting_spec
from .script import Script, Statement
from .time_limit import TookTooLong, Within

PACKAGE = "your_code"
SECONDS_TO_IMPORT = 30
BESIDE_LAYERS = {
    "tqdm",
    "pandas",
    "sklearn",
    "scipy",
    "skimage",
    "cupy",
    "numba",
    "PIL",
    "cv2",
    "h5py",
    "keras",
    "wandb",
    "IPython",
    "mnist",
    "torchvision",
}
"""Without one of these a file still loads, since most of its parts won't need it."""


def require_file(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix not in suffixes or not path.is_file():
        fault = "not_python" if path.exists() else "absent"
        raise Refusal("no_file", say(f"user_code.file_{fault}", file=display_path(path)))


def text_of(path: Path) -> str:
    """Editors save comments in the local encoding, whatever the file declares."""
    source = path.read_bytes()
    # No editor saves UTF-7, but plain code such as x+Internet can pass for it.
    found = chardet.detect(source, max_bytes=len(source) + 1, exclude_encodings=["utf-7"])
    return source.decode(found["encoding"] or "utf-8", errors="replace")


def module_missing(place: str, error: ModuleNotFoundError) -> str:
    module = str(error.name).removeprefix(f"{PACKAGE}.")
    if sys.platform == "emscripten":
        return say("user_code.module_not_in_browser", place=place, module=module)
    return say("user_code.module_missing", place=place, module=module)


class Loader:
    """While it loads, it is also the finder and loader of the user's other modules."""

    def __init__(self, path: Path, seconds: float, within: Within) -> None:
        self.path, self.seconds, self.within = path.resolve(), seconds, within
        self.sources: dict[Path, str] = {}
        self.modules: list[str] = []
        self.failures: dict[str, str] = {}
        """For each name that a failed statement should have set, what went wrong."""
        self.lacking: list[str] = []
        """The imports that it went on without."""
        self.skipped: list[int] = []
        """The lines at which the file trains."""
        self.usual_path = list(sys.path)
        self.main: Source | None = None

    def load(
        self, wanted: Callable[[Script], set[str]], source: Source | None = None
    ) -> ModuleType:
        """A notebook needs its `source`."""
        self.main = source
        if source is None:
            require_file(self.path, (".py",))
        # The package lets `from .layers import Affine` and `from ..layers import Affine` work too.
        dots = re.findall(
            r"^\s*from +(\.+)", source.text if source else text_of(self.path), re.MULTILINE
        )
        top = self.path.parents[: max(map(len, dots), default=1)][-1]
        while (top.parent / "__init__.py").is_file() and top != top.parent:
            top = top.parent
        home = ".".join([PACKAGE, *self.path.parent.relative_to(top).parts])
        package, module = ModuleType(PACKAGE), ModuleType(f"{home}.__main__")
        package.__path__ = [str(top)]
        module.__file__, module.__package__ = str(self.path), home
        sys.modules.update({PACKAGE: package, module.__name__: module})
        self.modules += [PACKAGE, module.__name__]
        with self.installed():
            script = self.read(self.path, main=True)
            self.skipped = [statement.node.lineno for statement in script.training]
            self.run(script, wanted(script), module, imported=False)
        return module

    def unload(self) -> None:
        """Forgets the user's modules, so that the next load reads them afresh."""
        for name in self.modules:
            sys.modules.pop(name, None)
        sys.path[:] = self.usual_path

    @contextmanager
    def installed(self) -> Iterator[None]:
        """The file sees no keyboard and no arguments, and draws the same numbers each time."""
        stdin, argv = sys.stdin, sys.argv
        sys.stdin, sys.argv = io.StringIO(), [str(self.path)]
        sys.path.append(str(self.path.parent))
        sys.meta_path.insert(0, self)
        PathFinder.invalidate_caches()
        try:
            with seeded(0):
                yield
        finally:
            sys.meta_path.remove(self)
            sys.stdin, sys.argv = stdin, argv

    def read(self, path: Path, main: bool) -> Script:
        try:
            self.sources[path] = self.main.text if main and self.main else text_of(path)
            with warnings.catch_warnings(action="ignore"):
                script = Script(self.sources[path], str(path), main)
        except SyntaxError as error:
            where = self.line_of(path, error.lineno) if error.lineno else display_path(path)
            code = f"\n    {error.text.strip()}" if error.text else ""
            message = say("user_code.syntax_error", place=where, cause=error.msg)
            raise Refusal("syntax_error", message + code) from None
        except (OSError, ValueError) as error:
            raise Refusal(
                "no_file", say("user_code.unreadable", file=display_path(path), cause=error)
            ) from None
        self.pin_sources()
        return script

    def line_of(self, path: str | Path, line: int) -> str:
        if self.main and self.main.cells and Path(path) == self.path:
            return say("programs.line_of_cell", **self.main.place(line))
        return say("user_code.line_of_file", file=display_path(path), line=line)

    def pin_sources(self) -> None:
        """Makes listings show the text that was loaded, even if the file has changed since."""
        for path, source in self.sources.items():
            lines = io.StringIO(source, newline=None).readlines()
            linecache.cache[str(path)] = (len(source), None, lines, str(path))

    def run(self, script: Script, wanted: set[str], module: ModuleType, imported: bool) -> None:
        for statement in script.needed_for(wanted):
            seconds = SECONDS_TO_IMPORT if statement.essential else self.seconds
            try:
                run = partial(exec, statement.code, vars(module))
                # On another thread, it would wait for the import lock that this one holds.
                here = imported and statement.essential
                self.with_data(run if here else partial(self.within, seconds, run))
            except Refusal:
                raise
            except (Exception, SystemExit, TookTooLong) as error:
                if imported and self.lacking and type(error) in (NameError, ImportError):
                    continue  # It needs what is lacking, as a function under `@njit` does.
                message = self.describe(error, statement, seconds)
                missing = error.name if isinstance(error, ModuleNotFoundError) else None
                known = str(missing).partition(".")[0] in BESIDE_LAYERS
                # What another module imports by name may be for functions that are never called.
                if known or (missing and imported and "*" not in ast.unparse(statement.node)):
                    self.lacking.append(message)
                elif statement.essential and not statement.guarded:
                    raise Refusal("cannot_load", paragraph(message, *self.lacking)) from None
                self.failures.update(dict.fromkeys(script.writes[statement], message))

    def with_data(self, run: Callable[[], object]) -> None:
        """A data file's path may be meant from the current folder, or from the file's own."""
        try:
            run()
        except FileNotFoundError:
            with chdir(self.path.parent):
                run()

    def describe(self, error: BaseException, statement: Statement, seconds: float) -> str:
        file, line = statement.code.co_filename, statement.node.lineno
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename) in self.sources:
                file, line = frame.filename, frame.lineno or line
        where = self.line_of(file, line)
        if isinstance(error, TookTooLong):
            return say("user_code.statement_never_ends", place=where, seconds=f"{seconds:g}")
        if isinstance(error, ModuleNotFoundError):
            return module_missing(where, error)
        return say(
            "user_code.statement_raises", place=where, error=type(error).__name__, cause=error
        )

    def folders(self, name: str) -> list[str]:
        """The file's own, and those that it adds. `'..'` is meant from the file's folder."""
        added = [Path(entry) for entry in sys.path if entry not in self.usual_path]
        folder = self.path.parent
        folders = [folder, *(folder / each for each in added), *added]
        # A path from the author's machine may end in the name of a folder that is near.
        far = [PureWindowsPath(each).name for each in added if not each.exists()]
        folders += [home / each for each in far for home in (folder, folder.parent)]
        if name not in sys.stdlib_module_names and not PathFinder.find_spec(name, self.usual_path):
            folders += folder.parents[:2]  # common/layers.py imports common.functions.
            packages = (e for e in folder.parents if e.name == name or (e / "__init__.py").exists())
            folders += [each.parent for each in packages]
        if re.search(rf"(from|import) +{name}\.\w", "\n".join(self.sources.values())):
            # `model.base` is in the folder model, though a model.py may be nearer.
            folders = [each for each in folders if (each / name).is_dir()]
        return [str(each.resolve()) for each in folders]

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = plotting_spec(name)
        if spec is None and (path is None or name.rpartition(".")[0] in self.modules):
            spec = PathFinder.find_spec(name, path or self.folders(name))
            if spec and spec.origin is None and PathFinder.find_spec(name, self.usual_path):
                return None  # A plain folder doesn't hide a real package of the same name.
            if spec and str(spec.origin).endswith(".py"):
                spec.loader = self  # type: ignore[assignment]
        if spec:
            self.modules.append(name)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = Path(str(module.__file__))
        script = self.read(path, main=False)
        self.run(script, script.names, module, imported=True)
