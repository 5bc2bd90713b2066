"""Builds the Dockerfile with buildah on a Debian base, and runs it. `make test-image` runs this."""

import json
import os
import signal
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import psutil
import pytest

from tests.servers import free_port, running

ROOT = Path(__file__).parents[2]


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    store = tmp_path_factory.mktemp("store")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BUILDAH_ISOLATION", "chroot")
        command = ("buildah", "--storage-driver=vfs", f"--root={store}/a", f"--runroot={store}/b")
        yield command
        output(*command, "rm", "--all")
        output(*command, "rmi", "--all", "--force")


@pytest.fixture(scope="module")
def container(buildah, tmp_path_factory):
    work = tmp_path_factory.mktemp("image")
    packages = "--include=python3,python3-venv,python-is-python3"
    output("mmdebstrap", "--quiet", "--variant=minbase", packages, "bookworm", work / "base.tar")
    base = output(*buildah, "from", "scratch")
    output(*buildah, "add", base, work / "base.tar", "/")
    output(*buildah, "commit", "--quiet", "--rm", base, "localhost/base")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needs = [
        *project["build-system"]["requires"],
        *project["project"]["dependencies"],
        *project["project"]["optional-dependencies"]["onnx"],
    ]
    download = (sys.executable, "-m", "pip", "download", "--quiet", "--python-version=3.11")
    pinned = ("--only-binary=:all:", "--constraint", ROOT / "constraints.txt")
    output(*download, *pinned, "--dest", work / "wheels", *needs)

    arguments = ("BASE=localhost/base", "PIP_FIND_LINKS=/wheels", "PIP_NO_INDEX=1")
    options = (*(f"--build-arg={each}" for each in arguments), f"--volume={work}/wheels:/wheels:ro")
    output(*buildah, "build", "--format=docker", *options, "--tag=localhost/lab", ROOT)
    return output(*buildah, "from", "localhost/lab")


def server_id(port):
    """The process that Docker would signal: the container's first."""
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        words = path.read_bytes().split(b"\0") if path.exists() else []
        if words[:1] == [b"/opt/lab/bin/python"] and str(port).encode() in words:
            return int(path.parent.name)
    raise AssertionError("The container's server isn't running.")


def test_the_image_is_not_root_is_healthy_steps_and_stops_on_sigterm(buildah, container):
    config = json.loads(output(*buildah, "inspect", "--type=image", "localhost/lab"))
    config = config["Docker"]["config"]
    inside = (*buildah, "run", container, "--")
    assert output(*inside, "id", "-u") == "10001"

    probe = config["Healthcheck"]["Test"][1:]
    assert subprocess.run([*inside, *probe], capture_output=True).returncode == 1

    # As in `docker run`, options take the place of the image's Cmd.
    entry = (*inside, *config["Entrypoint"])
    with running("--allow-host", "lab.test", command=entry, port=free_port()) as lab:
        with socket.create_server(("127.0.0.1", 0)) as silent_proxy:
            proxy = f"http_proxy=http://127.0.0.1:{silent_proxy.getsockname()[1]}"
            output(*inside, "env", "-u", "no_proxy", "-u", "NO_PROXY", proxy, *probe)
        children = psutil.Process(server_id(lab.port)).children()
        assert sum("--multiprocessing-fork" in child.cmdline() for child in children) == 2
        with httpx.Client(base_url=lab.url, trust_env=False) as client:
            assert "Backprop Lab" in client.get("/").text
            run = client.post("/api/start", json={"spec": {}}).json()["run"]
            stepped = client.post("/api/step", json={"run": run}).json()
            assert stepped["run"]["step"] == 1
            assert stepped["run"]["params"] != run["params"]
            os.kill(server_id(lab.port), signal.SIGTERM)
            assert lab.process.wait(timeout=10) == 0  # Docker kills a container after 10 s.
