"""Each limit, just inside and just past, on a server that has a cap on its memory."""

import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import psutil
import pytest

from backprop_lab.limits import LIMITS, MB, Limits
from tests.limits.capped import JSON, SECONDS, capped, check_reply
from tests.limits.cases import CASES, LARGEST, LOWERED, RUN, call, export_curves, start
from tests.limits.requests import VIEWS, first_run

SHARED = {
    "jobs": 8,
    "held_bytes": 30 * MB,
    "data_cache_bytes": 8 * MB,
    "silent_seconds": 1,
    "exact_products": 27 * 5000,
}
TESTED_ALONE = {"run_cache_bytes"}  # In tests/api/test_run_cache.py.
TESTED_ALONE.add("vocabulary")  # It refuses nothing: tests/api/test_words.py.
TESTED_ALONE.add("pictures")  # The page holds to it: tests/browser/test_picture_folders.py.


def of_limit(name):
    TESTED_ALONE.add(name)
    return lambda test: test


@pytest.fixture(scope="module")
def lowered():
    with capped(**LOWERED, **SHARED) as client:
        yield client


def error_of(response):
    check_reply(response)
    assert response.status_code != 200
    return response.json()["error"]


def test_every_limit_has_a_test():
    assert {*CASES, *TESTED_ALONE} == {each.name for each in fields(Limits)}


@pytest.mark.parametrize("name", CASES)
def test_a_request_at_a_limit_works_and_one_past_it_is_told_the_limit(client, lowered, name):
    server = lowered if name in LOWERED else client
    most = LOWERED.get(name, getattr(LIMITS, name))
    with server.stream("POST", **CASES[name](0)) as inside:
        assert inside.status_code == 200, inside.read()
    past = server.post(**CASES[name](1))
    assert past.status_code in (413, 422)
    assert str(most) in error_of(past)["message"].replace(",", "")


@of_limit("body_depth")
@pytest.mark.parametrize(
    ("depth", "code"),
    [(16, "invalid"), (17, "too_large"), (1000, "too_large"), (100_000, "too_large")],
)
def test_a_body_past_the_depth_is_refused_before_its_keys_are_read(client, depth, code):
    body = '{"spec":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    assert error_of(client.post("api/start", content=body, headers=JSON))["code"] == code


def test_a_body_of_undeclared_length_is_cut_off_at_the_limit(client):
    chunks = (b" " * MB for _ in range(LIMITS.body_bytes // MB + 1))
    assert client.post("api/start", content=chunks, headers=JSON).status_code == 413


def test_millions_of_wrong_items_get_one_short_refusal(client):
    error = error_of(client.post(**export_curves([""] * 3_900_000)))
    assert (error["code"], error["message"][:15]) == ("invalid", "curves.spread.0")


@of_limit("silent_seconds")
def test_a_request_that_stops_arriving_is_given_up(lowered):
    with socket.create_connection(("127.0.0.1", lowered.base_url.port), SECONDS) as connection:
        connection.sendall(b"POST /api/open HTTP/1.1\r\nhost: localhost\r\n")
        connection.sendall(b"content-length: 9\r\n\r\n{")
        assert connection.recv(12) == b"HTTP/1.1 408"


@of_limit("exact_products")
@pytest.mark.parametrize(("rows", "sampled"), [(5000, False), (5001, True)])
def test_metrics_that_would_take_too_long_come_from_a_sample_and_say_so(lowered, rows, sampled):
    reply = lowered.post(**start(data={"size": rows})).json()  # It has 27 parameters.
    assert reply["metrics"]["sampled"] == sampled


def statuses_at_once(client, requests):
    with ThreadPoolExecutor(len(requests)) as threads:
        return sorted(threads.map(lambda request: client.post(**request).status_code, requests))


@of_limit("jobs")
def test_the_request_after_the_last_job_is_told_to_wait_and_later_works(lowered):
    long = call("train", run=RUN, steps=LIMITS.steps, views={"sample": True})
    assert statuses_at_once(lowered, [long] * 9) == [200] * 8 + [429]
    assert lowered.post(**start()).status_code == 200


@of_limit("held_bytes")
def test_large_requests_take_turns_at_the_memory_while_small_ones_go_on(lowered):
    spec = {"data": {"size": 10}, "net": LARGEST}
    large = call("train", run=first_run(spec), steps=LIMITS.steps, seconds=1)
    assert statuses_at_once(lowered, [large, large, large, start()]).count(429) in (1, 2)
    assert lowered.post(**start(**spec)).status_code == 200


def test_a_body_that_is_small_to_send_but_large_to_hold_waits_for_memory(lowered):
    many = call("train", run=RUN, steps=LIMITS.steps, seconds=1)
    many["content"] = many["content"][:-1] + ',"views":{}' * 60_000 + "}"
    assert statuses_at_once(lowered, [many, many]) == [200, 429]


@of_limit("data_cache_bytes")
def test_many_large_data_sets_do_not_pile_up(lowered):
    def memory_after(seeds):
        for seed in seeds:
            lowered.post(**start(data={"size": 100_000, "seed": seed})).raise_for_status()
        return psutil.Process(lowered.pid).memory_info().rss

    before = memory_after(range(4))
    assert memory_after(range(4, 24)) - before < 40 * MB  # Kept, these would take 80 MB.


def test_the_page_the_default_run_and_the_lessons_work_with_every_limit_at_its_lowest():
    with capped(**{each.name: each.metadata["least"] for each in fields(Limits)}) as client:
        client.get("").raise_for_status()
        run = client.post(**start()).json()["run"]
        client.post(**call("step", run=run, views=VIEWS)).raise_for_status()
        client.post(**call("train", run=run, steps=10**6, seconds=0.01)).raise_for_status()
        for lesson in client.get("api/lessons").json()["lessons"]:
            client.post(**call("lessons/open", lesson=lesson["name"])).raise_for_status()


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("POINTS", "100", "the page needs 2000"),
        ("LAYERS", "13", "from 6 to 12"),
        ("LAYERS", "few", "whole number"),
        ("LAYER", "8", "isn't a limit"),
    ],
)
def test_a_limit_that_cannot_be_set_stops_the_start_with_its_cause(name, value, cause):
    variables = os.environ | {f"BACKPROP_LAB_MAX_{name}": value}
    command = [sys.executable, "-c", "import backprop_lab.limits"]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=SECONDS)
    assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
