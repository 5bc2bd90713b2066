"""A cache that is bounded in bytes, and drops what was used longest ago."""

from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from threading import Lock
from typing import Any

ENTRY_BYTES = 100_000  # Charged on top of each value, which also bounds how many there are.


@dataclass(frozen=True)
class Alias:
    key: Hashable


class Cache:
    """Tables are read on other threads than the one that trains, hence the lock."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.used = 0
        self.entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self.lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self.lock:
            if key not in self.entries:
                return None
            self.entries.move_to_end(key)
            value, _ = self.entries[key]
        return self.get(value.key) if isinstance(value, Alias) else value

    def put(self, key: Hashable, value: object, size: int, asked_as: Hashable = None) -> None:
        """`asked_as` is a second key, for the same request before its guesses were filled in."""
        with self.lock:
            self.store(key, value, size)
            if asked_as not in (None, key):
                self.store(asked_as, Alias(key), 0)
            while self.used > self.budget and len(self.entries) > 2:
                self.used -= self.entries.popitem(last=False)[1][1]

    def store(self, key: Hashable, value: object, size: int) -> None:
        self.used += size + ENTRY_BYTES - self.entries.pop(key, (None, 0))[1]
        self.entries[key] = (value, size + ENTRY_BYTES)

    def clear(self) -> None:
        with self.lock:
            self.entries.clear()
            self.used = 0
