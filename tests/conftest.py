import math
import os

# The server uses one BLAS thread, and tests compare their own bits with its.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import httpx
import pytest
from hypothesis import settings

from tests.servers import running

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server():
    with running() as started:
        yield started


@pytest.fixture(scope="session")
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as opened:
        yield opened


@pytest.fixture(scope="session")
def api(client):
    """`api("train", run=run, steps=5)` gives the reply, which must be a success."""

    def post(name, /, **body):
        response = client.post(f"api/{name}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    return post


@pytest.fixture(scope="session")
def refusal(client):
    """Like `api`, for a request that must be refused. It gives the error's message."""

    def post(name, /, **body):
        response = client.post(f"api/{name}", json=body)
        assert 400 <= response.status_code < 500, response.text
        error = response.json()["error"]
        assert error["code"]
        return error["message"]

    return post


@pytest.fixture
def no_clock(monkeypatch):
    """A diagnosis's trials are then bounded by their work alone, however busy the machine is."""
    monkeypatch.setattr("backprop_lab.diagnosis.trials.MOST_SECONDS", math.inf)
