"""What whoever starts the server may choose."""

import ipaddress
import json
import os
from dataclasses import asdict, dataclass, field
from typing import Self

VARIABLE = "BACKPROP_LAB_SETTINGS"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    allowed_hosts: list[str] = field(default_factory=list)
    allowed_frames: list[str] = field(default_factory=list)
    """Other sites that may show the page in a frame."""
    frame_key: str | None = None
    """A secret. Any page that puts it in the address, as `?frame=…`, may show ours in a frame."""
    lessons: str | None = None
    """A folder of a teacher's own lessons."""

    def export(self) -> None:
        """Worker processes are started afresh, so they read their settings from the environment."""
        os.environ[VARIABLE] = json.dumps(asdict(self))

    @classmethod
    def exported(cls) -> Self:
        return cls(**json.loads(os.environ.get(VARIABLE, "{}")))
