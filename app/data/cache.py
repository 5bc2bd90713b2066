"""A cache that is bounded in bytes, and drops what was used longest ago."""

from collections import OrderedDict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

ENTRY_BYTES = 100_000  # Charged on top of each value, which also bounds how many there are.


@dataclass(frozen=True)
class Alias:
    key: Hashable


class Cache:
    """A server reads tables on other threads than the one that trains.

    No lock is needed: the dictionary is the only state, each call on it is atomic, and an entry
    that another thread drops in between is only a miss.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    @property
    def used(self) -> int:
        return sum(size + ENTRY_BYTES for _, size in list(self.entries.values()))

    def get(self, key: Hashable) -> Any:
        try:
            self.entries.move_to_end(key)
            value, _ = self.entries[key]
        except KeyError:
            return None
        return self.get(value.key) if isinstance(value, Alias) else value

    def put(self, key: Hashable, value: object, size: int, asked_as: Hashable = None) -> None:
        """`asked_as` is a second key, for the same request before its guesses were filled in."""
        self.store(key, value, size)
        if asked_as not in (None, key):
            self.store(asked_as, Alias(key), 0)
        excess = self.used - self.budget
        with suppress(KeyError):
            while excess > 0 and len(self.entries) > 2:
                _, (_, dropped) = self.entries.popitem(last=False)
                excess -= dropped + ENTRY_BYTES

    def offer(self, key: Hashable, value: object, size: int) -> None:
        """Keep `value` unless it could break the budget, as the two newest always stay."""
        if 2 * (size + ENTRY_BYTES) <= self.budget:
            self.put(key, value, size)

    def pop(self, key: Hashable) -> Any:
        return self.entries.pop(key, (None, 0))[0]

    def store(self, key: Hashable, value: object, size: int) -> None:
        self.entries.pop(key, None)  # So that it goes to the newest end.
        self.entries[key] = (value, size)

    def clear(self) -> None:
        self.entries.clear()
