"""Writing a command's file: whole or not at all, and never over a file of another kind."""

import csv
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from nncore.messages import paragraph, say

from ..errors import Refusal
from .stop_signals import uninterrupted

Kind = Literal["run", "script", "onnx", "predictions", "curves"]

TABLE_SUFFIXES = (".csv", ".tsv", ".xls", ".xlsx", ".ods")
LONGEST_HEADER = 1 << 20


def first_line(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(LONGEST_HEADER)


def header_of(path: Path) -> list[str]:
    try:
        return next(csv.reader([first_line(path)]))
    except csv.Error:
        return []


def is_run(path: Path) -> bool:
    from ..storage.saved import check_size, read_saved

    try:
        check_size(path.stat().st_size, path.name)
        read_saved(path.read_bytes(), path.name)
    except Refusal:
        return False
    return True


def is_script(path: Path) -> bool:
    """An exported model's docstring begins by saying where it came from."""
    return bool(re.match(r'""".* network from Backprop Lab\b', first_line(path)))


def is_onnx(path: Path) -> bool:
    """The producer's name is the second field, just after the format's version."""
    with path.open("rb") as file:
        return file.read(16)[2:] == b"\x12\x0cBackprop Lab"


def is_predictions(path: Path) -> bool:
    header = header_of(path)
    outcomes = header[header.index("split") + 1 :] if "split" in header else []
    if outcomes[:2] == ["true class", "predicted class"]:
        return True
    half = len(outcomes) // 2
    return half > 0 and all(name.startswith("predicted ") for name in outcomes[half:])


def is_curves(path: Path) -> bool:
    return header_of(path)[:3] == ["step", "rate", "train_loss"]


IS_OF_KIND: dict[Kind, Callable[[Path], bool]] = {
    "run": is_run,
    "script": is_script,
    "onnx": is_onnx,
    "predictions": is_predictions,
    "curves": is_curves,
}


@contextmanager
def refusing_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = say("commands.unwritable", file=path, cause=error.strerror)
        raise Refusal("unwritable", message) from None


def check_output(path: Path, kind: Kind) -> None:
    """Refuse a path that can't or mustn't be written. A command asks before it starts work."""
    with refusing_failures(path):
        if is_stream(path):
            return
        real = Path(os.path.realpath(path))
        if real.is_dir() or not real.parent.is_dir():
            raise Refusal("no_file", say("commands.no_folder", file=path))
        if real.exists() and real.stat().st_size and not IS_OF_KIND[kind](real):
            found = "table" if real.suffix.lower() in TABLE_SUFFIXES else "file"
            cause = say(f"commands.would_overwrite_{found}", file=path)
            raise Refusal("exists", paragraph(cause, say(f"commands.replaces_only_{kind}")))
        if not all(os.access(each, os.W_OK) for each in (real, real.parent) if each.exists()):
            raise Refusal("unwritable", say("commands.read_only", file=path))


def is_stream(path: Path) -> bool:
    """Such as /dev/stdout, which holds nothing that could be lost."""
    return path.is_fifo() or path.is_char_device()


def write_output(path: Path, kind: Kind, content: bytes) -> None:
    check_output(path, kind)
    with refusing_failures(path):
        if is_stream(path):
            path.write_bytes(content)
        else:
            with uninterrupted():
                replace(path.resolve(), content)


def replace(path: Path, content: bytes) -> None:
    """The content is whole on the disk, beside the old file, before that is touched."""
    draft = path.with_name(f".backprop-lab-{secrets.token_hex(4)}.partial")
    try:
        draft.touch(0o600 if path.exists() else 0o666, exist_ok=False)
        overwrite(draft, content)
        if not path.exists():
            draft.replace(path)
        elif survives_renaming(path.stat(), draft.stat()):
            shutil.copystat(path, draft)
            draft.touch()
            draft.replace(path)
        else:
            overwrite_or_restore(path, content)
    finally:
        draft.unlink(missing_ok=True)


def survives_renaming(old: os.stat_result, new: os.stat_result) -> bool:
    """A new file in its place would leave its hard links behind, and might change its owner."""
    return old.st_nlink == 1 and (old.st_uid, old.st_gid) == (new.st_uid, new.st_gid)


def overwrite_or_restore(path: Path, content: bytes) -> None:
    before = path.read_bytes()
    try:
        overwrite(path, content)
    except OSError:
        overwrite(path, before)
        raise


def overwrite(path: Path, content: bytes) -> None:
    """The file is cut only afterwards, so on a full disk it still has room for what it held."""
    with path.open("r+b") as file:
        file.write(content)
        file.truncate()
        os.fsync(file.fileno())
