"""The server holds tables under their hashes, and tells nobody which."""

import hashlib

import httpx

from tests.limits.requests import TABLE

SECRET = b"pupil_height,pupil_group\n171,wrens\n158,larks\n165,wrens\n180,larks\n"


def test_nothing_that_a_learner_can_ask_tells_of_anothers_table(client):
    with httpx.Client(base_url=client.base_url, trust_env=False) as other:
        theirs = other.post("api/tables?name=pupils.csv", content=SECRET).json()["spec"]
        started = other.post("api/start", json={"spec": theirs})
    assert "wrens" in started.text

    digest = hashlib.sha256(SECRET).hexdigest()
    paths = [*client.get("openapi.json").json()["paths"], "/", "/static/", "/api/tables/"]
    replies = [client.get(path, follow_redirects=True) for path in paths]
    replies += [client.post(path, json={}) for path in paths]
    replies.append(client.post("api/tables?name=pupils.csv", content=TABLE))
    for guess in ("", digest[:12], digest[:12].ljust(64, "0")):
        table = {"hash": guess, "name": "pupils.csv"}
        replies.append(client.post("api/tables/preview", json={"table": table}))
    for reply in replies:
        assert not any(word in reply.text for word in (digest, "pupil_height", "wrens")), reply.url
