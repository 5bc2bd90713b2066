"""A server under a cap on memory, and what every one of its replies must be."""

import os
import resource
from contextlib import contextmanager

import httpx

from tests.servers import running

MEMORY = 3 << 30
SECONDS = 60
JSON = {"content-type": "application/json"}
# In these lists a null stands for a loss that overflows, which the page draws as a gap.
MAY_HOLD_NULL = {
    "api/program": {"steps"},
    "api/preview": {"losses", "train_losses"},
    "api/landscape": {"losses"},
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


@contextmanager
def capped(**lowered):
    """A client of a new server. `capped(layers=2)` lowers that limit."""
    variables = {f"BACKPROP_LAB_MAX_{name.upper()}": str(most) for name, most in lowered.items()}
    with (
        running(env=os.environ | variables, preexec_fn=cap_memory) as server,
        httpx.Client(base_url=server.url, timeout=SECONDS, trust_env=False) as client,
    ):
        client.pid = server.process.pid
        yield client


def nulls_in_lists(value, key=None):
    """The keys of the lists that hold a null, which is how a NaN or an infinity is written."""
    if isinstance(value, dict):
        for name, each in value.items():
            yield from nulls_in_lists(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from [key] if each is None else nulls_in_lists(each, key)


def not_json(word):
    raise AssertionError(f"The reply holds {word}")


def check_reply(response):
    """It is a refusal in the one form, or a success with only finite numbers."""
    assert response.status_code < 500, response.text
    if not response.headers["content-type"].startswith("application/json"):
        assert response.status_code == 200
        return
    reply = response.json(parse_constant=not_json)
    if response.status_code == 200:
        allowed = MAY_HOLD_NULL.get(response.url.path.lstrip("/"), set())
        assert set(nulls_in_lists(reply)) <= allowed
    else:
        assert set(reply["error"]) == {"code", "message"}
        assert reply["error"]["code"] != "out_of_memory"
        assert 0 < len(reply["error"]["message"]) < 2000
