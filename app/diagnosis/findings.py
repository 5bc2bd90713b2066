"""What a diagnosis says."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Cure:
    """New `settings`, by path, where None means the default.

    Training settings keep the run, and take effect at step `back_to` if there is one. Any other
    setting starts it again.
    """

    label: str
    about: str
    settings: dict[str, Any]
    back_to: int | None = None


@dataclass(frozen=True)
class Finding:
    fault: str
    title: str
    evidence: str
    meaning: str
    cure: Cure | None
    """None where it would have to rebuild a network that the user wrote."""
