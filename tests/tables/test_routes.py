"""Tables over HTTP, on one server and across two."""

import asyncio
import json
import socket
from contextlib import ExitStack

import httpx
import pytest

from backprop_lab.data.tables.source import CACHE, read_columns, table_key
from backprop_lab.door.scheduler import Scheduler
from tests.servers import running
from tests.tables.files import FRUIT, HEADER, spec_of, text_of

FILE = text_of([HEADER, *FRUIT]).encode()


@pytest.fixture(scope="module")
def uploaded(client):
    return client.post("api/tables", params={"name": "fruit.csv"}, content=FILE).json()


def attached(client, path, data, body, file):
    content = b"\n".join([json.dumps(data).encode(), json.dumps(body).encode(), file])
    return client.post("api/tables/attached", params={"path": path}, content=content)


def test_the_reply_to_an_upload_starts_a_run_with_the_files_own_names(api, uploaded):
    reply = api("start", spec=uploaded["spec"], views={"scene": True})
    assert '"length", "mass", "colour = green", "colour = red"' in json.dumps(reply["scene"])
    assert '"fig", "pear", "plum"' in json.dumps(reply["scene"])
    assert reply["run"]["spec"]["data"]["table"]["recipe"]["target"]["name"] == "fruit"


def test_a_sweep_runs_on_a_table(api, uploaded):
    run = api("start", spec=uploaded["spec"])["run"]
    results = api("sweep", run=run, rates=[0.001, 0.01], steps=5)["results"]
    assert [result["step"] for result in results] == [5, 5]


def test_choices_can_be_given_with_the_upload_or_after_it(client, api, uploaded):
    first = client.post("api/tables?target=mass&header_row=1&decimal=.", content=FILE).json()
    later = api("tables/preview", table=uploaded["table"] | {"task": None}, target="mass")
    assert first["task"] == later["task"] == "regression"
    assert first["columns"] == later["columns"]


@pytest.mark.parametrize(
    ("address", "content", "cause"),
    [
        ("api/tables?heading=1", FILE, "heading"),
        ("api/tables?separator=dash", FILE, "semicolon"),
        ("api/tables", b"", "empty"),
        ("api/tables/attached?path=api/step", b"{}", "a line each"),
        ("api/tables/attached?path=api/step", b"{}\n{}\n", "data.table"),
        ("api/tables/attached?path=api/tables/attached", b"{}\n{}\n", "such as api/step"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, address, content, cause):
    response = client.post(address, content=content)
    assert response.status_code == 422
    assert cause in response.json()["error"]["message"]


def test_a_run_goes_on_bit_for_bit_on_a_server_that_never_saw_its_table(api, uploaded, monkeypatch):
    run = api("train", run=api("start", spec=uploaded["spec"])["run"], steps=7)["run"]
    body, data = {"run": run, "steps": 20}, run["spec"]["data"]
    monkeypatch.setenv("BACKPROP_LAB_MAX_TABLE_BYTES", str(len(FILE)))
    with running() as other, httpx.Client(base_url=other.url, trust_env=False, timeout=60) as fresh:
        missed = fresh.post("api/train", json=body)
        assert (missed.status_code, missed.json()["error"]["code"]) == (409, "table_missing")
        assert attached(fresh, "api/train", data, body, b"").status_code == 422
        assert attached(fresh, "api/train", data, body, FILE).json() == api("train", **body)
        assert fresh.post("api/train", json=body).json() == api("train", **body)
        assert fresh.post("api/tables", content=FILE + b"\n").status_code == 413


def test_a_large_upload_starts_a_run_with_any_split_without_being_sent_again(client, api):
    rows = (
        ",".join(str((i * k) % 20_011) for k in range(1, 31)) + f",{i % 2}" for i in range(20_000)
    )
    spec = client.post("api/tables?target=31", content="\n".join(rows)).json()["spec"]
    for share, training_rows in ((0.2, 16_000), (0.5, 10_000)):
        spec["data"]["test_share"] = share
        assert (
            api("start", spec=spec, views={"scene": True})["scene"]["train"]["rows"]
            == training_rows
        )


def test_uploads_that_only_declare_a_large_size_take_no_room(client):
    host, port = client.base_url.host, client.base_url.port
    start = (
        f"POST /api/tables HTTP/1.1\r\nHost: {host}:{port}\r\nContent-Length: 125000000\r\n\r\na,b"
    )
    with ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(socket.create_connection((host, port))).sendall(start.encode())
        client.get("healthz")
        assert client.post("api/tables", content=FILE * 1000).status_code == 200


class Learner:
    left = False

    async def is_disconnected(self):
        return self.left


def test_a_small_table_overtakes_large_ones_which_stop_when_their_learners_leave():
    large = [spec_of(f"a,b{i}\n" + "$123.45,$6.78\n" * 600_000) for i in range(3)]
    scheduler, leaver = Scheduler(), Learner()

    async def lesson():
        reads = [asyncio.create_task(scheduler.run(read_columns(spec), leaver)) for spec in large]
        await asyncio.sleep(0)
        small = await scheduler.run(read_columns(spec_of(FILE + b"\n\n")), Learner())
        leaver.left = True
        return small, await asyncio.gather(*reads, return_exceptions=True)

    small, ends = asyncio.run(lesson())
    assert len(small.row_numbers) == 24
    assert [end.code for end in ends] == ["gone"] * 3
    assert [CACHE.get(table_key(spec)) for spec in large] == [None] * 3
