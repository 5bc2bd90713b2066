"""A model in a file, loaded again whenever that file, or one that it imports, is saved."""

import time
from collections.abc import Iterable
from pathlib import Path

from nncore import Network
from nncore.follow.source import display_path
from nncore.messages import say

from ..data.dataset import Dataset
from ..data.user_source import UserModelStatus
from ..errors import Refusal
from ..spec import DataSpec
from .loader import Loader
from .time_limit import TookTooLong, Within
from .user_model import UserModel

SECONDS_A_STATEMENT = 20


def stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:  # Some editors save by removing the file and writing another.
        return None
    return status.st_mtime_ns, status.st_size


class Stamps:
    """Tells when any of some files has been saved."""

    def __init__(self, path: Path) -> None:
        self.known = {path: stamp(path)}

    def add(self, paths: Iterable[Path]) -> None:
        self.known = {path: stamp(path) for path in paths} | self.known

    def renew(self) -> None:
        self.known = {path: stamp(path) for path in self.known}

    @property
    def changed(self) -> bool:
        return any(stamp(path) != before for path, before in self.known.items())


class WatchedFile:
    """After a save that can't be loaded, it goes on showing the last model that could."""

    def __init__(self, path: Path, name: str, within: Within, stamps: Stamps | None = None) -> None:
        self.path, self.name, self.within = path.resolve(), name, within
        # A time, and not a count, so that an open page also notices a restart.
        self.version, self.error = time.time(), ""
        self.stamps = stamps or Stamps(self.path)
        self.loader = self.last_good = Loader(self.path, SECONDS_A_STATEMENT, self.within)
        self.user_model = self.load()

    def load(self) -> UserModel:
        self.loader.unload()
        self.loader = Loader(self.path, SECONDS_A_STATEMENT, self.within)
        self.stamps.renew()
        try:
            values = vars(self.loader.load(lambda _: {self.name, "x", "t"}))
        finally:
            self.stamps.add(self.loader.sources)
        for name in (self.name, "x", "t"):
            if failure := self.loader.failures.get(name):
                raise Refusal("cannot_load", say("user_code.cannot_make", name=name, fault=failure))
        if self.name not in values:
            message = say("user_code.name_missing", file=display_path(self.path), name=self.name)
            raise Refusal("no_model", message)
        arguments = values[self.name], values.get("x"), values.get("t")
        try:
            user_model = self.within(SECONDS_A_STATEMENT, lambda: UserModel(*arguments))
        except TookTooLong:
            message = say("user_code.model_never_ends", name=self.name, seconds=SECONDS_A_STATEMENT)
            raise Refusal("cannot_load", message) from None
        user_model.notes += self.loader.lacking
        if lines := self.loader.skipped:
            user_model.notes.append(say("user_code.training_skipped", line=lines[0]))
        self.last_good = self.loader
        return user_model

    def refresh(self) -> None:
        if self.stamps.changed:
            self.reload()

    def reload(self) -> None:
        self.version = time.time()
        try:
            self.user_model, self.error = self.load(), ""
        except Refusal as refusal:
            self.error = refusal.message
            self.last_good.pin_sources()

    def dataset(self, spec: DataSpec) -> Dataset:
        self.refresh()
        return self.user_model.dataset(spec)

    def network(self, seed: int) -> Network:
        return self.user_model.network(seed)

    def status(self) -> UserModelStatus:
        self.refresh()
        file = f"{self.path.name}:{self.name}"
        return {
            **self.user_model.status(),
            "file": file,
            "version": self.version,
            "error": self.error,
        }
