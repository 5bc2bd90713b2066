"""The model that this thread's server shows. Only `show` sets it: no request can load code."""

import threading
from typing import Protocol

from nncore import Network

from ..errors import Refusal
from ..spec import DataSpec, Spec
from .dataset import Dataset


class UserSource(Protocol):
    def dataset(self, spec: DataSpec) -> Dataset: ...

    def network(self, seed: int) -> Network: ...

    def status(self) -> dict[str, object]: ...


# A server does all its work on one thread, and each cell of a notebook starts its own server.
here = threading.local()


def is_showing() -> bool:
    return hasattr(here, "shown")


def shown() -> UserSource:
    if not is_showing():
        message = "This server has no model of yours. Start it with backprop-lab show FILE.py:NAME."
        raise Refusal("no_model", message)
    current: UserSource = here.shown
    return current


def own_data(spec: DataSpec) -> Dataset:
    return shown().dataset(spec)


def own_network(spec: Spec) -> Network:
    return shown().network(spec.net.seed)
