"""All that lies below the doors runs in a Web Worker, where there is no FastAPI and no thread."""

import io
import mimetypes
import zipfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PYODIDE = ROOT / "node_modules" / "pyodide"
# `make test` installs NumPy, pydantic and msgspec there, built for WebAssembly.
PACKAGES = {"": ROOT / "build" / "pyodide-packages", "backprop_lab": ROOT / "app"}
PACKAGES["nncore"] = ROOT / "nncore"

WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const ready = (async () => {
  const python = await loadPyodide();
  python.unpackArchive(await (await fetch("packages.zip")).arrayBuffer(), "zip");
  const host = python.pyimport("backprop_lab.operations.operation").Host();
  const { answer } = python.pyimport("backprop_lab.browser");
  return ([name, request]) => JSON.parse(answer(name, JSON.stringify(request), host));
})();
onmessage = ({ data }) =>
  ready.then((call) => call(data)).then(postMessage, (error) => postMessage(String(error)));
"""
CALL = """(message) => new Promise((resolve, reject) => {
  window.worker ??= new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data }) => (typeof data === "string" ? reject(data) : resolve(data));
  worker.onerror = ({ message }) => reject(message);
  worker.postMessage(message);
})"""


def packages_zip():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, folder in PACKAGES.items():
            assert folder.is_dir(), f"{folder} is missing. Run make test."
            for path in folder.rglob("*"):
                inside = path.relative_to(folder)
                if not {"tests", "__pycache__"} & set(inside.parts):
                    archive.write(path, name / inside)
    return content.getvalue()


@pytest.fixture(scope="module")
def call(browser):
    made = {"index.html": "<!doctype html>", "worker.js": WORKER, "packages.zip": packages_zip()}

    def serve(route):
        name = route.request.url.rpartition("/")[2]
        body = made[name] if name in made else (PYODIDE / name).read_bytes()
        route.fulfill(body=body, content_type=mimetypes.guess_type(name)[0])

    with browser.new_context() as context:
        context.route("**", serve)
        page = context.new_page()
        page.goto("http://localhost/index.html")
        yield lambda name, **request: page.evaluate(CALL, [name, request])


def test_a_run_starts_and_steps_as_it_does_on_the_server(call, api):
    views = {"scene": True, "picture": 13, "explain": True}
    here, there = call("start", views=views), api("start", views=views)
    assert here["scene"]["stages"] == there["scene"]["stages"]
    here, there = (door("step", run=here["run"], views=views) for door in (call, api))
    assert here["run"]["step"] == 1
    assert here["explain"]["update"] == there["explain"]["update"]
    assert here["loss"] == pytest.approx(there["loss"], abs=1e-12)
    for name, values in there["run"]["params"].items():
        np.testing.assert_allclose(here["run"]["params"][name], values, rtol=0, atol=1e-12)


def test_the_first_weights_are_the_servers_and_training_learns(call, api):
    run = call("start")["run"]
    assert run["params"] == api("start")["run"]["params"]
    while run["step"] < 1500:
        reply = call("train", run=run, steps=1500 - run["step"])
        run = reply["run"]
    assert reply["metrics"]["train_accuracy"] > 0.85


def test_a_refusal_is_the_servers(call, refusal):
    spec = {"net": {"hiden": [8]}}
    assert call("start", spec=spec)["error"]["message"] == refusal("start", spec=spec)
