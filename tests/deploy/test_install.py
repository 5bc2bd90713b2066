"""Installed outside the checkout, the package has the whole page."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.servers import running

ROOT = Path(__file__).parents[2]
SHIPPED = {"app": "backprop_lab", "nncore": "nncore", "static": "backprop_lab/static"}
SHIPPED["templates"] = "backprop_lab/templates"
PIP = (sys.executable, "-m", "pip", "--quiet")


def run(*command, **options):
    subprocess.run(command, check=True, capture_output=True, **options)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the project, as a git repository."""
    folder = tmp_path_factory.mktemp("source")
    for name in SHIPPED:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (("init",), ("add", "."), (*identity, "commit", "--message=copy")):
        run("git", *command, cwd=folder)
    return folder


def wheel(source, folder):
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


def git_address(source, _):
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("origin", [wheel, git_address])
def test_an_installed_copy_serves_the_page(origin, source, tmp_path):
    site = tmp_path / "site"
    run(*PIP, "install", "--no-deps", "--target", site, origin(source, tmp_path))
    for name, installed in SHIPPED.items():
        for path in filter(Path.is_file, (source / name).rglob("*")):
            assert (site / installed / path.relative_to(source / name)).is_file(), path

    # The mark shows that this copy answers, and not the checkout.
    (site / "backprop_lab/static/mark.txt").write_text("installed")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    with (
        running(command=[site / "bin" / "backprop-lab"], **options) as server,
        httpx.Client(base_url=server.url, trust_env=False) as client,
    ):
        assert client.get("static/mark.txt").text == "installed"
        assert 'data-testid="diagram"' in client.get("/").text
        assert client.get("static/main.js").headers["content-type"].startswith("text/javascript")
        assert "plotly" in client.get("plotly.js").text[:200]
        digits = client.post("api/start", json={"spec": {"data": {"name": "digits"}}}).json()
        assert digits["run"]["spec"]["data"]["size"] == 1797
