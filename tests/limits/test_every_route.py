"""Whatever a route is sent, there is no 500, no hang and no NaN, and a success fits its schema."""

import json
import re
from copy import deepcopy
from functools import cache
from urllib.parse import quote

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from jsonschema import Draft202012Validator

from backprop_lab.api.server import create_app
from backprop_lab.operations import OPERATIONS
from backprop_lab.spec import Spec
from tests.files.damage import damaged
from tests.limits.capped import JSON, check_reply
from tests.limits.requests import LESSON, TABLE, about, first_run, numbers, runs, sizes

SCHEMA = create_app().openapi()
ROUTES = {
    path[1:]: next(iter(methods.items()))  # Each has one method.
    for path, methods in SCHEMA["paths"].items()
}
KEYS = [f"{section}.{key}" for section, part in Spec() for key, _ in part]
ODD_TEXTS = ["\ud800", "\0", "٣", "²", "9" * 5000, "1e999", "nan", "-0", "[" * 1020 + "]" * 1020]
RUN = first_run({"data": {"size": 20}, "train": {"optimizer": "adam"}})


def examples(share):
    """A share of the profile's number of examples."""
    count = max(1, round(share * settings().max_examples))
    return settings(max_examples=count, suppress_health_check=list(HealthCheck))


def post(client, path, body, **options):
    response = client.post(path, content=json.dumps(body), headers=JSON, **options)
    check_reply(response)
    if response.status_code == 200:
        reply_validator(path).validate(response.json())
    return response


@cache
def reply_validator(path):
    _, route = ROUTES[path]
    schema = route["responses"]["200"]["content"]["application/json"]["schema"]
    return Draft202012Validator(schema | {"components": SCHEMA["components"]})


def resolved(schema):
    return SCHEMA["components"]["schemas"][schema["$ref"].rsplit("/", 1)[1]]


def values_of(schema):
    """The generator can't follow a schema that holds itself, so no layer holds others here."""
    components = deepcopy(SCHEMA["components"])
    for each in components["schemas"].values():
        if each.get("title") == "LayerSpec":
            del each["properties"]["layers"]
    return from_schema(schema | {"components": components})


@pytest.fixture(scope="module")
def valid(client):
    """A body that succeeds, for each route that takes JSON."""
    table = client.post("api/tables", content=TABLE).json()["spec"]
    on_table = post(client, "api/start", {"spec": table}).json()["run"]
    taught = post(client, "api/lessons/open", LESSON).json()["run"]
    fragment = {"fragment": "data.size=20&train.optimizer=adam"}
    on_images = about(first_run({"data": {"name": "digits"}}))
    layers = [{"kind": "embedding", "size": 2}, {"kind": "lstm", "size": 2}]
    on_text = about(first_run({"data": {"name": "text", "text": "ab"}, "net": {"layers": layers}}))
    return about(RUN) | {
        **{path: on_text[path] for path in ("api/prompt", "api/unrolled")},
        **{path: on_images[path] for path in ("api/images/wrong", "api/images/read")},
        "api/start": about(on_table)["api/start"],
        "api/export": about(on_table)["api/export"],
        "api/link": fragment,
        "api/shapes": {
            "layers": [{"kind": "conv", "filters": 2, "size": 3}, {"kind": "pool", "size": 2}],
            "ends": {"inputs": 64, "outputs": 3, "image": [8, 8]},
        },
        "api/advise": {
            "before": {"net.hidden": [8]},
            "wanted": {"data.name": "digits", "net.hidden": [512, 512]},
            "ends": {"inputs": 2, "outputs": 3},
        },
        "api/lessons/source": {"lesson": LESSON["lesson"]},
        "api/moment": fragment | post(client, "api/share", {"run": RUN}).json(),
        "api/tables/preview": {"table": on_table["spec"]["data"]["table"], "target": "kind"},
        "api/program": {"script": "xor"},
        "api/program/step": {"script": "xor", "step": 8},
        "api/lessons/open": LESSON,
        "api/lessons/check": LESSON | {"run": taught},
    }


BODIES = {
    path: resolved(content["application/json"]["schema"])
    for path, (_, route) in ROUTES.items()
    if "application/json" in (content := route.get("requestBody", {}).get("content", {}))
}


@pytest.mark.parametrize("path", BODIES)
def test_every_route_has_a_request_that_succeeds(client, valid, path):
    response = post(client, path, valid[path])
    assert response.status_code == 200, response.text


@pytest.mark.slow
@pytest.mark.parametrize("path", BODIES)
def test_any_values_that_the_schema_allows_get_a_sound_reply(client, valid, path):
    # A random run never fits its spec, so runs stay valid here, and the next tests vary them.
    keys = {
        k: v
        for k, v in BODIES[path]["properties"].items()
        if k not in ("run", "runs", "checkpoint")
    }

    @examples(0.25)
    @given(st.fixed_dictionaries({}, optional={key: values_of(keys[key]) for key in keys}))
    def send(changes):
        quick = {"seconds": 0.02} if "seconds" in keys else {}
        post(client, path, valid[path] | changes | quick)

    send()


@pytest.mark.slow
@pytest.mark.parametrize("path", BODIES)
def test_a_request_damaged_anywhere_gets_a_sound_reply(client, valid, path):
    @examples(0.5)
    @given(damaged(valid[path]))
    def send(body):
        post(client, path, body)

    send()


@pytest.mark.slow
@examples(0.75)
@given(runs(), sizes, numbers)
def test_runs_at_the_edges_of_arithmetic_get_sound_replies(client, run, size, number):
    for path, body in about(run, size, number).items():
        words = re.sub(r'"[\w+/=-]{24,}"', "", post(client, path, body).text)  # Base64 aside.
        assert not re.search(r"\b(nan|inf)\b", words), path


@pytest.mark.parametrize("path", [path for path in ROUTES if path not in BODIES])
def test_any_parameters_and_any_bytes_get_a_sound_reply(client, valid, path):
    method, route = ROUTES[path]
    parameters = {each["name"]: values_of(each["schema"]) for each in route.get("parameters", [])}
    if "path" in parameters:
        parameters["path"] = st.sampled_from(list(ROUTES)) | parameters["path"]
    start = valid["api/start"]
    lines = [json.dumps(each).encode() for each in (start["spec"]["data"], start)]
    whole = {"api/open": json.dumps(RUN).encode(), "api/tables": TABLE}
    content = whole.get(path, b"\n".join([*lines, TABLE])) if method == "post" else b""

    @examples(0.5)
    @given(st.fixed_dictionaries({}, optional=parameters), st.just(content) | spliced(content))
    def send(chosen, body):
        address = path.format(name=quote(str(chosen.get("name")), safe=""))
        query = {key: value for key, value in chosen.items() if value is not None}
        response = client.request(method, address, params=query, content=body)
        check_reply(response)
        if response.status_code == 200 and path.removeprefix("api/") in OPERATIONS:
            reply_validator(path).validate(response.json())

    send()


@st.composite
def spliced(draw, content):
    pieces = [b'"', b"\n", b"\r", b",", b";", b"\0", b"\xff\xfe", b"1e999", b"nan", b"1e308,"]
    added = draw(st.lists(st.sampled_from(pieces) | st.binary(max_size=3), max_size=4))
    start = draw(st.integers(0, len(content)))
    end = start + draw(st.sampled_from([0, 1, 5, len(content)]))
    return content[:start] + b"".join(added) + content[end:]


cells = st.sampled_from(["", "a", "b", "0", "1", "1e308", "-1e308", "5e-324", "inf", "NaN", '"'])


@examples(1)
@example([["5", ""], ["", "", "x"], ["1", "3"]])
@given(st.lists(st.lists(cells, min_size=2, max_size=3), min_size=1, max_size=8))
def test_a_table_of_odd_cells_gets_sound_replies(client, rows):
    uploaded = client.post("api/tables", content="\n".join(map(",".join, rows)))
    check_reply(uploaded)
    spec = uploaded.json().get("spec")
    if spec and (run := post(client, "api/start", {"spec": spec}).json().get("run")):
        post(client, "api/step", about(run)["api/step"])


link_values = st.one_of(
    st.sampled_from([*ODD_TEXTS, "inline", "table", "own", "%ff", "%ED%A0%80", "{}", "[[]]"]),
    st.text('0123456789,;.-+e[]{}":', max_size=8),
    st.text(max_size=4),
)


@examples(5)
@given(
    st.lists(st.tuples(st.sampled_from(KEYS) | st.text(".a", max_size=3), link_values), max_size=2)
)
def test_any_link_is_refused_or_gives_a_spec_that_gets_a_sound_reply(client, pairs):
    response = post(client, "api/link", {"fragment": "&".join(map("=".join, pairs))})
    if response.status_code == 200:
        post(client, "api/start", response.json())


@pytest.mark.parametrize("text", ODD_TEXTS, ids=lambda text: ascii(text[:5]))
def test_odd_text_gets_a_sound_reply_in_every_key(client, text):
    for key in KEYS:
        post(client, "api/link", {"fragment": f"{key}={text}"})
    post(client, "api/start", {text: 1})
    post(client, "api/start", {"spec": {"net": {"frozen": [f"W1.{text}"]}}})
    post(client, "api/step", {"run": RUN | {"params": {text: text}}})
    check_reply(client.post("api/open", content=f'{{"spec": {ascii(text)[1:-1]}}}'))
